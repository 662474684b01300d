"""The lines that a card is made of: text, bars and charts."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Role = Literal["title", "detail", "remark", "badge", "row", "bar", "histogram", "axis", "category"]
WHOLE_BAR, SHORT_BAR = 72.0, 44.0
"""The least width in points of a bar by itself, and of one with text beside it."""
CHART_WIDTH, CATEGORY_WIDTH = 116.0, 72.0
"""The least width of a chart, and the most that a category's name may take."""
BLANK = "none"


class Segment(NamedTuple):
    share: float
    """Of the bar's whole length."""
    colour: str = BLANK
    text: str = ""


class Bin(NamedTuple):
    share: float
    """Of the histogram's width."""
    segments: tuple[Segment, ...] = ()
    """From the bottom up."""
    threshold: bool = False
    """The threshold's line follows it."""


class Line(NamedTuple):
    role: Role
    text: str = ""
    aside: str = ""
    """Small text that goes at the right end of the line, or under it if there is no room."""
    segments: tuple[Segment, ...] = ()
    bins: tuple[Bin, ...] = ()


@dataclass(frozen=True, eq=False)
class Content:
    tab: str
    """The condition that leads here."""
    name: str
    """The attribute that is tested, or the prediction."""
    lines: list[Line]
    rows: float = 0.0
    colour: str | None = None
    """Of the border, and of the edge that leads here."""
    fill: str | None = None
    """The shade of a card on a scale."""
    highlighted: bool = False
    dashed: bool = False
    """An empty branch, or a node that pruning removed."""
