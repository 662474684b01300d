"""A tree as rules: to read, to run in a database, or to run in Python."""

from gaintree.errors import GaintreeError
from gaintree.export.rules.python import python_rules
from gaintree.export.rules.sql import sql_rules
from gaintree.export.rules.text import text_rules
from gaintree.model.record import Record
from gaintree.wording.words import Words

FORMS = {"text": text_rules, "sql": sql_rules, "python": python_rules}


def rules(record: Record, form: str, words: Words) -> str:
    if form not in FORMS:
        raise GaintreeError(f"Rules cannot be {form!r}. Choose from {', '.join(FORMS)}.")
    return FORMS[form](record, words)
