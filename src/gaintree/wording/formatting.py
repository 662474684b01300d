"""How numbers are printed, in every output."""

from datetime import datetime, timedelta
from math import floor, log10

from gaintree.model.parsing.date_text import EPOCH
from gaintree.model.schema import Kind

PLAIN_MAGNITUDES = range(-6, 12)
"""Beyond these powers of ten, a number is written with an exponent."""
FLOAT_DIGITS = 15


def fixed(value: float, places: int = 3) -> str:
    """A score. Never "-0.000"."""
    return f"{value:z.{places}f}"


def magnitude(value: float) -> int:
    """The power of ten of the first digit: 3 for 4,200, and −5 for 0.000012."""
    return floor(log10(abs(value))) if value else 0


def scaled(value: float, places: int, power: int, grouped: bool = False) -> str:
    """One of several numbers of about 10 ** `power`, with `places` digits after that one.

    Whole digits are never rounded away. `grouped` puts commas between the thousands.
    """
    if value and power not in PLAIN_MAGNITUDES:
        return f"{value / 10.0**power:z.{places}f}e{power}"
    decimals = max(places - power, 0) if power in PLAIN_MAGNITUDES else 0
    return f"{value:z{',' if grouped else ''}.{decimals}f}"


def significant(value: float, spread: float = 0.0, digits: int = 3) -> str:
    """A measurement in any unit: "4,202", "10.4" or "0.000012".

    `spread`, such as a standard deviation, says how far apart the values are that it must be told from. It
    then keeps `digits` digits of that too, as in "1,000,000,000.3".
    """
    if not value or abs(value) < spread * 1e-12:  # A mean of 0, with a rounding error.
        return "0"
    power = magnitude(value)
    places = min(digits + max(power - magnitude(spread or value), 0), FLOAT_DIGITS) - 1
    number, e, exponent = scaled(value, places, power, grouped=True).partition("e")
    return (number.rstrip("0").rstrip(".") if "." in number else number) + e + exponent


def weight(value: float, places: int = 2) -> str:
    """A count or a sum of weights, with decimals only if it has any. Never 0 unless it is 0."""
    if 0 < value < 10**-places:
        return f"{value:.2g}"
    return f"{value:,.{places}f}".rstrip("0").rstrip(".") if places else f"{value:,.0f}"


def percent(share: float, places: int = 1) -> str:
    """Never 0% or 100% unless it is."""
    step = 10.0**-places
    shown = round(100 * share, places)
    if shown == 0 and share > 1e-12:
        return f"<{step:g}%"
    if shown == 100 and share < 1 - 1e-12:
        return f">{100 - step:g}%"
    return f"{shown:zg}%"


def share_cell(share: float | None) -> str:
    """A percentage whose point lines up with those above and below it."""
    if share is None:
        return "–"
    text = percent(share)
    return text if "." in text or text == "100%" else f"{text[:-1]}.0%"


def exact(value: float, kind: Kind = "number") -> str:
    """A threshold or a cell, not rounded: reading the text back gives the same value."""
    if kind in ("date", "datetime"):
        since = timedelta(days=value) if kind == "date" else timedelta(seconds=value)
        # Rounding can take the first or last moment of the calendar out of it.
        moment = (EPOCH + min(max(since, datetime.min - EPOCH), datetime.max - EPOCH)).isoformat(" ")
        return moment.removesuffix(" 00:00:00") if kind == "date" else moment
    if kind in ("time", "duration"):
        return _clock(value, kind)
    return repr(float(value) + 0.0).removesuffix(".0")


def _clock(seconds: float, kind: Kind) -> str:
    """A time of day as 09:00 or 09:00:30; a duration as 1:30:00, with as many hours as it takes."""
    minutes, rest = divmod(round(abs(seconds) * 1e6), 60_000_000)
    hours, minutes = divmod(minutes, 60)
    shown = f"{rest / 1e6:09.6f}".rstrip("0").removesuffix(".")
    if kind == "time":
        return f"{hours:02}:{minutes:02}:{shown}" if rest else f"{hours:02}:{minutes:02}"
    sign = "-" if seconds < 0 else ""
    return f"{sign}{hours}:{minutes:02}:{shown}"
