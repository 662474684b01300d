"""Which text means that a cell is missing."""

import re
from collections.abc import Collection, Iterable

from gaintree.model.schema import ALWAYS_MISSING
from gaintree.table.spelling import number_key, tidy

SIGNS = frozenset({"NA", "na", "N.A.", "n.a.", "-", "--", "---", "–", "—", "——", ".", "..", "...", "…", "/"})
"""Missing among numbers or dates, and then throughout the table."""
WORDS = frozenset({"none", "nil", "missing", "unknown", "n.d.", "无", "空", "缺失", "未知"})
"""Missing among numbers or dates, and ordinary categories elsewhere."""

_ANSWERS = {"yes", "no", "y", "n", "true", "false", "male", "female"}


def is_marker(text: str) -> bool:
    """Whether the text means missing where a number or a date is expected."""
    return text in ALWAYS_MISSING or text in SIGNS or text.lower() in WORDS


def listed(items: Iterable[str]) -> tuple[str, ...]:
    """The markers that --missing lists."""
    return tuple(sorted({tidy(part) for item in items for part in (item, *item.split(","))} - {""}))


def among(values: Iterable[str], markers: Collection[str]) -> set[str]:
    """The values that are one of these markers, -999.0 being -999."""
    numbers = {number_key(marker) for marker in markers} - {None}
    return {value for value in values if value in markers or (numbers and number_key(value) in numbers)}


def shows_na_is_missing(values: Collection[str]) -> bool:
    """NA may be a name beside EU or Europe, but not beside red, 青绿 or Yes."""
    if "NA" not in values:
        return False
    others = [value for value in values if value != "NA" and value not in ALWAYS_MISSING]
    return bool(others) and all(value.lower() in _ANSWERS or not re.match("[A-Z]", value) for value in others)
