"""Places the boxes. Graphviz spreads each level out; the levels then follow one another."""

from dataclasses import dataclass
from typing import NamedTuple

import graphviz

from gaintree.drawing.cards import Card
from gaintree.drawing.folding import STACKED, Box
from gaintree.drawing.graphviz_program import graphviz_error, run_graphviz

GRAPHVIZ_LIMIT = 1000
"""Past this many boxes Graphviz takes seconds, then minutes, so they are only packed."""


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True, eq=False)
class Draft:
    cards: dict[Box, Card]
    """Breadth-first."""
    across: bool
    """From left to right."""

    @property
    def top(self) -> Box:
        return next(iter(self.cards))

    @property
    def hidden(self) -> list[int]:
        """The nodes that stacked cards stand for."""
        return [node for box in self.cards if box.kind in STACKED for node in box.ids]

    @property
    def gap(self) -> float:
        return 4 if self.across else 8

    def breadth(self, box: Box) -> float:
        return self.cards[box].height if self.across else self.cards[box].width

    def length(self, box: Box) -> float:
        return self.cards[box].width if self.across else self.cards[box].height


class Layout:
    """A draft whose boxes have their centres along their levels."""

    def __init__(self, draft: Draft, centres: dict[Box, float]) -> None:
        self.draft, self.centres = draft, centres
        levels = next(reversed(draft.cards)).level + 1
        self.lengths, swerves = [0.0] * levels, [0.0] * levels
        low, high = float("inf"), float("-inf")
        for box in draft.cards:
            centre, half = centres[box], draft.breadth(box) / 2
            low, high = min(low, centre - half), max(high, centre + half)
            self.lengths[box.level] = max(self.lengths[box.level], draft.length(box))
            if box.children:
                swerve = max(centre - centres[box.children[0]], centres[box.children[-1]] - centre)
                swerves[box.level] = max(swerves[box.level], swerve)
        self.low, self.starts = low, [0.0]
        for length, swerve in zip(self.lengths[:-1], swerves, strict=False):
            # Edges that go far sideways need a longer run to stay apart.
            self.starts.append(
                self.starts[-1] + length + min((24 if draft.across else 20) + swerve * 0.08, 110)
            )
        extent = self.starts[-1] + self.lengths[-1], high - low
        self.width, self.height = extent if draft.across else extent[::-1]

    def area(self, box: Box) -> Area:
        card, start = self.draft.cards[box], self.starts[box.level]
        side = self.centres[box] - self.low - self.draft.breadth(box) / 2
        if self.draft.across:
            return Area(start, side, self.lengths[box.level], card.height)
        return Area(side, start, card.width, card.height)

    def fits(self, width: float, height: float) -> bool:
        return self.width <= width and self.height <= height


class Outline:
    """Where some subtrees begin and end on each level, from the deepest up, counted from `origin`."""

    def __init__(self) -> None:
        self.spans: list[tuple[float, float]] = []
        self.origin = 0.0

    def join(self, other: "Outline", gap: float) -> float:
        """Set a subtree beside these, and return how far along it had to go."""
        pairs = list(zip(reversed(self.spans), reversed(other.spans), strict=False))
        clearances = (self.origin + mine[1] + gap - other.origin - theirs[0] for mine, theirs in pairs)
        shift = max(clearances, default=0.0)
        first, second = self.origin, other.origin + shift
        if len(other.spans) > len(self.spans):
            self.spans, self.origin = other.spans, second
        for level, (mine, theirs) in enumerate(pairs, 1):
            self.spans[-level] = first + mine[0] - self.origin, second + theirs[1] - self.origin
        return shift

    def crowned(self, middle: float, breadth: float) -> "Outline":
        """Add the parent, whose centre becomes zero."""
        self.origin -= middle
        self.spans.append((-breadth / 2 - self.origin, breadth / 2 - self.origin))
        return self


def packed(draft: Draft) -> Layout:
    """Subtrees pushed together until they touch. It is quick, so it also tells beforehand what will fit."""
    outlines: dict[Box, Outline] = {}
    offsets: dict[Box, float] = {}
    for box in reversed(draft.cards):
        outline = Outline()
        places = [outline.join(outlines.pop(child), draft.gap) for child in box.children]
        middle = (places[0] + places[-1]) / 2 if places else 0.0
        offsets.update({child: place - middle for child, place in zip(box.children, places, strict=True)})
        outlines[box] = outline.crowned(middle, draft.breadth(box))
    centres = {draft.top: 0.0}
    for box in draft.cards:
        centres.update({child: centres[box] + offsets[child] for child in box.children})
    return Layout(draft, centres)


def lay_out(drafts: list[Draft]) -> list[Layout]:
    """All in one Graphviz process."""
    sent = [draft for draft in drafts if len(draft.cards) <= GRAPHVIZ_LIMIT]
    output = run_graphviz(list(map(_skeleton, sent)), "plain") if sent else b""
    try:
        graphs = output.decode().split("stop")[:-1]
        layouts = {draft: _read(draft, graph) for draft, graph in zip(sent, graphs, strict=True)}
    except (ValueError, LookupError, OverflowError) as error:
        raise graphviz_error("what it wrote is not a layout") from error
    return [layouts.get(draft) or packed(draft) for draft in drafts]


def _skeleton(draft: Draft) -> str:
    """Blank boxes of the right breadth. With no text in it, no font can change the layout."""
    graph = graphviz.Digraph(
        graph_attr={"ordering": "out", "splines": "none", "nodesep": f"{draft.gap / 72:.4f}"},
        node_attr={"shape": "box", "fixedsize": "true", "label": ""},
    )
    names = {box: str(index) for index, box in enumerate(draft.cards)}
    for box, name in names.items():
        graph.node(name, width=f"{draft.breadth(box) / 72:.4f}")
    graph.edges((names[box], names[child]) for box in draft.cards for child in box.children)
    return str(graph.source)


def _read(draft: Draft, plain: str) -> Layout:
    rows = (line.split() for line in plain.splitlines() if line.startswith("node "))
    found = {int(row[1]): round(float(row[2]) * 72) for row in rows}
    boxes = list(draft.cards)
    centres = {box: float(found[index]) for index, box in enumerate(boxes)}
    # Graphviz leaves a parent anywhere between its middle children. Centre it where its neighbours allow.
    for index, box in reversed(list(enumerate(boxes))):
        if box.children:
            low, high = float("-inf"), float("inf")
            for other in boxes[max(index - 1, 0) : index + 2]:
                if other.level == box.level and other is not box:
                    apart = (draft.breadth(box) + draft.breadth(other)) / 2 + draft.gap
                    if centres[other] < centres[box]:
                        low = centres[other] + apart
                    else:
                        high = centres[other] - apart
            middle = (centres[box.children[0]] + centres[box.children[-1]]) / 2
            centres[box] = min(max(middle, low), high)
    return Layout(draft, centres)
