"""Splits that are dictated to the grower: those of --force, or all those of an imported tree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan

import numpy as np

from gaintree.learn.loops.structs import Dictation
from gaintree.model.arrays import Floats, Ints
from gaintree.model.record import Record


@dataclass(eq=False, repr=False)
class DictatedSplit:
    """What to do at one node, and below it."""

    attribute: int | None = None
    """None leaves the choice to the grower; −1 makes a leaf."""
    threshold: float | None = None
    sides: Ints | None = None
    """For two groups of categories: the child of each category, or −1 if it cannot come here."""
    missing_to: int = -1
    """The child that takes rows with a missing value whole; −1 shares them out."""
    children: dict[tuple[int, int], "DictatedSplit"] = field(default_factory=dict)
    """By the attribute that was split on and the branch."""


def dictation(splits: Mapping[int, DictatedSplit], nodes: int, values: Sequence[Floats]) -> Dictation:
    """For the loops. `splits` are by open node, and `values` are each attribute's, in order."""
    attribute, place, missing_to = np.full((3, nodes), -1)
    sides: list[int] = []
    for node, split in splits.items():
        missing_to[node] = split.missing_to
        if split.attribute is not None and split.threshold is not None:
            attribute[node] = split.attribute
            place[node] = values[split.attribute].searchsorted(split.threshold, "right") - 1
        elif split.sides is not None:
            attribute[node], place[node] = split.attribute, len(sides)
            sides += split.sides.clip(0).tolist()
    return Dictation(attribute, place, missing_to, np.array(sides, np.int64))


def dictated_splits_of(record: Record) -> DictatedSplit:
    """What to dictate in order to grow an imported tree again."""
    nodes = record.nodes
    dictated_splits = [
        DictatedSplit(attribute, None if isnan(threshold) else threshold)
        for attribute, threshold in zip(nodes.attribute.tolist(), nodes.threshold.tolist(), strict=True)
    ]
    routes = record.routes
    for node in np.flatnonzero(np.diff(routes.start)).tolist():
        span = slice(routes.start[node], routes.start[node + 1])
        sides = np.full(len(record.schema.attributes[nodes.attribute[node]].categories), -1)
        sides[routes.code[span]] = routes.child[span]
        dictated_splits[node].sides = sides
    for node, parent in enumerate(nodes.parent.tolist()[1:], 1):
        branch = int(nodes.branch[node])
        dictated_splits[parent].children[int(nodes.attribute[parent]), branch] = dictated_splits[node]
        if nodes.share[node] == 1:
            dictated_splits[parent].missing_to = branch
    return dictated_splits[0]
