"""Dates and times as people write them, as seconds since 1970."""

import math
import re
from datetime import UTC, datetime

from gaintree.table.values.spelling import plain

NOTATIONS = ("dmy", "mdy", "ymd")
UNREADABLE = (math.nan,) * 3

_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(_NAMES.split(), 1) for size in (3, 4, 9)}
_DAY = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_MONTH = r"(?P<m>[a-z]{3,9})\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_TIME = (
    r"(?:(?:t|,? )(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))? ?(?P<half>[ap]m)?"
    r" ?(?:z|utc|gmt)?(?:(?P<east>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?)?"
)
_FORMS = (
    r"(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)",
    r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<c>\d{4}|\d\d)",
    r"(?P<y>\d{4}) ?年 ?(?P<m>\d\d?) ?月 ?(?P<d>\d\d?) ?[日号]?",
    rf"{_WEEKDAY}{_DAY}\.?[- /]?{_MONTH},?[- /]?(?P<y>\d{{4}}|\d\d)",
    rf"{_WEEKDAY}{_MONTH}[- ]{_DAY},?[- ](?P<y>\d{{4}}|\d\d)",
)
_SHAPE = re.compile(r"\d\D+\d")


def read_date(text: str) -> tuple[float, ...]:
    """The moment in each of NOTATIONS, NaN where there is none. A time with a zone becomes UTC."""
    if not 6 <= len(text) <= 60 or not _SHAPE.search(text):
        return UNREADABLE
    text = plain(text).lower()
    match = next(filter(None, (re.fullmatch(form + _TIME, text, re.ASCII) for form in _FORMS)), None)
    if not match:
        return UNREADABLE
    parts, clock = match.groupdict(), _clock(match)
    if "y" in parts:
        return (_midnight(parts["y"], parts["m"], parts["d"]) + clock,) * 3
    a, b, c = parts["a"], parts["b"], parts["c"]
    dotted = parts["mark"] == "."
    if dotted and len(a + b + c) < 6:  # A version number, such as 1.2.10.
        return UNREADABLE
    month_first = _midnight(c, a, b)
    day_first = _midnight(c, b, a)
    year_first = _midnight(a, b, c) if len(a) == len(c) == 2 else math.nan
    return day_first + clock, month_first + clock, year_first + clock


def _midnight(year: str, month: str, day: str) -> float:
    century = 0 if len(year) == 4 else 1900 if int(year) >= 69 else 2000
    try:
        return datetime(
            century + int(year), _MONTHS.get(month) or int(month), int(day), tzinfo=UTC
        ).timestamp()
    except ValueError:
        return math.nan


def _clock(match: re.Match[str]) -> float:
    if not match["hour"]:
        return 0
    hour, minute = int(match["hour"]), int(match["minute"])
    if hour > (12 if match["half"] else 23) or minute > 59:
        return math.nan
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"] == "pm")
    offset = 60 * int(match["hours"] or 0) + int(match["minutes"] or 0)
    minute += offset if match["east"] == "-" else -offset
    return 3600 * hour + 60 * minute + float((match["second"] or "0").replace(",", "."))


def is_date(text: str) -> bool:
    return not all(map(math.isnan, read_date(text)))
