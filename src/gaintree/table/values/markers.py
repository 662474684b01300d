"""Which text means that a cell is missing."""

import re
from collections.abc import Collection, Iterable

from gaintree.model.schema import ALWAYS_MISSING
from gaintree.table.values.spelling import number_key, tidy

SIGNS = frozenset({"NA", "na", "N.A.", "n.a.", "-", "--", "---", "–", "—", "——", ".", "..", "...", "…", "/"})
"""Missing among numbers or dates, and then throughout the table."""
WORDS = frozenset({"none", "nil", "missing", "unknown", "n.d.", "无", "空", "缺失", "未知"})
"""Missing among numbers or dates, and ordinary categories elsewhere."""
DASHES = frozenset({"-", "--", "–", "—"})
"""Values, and not missing, beside a plus."""
ANSWERS = frozenset({"yes", "no", "y", "n", "true", "false", "male", "female", "是", "否"})

_REGION_OR_CODE = re.compile(r"[A-Z]{2,4}|(?i:eu|emea|apac|latam|europe|asia|africa|oceania)|[欧亚非]洲|亚太")
_SHEET_ERROR = re.compile(r"#(NV|N/[BD]|Н/Д|[¡¿]?[^\W\d]{3,}(/0)?[!?])")
"""As Excel words them in other languages, such as #WERT!."""


def is_marker(text: str) -> bool:
    """Whether the text means missing where a number or a date is expected."""
    return (
        text in ALWAYS_MISSING or text in SIGNS or text.lower() in WORDS or bool(_SHEET_ERROR.fullmatch(text))
    )


def listed(items: Iterable[str]) -> tuple[str, ...]:
    """The markers that --missing lists."""
    return tuple(sorted({tidy(part) for item in items for part in (item, *item.split(","))} - {""}))


def among(values: Iterable[str], markers: Collection[str]) -> set[str]:
    """The values that are one of these markers, -999.0 being -999."""
    numbers = {number_key(marker) for marker in markers} - {None}
    return {value for value in values if value in markers or (numbers and number_key(value) in numbers)}


def na_is_a_name(values: Collection[str]) -> bool:
    """Whether NA stands among regions, or among codes such as EU."""
    others = (value for value in _beside_na(values) if value.lower() not in ANSWERS)
    return any(map(_REGION_OR_CODE.fullmatch, others))


def na_is_missing(values: Collection[str]) -> bool:
    """NA may be a name beside Sodium, but not beside red, 青绿 or Yes."""
    others = _beside_na(values)
    ordinary = all(value.lower() in ANSWERS or not re.match("[A-Z]", value) for value in others)
    return bool(others) and ordinary and not na_is_a_name(values)


def _beside_na(values: Collection[str]) -> list[str]:
    if "NA" not in values:
        return []
    return [value for value in values if value != "NA" and value not in ALWAYS_MISSING]
