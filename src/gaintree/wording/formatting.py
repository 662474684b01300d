"""How numbers are printed, in every output."""

from datetime import datetime, timedelta

from gaintree.model.schema import Kind

EPOCH = datetime(1970, 1, 1)


def fixed(value: float, places: int = 3) -> str:
    """A score. Never "-0.000"."""
    return f"{value:z.{places}f}"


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
    if kind == "date":
        return (EPOCH + timedelta(days=value)).isoformat(" ").removesuffix(" 00:00:00")
    if kind == "datetime":
        return (EPOCH + timedelta(seconds=value)).isoformat(" ")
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
