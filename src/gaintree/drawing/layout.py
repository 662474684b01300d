"""Places the boxes. Graphviz spreads each level out; the levels then follow one another."""

from dataclasses import dataclass
from typing import NamedTuple

import graphviz

from gaintree.drawing.cards import Card
from gaintree.drawing.engine import run_graphviz
from gaintree.drawing.folding import Box

GRAPHVIZ_LIMIT = 1000
"""Past this many boxes Graphviz takes seconds, then minutes, and each subtree gets a band of its own."""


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
    def gap(self) -> float:
        return 5 if self.across else 8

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
            self.starts.append(self.starts[-1] + length + min(18 + swerve * 0.09, 110))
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


def in_bands(draft: Draft) -> Layout:
    """Each subtree in a strip of its own. It is quick, so it also tells beforehand what will fit."""
    needs: dict[Box, float] = {}
    for box in reversed(draft.cards):
        needs[box] = max(draft.breadth(box) + draft.gap, sum(needs[child] for child in box.children))
    starts = {next(iter(draft.cards)): 0.0}
    for box in draft.cards:
        start = starts[box] + (needs[box] - sum(needs[child] for child in box.children)) / 2
        for child in box.children:
            starts[child], start = start, start + needs[child]
    centres: dict[Box, float] = {}
    for box in reversed(draft.cards):
        half = (draft.breadth(box) + draft.gap) / 2
        centres[box] = _centred(box, centres, starts[box] + half, starts[box] + needs[box] - half)
    return Layout(draft, centres)


def lay_out(drafts: list[Draft]) -> list[Layout]:
    """All in one Graphviz process."""
    sent = [draft for draft in drafts if len(draft.cards) <= GRAPHVIZ_LIMIT]
    graphs = run_graphviz(list(map(_skeleton, sent)), "plain").decode().split("stop") if sent else []
    answers = dict(zip(sent, graphs, strict=False))
    return [_read(draft, answers[draft]) if draft in answers else in_bands(draft) for draft in drafts]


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
            centres[box] = _centred(box, centres, low, high)
    return Layout(draft, centres)


def _centred(box: Box, centres: dict[Box, float], low: float, high: float) -> float:
    if not box.children:
        return low
    return min(max((centres[box.children[0]] + centres[box.children[-1]]) / 2, low), high)
