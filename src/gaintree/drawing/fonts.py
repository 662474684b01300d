"""Checks that the fonts which a text needs are installed."""

import logging
import re
import shutil
import sys
import unicodedata
from bisect import bisect, bisect_left
from functools import cache

from gaintree.drawing.font_families import families
from gaintree.drawing.graphviz_program import run_graphviz
from gaintree.errors import GaintreeError
from gaintree.runtime.child_process import run_program

SCRIPTS_WITH_OWN_FAMILY = (
    *(
        "Arabic",
        "Armenian",
        "Bengali",
        "Devanagari",
        "Ethiopic",
        "Georgian",
        "Gujarati",
        "Gurmukhi",
        "Hebrew",
    ),
    *("Kannada", "Khmer", "Lao", "Malayalam", "Myanmar", "Oriya", "Sinhala", "Tamil", "Telugu", "Thai"),
)
UNCHECKED = ("Z", "M", "Cc", "Cf")
"""The Unicode categories that are not checked: spaces, marks on other characters, and controls."""
MOST_NAMED = 6


def require_fonts(text: str, font: str | None = None) -> None:
    """Check that this machine has the family `font`, and a font for each character of `text`."""
    if font and _is_installed(families(font)[0]) is False:
        raise GaintreeError(f"The font {font!r} is not installed. `fc-list : family` lists those that are.")
    if characters := [
        each for each in dict.fromkeys(text) if not unicodedata.category(each).startswith(UNCHECKED)
    ]:
        report_missing(_without_font(characters))


def report_missing(characters: str) -> None:
    """Refuse if a font for ordinary text is missing. A single or rare character only gets a warning."""
    if not characters:
        return
    named = ", ".join(f"{each} (U+{ord(each):04X})" for each in characters[:MOST_NAMED])
    if len(characters) > MOST_NAMED:
        named += f" and {len(characters) - MOST_NAMED:,} more characters"
    needed = [family for family in map(_family_for, characters) if family and not _is_installed(family)]
    advice = [_how_to_install(family) for family in dict.fromkeys(needed)]
    if len(needed) > 1:
        raise GaintreeError(" ".join([f"No installed font has {named}.", *advice]))
    warning = f"No installed font has {named}, so a box is drawn instead."
    logging.getLogger("gaintree").warning(" ".join([warning, *advice]))


def _without_font(characters: list[str]) -> str:
    if tool := shutil.which("fc-match"):
        # The characters of every font that a program could fall back on, as in "20-7e a0 4e00-9fef".
        listing = run_program([tool, "--sort", "--format=%{charset} "]).stdout.decode()
        ranges = [(int(low, 16), int(high or low, 16)) for low, high in re.findall(r"(\w+)-?(\w*)", listing)]
        codes = sorted(map(ord, characters))
        found = {
            code for low, high in ranges for code in codes[bisect_left(codes, low) : bisect(codes, high)]
        }
        return "".join(each for each in characters if ord(each) not in found)
    if sys.platform != "linux":
        return ""  # Windows and macOS come with fonts for the common scripts
    # A slim container lacks fontconfig's tools. Graphviz draws a missing character as a path, not as a glyph.
    labels = ("\\" + each if each in '"\\' else each for each in characters)
    graphs = [f'graph {{ bgcolor=transparent a [shape=plain label="{label}"] }}' for label in labels]
    pictures = run_graphviz(graphs, "svg:cairo").split(b"</svg>")
    drawn = (picture.rpartition(b"</defs>")[2] for picture in pictures)
    return "".join(each for each, body in zip(characters, drawn, strict=False) if b"<path" in body)


@cache
def _is_installed(family: str) -> bool | None:
    """None where there is no tool to ask."""
    if tool := shutil.which("fc-list"):
        return run_program([tool, "--quiet", family.replace("-", r"\-")]).returncode == 0
    return None


def _family_for(character: str) -> str | None:
    """The Noto family that has this letter. None for a symbol, or for a rare letter that it may well lack."""
    if not character.isalpha() or ord(character) > 0xFFFF:
        return None
    if unicodedata.east_asian_width(character) in ("W", "F", "H"):
        return "Noto Sans CJK SC"
    script = unicodedata.name(character).split()[0].title()
    return f"Noto Sans {script}" if script in SCRIPTS_WITH_OWN_FAMILY else "Noto Sans"


def _how_to_install(family: str) -> str:
    if sys.platform == "darwin":
        return f"Install {family} with `brew install --cask font-{family.lower().replace(' ', '-')}`."
    if sys.platform == "linux":
        return f"Install {family} with `sudo apt install fonts-noto-{'cjk' if 'CJK' in family else 'core'}`."
    return f"Install {family} (https://fonts.google.com/noto)."
