"""Chooses what a picture shows: which splits are open, and which nodes share a box."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from math import dist, fsum, inf, sqrt
from typing import Literal

import numpy as np

from gaintree.drawing.highlight import Highlight
from gaintree.model import measures
from gaintree.model.arrays import Floats
from gaintree.model.nodes import Node
from gaintree.model.record import Record

Kind = Literal["split", "folded", "leaf", "rest", "empty"]
Empty = Literal["hidden", "together", "apart"]
STACKED = ("folded", "rest")

MAX_BRANCHES = 16
"""When space is short, a split with more branches than this keeps only the heaviest."""
ROOT_LIMITS, PATH_LIMITS, OTHER_LIMITS = (MAX_BRANCHES, 8, 6, 4, 3, 2), (9, 4), (9,)
"""The numbers of branches that are tried, in turn, to make a split fit."""
PATH_BOXES = 160
"""Up to this many boxes, a highlighted row's main path is opened whether it fits or not."""
MIN_SHARE = 0.3
"""Once a split does not fit, splits with less than this share of its rows stay folded too."""
ALIKE = 0.1
"""Leaves share a box only within this effect size of its first leaf, so any two differ by under 0.2."""


@dataclass(eq=False)
class Box:
    kind: Kind
    ids: tuple[int, ...]
    """One node, several sibling leaves, or the other branches of a wide split. If empty, its parent."""
    level: int = 0
    values: tuple[str, ...] = ()
    """The categories of an empty box."""
    children: list["Box"] = field(default_factory=list)


def breadth_first(root: Box) -> list[Box]:
    boxes = [root]
    for box in boxes:
        boxes.extend(box.children)
    return boxes


def importance(record: Record, emphasis: float = 1) -> Floats:
    """Per node, its rows. A class of interest counts for `emphasis` times as much in all as the others."""
    if (positive := record.positive_class) is None:
        return record.rows
    found = record.class_counts[:, positive]
    others = record.rows - found
    balanced: Floats = emphasis * found / (found[0] or 1) + others / (others[0] or 1)
    return balanced


def _profiles(record: Record, ids: list[int]) -> Floats:
    """A point for each node. Their distances are effect sizes: Cohen's d for means, and h for rates."""
    if record.schema.is_regression:
        standardised: Floats = (record.means[ids, None] - record.means[0]) / (sqrt(record.variances[0]) or 1)
        return standardised
    return 2 * np.sqrt(measures.shares(record.class_counts[ids]))


@dataclass(frozen=True)
class FoldingRules:
    record: Record
    highlight: Highlight
    importance: Floats
    depth: int | None = None
    merge: bool = False
    """Leaves that are alike share a box, and so do the lightest branches of a wide split."""
    empty: Empty = "hidden"
    """How a split's empty branches are drawn: not at all, in one box, or each in its own."""
    branches: tuple[int, ...] = ()
    """Of the root's children, only these are drawn."""

    def whole(self, root: int, most: float = inf, max_branches: float = inf) -> Box | None:
        """The tree with every split open, or None if that takes more than `most` boxes."""
        boxes = [self._box(root, 0)]
        for box in boxes:
            if self._can_open(box):
                self._open(box, self._branches(box), max_branches)
                boxes.extend(box.children)
            if len(boxes) > most:
                return None
        return boxes[0]

    def heaviest(self, root: int, fits: Callable[[Box], bool]) -> Box:
        """Open splits, those with the most rows first, while the picture `fits`."""
        top, size, min_rows = self._box(root, 0), 1, 0.0
        waiting = [(self._rank(top), root, top)] if self._can_open(top) else []
        while waiting:
            _, node, box = heapq.heappop(waiting)
            needed = box is top or (node in self.highlight.main and size < PATH_BOXES)
            rows = self._rows(box)
            if rows < min_rows and not needed:
                continue
            limits = PATH_LIMITS if needed else OTHER_LIMITS
            branches = self._branches(box)
            for max_branches in ROOT_LIMITS if box is top else limits:
                self._open(box, branches, max_branches)
                if fitted := fits(top):
                    break
            if not (fitted or needed):
                box.kind, box.children, min_rows = "folded", [], max(min_rows, rows * MIN_SHARE)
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
        return round(fsum(map(self.importance.item, box.ids)), 12)

    def _rank(self, box: Box) -> tuple[bool, float, float]:
        reach = sum(self.highlight.reach.get(node, 0.0) for node in box.ids)
        return self.highlight.main.isdisjoint(box.ids), -round(reach, 9), -self._rows(box)

    def _branches(self, box: Box) -> list[Box]:
        ids = self.branches if self.branches and box.level == 0 else Node(self.record, box.ids[0]).child_ids
        children = [self._box(child, box.level + 1) for child in ids]
        return self._merge_leaves(children) if self.merge and len(children) > 2 else children

    def _open(self, box: Box, branches: list[Box], max_branches: float) -> None:
        node = Node(self.record, box.ids[0])
        children = self._limit_branches(branches, max_branches) if self.merge else branches.copy()
        unmatched_value = self.highlight.unmatched_value(node.id)
        others = [value for value in node.empty if value != unmatched_value] if self.empty != "hidden" else []
        if unmatched_value is not None:
            children.append(Box("empty", box.ids, box.level + 1, (unmatched_value,)))
        if self.empty == "apart":
            children += [Box("empty", box.ids, box.level + 1, (value,)) for value in others]
        elif others:
            children.append(Box("empty", box.ids, box.level + 1, tuple(others)))
        box.kind, box.children = "split", children

    def _merge_leaves(self, children: list[Box]) -> list[Box]:
        groups: dict[Box, list[Box]] = {}
        firsts: dict[object, list[tuple[Box, list[float]]]] = {}
        profiles = _profiles(self.record, [child.ids[0] for child in children]).tolist()
        for child, profile in zip(children, profiles, strict=True):
            node, first = child.ids[0], child
            if child.kind == "leaf":
                peers = firsts.setdefault(
                    (self.record.nodes.prediction[node], node in self.highlight.reach), []
                )
                first = next((box for box, other in peers if dist(profile, other) < ALIKE), child)
                if first is child:
                    peers.append((child, profile))
            groups.setdefault(first, []).append(child)
        return [_joined(group, first.kind) if len(group) > 1 else first for first, group in groups.items()]

    def _limit_branches(self, children: list[Box], max_branches: float) -> list[Box]:
        if len(children) <= max_branches:
            return children.copy()
        kept = set(heapq.nsmallest(int(max_branches * 0.7), children, key=self._rank))
        rest = _joined([child for child in children if child not in kept], "rest")
        return [*(child for child in children if child in kept), rest]


def _joined(boxes: list[Box], kind: Kind) -> Box:
    return Box(kind, tuple(sorted(node for box in boxes for node in box.ids)), boxes[0].level)
