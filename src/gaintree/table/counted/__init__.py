"""Writes the queries that count a table inside its engine. Only counts and a sample are fetched."""
