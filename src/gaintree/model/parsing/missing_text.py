"""Which text means that a cell is missing. Such a text is called a marker."""

import re
from collections.abc import Callable, Collection
from decimal import Decimal

# Missing in every column, unless the column is verbatim or its source declares the text as a category.
ALWAYS_MISSING = frozenset(
    {"", "?", "？", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NaT", "NULL", "null", "Null", "<NA>", "\\N"}
    | {"#N/A", "#NULL!", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "(null)", "(blank)"}
)
# Missing among numbers, dates or times. In a column of categories, training decides.
MISSING_SIGNS = frozenset(
    {"NA", "na", "N.A.", "n.a.", "-", "--", "---", "–", "—", "——", ".", "..", "...", "…", "/"}
)
# Missing among numbers, dates or times, and ordinary categories elsewhere.
MISSING_WORDS = frozenset({"none", "nil", "missing", "unknown", "n.d.", "无", "空", "缺失", "未知"})
# Excel's errors in other languages, such as #WERT!.
_SHEET_ERROR = re.compile(r"#(NV|N/[BD]|Н/Д|[¡¿]?[^\W\d]{3,}(/0)?[!?])")
_BARE_NUMBER = re.compile(r"[+-]?(\d{1,40}([.,]\d{0,40})?|\.\d{1,40})([eE][+-]?\d{1,3})?", re.ASCII)


def is_marker(text: str) -> bool:
    """Whether the text means missing where a number, a date or a time is expected."""
    if text in ALWAYS_MISSING or text in MISSING_SIGNS or text.lower() in MISSING_WORDS:
        return True
    return bool(_SHEET_ERROR.fullmatch(text))


def number_key(text: str) -> Decimal | None:
    """The same for 7, 07 and 7.0. None for text that is not a bare number."""
    return Decimal(text.replace(",", ".")) if _BARE_NUMBER.fullmatch(text) else None


def marker_numbers(markers: Collection[str]) -> set[float]:
    """The markers that are numbers, such as -999. "0,9" is a list of two markers, not a fraction."""
    return {float(marker) for marker in markers if "," not in marker and _BARE_NUMBER.fullmatch(marker)}


def marker_test(markers: Collection[str]) -> Callable[[str], bool]:
    """A function that tells whether a text is one of these markers. -999.0 matches -999."""
    numbers = {number_key(marker) for marker in markers if "," not in marker} - {None}
    return lambda text: text in markers or (bool(numbers) and number_key(text) in numbers)
