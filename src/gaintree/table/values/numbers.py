"""Tells numbers from text that only looks like them: codes, grades and version numbers."""

import math
import re
from collections.abc import Collection

from gaintree.model.parsing.number_text import is_currency, parse_number

COMMON_MEASURES = frozenset(
    {"K", "k", "km", "m", "cm", "mm", "kg", "g", "mg", "ml", "°C", "°F", "min"}
    | {"万", "万元", "岁", "秒", "分钟"}
)
"""Units that show a cell to be a number even when it is seen alone, as when looking for the header."""
_ONE_LETTER_UNITS = frozenset("ghkKlLmsVW")
_LABEL_ENDING = re.compile(r"(?i)(st|nd|rd|th|er|re|ème|[ap]\.?m)\b.*|.*[班号號级級等类類组組型期区室楼]|月")
"""What follows the number in an ordinal, a time of day, or a Chinese grade or label."""
_CODE = re.compile(r"0\d+|\d{16,}")
_VERSION = re.compile(r"(\d{1,3})(?:\.(\d|[1-3]\d))?")


def is_sign(unit: str) -> bool:
    """Whether the unit is none at all, a percent sign or a currency."""
    return unit in ("", "%") or is_currency(unit)


def read_number(text: str) -> tuple[float, float, str]:
    """As `parse_number`, for a cell seen without its column: "2024 sales" is not a number."""
    point, comma, unit = parse_number(text)
    return (point, comma, unit) if is_sign(unit) or unit in COMMON_MEASURES else (math.nan, math.nan, "")


def is_number(text: str) -> bool:
    point, comma, _ = read_number(text)
    return not (math.isnan(point) and math.isnan(comma))


def is_measure(unit: str, text: str) -> bool:
    """Whether what follows the number in `text` is a unit, as in 5 A and 5h, and not as in 5A or 5th."""
    if len(unit) == 1 and unit.isascii():
        return unit in _ONE_LETTER_UNITS or f" {unit}" in text
    return not _LABEL_ENDING.fullmatch(unit)


def unit_of(text: str) -> str | None:
    """The unit of a number, which is "" if it has none. None for text that is no number, such as 5th."""
    point, comma, unit = parse_number(text)
    if math.isnan(point) and math.isnan(comma):
        return None
    return unit if is_sign(unit) or is_measure(unit, text) else None


def is_code(text: str) -> bool:
    """Digits that would lose something as a number: leading zeros, or the end of a long run."""
    return bool(_CODE.fullmatch(text)) and (text[0] == "0" or float(text) >= 2**53)


def version_pair(texts: Collection[str]) -> tuple[str, str] | None:
    """Two cells that show a column to hold versions, such as 3.1 and 3.10, or 3.8 and 3.10."""
    if not all(map(_VERSION.fullmatch, texts)):
        return None
    for text in sorted(texts):
        major, _, minor = text.partition(".")
        if minor in ("10", "20", "30") and text[:-1] in texts:
            return text[:-1], text
        if minor == "10" and (earlier := [f"{major}.{n}" for n in "9876" if f"{major}.{n}" in texts]):
            return earlier[0], text
    return None
