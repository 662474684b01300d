"""Sets a box's words in lines, and so finds its size."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from gaintree.drawing.content import Content
from gaintree.drawing.folding import Kind
from gaintree.drawing.lettering import Face

SMALL = 8.0
"""The smallest text, in points."""
PAD_X, PAD_Y = 7.0, 3.5
TAB_LINE, TAB_PAD, TAB_OVERLAP, TAB_JUT = 10.5, 1.75, 4.0, 5.0
STACK = 4.0
"""How far the cards behind a folded one stick out."""
TEXT_ROOM, TAB_ROOM = 118.0, 112.0

Role = Literal["title", "detail", "remark", "row", "bar", "sliver"]
HEIGHTS: dict[Role, float] = {
    "title": 13,
    "detail": 10.5,
    "remark": 10.5,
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


def set_card(content: Content, kind: Kind, faces: Faces, across: bool) -> Card:
    """`across` is for a tree that grows from left to right, where height is dearer than width."""
    tab = faces.tab.wrap(content.tab, TAB_ROOM + 14 * across) if content.tab else []
    tab_width = max((faces.tab.width(line) * 1.04 + 13 for line in tab), default=0)
    tab_height = len(tab) * TAB_LINE + 2 * TAB_PAD if tab else 0
    lines = _lines(content, kind, faces, across)
    widths = [
        faces.of(role).width(text) + (faces.detail.width(aside) + 9 if aside else 0)
        for role, text, aside in lines
    ]
    body_width = max(*widths, 26 if kind in ("leaf", "empty") else 64) * 1.02 + 2 * PAD_X
    body_top = tab_height - TAB_OVERLAP if tab else 0
    body_height = sum(HEIGHTS[line.role] for line in lines) + 2 * PAD_Y + (TAB_OVERLAP - 2 if tab else 0)
    width = max(body_width + TAB_JUT * across, tab_width + 6 * across)
    height = body_top + body_height + STACK * (kind in ("folded", "rest"))
    return Card(content, tab, tab_width, tab_height, lines, body_top, body_width, body_height, width, height)


def _lines(content: Content, kind: Kind, faces: Faces, across: bool) -> list[Line]:
    def wrapped(role: Role, text: str, most: int = 3) -> list[Line]:
        return [Line(role, line) for line in faces.of(role).wrap(text, TEXT_ROOM, most)] if text else []

    title, footing = wrapped("title", content.title, 6), wrapped("detail", content.footing)
    ending = [line for remark in content.remarks for line in wrapped("remark", remark, 2)]
    ending += wrapped("row", content.row_note)
    if kind not in ("leaf", "empty"):
        return [*title, *wrapped("detail", content.scores), Line("bar"), *footing, *ending]
    purity = [Line("sliver", aside=content.scores)] if content.scores else []
    if across and faces.title.width(content.title) + faces.detail.width(content.footing) <= TEXT_ROOM:
        return [Line("title", title[0].text, content.footing), *purity, *ending]
    return [*title, *purity, *footing, *ending]
