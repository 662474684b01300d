"""Decides whether a column of text holds numbers, dates or categories."""

import re
from collections.abc import Callable, Collection

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.table.cells import Texts
from gaintree.table.values import markers
from gaintree.table.values.notation import Parsed, parse
from gaintree.table.values.numbers import MEASURES, is_code

_DIGIT = re.compile(r"\d")
_OPEN_ENDED = re.compile(
    r"[<>≤≥]=? ?\d+|\d+ ?(\+|-\d+|以上|以下)|(\d+[ -]?(or[ -])?)?(more|less)|other|many", re.I
)
_FEW = 10
"""Up to this many whole numbers beside some words may be a scale, such as 2, 3, 4, 5more."""


def as_ordered(
    name: str, cells: Texts, counts: Callable[[], Floats], missing: Collection[str]
) -> Parsed | None:
    """The column as numbers or dates, if it is that but for a slip or two; None for categories."""
    known = [value for value in cells.values if not markers.is_marker(value) and value not in missing]
    if cells.categorical or not known or 2 * sum(1 for value in known if _DIGIT.search(value)) < len(known):
        return None
    for dated in (False, True):
        parsed = parse(name, cells, missing, dated=dated)
        if _mixes_measures(parsed):
            return None
        if not parsed.faults.any():
            return None if has_codes(parsed) else parsed
        if _has_slips(parsed, counts()) and not has_codes(parsed):
            return parsed
    return None


def _mixes_measures(parsed: Parsed) -> bool:
    """Such as 500g, 1kg and large, which are categories."""
    if MEASURES.isdisjoint(parsed.units):
        return False
    return len({unit for unit, absent in zip(parsed.units, parsed.missing, strict=True) if not absent}) > 1


def has_codes(parsed: Parsed) -> bool:
    """Whether the digits are codes such as 007. Among fractions, 07 is a number."""
    if parsed.dated or not any(map(is_code, parsed.cells.values)):
        return False
    return not (parsed.readings[parsed.likeliest[0]] % 1 > 0).any()


def _has_slips(parsed: Parsed, counts: Floats) -> bool:
    """Whether the values that cannot be read look like mistakes, and not like categories."""
    faults = parsed.faults
    read = ~faults & ~parsed.missing
    good, bad = int(read.sum()), int(faults.sum())
    if not np.isnan([reading[faults] for reading in parsed.readings.values()]).all(axis=0).any():
        # Each is sound in another notation.
        return True
    if good > _FEW:
        return bad <= max(3, good // 10)
    if parsed.dated or (parsed.readings[parsed.likeliest[0]] % 1 > 0).any():
        return good >= 2 * bad and counts[read].sum() >= 2 * counts[faults].sum()
    lone = counts[faults].sum() == 1 and good >= 2 and counts[read].sum() >= 4
    return bool(lone) and not _OPEN_ENDED.fullmatch(parsed.cells.values[int(faults.argmax())])
