"""Decides, for each column of categories, whether doubtful text such as NA or a dash means missing."""

import re
from collections.abc import Collection, Iterable

from gaintree.model.parsing.missing_text import ALWAYS_MISSING
from gaintree.model.parsing.typography import tidy
from gaintree.table.values.spelling import list_items

ANSWERS = frozenset({"yes", "no", "y", "n", "true", "false", "male", "female", "是", "否"})
_DASHES = frozenset({"-", "--", "–", "—"})
_REGION_OR_CODE = re.compile(r"[A-Z]{2,4}|(?i:eu|emea|apac|latam|europe|asia|africa|oceania)|[欧亚非]洲|亚太")


def listed(items: Iterable[str]) -> tuple[str, ...]:
    """The markers that --missing lists."""
    return tuple(sorted({part for item in items for part in (tidy(item), *list_items(item))} - {""}))


def signs_that_apply(signs: set[str], values: Collection[str]) -> set[str]:
    """Of the signs that mean missing elsewhere in the table, those that do so among these values too."""
    if signs & _DASHES and "+" in values:
        signs = signs - _DASHES
    if "NA" in signs and _na_is_a_name(values):
        signs = signs - {"NA"}
    return signs


def na_is_missing(values: Collection[str]) -> bool:
    """NA may be a name beside Sodium, but not beside red, 青绿 or Yes."""
    others = _beside_na(values)
    ordinary = all(value.lower() in ANSWERS or not re.match("[A-Z]", value) for value in others)
    return bool(others) and ordinary and not _na_is_a_name(values)


def _na_is_a_name(values: Collection[str]) -> bool:
    """Whether NA stands among regions, or among codes such as EU."""
    others = (value for value in _beside_na(values) if value.lower() not in ANSWERS)
    return any(map(_REGION_OR_CODE.fullmatch, others))


def _beside_na(values: Collection[str]) -> list[str]:
    if "NA" not in values:
        return []
    return [value for value in values if value != "NA" and value not in ALWAYS_MISSING]
