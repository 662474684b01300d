"""The fonts that pictures and reports ask for, and a check that they are installed."""

import re
import shutil
import subprocess
import sys
import unicodedata
from functools import cache

from gaintree.errors import GaintreeError

# The Simplified Chinese faces are named, or Chinese is set in the Japanese one.
FAMILIES = (
    *("Noto Sans", "Segoe UI", "Helvetica Neue", "Arial"),
    *("Noto Sans CJK SC", "Noto Sans SC", "PingFang SC", "Microsoft YaHei", "Noto Sans Arabic"),
)
EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "BOPOMOFO")


def families(font: str | None = None) -> tuple[str, ...]:
    if not font:
        return FAMILIES
    if not re.fullmatch(r"\w[\w .+-]*", font):
        raise GaintreeError(f"--font cannot be {font!r}. Give one family's name, such as 'Noto Serif'.")
    return (font, *FAMILIES)


def font_stack(font: str | None = None) -> str:
    """A value for CSS's font-family. After a blank, WeasyPrint takes a quote in SVG as part of the name."""
    return ",".join([*(f"'{family}'" for family in families(font)), "sans-serif"])


def require_fonts(text: str, font: str | None = None) -> None:
    """Refuse to set text as empty boxes, where this machine's fonts are the ones that will be used."""
    if font and not _installed(families(font)[0].replace("-", r"\-")):
        raise GaintreeError(f"The font {font!r} is not installed. `fc-list : family` lists those that are.")
    letters = sorted((each for each in set(text) if each.isalpha() and not each.isascii()), reverse=True)
    samples = {unicodedata.name(letter, "CJK").split()[0]: letter for letter in letters}
    for script, letter in samples.items():
        if not _installed(f":charset={ord(letter):x}"):
            raise GaintreeError(f"No installed font has the character {letter!r}. {_remedy(script)}")


@cache
def _installed(pattern: str) -> bool:
    """Systems without fontconfig's tools come with fonts for the common scripts."""
    tool = shutil.which("fc-list")
    return not tool or subprocess.run([tool, "--quiet", pattern], capture_output=True).returncode == 0


def _remedy(script: str) -> str:
    east_asian = script.startswith(EAST_ASIAN)
    family = "Noto Sans CJK SC" if east_asian else f"Noto Sans {script.title()}"
    if script in ("LATIN", "GREEK", "CYRILLIC"):
        family = "Noto Sans"
    if sys.platform == "darwin":
        return f"Install {family}: brew install --cask font-{family.lower().replace(' ', '-')}"
    if sys.platform == "linux":
        return f"Install {family}: sudo apt install fonts-noto-{'cjk' if east_asian else 'core'}"
    return f"Install {family} from https://fonts.google.com/noto"
