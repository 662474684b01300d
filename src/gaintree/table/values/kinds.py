"""Decides whether a column of text holds numbers, dates, times or categories."""

import re
from collections.abc import Callable, Collection

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.parsing.missing_text import is_marker
from gaintree.model.parsing.number_text import singular
from gaintree.table.cells import Texts
from gaintree.table.values.dates import time_kind
from gaintree.table.values.numbers import is_code, is_sign
from gaintree.table.values.parsed_column import ParsedColumn, parse_column

_DIGIT = re.compile(r"\d")
_OPEN_ENDED = re.compile(
    r"[<>≤≥]=? ?\d+|\d+ ?(\+|-\d+|以上|以下)|(\d+[ -]?(or[ -])?)?(more|less)|other|many", re.I
)
_FEW = 10
"""Up to this many whole numbers beside some words may be a scale, such as 2, 3, 4, 5more."""


def parse_if_ordered(
    name: str, cells: Texts, counts: Callable[[], Floats], missing: Collection[str]
) -> ParsedColumn | None:
    """The column as numbers, dates or times, if it is that but for a typo or two. None for categories.

    `counts` gives the rows that hold each of the cells' values.
    """
    if cells.categorical:
        return None
    known = [value for value in cells.values if not is_marker(value) and value not in missing]
    if not known or 2 * sum(1 for value in known if _DIGIT.search(value)) < len(known):
        return None
    for meaning in ("number", "date", "time"):
        parsed = parse_column(name, cells, missing, meaning)
        if _mixes_units(parsed) or (parsed.faults.any() and not _has_typos(parsed, counts())):
            continue
        if meaning == "time" and not time_kind(parsed.texts(~np.isnan(parsed.values))):
            return None
        return None if _has_codes(parsed) else parsed
    return None


def _mixes_units(parsed: ParsedColumn) -> bool:
    """Whether cells have a unit such as kg, but not all the same one. 500g and 1kg are categories."""
    if all(map(is_sign, set(parsed.units))):
        return False
    present = ~parsed.missing & (parsed.values != 0)
    return len({singular(parsed.units[place]) for place in np.flatnonzero(present).tolist()}) > 1


def _has_codes(parsed: ParsedColumn) -> bool:
    """Whether the digits are codes such as 007. Among fractions, 07 is a number."""
    if parsed.meaning != "number" or not any(map(is_code, parsed.cells.values)):
        return False
    return not (parsed.values % 1 > 0).any()


def _has_typos(parsed: ParsedColumn, counts: Floats) -> bool:
    """Whether the values that cannot be read look like mistakes, and not like categories."""
    faults = parsed.faults
    read = ~faults & ~parsed.missing
    good, bad = int(read.sum()), int(faults.sum())
    if not np.logical_and.reduce(list(parsed.unreadable.values())).any():
        # Each is sound in another notation.
        return True
    if good > _FEW:
        return bad <= max(3, good // 10)
    if parsed.meaning == "time":  # 1:10, 1:20, 1:40 and 1:80 are ratios.
        return False
    if parsed.meaning == "date" or (parsed.values % 1 > 0).any():
        return good >= 2 * bad and counts[read].sum() >= 2 * counts[faults].sum()
    lone = counts[faults].sum() == 1 and good >= 2 and counts[read].sum() >= 4
    return bool(lone) and not _OPEN_ENDED.fullmatch(parsed.texts(faults)[0])
