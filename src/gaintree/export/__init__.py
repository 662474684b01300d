"""A record goes in; JSON, CSV, terminal text, rules, SQL and Python come out."""
