"""Wraps a card's text in lines, and finds the card's size. Lengths are in points."""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from gaintree.drawing.card_lines import CHART_WIDTH, SHORT_BAR, WHOLE_BAR, Content, Line, Role
from gaintree.drawing.folding import STACKED, Kind
from gaintree.drawing.text_metrics import Face

SMALL = 8.0
"""The smallest text."""
PAD_X, PAD_TOP, PAD_BOTTOM = 6.0, 3.0, 2.0
TAB_LINE, ASIDE_GAP = 13.0, 5.0
STACK = 4.0
"""How far the cards behind a folded one stick out."""
TEXT_ROOM, TAB_ROOM, NARROW_LEAF = 132.0, 112.0, 58.0
# Graphviz needs 1.5 times a font's size for a line of Chinese.
HEIGHTS: dict[Role, float] = {
    "title": 15,
    "detail": 12,
    "remark": 12,
    "badge": 13,
    "row": 12,
    "bar": 14,
    "histogram": 30,
    "axis": 12,
    "category": 12,
}


class Faces(NamedTuple):
    title: Face
    tab: Face
    detail: Face
    remark: Face

    def of(self, role: Role) -> Face:
        if role == "title":
            return self.title
        return self.remark if role in ("remark", "badge", "row") else self.detail


def faces_for(font: str | None) -> Faces:
    slack = 1.16 if font else 1.0
    sizes = (10, True), (8.5, False), (SMALL, False), (SMALL, True)
    return Faces(*(Face(size, bold, slack) for size, bold in sizes))


@dataclass(frozen=True, eq=False)
class Card:
    content: Content
    tab: list[str]
    tab_width: float
    lines: list[Line]
    width: float
    height: float


def make_card(content: Content, kind: Kind, faces: Faces, left_right: bool, narrow: bool = False) -> Card:
    """In a tree that grows from left to right, a card should be low. Otherwise it should be narrow.

    A `narrow` card has one fact on each line. It is for a small tree that is too wide to be drawn whole.
    """
    tab = faces.tab.wrap(content.tab, TAB_ROOM + (14 if left_right else 0)) if content.tab else []
    tab_width = max((ceil(faces.tab.width(line) * 1.04 + 13) for line in tab), default=0)
    room = TEXT_ROOM
    if narrow:
        room = max(_width(part, faces) for line in content.lines for part in _wrapped(line, faces, 0))
    elif kind == "leaf" and not left_right:
        widths = (_width(line, faces) + 6 for line in content.lines if line.role != "detail")
        room = min(max(NARROW_LEAF, tab_width - 4, *widths), room)
    lines = [part for line in content.lines for part in _wrapped(line, faces, room)]
    least = 26 if kind in ("leaf", "empty") else 48
    spare = 1.06 if left_right else 1.03  # in a wider font, left-aligned text grows to one side only
    width = max(max(least, *(_width(line, faces) for line in lines)) * spare + 2 * PAD_X, tab_width + 6)
    height = len(tab) * TAB_LINE + sum(HEIGHTS[line.role] for line in lines) + PAD_TOP + PAD_BOTTOM
    return Card(content, tab, tab_width, lines, ceil(width), height + (STACK if kind in STACKED else 0))


def make_plain_card(
    content: Content, kind: Kind, faces: Faces, left_right: bool, narrow: bool = False
) -> Card:
    """A box or an oval. Graphviz sizes these itself, so the size, with the edge's label, is only a guess."""
    room = 70 if narrow else TAB_ROOM
    tab = faces.tab.wrap(content.tab, room) if content.tab else []
    lines = [Line("title", part) for line in content.lines for part in faces.tab.wrap(line.text, room)]
    tab_width = max(map(faces.tab.width, tab), default=0) * 1.2
    width = max(faces.tab.width(line.text) for line in lines) * 1.3 + 12
    height = len(lines) * 14 + 8.0
    if kind in ("leaf", "empty"):
        width, height = width * 1.2, height * 1.2
    if left_right:
        return Card(content, tab, tab_width, lines, width + tab_width, max(height, len(tab) * 14) + 4)
    return Card(content, tab, tab_width, lines, max(width, tab_width + 8), height + len(tab) * 14)


def _width(line: Line, faces: Faces) -> float:
    if line.role in ("histogram", "axis"):
        return CHART_WIDTH
    main = faces.of(line.role).width(line.text)
    if line.role == "category":
        return max(CHART_WIDTH, main + SHORT_BAR + faces.detail.width(line.aside) + 2 * ASIDE_GAP)
    if line.role == "bar" and len(line.segments) == 1:
        main = faces.detail.width(line.segments[0].text) * 1.05 + 2
    elif line.role == "bar":
        main = SHORT_BAR if line.aside else WHOLE_BAR
    return main + (ASIDE_GAP + faces.detail.width(line.aside) + 2 if line.aside else 0)


def _wrapped(line: Line, faces: Faces, room: float) -> list[Line]:
    """A line that is wider than `room` puts its aside under it, and each of its facts on a line."""
    if line.aside and _width(line, faces) > room and line.role != "category":
        parts = line._replace(aside=""), Line("detail", line.aside)
        return [each for part in parts for each in _wrapped(part, faces, room)]
    if line.aside or line.segments or line.bins:
        return [line]
    face, text = faces.of(line.role), line.text or ('""' if line.role == "title" else "")
    facts = text.split(" · ") if line.role == "detail" and face.width(text) > room else [text]
    return [Line(line.role, part) for fact in facts if fact for part in face.wrap(fact, TEXT_ROOM)]
