"""Places the cards. Graphviz positions them within each level, and the levels are then spaced out.

A card's breadth is its size within its level, and its length is its size in the direction of growth.
"""

from dataclasses import dataclass
from typing import NamedTuple

import graphviz

from gaintree.drawing.cards import Card
from gaintree.drawing.folding import STACKED, Box
from gaintree.drawing.graphviz_program import graphviz_error, run_graphviz

GRAPHVIZ_LIMIT = 1000
"""Past this many boxes Graphviz takes seconds, then minutes, so `packed` places them."""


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

    @property
    def gap(self) -> float:
        return 4 if self.left_right else 8

    def breadth(self, box: Box) -> float:
        return self.cards[box].height if self.left_right else self.cards[box].width

    def length(self, box: Box) -> float:
        return self.cards[box].width if self.left_right else self.cards[box].height


class Layout:
    """The position of each card, given its centre within its level."""

    def __init__(self, tree: CardTree, centres: dict[Box, float]) -> None:
        self.tree, self.centres = tree, centres
        levels = next(reversed(tree.cards)).level + 1
        self.lengths, offsets = [0.0] * levels, [0.0] * levels
        low, high = float("inf"), float("-inf")
        for box in tree.cards:
            centre, half = centres[box], tree.breadth(box) / 2
            low, high = min(low, centre - half), max(high, centre + half)
            self.lengths[box.level] = max(self.lengths[box.level], tree.length(box))
            if box.children:
                offset = max(centre - centres[box.children[0]], centres[box.children[-1]] - centre)
                offsets[box.level] = max(offsets[box.level], offset)
        self.low, self.starts = low, [0.0]
        for length, offset in zip(self.lengths[:-1], offsets, strict=False):
            # Edges that go far sideways need more room between the levels to stay apart.
            self.starts.append(
                self.starts[-1] + length + min((24 if tree.left_right else 20) + offset * 0.08, 110)
            )
        extent = self.starts[-1] + self.lengths[-1], high - low
        self.width, self.height = extent if tree.left_right else extent[::-1]

    def area(self, box: Box) -> Area:
        card, start = self.tree.cards[box], self.starts[box.level]
        side = self.centres[box] - self.low - self.tree.breadth(box) / 2
        if self.tree.left_right:
            return Area(start, side, self.lengths[box.level], card.height)
        return Area(side, start, card.width, card.height)

    def fits(self, width: float, height: float) -> bool:
        return self.width <= width and self.height <= height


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


def packed(tree: CardTree) -> Layout:
    """Push the subtrees together until they touch. This is quick, so it is also used to try what fits."""
    contours: dict[Box, Contour] = {}
    offsets: dict[Box, float] = {}
    for box in reversed(tree.cards):
        contour = Contour()
        places = [contour.join(contours.pop(child), tree.gap) for child in box.children]
        middle = (places[0] + places[-1]) / 2 if places else 0.0
        offsets.update({child: place - middle for child, place in zip(box.children, places, strict=True)})
        contours[box] = contour.with_parent(middle, tree.breadth(box))
    centres = {tree.top: 0.0}
    for box in tree.cards:
        centres.update({child: centres[box] + offsets[child] for child in box.children})
    return Layout(tree, centres)


def lay_out(trees: list[CardTree]) -> list[Layout]:
    """Lay them all out in one Graphviz process."""
    sent = [tree for tree in trees if len(tree.cards) <= GRAPHVIZ_LIMIT]
    output = run_graphviz(list(map(_blank_graph, sent)), "plain") if sent else b""
    try:
        graphs = output.decode().split("stop")[:-1]
        layouts = {tree: _read_layout(tree, graph) for tree, graph in zip(sent, graphs, strict=True)}
    except (ValueError, LookupError, OverflowError) as error:
        raise graphviz_error("what it wrote is not a layout") from error
    return [layouts.get(tree) or packed(tree) for tree in trees]


def _blank_graph(tree: CardTree) -> str:
    """Blank boxes of the right breadth. With no text in it, no font can change the layout."""
    graph = graphviz.Digraph(
        graph_attr={"ordering": "out", "splines": "none", "nodesep": f"{tree.gap / 72:.4f}"},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
    )
    names = {box: str(index) for index, box in enumerate(tree.cards)}
    for box, name in names.items():
        graph.node(name, width=f"{tree.breadth(box) / 72:.4f}")
    graph.edges((names[box], names[child]) for box in tree.cards for child in box.children)
    return str(graph.source)


def _read_layout(tree: CardTree, plain: str) -> Layout:
    rows = (line.split() for line in plain.splitlines() if line.startswith("node "))
    found = {int(row[1]): round(float(row[2]) * 72) for row in rows}
    boxes = list(tree.cards)
    centres = {box: float(found[index]) for index, box in enumerate(boxes)}
    # Graphviz leaves a parent anywhere between its middle children. Centre it where its neighbours allow.
    for index, box in reversed(list(enumerate(boxes))):
        if box.children:
            low, high = float("-inf"), float("inf")
            for other in boxes[max(index - 1, 0) : index + 2]:
                if other.level == box.level and other is not box:
                    apart = (tree.breadth(box) + tree.breadth(other)) / 2 + tree.gap
                    if centres[other] < centres[box]:
                        low = centres[other] + apart
                    else:
                        high = centres[other] - apart
            middle = (centres[box.children[0]] + centres[box.children[-1]]) / 2
            centres[box] = min(max(middle, low), high)
    return Layout(tree, centres)
