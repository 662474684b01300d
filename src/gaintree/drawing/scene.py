"""A picture as plain shapes, from which SVG, PNG and PDF are made. Places are in points from the top left."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from gaintree.drawing.folding import Box
from gaintree.drawing.layout import Area
from gaintree.drawing.text_metrics import Face

Point = tuple[float, float]


class Rect(NamedTuple):
    area: Area
    radius: float
    fill: str | None = None
    stroke: str | None = None
    weight: float = 0.8
    dashed: bool = False
    opacity: float = 1.0
    outline: bool = False
    """This is a card's border, which a page's script may highlight."""


class Text(NamedTuple):
    x: float
    y: float
    """The middle of the line."""
    text: str
    face: Face
    fill: str
    anchor: Literal["start", "middle", "end"] = "middle"


class Edge(NamedTuple):
    child: Box
    points: tuple[Point, Point, Point, Point, Point]
    """A straight piece, then a cubic curve."""
    stroke: str
    weight: float
    opacity: float
    dashed: bool


Shape = Rect | Text


class Group(NamedTuple):
    box: Box
    shapes: list[Shape]


@dataclass(eq=False)
class Scene:
    width: float
    height: float
    background: list[Shape] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    areas: dict[Box, Area] = field(default_factory=dict)
