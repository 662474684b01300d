"""A tree as rules: to read, to run in a database, or to run in Python."""

from gaintree.errors import GaintreeError
from gaintree.export.rules.python import python_rules
from gaintree.export.rules.text import text_rules
from gaintree.model.record import Record
from gaintree.options.declarations import RulesOptions
from gaintree.wording.words import Words

FORMS = ("text", "sql", "python")


def rules(record: Record, form: str, words: Words, options: RulesOptions) -> str:
    if form not in FORMS:
        raise GaintreeError(f"Rules cannot be {form!r}. Choose from {', '.join(FORMS)}.")
    if form == "sql":
        from gaintree.export.rules.sql import sql_rules  # SQLGlot is slow to import.

        return sql_rules(record, words, options)
    if options.dialect or options.sql_table is not None:
        raise GaintreeError(
            "--dialect and --sql-table are for SQL. Ask for the rules as SQL, or leave them out."
        )
    return (text_rules if form == "text" else python_rules)(record, words)
