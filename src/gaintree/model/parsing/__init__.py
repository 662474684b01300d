"""The only parser of a cell's text. Training, prediction and exported Python all use it.

`export/rules/parser_source.py` copies the definitions that a tree needs into its exported module. So these
modules, apart from `column_readers`, import only the standard library and names from one another, and no name
is defined twice.
"""
