"""The colours of the classes, and of everything else in each theme."""

import colorsys
import re
from collections.abc import Sequence
from itertools import count, islice
from typing import NamedTuple

from gaintree.errors import GaintreeError, suggestion

# After Okabe and Ito, and Tol, with the lightness of the first five spread out for greyscale print.
CLASS_COLOURS = (
    *("#1f6bb0", "#f0a22e", "#2aa17c", "#8c2452", "#a5d8f5", "#d55e00"),
    *("#d58bb5", "#4b3a9e", "#e3d77c", "#6f7f23", "#5cc6c0", "#7b5238"),
)


class Theme(NamedTuple):
    page: str
    card: str
    line: str
    tab: str
    ink: str
    muted: str
    edge: str
    accent: str


LIGHT = Theme("#ffffff", "#ffffff", "#c3cbd6", "#e6eaf0", "#1c2530", "#5b6776", "#8793a3", "#9147e6")
DARK = Theme("#11161d", "#1c232d", "#465262", "#343e4c", "#edf1f6", "#a9b4c2", "#8793a3", "#b685f7")


def class_colours(classes: Sequence[str], colors: tuple[str, ...] = ()) -> list[str]:
    """One "#rrggbb" per class. `colors` holds the user's CLASS=COLOUR items."""
    chosen = dict(pair for item in colors for pair in _choices(item, classes))
    spare = (colour for colour in map(_nth_colour, count()) if colour not in chosen.values())
    defaults = zip(classes, islice(spare, len(classes)), strict=True)
    return [chosen.get(name, default) for name, default in defaults]


def luminance(colour: str) -> float:
    """From 0 for black to 1 for white."""
    red, green, blue = ((channel / 255) ** 2.2 for channel in bytes.fromhex(colour[1:]))
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def text_colour_on(colour: str) -> str:
    """Neither is a theme's colour, so the `auto` theme leaves them alone."""
    return "#10161d" if luminance(colour) > 0.2 else "#fefefe"


def line_colour(colour: str, theme: Theme) -> str:
    """The colour itself, unless a line of it would be lost on a white or a black page."""
    return colour if 0.02 < luminance(colour) < 0.75 else theme.edge


def blend(colour: str, background: str, opacity: float) -> str:
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(background[1:]), strict=True)
    return _hex([(over * opacity + under * (1 - opacity)) / 255 for over, under in pairs])


def _nth_colour(index: int) -> str:
    if index < len(CLASS_COLOURS):
        return CLASS_COLOURS[index]
    lightness = (0.72, 0.38, 0.56)[index % 3]
    return _hex(colorsys.hls_to_rgb(index * 0.381966 % 1, lightness, 0.52))


def _hex(channels: Sequence[float]) -> str:
    return "#" + bytes(round(255 * min(max(channel, 0), 1)) for channel in channels).hex()


def _choices(item: str, classes: Sequence[str]) -> list[tuple[str, str]]:
    from tinycss2.color3 import RGBA, parse_color

    whole = item.rpartition("=")[0] in classes
    choices = []
    for part in [item] if whole else re.split(r"[,，、](?![^(]*\))", item):
        name, sign, text = (each.strip() for each in part.rpartition("="))
        if not sign:
            raise GaintreeError(f"--colors: {part!r} names no class. Write CLASS=COLOUR, as in yes=#0072b2.")
        if name not in classes:
            raise GaintreeError(f"--colors: there is no class {name!r}. {suggestion(name, classes)}")
        if not isinstance(colour := parse_color(text), RGBA):
            raise GaintreeError(f"--colors: {text!r} is not a colour. Write one like #0072b2 or teal.")
        choices.append((name, _hex(colour[:3])))
    return choices
