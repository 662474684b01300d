"""Reads dates by a pattern in Java's notation, such as yy-MM-dd, as ARFF files declare them."""

import re
from datetime import datetime, time
from functools import cache

from gaintree.errors import GaintreeError

_PART = re.compile(r"'[^']*'|([A-Za-z])\1*|%")
_BY_RUN = {"yy": "%y", "M": "%m", "MM": "%m", "MMM": "%b", "E": "%a", "EE": "%a", "EEE": "%a", "%": "%%"}
_BY_LETTER = {"y": "%Y", "M": "%B", "d": "%d", "D": "%j", "E": "%A", "a": "%p", "H": "%H", "h": "%I"}
_BY_LETTER |= {"m": "%M", "s": "%S", "S": "%f", "z": "%Z", "Z": "%z", "X": "%z"}


@cache
def _strptime_format(pattern: str) -> str:
    def translated(part: re.Match[str]) -> str:
        if part[0].startswith("'"):
            return part[0][1:-1].replace("%", "%%") or "'"
        return _BY_RUN.get(part[0]) or _BY_LETTER[part[1]]

    return _PART.sub(translated, pattern)


def check_pattern(pattern: str, line: int) -> None:
    try:
        datetime.strptime("", _strptime_format(pattern))
    except (KeyError, re.error):  # An unknown letter, or a field that comes twice.
        raise GaintreeError(
            f"Line {line}: the date pattern {pattern!r} cannot be read. Use one such as yyyy-MM-dd HH:mm:ss."
        ) from None
    except ValueError:
        pass  # The pattern is sound, and does not match the empty text.


def read_moment(text: str, pattern: str) -> datetime | time | None:
    """A time of day if the pattern has no date, and None if the text does not match."""
    layout = _strptime_format(pattern)
    try:
        moment = datetime.strptime(text, layout)
    except ValueError:
        return None
    return moment if re.search("%[yYmbBdj]", layout) else moment.time()
