"""Grows a tree on a table that stays in a database, from the counts that the database makes."""
