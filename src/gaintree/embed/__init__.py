"""Trees inside documentation: a Python-Markdown extension and a Sphinx directive."""
