"""Numbers as people write them: 1,234.5, 1.234,5, 12%, $5, (5), 3 hours."""

import math
import re

from gaintree.model.parsing.typography import plain

DECIMAL_MARKS = ("point", "comma")

CURRENCY = r"(?:[A-Z]{1,2}\$|[$€£¥₹₩₽₺₪₫฿元]|USD|EUR|GBP|CNY|RMB|JPY|CHF)"
# A short word or two, perhaps with a power: kg, °C, 小时, km/h, sq. ft, m2.
_UNIT = r"(?:[^\W\d_]|[°‰])(?:[^\W\d_]|[°./·]| (?=[^\W\d_])){0,15}(?:(?<=m)[23]|(?<=ft)[23])?"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?) ?(?P<before>{CURRENCY}?) ?(?P<inner>-?)"
    rf"(?P<digits>[.,]?[0-9](?:[0-9.,]|[ '](?=[0-9]))*(?:[eE][+-]?[0-9]+)?) ?"
    rf"(?P<after>%|{CURRENCY}|{_UNIT}|)"
)
# Accountants write a negative amount in brackets, and zero as a dash.
_BRACKETED = re.compile(rf"({CURRENCY}? ?)\((.+)\)")
_ZERO_AMOUNT = re.compile(rf"({CURRENCY}) ?-|- ?({CURRENCY})")


def _digits_pattern(mark: str, group: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}([{group} '])\d{{3}}(?:\1\d{{3}})*"
    if group == ",":
        grouped += r"|[1-9]\d?(?:,\d\d)+,\d{3}"  # In India, 12,34,567.
    return re.compile(rf"(?:(?:\d+|{grouped})(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


_DIGITS = {"point": _digits_pattern(".", ","), "comma": _digits_pattern(",", ".")}
_TO_FLOAT = {"point": str.maketrans("", "", ", '"), "comma": str.maketrans(",", ".", ". '")}


def parse_number(text: str) -> tuple[float, float, str]:
    """The value with a decimal point, the value with a decimal comma, and the unit. NaN if unreadable."""
    if text.isascii() and text.isdigit() and len(text) < 300:
        return float(text), float(text), ""
    text = plain(text)
    if zero := _ZERO_AMOUNT.fullmatch(text):
        return 0.0, 0.0, zero[1] or zero[2]
    bracketed = _BRACKETED.fullmatch(text)
    match = _NUMBER.fullmatch(bracketed[1] + bracketed[2] if bracketed else text)
    if not match or (match["before"] and match["after"]) or (match["sign"] and match["inner"]):
        return math.nan, math.nan, ""
    sign = -1 if bracketed or "-" in (match["sign"], match["inner"]) else 1
    digits, unit = match["digits"], match["before"] or match["after"]
    return sign * _digits_value(digits, "point"), sign * _digits_value(digits, "comma"), unit


def _digits_value(digits: str, mark: str) -> float:
    if not _DIGITS[mark].fullmatch(digits):
        return math.nan
    value = float(digits.translate(_TO_FLOAT[mark]))
    return value if math.isfinite(value) else math.nan


def singular(unit: str) -> str:
    """The same for hour and hours, but not for m and ms."""
    return unit.removesuffix("s") if len(unit) > 2 else unit


def is_currency(unit: str) -> bool:
    return bool(re.fullmatch(CURRENCY, unit))


def usual_decimal_mark(text: str, separator: str | None) -> str | None:
    """How to read 1,234 or 1.234 when only the file's separator gives a hint. None if that is too unsure."""
    if "," in text:
        return {",": "point", ";": "comma"}.get(separator or "")
    return None if separator == ";" else "point"
