"""Dates, times of day and durations as people write them, as a number of seconds."""

import math
import re
from datetime import UTC, datetime

from gaintree.model.parsing.typography import plain

DAY = 86_400
EPOCH = datetime(1970, 1, 1)
FIRST_DAY, LAST_DAY = (datetime.min - EPOCH).days, (datetime.max - EPOCH).days
DATE_ORDERS = ("dmy", "mdy", "ymd")

MONTH_NAMES = "january february march april may june july august september october november december"
_MONTHS = {name[:size]: number for number, name in enumerate(MONTH_NAMES.split(), 1) for size in (3, 4, 9)}
_DAY_NUMBER = r"(?P<d>\d\d?)(?:st|nd|rd|th)?"
_MONTH_NAME = r"(?P<m>[a-z]{3,9})\.?"
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_MINUTES = r":(?P<minute>[0-5]\d)(?::(?P<second>[0-5]\d(?:[.,]\d+)?))?"
_ZONE = r" ?(?:z|utc|gmt)?(?:(?P<east>[+-])(?P<hours>\d\d?):?(?P<minutes>\d\d)?)?"
# The next three are compiled when first used, since most tables have no dates or times.
_DATES = [
    rf"(?a){form}(?:(?:t|,? )(?P<hour>\d\d?){_MINUTES} ?(?P<half>[ap]m)?{_ZONE})?"
    for form in (
        r"(?P<y>\d{4})(?P<mark>[-/.])(?P<m>\d\d?)(?P=mark)(?P<d>\d\d?)",
        r"(?P<a>\d\d?)(?P<mark>[-/.])(?P<b>\d\d?)(?P=mark)(?P<c>\d{4}|\d\d)",
        r"(?P<y>\d{4}) ?年 ?(?P<m>\d\d?) ?月 ?(?P<d>\d\d?) ?[日号]?",
        rf"{_WEEKDAY}{_DAY_NUMBER}\.?[- /]?{_MONTH_NAME},?[- /]?(?P<y>\d{{4}}|\d\d)",
        rf"{_WEEKDAY}{_MONTH_NAME}[- ]{_DAY_NUMBER},?[- ](?P<y>\d{{4}}|\d\d)",
    )
]
_TWELVE_HOUR = (
    rf"(?a)(?:(?P<before>[上下])午 ?)?(?P<hour>\d\d?)(?:{_MINUTES})?"
    r"(?(before)| ?(?P<after>[ap]\.?m\.?|[上下]午))"
)
_DURATION = rf"(?a)(?:(?P<days>-?\d{{1,6}}) days?,? ?)?(?:(?P<sign>[+-]?)(?P<hour>\d{{1,6}}){_MINUTES})?"
_TWO_NUMBERS = re.compile(r"\d\D+\d")


def parse_date(text: str) -> tuple[float, ...]:
    """Seconds since 1970 in each of DATE_ORDERS, with NaN where that order gives no date.

    A time with a zone becomes UTC.
    """
    unreadable = (math.nan,) * 3
    if not 6 <= len(text) <= 60 or not _TWO_NUMBERS.search(text):
        return unreadable
    text = plain(text).lower()
    match = next(filter(None, (re.fullmatch(form, text) for form in _DATES)), None)
    if not match:
        return unreadable
    parts, clock = match.groupdict(), _time_in_utc(match)
    if "y" in parts:
        return (_midnight(parts["y"], parts["m"], parts["d"]) + clock,) * 3
    a, b, c = parts["a"], parts["b"], parts["c"]
    if parts["mark"] == "." and len(a + b + c) < 6:  # A version number, such as 1.2.10.
        return unreadable
    year_first = _midnight(a, b, c) if len(a) == len(c) == 2 else math.nan
    return _midnight(c, b, a) + clock, _midnight(c, a, b) + clock, year_first + clock


def usual_date_order(text: str) -> str | None:
    """Dates with dots have the day first. Nothing else about a date such as 01/02/2024 tells its order."""
    return "dmy" if re.match(r"\d+\.", text) else None


def parse_time(text: str) -> float:
    """Seconds since midnight for 08:15 or 9 AM, and the length of a duration such as 1 day, 2:30:00."""
    if not 3 <= len(text) <= 40:
        return math.nan
    text = plain(text).lower()
    if match := re.fullmatch(_TWELVE_HOUR, text):
        return _seconds(match, (match["before"] or match["after"])[0])
    if text and (match := re.fullmatch(_DURATION, text)):
        clock = _seconds(match, None) if match["hour"] else 0
        return DAY * int(match["days"] or 0) + (-clock if match["sign"] == "-" else clock)
    return math.nan


def _midnight(year: str, month: str, day: str) -> float:
    full_year = int(year)
    if len(year) == 2:
        full_year += 1900 if full_year >= 69 else 2000
    try:
        return datetime(full_year, _MONTHS.get(month) or int(month), int(day), tzinfo=UTC).timestamp()
    except ValueError:
        return math.nan


def _time_in_utc(match: re.Match[str]) -> float:
    if not match["hour"]:
        return 0
    if int(match["hour"]) > 23:
        return math.nan
    offset = 60 * int(match["hours"] or 0) + int(match["minutes"] or 0)
    return _seconds(match, match["half"] and match["half"][0], -offset if match["east"] == "-" else offset)


def _seconds(match: re.Match[str], half: str | None, offset: int = 0) -> float:
    """`half` is the first letter of AM, PM, 上午 or 下午, and `offset` is the zone's, in minutes."""
    hour = int(match["hour"])
    if half:
        if hour > 12:
            return math.nan
        hour = hour % 12 + (12 if half in "p下" else 0)
    minutes = 60 * hour + int(match["minute"] or 0) - offset
    return 60 * minutes + float((match["second"] or "0").replace(",", "."))
