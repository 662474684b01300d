"""Chooses what a picture shows: which splits are open, and which nodes share a box."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from gaintree.drawing.highlight import Highlight
from gaintree.model.nodes import Node
from gaintree.model.record import Record

Kind = Literal["split", "folded", "leaf", "rest", "empty"]

WIDEST_FAN = 16
"""A split with more branches than this keeps only the heaviest when space is short."""
PATH_BOXES = 120
"""Up to this many boxes, a highlighted row's path is opened whether it fits or not."""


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

    def whole(self, root: int, most: float = float("inf")) -> Box | None:
        """Every split open, or None if that takes more than `most` boxes."""
        boxes = [self._box(root, 0)]
        for box in boxes:
            if self._can_open(box):
                self._open(box, WIDEST_FAN)
                boxes.extend(box.children)
            if len(boxes) > most:
                return None
        return boxes[0]

    def heaviest(self, root: int, fits: Callable[[Box, int], bool]) -> Box:
        """Open splits, those with the most rows first, while `fits(picture, its number of boxes)`."""
        top, size = self._box(root, 0), 1
        waiting = [(0.0, 0.0, root, top)] if self._can_open(top) else []
        while waiting:
            *_, node, box = heapq.heappop(waiting)
            on_path = node in self.highlight.reach and size < PATH_BOXES
            for fan in (WIDEST_FAN, 12, 8, 6, 4, 3, 2) if box is top else (WIDEST_FAN,):
                self._open(box, fan)
                if fitted := fits(top, size + len(box.children)):
                    break
            if not (fitted or on_path or box is top):
                box.kind, box.children = "folded", []
                continue
            size += len(box.children)
            for child in filter(self._can_open, box.children):
                heapq.heappush(waiting, (*self._rank(child), child.ids[0], child))
        return top

    def _box(self, node: int, level: int) -> Box:
        return Box("leaf" if self.record.nodes.attribute[node] < 0 else "folded", (node,), level)

    def _can_open(self, box: Box) -> bool:
        return box.kind == "folded" and box.level != self.depth

    def _rank(self, box: Box) -> tuple[float, float]:
        rows = float(self.record.nodes.counts[list(box.ids)].sum())
        return -round(self.highlight.reach.get(box.ids[0], 0.0), 9), -round(rows, 9)

    def _open(self, box: Box, fan: int) -> None:
        node = Node(self.record, box.ids[0])
        children = [self._box(child, box.level + 1) for child in node.child_ids]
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
            # A row's own leaf stays apart, unless a missing value sent the row down every branch.
            apart = node in self.highlight.reach and not self._all_lit(children)
            key = child if child.kind != "leaf" or apart else int(self.record.nodes.prediction[node])
            groups.setdefault(key, []).append(child)
        return [_joined(group, group[0].kind) for group in groups.values()]

    def _all_lit(self, children: list[Box]) -> bool:
        return all(child.ids[0] in self.highlight.reach for child in children)

    def _narrowed(self, children: list[Box], fan: int) -> list[Box]:
        if len(children) <= fan:
            return children
        kept = set(sorted(children, key=self._rank)[: min(fan - 1, 10)])
        rest = _joined([child for child in children if child not in kept], "rest")
        return [*(child for child in children if child in kept), rest]


def _joined(boxes: list[Box], kind: Kind) -> Box:
    return Box(kind, tuple(sorted(node for box in boxes for node in box.ids)), boxes[0].level)
