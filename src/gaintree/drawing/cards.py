"""Sets a box's words in lines, and so finds its size."""

from dataclasses import dataclass
from math import ceil
from typing import Literal, NamedTuple

from gaintree.drawing.content import Content
from gaintree.drawing.folding import STACKED, Kind
from gaintree.drawing.lettering import Face

SMALL = 8.0
"""The smallest text, in points."""
PAD_X, PAD_Y = 7.0, 3.5
TAB_LINE, TAB_PAD, TAB_OVERLAP, TAB_JUT = 10.5, 1.75, 4.0, 5.0
STACK = 4.0
"""How far the cards behind a folded one stick out."""
TEXT_ROOM, TAB_ROOM, NARROW_LEAF = 124.0, 112.0, 58.0
ASIDE_GAP, SHORTEST_BAR = 9.0, 18.0

Role = Literal["title", "detail", "remark", "badge", "row", "bar", "sliver"]
HEIGHTS: dict[Role, float] = {
    "title": 13,
    "detail": 10.5,
    "remark": 10.5,
    "badge": 14,
    "row": 10.5,
    "bar": 14,
    "sliver": 10.5,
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


class Line(NamedTuple):
    role: Role
    text: str = ""
    aside: str = ""
    """Small text at the other end of the line."""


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


def set_card(content: Content, kind: Kind, faces: Faces, across: bool, slim: bool = False) -> Card:
    """`across` is for a tree that grows from left to right, where height is dearer than width.

    A `slim` card has one fact on a line, for a small tree that is otherwise too wide to be drawn whole.
    """
    tab = faces.tab.wrap(content.tab, TAB_ROOM + 14 * across) if content.tab else []
    tab_width = max((faces.tab.width(line) * 1.04 + 13 for line in tab), default=0)
    tab_height = len(tab) * TAB_LINE + 2 * TAB_PAD if tab else 0
    lines = _lines(content, kind, faces, across and not slim, tab_width)
    if slim:
        lines = [line._replace(text=part) for line in lines for part in _facts(line)]
    spare = 1.06 if across else 1.02  # text set flush left overflows to one side only, in a wider font
    least = 26 if kind in ("leaf", "empty") else 48 if slim else 64
    body_width = max(max(least, *(_width(line, faces) for line in lines)) * spare + 2 * PAD_X, tab_width + 6)
    body_top = tab_height - TAB_OVERLAP if tab else 0
    body_height = sum(HEIGHTS[line.role] for line in lines) + 2 * PAD_Y + (TAB_OVERLAP - 2 if tab else 0)
    # Graphviz's versions round a half of anything but an even width differently.
    width = 2 * ceil((body_width + TAB_JUT * across) / 2)
    height = 2 * ceil((body_top + body_height + STACK * (kind in STACKED)) / 2)
    return Card(content, tab, tab_width, tab_height, lines, body_top, body_width, body_height, width, height)


def _facts(line: Line) -> list[str]:
    return line.text.split(" · ") if line.role == "detail" else [line.text]


def _width(line: Line, faces: Faces) -> float:
    main = SHORTEST_BAR if line.role == "sliver" else faces.of(line.role).width(line.text)
    return main + (ASIDE_GAP + faces.detail.width(line.aside) if line.aside else 0)


def _lines(content: Content, kind: Kind, faces: Faces, across: bool, tab_width: float) -> list[Line]:
    def wrapped(role: Role, text: str, most: int = 3) -> list[Line]:
        return [Line(role, line) for line in faces.of(role).wrap(text, TEXT_ROOM, most)] if text else []

    def paired(lines: list[Line], text: str) -> list[Line]:
        """On one line, where height is dear and both fit."""
        width = faces.of(lines[0].role).width(lines[0].text) + faces.detail.width(text)
        if across and len(lines) == 1 and width <= TEXT_ROOM - ASIDE_GAP:
            return [lines[0]._replace(aside=text)]
        return [*lines, *wrapped("detail", text)]

    title, footing = wrapped("title", content.title or '""', 6), wrapped("detail", content.footing)
    ending = [*wrapped("badge", content.badge), *(Line("row", note) for note in content.row_notes)]
    if kind == "split":
        scores, tie = wrapped("detail", content.scores), wrapped("remark", content.remark, 2)
        return [*title, *scores, Line("bar"), *footing, *tie, *ending]
    if faces.detail.width(content.scores) <= (70 if across else 50):
        purity = [Line("sliver", aside=content.scores)] if content.scores else []
    else:
        purity = [Line("sliver"), *wrapped("detail", content.scores)]
    if kind in STACKED:
        return [*title, *purity, *paired(footing, content.remark), *ending]
    room = max(NARROW_LEAF, tab_width - 4, *(_width(line, faces) + 6 for line in [*title, *ending]))
    if not across and faces.detail.width(content.footing) > room:
        footing = [Line("detail", part) for part in content.footing.split(" · ")]
    first = paired(title, content.footing)[0]
    return [first, *purity, *ending] if first.aside else [*title, *purity, *footing, *ending]
