"""Numbers as people write them: 1,234.5, 1.234,5, 12%, $5, (5)."""

import math
import re

from gaintree.table.values.spelling import plain

NOTATIONS = ("point", "comma")

_CURRENCY = r"(?:[A-Z]{1,2}\$|[$€£¥₹₩₽₺₪₫฿元]|USD|EUR|GBP|CNY|RMB|JPY|CHF)"
MEASURES = frozenset(
    {
        "K",
        "k",
        "km",
        "m",
        "cm",
        "mm",
        "kg",
        "g",
        "mg",
        "ml",
        "°C",
        "°F",
        "min",
        "万",
        "万元",
        "岁",
        "秒",
        "分钟",
    }
)
"""Units that make numbers only where every cell of a column has the same one."""
_DRESSED = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{_CURRENCY}?) ?(?P<inner>-?)"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,]|[ '](?=[0-9]))*(?:[eE][+-]?[0-9]+)?) ?"
    rf"(?P<after>%|{'|'.join(sorted(MEASURES))}|{_CURRENCY}?)"
)
_BRACKETED = re.compile(rf"({_CURRENCY}? ?)\((.+)\)")
_NIL = re.compile(rf"({_CURRENCY}) ?-|- ?({_CURRENCY})")
"""Zero, in Excel's accounting format."""


def _pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{group} '])\d{{3}}(?:\1\d{{3}})*"
    if group == ",":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # In India, 12,34,567.
    return re.compile(rf"(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


_DIGITS = {"point": _pattern(".", ","), "comma": _pattern(",", ".")}
_BARE = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}
_CODE = re.compile(r"0\d+|\d{16,}")


def read_number(text: str) -> tuple[float, float, str]:
    """The value with a decimal point, the value with a decimal comma, and the unit. NaN if unreadable."""
    if text.isascii() and text.isdigit() and len(text) < 300:
        return float(text), float(text), ""
    text = plain(text)
    if nil := _NIL.fullmatch(text):
        return 0.0, 0.0, nil[1] or nil[2]
    bracketed = _BRACKETED.fullmatch(text)
    match = _DRESSED.fullmatch(bracketed[1] + bracketed[2] if bracketed else text)
    if not match or (match["before"] and match["after"]) or (match["sign"] and match["inner"]):
        return math.nan, math.nan, ""
    sign = -1 if bracketed or "-" in (match["sign"], match["inner"]) else 1
    point, comma = (sign * _value(match["digits"], notation) for notation in NOTATIONS)
    return point, comma, match["before"] or match["after"]


def _value(digits: str, notation: str) -> float:
    if not _DIGITS[notation].fullmatch(digits):
        return math.nan
    value = float(digits.translate(_BARE[notation]))
    return value if math.isfinite(value) else math.nan


def is_number(text: str) -> bool:
    point, comma, _ = read_number(text)
    return not (math.isnan(point) and math.isnan(comma))


def is_code(text: str) -> bool:
    """Digits that would lose something as a number: leading zeros, or the end of a long run."""
    return bool(_CODE.fullmatch(text)) and (text[0] == "0" or float(text) >= 2**53)
