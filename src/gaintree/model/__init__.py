"""Frozen data: options, schema, the record of a tree and what was found out about it. No I/O."""
