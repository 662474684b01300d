"""Wraps a card's text in lines, and finds the card's size. Lengths are in points."""

from dataclasses import dataclass
from math import ceil
from typing import Literal, NamedTuple

from gaintree.drawing.card_text import CardText
from gaintree.drawing.folding import STACKED, Kind
from gaintree.drawing.text_metrics import Face

SMALL = 8.0
"""The smallest text, in points."""
PAD_X, PAD_Y = 7.0, 3.5
TAB_LINE, TAB_PAD, TAB_OVERLAP, TAB_OVERHANG = 10.5, 1.75, 4.0, 5.0
STACK = 4.0
"""How far the cards behind a folded one stick out."""
TEXT_ROOM, TAB_ROOM, NARROW_LEAF = 124.0, 112.0, 58.0
RIGHT_TEXT_GAP, SHORTEST_BAR = 9.0, 18.0

Role = Literal["title", "detail", "remark", "badge", "row", "bar", "thin_bar"]
HEIGHTS: dict[Role, float] = {
    "title": 13,
    "detail": 10.5,
    "remark": 10.5,
    "badge": 14,
    "row": 10.5,
    "bar": 14,
    "thin_bar": 10.5,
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
    right_text: str = ""
    """Small text at the right end of the line."""


@dataclass(frozen=True, eq=False)
class Card:
    content: CardText
    tab: list[str]
    tab_width: float
    tab_height: float
    lines: list[Line]
    body_top: float
    body_width: float
    body_height: float
    width: float
    height: float


def make_card(content: CardText, kind: Kind, faces: Faces, left_right: bool, narrow: bool = False) -> Card:
    """In a tree that grows from left to right, a card should be low. Otherwise it should be narrow.

    A `narrow` card has one fact on each line. It is for a small tree that is too wide to be drawn whole.
    """
    tab = faces.tab.wrap(content.tab, TAB_ROOM + (14 if left_right else 0)) if content.tab else []
    tab_width = max((faces.tab.width(line) * 1.04 + 13 for line in tab), default=0)
    tab_height = len(tab) * TAB_LINE + 2 * TAB_PAD if tab else 0
    lines = _lines(content, kind, faces, left_right and not narrow, tab_width)
    if narrow:
        lines = [line._replace(text=part) for line in lines for part in _facts(line)]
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


def _facts(line: Line) -> list[str]:
    return line.text.split(" · ") if line.role == "detail" else [line.text]


def _width(line: Line, faces: Faces) -> float:
    main = SHORTEST_BAR if line.role == "thin_bar" else faces.of(line.role).width(line.text)
    return main + (RIGHT_TEXT_GAP + faces.detail.width(line.right_text) if line.right_text else 0)


def _lines(content: CardText, kind: Kind, faces: Faces, left_right: bool, tab_width: float) -> list[Line]:
    def wrapped(role: Role, text: str, most: int = 3) -> list[Line]:
        return [Line(role, line) for line in faces.of(role).wrap(text, TEXT_ROOM, most)] if text else []

    def paired(lines: list[Line], text: str) -> list[Line]:
        """Put the text beside the line if the card should be low and both fit, and otherwise under it."""
        width = faces.of(lines[0].role).width(lines[0].text) + faces.detail.width(text)
        if left_right and len(lines) == 1 and width <= TEXT_ROOM - RIGHT_TEXT_GAP:
            return [lines[0]._replace(right_text=text)]
        return [*lines, *wrapped("detail", text)]

    title, footer = wrapped("title", content.title or '""', 6), wrapped("detail", content.footer)
    weight = wrapped("detail", content.weight)
    ending = [*wrapped("badge", content.badge), *(Line("row", note) for note in content.row_notes)]
    if kind == "split":
        scores, tie = wrapped("detail", content.scores), wrapped("remark", content.remark, 2)
        return [*title, *scores, Line("bar"), *weight, *footer, *tie, *ending]
    if faces.detail.width(content.scores) <= (70 if left_right else 50):
        figures = [Line("thin_bar", right_text=content.scores)] if content.scores else []
    else:
        figures = [Line("thin_bar"), *wrapped("detail", content.scores)]
    figures += weight
    if kind in STACKED:
        return [*title, *figures, *paired(footer, content.remark), *ending]
    room = max(NARROW_LEAF, tab_width - 4, *(_width(line, faces) + 6 for line in [*title, *ending]))
    if not left_right and faces.detail.width(content.footer) > room:
        footer = [Line("detail", part) for part in content.footer.split(" · ")]
    first = paired(title, content.footer)[0]
    return [first, *figures, *ending] if first.right_text else [*title, *figures, *footer, *ending]
