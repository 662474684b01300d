"""How exported code reads a cell, so that a table loaded in a hurry is still classed as `predict` does."""

import re
from collections import Counter
from itertools import compress

from gaintree.model.record import Record
from gaintree.model.schema import ALWAYS_MISSING, Column

TRUTHS = {"true": "true", "t": "true", "yes": "true", "false": "false", "f": "false", "no": "false"}
NUMBER = re.compile(r"[+-]?(\d{1,15}(\.\d{0,15})?|\.\d{1,15})", re.ASCII)


def tested_columns(record: Record) -> list[Column]:
    return list(compress(record.schema.attributes, record.tested))


def missing_markers(column: Column) -> set[str]:
    """For categories. In numbers and dates, any text without digits is missing too."""
    markers = {"", *own_markers(column)} | (set() if column.verbatim else {*ALWAYS_MISSING, "NA"})
    return markers - {*column.categories, *dict(column.labels)}


def common_markers(columns: list[Column]) -> set[str]:
    markers = [missing_markers(column) for column in columns if not column.ordered]
    return set.intersection(*markers) if markers else set()


def own_markers(column: Column) -> list[str]:
    """What --missing listed. A loader may have made -999 into -999.0."""
    markers = [marker for marker in column.missing if not column.ordered or NUMBER.fullmatch(marker)]
    return sorted({form for marker in markers for form in (marker, *_as_number(marker))})


def spellings(column: Column) -> dict[str, str]:
    """Other text that stands for a category: its code, or what a loader that guesses types makes of it."""
    typed = {category: category for category in column.categories} | dict(column.labels)
    truths = all(text.lower() in TRUTHS for text in typed)
    found = [
        (form, category)
        for text, category in typed.items()
        for form in (_as_truth(text) if truths else _as_number(text))
    ]
    uses = Counter(form for form, _ in found)
    guessed = {form: category for form, category in found if uses[form] == 1 and form not in typed}
    return guessed | {text: category for text, category in typed.items() if text != category}


def _as_number(text: str) -> list[str]:
    if not NUMBER.fullmatch(text):
        return []
    return list(dict.fromkeys([repr(float(text)), repr(float(text)).removesuffix(".0")]))


def _as_truth(text: str) -> list[str]:
    truth = TRUTHS[text.lower()]
    return [truth, truth.title(), str(int(truth == "true"))] if text.lower() == truth else [truth]


def folded(record: Record, column: Column) -> dict[str, str]:
    """Categories by their lower case, if the training table spelled some in several ways."""
    notices = record.provenance.notices
    if not any(each.code == "merged" and each.fields.get("column") == column.name for each in notices):
        return {}
    uses = Counter(category.lower() for category in column.categories)
    return {category.lower(): category for category in column.categories if uses[category.lower()] == 1}
