"""Frozen data: the schema, the record of a tree and the study of it. Nothing here reads or writes files."""
