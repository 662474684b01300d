"""Tells dates, times of day and durations from one another."""

import math
import re
from collections.abc import Collection
from typing import Literal

from gaintree.model.parsing.date_text import DAY, parse_date, parse_time
from gaintree.model.parsing.typography import plain

_TWELVE_HOUR_SIGN = re.compile("[mM午]")
_CLOCK_HOUR = re.compile(r"([01]\d|2[0-3]):")


def is_date(text: str) -> bool:
    return not all(map(math.isnan, parse_date(text)))


def time_kind(texts: Collection[str]) -> Literal["time", "duration"] | None:
    """What a column of such cells holds. None for 59:30 beside 1:02:10, as 59 could be minutes."""
    texts = [plain(text) for text in texts]
    if all(_CLOCK_HOUR.match(text) or _TWELVE_HOUR_SIGN.search(text) for text in texts):
        return "time"
    colons = {text.count(":") for text in texts}
    if {1, 2} <= colons:
        return None
    return "time" if 2 not in colons and all(0 <= parse_time(text) < DAY for text in texts) else "duration"
