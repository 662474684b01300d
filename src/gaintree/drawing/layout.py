"""Estimates the room that Graphviz will need, by pushing subtrees together until they touch.

Finding the fullest picture that fits takes hundreds of such trials, which is too many to send to Graphviz.
A card's breadth is its size within its level, and its length is its size in the direction of growth.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from gaintree.drawing.cards import Card
from gaintree.drawing.folding import STACKED, Box


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class CardTree:
    """The cards of a picture, before they are placed."""

    cards: dict[Box, Card]
    """Breadth-first."""
    left_right: bool

    @property
    def top(self) -> Box:
        return next(iter(self.cards))

    @property
    def hidden(self) -> list[int]:
        """The nodes that stacked cards stand for."""
        return [node for box in self.cards if box.kind in STACKED for node in box.ids]

    @cached_property
    def names(self) -> dict[Box, str]:
        """What each box is called in DOT and in Mermaid."""
        return {
            box: f"empty{at}" if box.kind == "empty" else f"n{box.ids[0]}"
            for at, box in enumerate(self.cards)
        }

    @property
    def gap(self) -> float:
        """Between the cards of a level."""
        return 3 if self.left_right else 5

    def breadth(self, box: Box) -> float:
        return self.cards[box].height if self.left_right else self.cards[box].width

    @cached_property
    def lengths(self) -> list[float]:
        """Of each level's longest card."""
        lengths = [0.0] * (next(reversed(self.cards)).level + 1)
        for box, card in self.cards.items():
            lengths[box.level] = max(lengths[box.level], card.width if self.left_right else card.height)
        return lengths

    def room(self, box: Box) -> tuple[float, float]:
        """The width and height that a card takes up. All those of a level have the same length."""
        card, length = self.cards[box], self.lengths[box.level]
        return (length, card.height) if self.left_right else (card.width, length)

    @cached_property
    def sides(self) -> dict[Box, float]:
        """Where each card begins within its level, once the subtrees are packed."""
        contours: dict[Box, Contour] = {}
        offsets: dict[Box, float] = {}
        for box in reversed(self.cards):
            contour = Contour()
            places = [
                # The graph has a spacer between the two middle children, and a gap on each side of it.
                contour.join(
                    contours.pop(child), 2 * self.gap + 1 if 2 * at == len(box.children) else self.gap
                )
                for at, child in enumerate(box.children)
            ]
            middle = (places[0] + places[-1]) / 2 if places else 0.0
            offsets.update({child: place - middle for child, place in zip(box.children, places, strict=True)})
            contours[box] = contour.with_parent(middle, self.breadth(box))
        whole = contours[self.top]
        centres = {self.top: -whole.origin - min(span[0] for span in whole.spans)}
        for box in self.cards:
            centres.update({child: centres[box] + offsets[child] for child in box.children})
        return {box: centre - self.breadth(box) / 2 for box, centre in centres.items()}

    @cached_property
    def level_gap(self) -> float:
        """Edges that go far sideways need more room between the levels to stay apart."""
        spans = [0.0] * max(len(self.lengths) - 1, 1)
        for box in self.cards:
            if box.children:
                spans[box.level] = max(
                    spans[box.level], self.sides[box.children[-1]] - self.sides[box.children[0]]
                )
        return round(min((24 if self.left_right else 20) + 0.04 * sum(spans) / len(spans), 110))

    @cached_property
    def size(self) -> tuple[float, float]:
        """The width and the height."""
        breadth = max(side + self.breadth(box) for box, side in self.sides.items())
        length = sum(self.lengths) + self.level_gap * (len(self.lengths) - 1)
        return (length, breadth) if self.left_right else (breadth, length)

    def fits(self, width: float, height: float) -> bool:
        return self.size[0] <= width and self.size[1] <= height

    def packed_areas(self) -> dict[Box, Area]:
        starts = [0.0]
        for length in self.lengths:
            starts.append(starts[-1] + length + self.level_gap)
        corners = {box: (side, starts[box.level]) for box, side in self.sides.items()}
        if self.left_right:
            corners = {box: (start, side) for box, (side, start) in corners.items()}
        return {box: Area(*corner, *self.room(box)) for box, corner in corners.items()}


class Contour:
    """Where some subtrees begin and end on each level, from the deepest up, counted from `origin`."""

    def __init__(self) -> None:
        self.spans: list[tuple[float, float]] = []
        self.origin = 0.0

    def join(self, other: "Contour", gap: float) -> float:
        """Put a subtree beside these, and return how far it had to be moved."""
        pairs = list(zip(reversed(self.spans), reversed(other.spans), strict=False))
        clearances = (self.origin + mine[1] + gap - other.origin - theirs[0] for mine, theirs in pairs)
        shift = max(clearances, default=0.0)
        first, second = self.origin, other.origin + shift
        if len(other.spans) > len(self.spans):
            self.spans, self.origin = other.spans, second
        for level, (mine, theirs) in enumerate(pairs, 1):
            self.spans[-level] = first + mine[0] - self.origin, second + theirs[1] - self.origin
        return shift

    def with_parent(self, middle: float, breadth: float) -> "Contour":
        """Add the parent, whose centre becomes zero."""
        self.origin -= middle
        self.spans.append((-breadth / 2 - self.origin, breadth / 2 - self.origin))
        return self
