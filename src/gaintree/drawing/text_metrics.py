"""Measures and wraps text without opening a font, so that every machine draws the same picture."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from os.path import commonprefix
from typing import NamedTuple

# The advances of Noto Sans from " " to "~", in hundredths of an em. The rest of the font stack is narrower.
ADVANCES = (
    "26 27 41 65 58 84 74 23 30 30 56 58 27 33 27 38 58 58 58 58 58 58 58 58 58 58 27 27 58 58 58 44 "
    "90 64 65 64 73 56 52 73 75 34 28 62 53 91 76 79 61 79 63 55 56 74 60 93 59 57 58 33 38 33 58 45 "
    "29 57 62 48 62 57 35 62 62 26 26 54 26 94 62 61 62 62 42 48 37 62 51 79 53 51 47 38 56 38 58"
)
KNOWN = {chr(code): int(advance) / 100 for code, advance in enumerate(ADVANCES.split(), 32)} | {"·": 0.27}
KNOWN |= dict.fromkeys("<=>", 0.72)  # DejaVu Sans, the usual fallback, has much wider ones
BOLD = 1.09
# These patterns are slow to compile and are seldom needed, so they are left as text.
UNPRINTABLE = "[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]"
CJK = "\u2e80-\u9fff\uac00-\ud7af\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"
CLOSERS = "、。，；：！？）》」』”’"
# A line may end after each of these: one Chinese character, or a word up to a blank, a hyphen or the like.
PIECES = f"[（《「『“]*[{CJK}][{CLOSERS},]* *|[≤>] \\S+ *|[^ {CJK}][^ {CJK}_/-]*[_/-]* *| +"


class Face(NamedTuple):
    size: float
    bold: bool = False
    slack: float = 1.0
    """A factor that leaves room for a font whose widths are unknown."""

    def width(self, text: str) -> float:
        return _ems(text) * self.size * self.slack * (BOLD if self.bold else 1)

    def wrap(self, text: str, room: float, most: int = 6) -> list[str]:
        """At most `most` lines of about equal width, the last ending in "…" if the text is longer."""
        text = printable(text[:2000])
        if (whole := self.width(text)) <= room:
            return [text]
        lines = self._fill(text, room, room)
        if len(lines) > most:
            return [*lines[: most - 1], lines[most - 1][:-1] + "…"]
        even = self._fill(text, min(room, 1.2 * whole / len(lines)), room)
        return even if len(even) == len(lines) else lines

    def clip(self, text: str, room: float) -> str:
        """One line, which ends in "…" if the text is longer."""
        if self.width(text) <= room:
            return text
        text = text[:100]
        while self.width(f"{text}…") > room:
            text = text[:-1]
        return f"{text}…"

    def _fill(self, text: str, aim: float, room: float) -> list[str]:
        lines = [""]
        for piece in self._pieces(text, room):
            if lines[-1] and self.width(piece) and self.width(lines[-1] + piece.rstrip()) > aim:
                lines.append("")
            lines[-1] += piece
        return [line.strip() for line in lines if line.strip()] or [""]

    def _pieces(self, text: str, room: float) -> Iterator[str]:
        """The short items of a list stay whole; a word is cut only if it is wider than the room."""
        for item in filter(None, re.split("(?<=, )|(?<=、)", text)):
            for word in [item] if self.width(item) <= 0.75 * room else re.findall(PIECES, item):
                yield from [word] if self.width(word.rstrip()) <= room else word


def shortened(name: str, others: Sequence[str], room: int = 72) -> str:
    """A long name as its beginning and the places where it first differs from each of the `others`."""
    if len(name) <= room:
        return name
    forks = sorted({len(commonprefix([name, other])) for other in others if other != name})  # noqa: RUF071
    if not (late := [fork for fork in forks if fork >= room // 2][-3:]):
        return name
    width = room // (len(late) + 1)
    end = max(name.rfind(" ", width // 2, width + 1), 0) or width
    text = name[:end]
    for fork in late:
        # From the start of a word, if there is one shortly before the difference.
        earliest = max(fork - width // 2, 0)
        start = max(name.find(" ", earliest, fork) + 1 or earliest, end)
        text += ("… " if start > end else "") + name[start : start + width]
        end = start + width
    return text + ("…" if end < len(name) else "")


def printable(text: str) -> str:
    """XML and Graphviz both refuse control characters."""
    return text if text.isprintable() else re.sub(UNPRINTABLE, " ", text)


@lru_cache(maxsize=4096)
def _ems(text: str) -> float:
    return sum(map(_advance, text))


@cache
def _advance(character: str) -> float:
    if known := KNOWN.get(unicodedata.normalize("NFD", character)[0]):
        return known
    category = unicodedata.category(character)
    if category in ("Mn", "Me", "Cf"):
        return 0.0
    if category == "So":
        return 1.25
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.8 if category in ("Lu", "Sm", "Po") else 0.66
