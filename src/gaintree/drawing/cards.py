"""Wraps a card's text in lines, and finds the card's size. Lengths are in points."""

from dataclasses import dataclass
from math import ceil
from typing import NamedTuple

from gaintree.drawing.card_content import SHORT_BAR, WHOLE_BAR, Content, Line, Role
from gaintree.drawing.folding import STACKED, Kind
from gaintree.drawing.text_metrics import Face

SMALL = 8.0
"""The smallest text, in points."""
PAD_X, PAD_Y = 7.0, 3.5
TAB_LINE, TAB_PAD, TAB_OVERLAP, TAB_OVERHANG = 10.5, 1.75, 4.0, 5.0
STACK = 4.0
"""How far the cards behind a folded one stick out."""
TEXT_ROOM, TAB_ROOM, NARROW_LEAF = 132.0, 112.0, 58.0
ASIDE_GAP = 6.0

HEIGHTS: dict[Role, float] = {
    "title": 13,
    "detail": 10.5,
    "remark": 10.5,
    "badge": 14,
    "row": 10.5,
    "bar": 14,
}


class Faces(NamedTuple):
    title: Face
    tab: Face
    detail: Face
    remark: Face

    def of(self, role: Role) -> Face:
        return self.title if role == "title" else self.detail if role == "detail" else self.remark


def faces_for(font: str | None) -> Faces:
    slack = 1.16 if font else 1.0
    sizes = (10, True), (8.5, False), (SMALL, False), (SMALL, True)
    return Faces(*(Face(size, bold, slack) for size, bold in sizes))


@dataclass(frozen=True, eq=False)
class Card:
    content: Content
    tab: list[str]
    tab_width: float
    tab_height: float
    lines: list[Line]
    body_top: float
    body_width: float
    body_height: float
    width: float
    height: float


def make_card(content: Content, kind: Kind, faces: Faces, left_right: bool, narrow: bool = False) -> Card:
    """In a tree that grows from left to right, a card should be low. Otherwise it should be narrow.

    A `narrow` card has one fact on each line. It is for a small tree that is too wide to be drawn whole.
    """
    tab = faces.tab.wrap(content.tab, TAB_ROOM + (14 if left_right else 0)) if content.tab else []
    tab_width = max((faces.tab.width(line) * 1.04 + 13 for line in tab), default=0)
    tab_height = len(tab) * TAB_LINE + 2 * TAB_PAD if tab else 0
    room = TEXT_ROOM
    if narrow:
        room = 0
    elif kind == "leaf" and not left_right:
        room = max(
            NARROW_LEAF,
            tab_width - 4,
            *(_width(line, faces) + 6 for line in content.lines if line.role != "detail"),
        )
    lines = [part for line in content.lines for part in _wrapped(line, faces, min(room, TEXT_ROOM))]
    spare = 1.06 if left_right else 1.02  # in a wider font, left-aligned text grows to one side only
    least = 48 if narrow else 64
    if kind in ("leaf", "empty"):
        least = 26
    body_width = max(max(least, *(_width(line, faces) for line in lines)) * spare + 2 * PAD_X, tab_width + 6)
    body_top = tab_height - TAB_OVERLAP if tab else 0
    body_height = sum(HEIGHTS[line.role] for line in lines) + 2 * PAD_Y + (TAB_OVERLAP - 2 if tab else 0)
    # Sizes are even, because versions of Graphviz round half of an odd size differently.
    width = 2 * ceil((body_width + (TAB_OVERHANG if left_right else 0)) / 2)
    height = 2 * ceil((body_top + body_height + (STACK if kind in STACKED else 0)) / 2)
    return Card(content, tab, tab_width, tab_height, lines, body_top, body_width, body_height, width, height)


def _width(line: Line, faces: Faces) -> float:
    main = faces.of(line.role).width(line.text)
    if line.role == "bar" and len(line.segments) == 1:
        main = faces.detail.width(line.segments[0].text) * 1.1 + 2
    elif line.role == "bar":
        main = SHORT_BAR if line.aside else WHOLE_BAR
    return main + (ASIDE_GAP + faces.detail.width(line.aside) if line.aside else 0)


def _wrapped(line: Line, faces: Faces, room: float) -> list[Line]:
    """A line that is wider than `room` puts its aside under it, and each of its facts on a line."""
    if line.aside:
        if _width(line, faces) <= room:
            return [line]
        parts = line._replace(aside=""), Line("detail", line.aside)
        return [each for part in parts for each in _wrapped(part, faces, room)]
    if line.role == "bar":
        return [line]
    face, text = faces.of(line.role), line.text or ('""' if line.role == "title" else "")
    facts = text.split(" · ") if line.role == "detail" and face.width(text) > room else [text]
    most = 6 if line.role == "title" else 4
    return [Line(line.role, part) for fact in facts if fact for part in face.wrap(fact, TEXT_ROOM, most)]
