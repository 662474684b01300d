"""Chooses what a picture shows: which splits are open, and which nodes share a box."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf
from typing import Literal

from gaintree.drawing.highlight import Highlight
from gaintree.model.nodes import Node
from gaintree.model.record import Record

Kind = Literal["split", "folded", "leaf", "rest", "empty"]
STACKED = ("folded", "rest")

WIDEST_FAN = 16
"""When space is short, a split with more branches than this keeps only the heaviest."""
ROOT_FANS, PATH_FANS, OTHER_FANS = (WIDEST_FAN, 8, 6, 4, 3, 2), (9, 4), (9,)
"""The numbers of branches that are tried, in turn, to make a split fit."""
PATH_BOXES = 160
"""Up to this many boxes, a highlighted row's main path is opened whether it fits or not."""
MINOR = 0.3
"""A gap is not filled with a split that has less than this share of the rows of one left folded."""


@dataclass(eq=False)
class Box:
    kind: Kind
    ids: tuple[int, ...]
    """One node; several sibling leaves; the rest of a wide split; or, if empty, the split that it is of."""
    level: int = 0
    values: tuple[str, ...] = ()
    """The categories of an empty box."""
    children: list["Box"] = field(default_factory=list)


def breadth_first(root: Box) -> list[Box]:
    boxes = [root]
    for box in boxes:
        boxes.extend(box.children)
    return boxes


@dataclass(frozen=True)
class Folder:
    record: Record
    highlight: Highlight
    depth: int | None = None
    tight: bool = False
    """Leaves of one class share a box, and so do the lightest branches of a wide split."""
    stubs: bool = False
    """Empty branches are drawn."""
    branches: tuple[int, ...] = ()
    """Of the root's children, only these are drawn."""

    def whole(self, root: int, most: float = inf, fan: float = inf) -> Box | None:
        """Every split open, or None if that takes more than `most` boxes."""
        boxes = [self._box(root, 0)]
        for box in boxes:
            if self._can_open(box):
                self._open(box, fan)
                boxes.extend(box.children)
            if len(boxes) > most:
                return None
        return boxes[0]

    def heaviest(self, root: int, fits: Callable[[Box, int], bool]) -> Box:
        """Open splits, those with the most rows first, while `fits(picture, its number of boxes)`."""
        top, size, floor = self._box(root, 0), 1, 0.0
        waiting = [(self._rank(top), root, top)] if self._can_open(top) else []
        while waiting:
            _, node, box = heapq.heappop(waiting)
            needed = box is top or (node in self.highlight.main and size < PATH_BOXES)
            rows = self._rows(box)
            if rows < floor and not needed:
                continue
            for fan in ROOT_FANS if box is top else PATH_FANS if needed else OTHER_FANS:
                self._open(box, fan)
                if fitted := fits(top, size + len(box.children)):
                    break
            if not (fitted or needed):
                box.kind, box.children, floor = "folded", [], max(floor, rows * MINOR)
                continue
            size += len(box.children)
            for child in filter(self._can_open, box.children):
                heapq.heappush(waiting, (self._rank(child), child.ids[0], child))
        return top

    def _box(self, node: int, level: int) -> Box:
        return Box("leaf" if self.record.nodes.attribute[node] < 0 else "folded", (node,), level)

    def _can_open(self, box: Box) -> bool:
        return box.kind == "folded" and box.level != self.depth

    def _rows(self, box: Box) -> float:
        return round(float(self.record.rows[list(box.ids)].sum()), 9)

    def _rank(self, box: Box) -> tuple[bool, float, float]:
        reach = sum(self.highlight.reach.get(node, 0.0) for node in box.ids)
        return self.highlight.main.isdisjoint(box.ids), -round(reach, 9), -self._rows(box)

    def _open(self, box: Box, fan: float) -> None:
        node = Node(self.record, box.ids[0])
        branches = self.branches if self.branches and box.level == 0 else node.child_ids
        children = [self._box(child, box.level + 1) for child in branches]
        if self.tight and len(children) > 2:
            children = self._narrowed(self._shared(children), fan)
        stranded = self.highlight.stranded(node.id)
        others = [value for value in node.empty if value != stranded] if self.stubs else []
        for values in ([] if stranded is None else [stranded], others):
            if values:
                children.append(Box("empty", box.ids, box.level + 1, tuple(values)))
        box.kind, box.children = "split", children

    def _shared(self, children: list[Box]) -> list[Box]:
        groups: dict[object, list[Box]] = {}
        for child in children:
            node = child.ids[0]
            label = int(self.record.nodes.prediction[node]), node in self.highlight.reach
            groups.setdefault(label if child.kind == "leaf" else child, []).append(child)
        return [_joined(group, group[0].kind) for group in groups.values()]

    def _narrowed(self, children: list[Box], fan: float) -> list[Box]:
        if len(children) <= fan:
            return children
        kept = set(sorted(children, key=self._rank)[: int(fan * 0.7)])
        rest = _joined([child for child in children if child not in kept], "rest")
        return [*(child for child in children if child in kept), rest]


def _joined(boxes: list[Box], kind: Kind) -> Box:
    return Box(kind, tuple(sorted(node for box in boxes for node in box.ids)), boxes[0].level)
