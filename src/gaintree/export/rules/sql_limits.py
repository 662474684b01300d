"""Refuses to write SQL that would read the training table differently from `predict`."""

import unicodedata
from collections import Counter

from gaintree.errors import GaintreeError
from gaintree.model.record import Record
from gaintree.model.schema import Column


def check_sql_can_read(record: Record, columns: list[Column]) -> None:
    names = Counter(name.lower() for name in record.schema.positions or record.schema.names)
    for column in columns:
        literals = "".join([column.symbols, *column.categories, *dict(column.spellings)])
        if names[column.name.lower()] > 1:
            problem = "another column's name differs from it only in letter case. Rename one and fit again"
        elif "\r" in literals or "\0" in literals:
            problem = (
                "its cells hold a carriage return or a null character, which a query cannot spell. "
                "Remove these and fit again"
            )
        elif any(map(unicodedata.combining, column.symbols)):
            problem = "its unit is written with separate accents. Remove the unit and fit again"
        elif _lost_spellings(record, column):
            problem = "the model is too old to list the spellings that were merged in it. Fit the table again"
        else:
            continue
        raise GaintreeError(f"SQL cannot read column {column.name!r}: {problem}, or use --as python.")


def _lost_spellings(record: Record, column: Column) -> bool:
    """A model of format 1 has only a notice with a few examples.

    The query needs no list if these are complete and differ just in ASCII letter case or a full stop.
    """
    for notice in record.provenance.notices:
        if notice.code == "merged" and notice.fields["column"] == column.name and not column.spellings:
            examples = str(notice.fields["values"]).replace("→", "-")
            return not examples.isascii() or "  " in examples
    return False
