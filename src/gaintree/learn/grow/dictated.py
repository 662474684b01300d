"""Splits that are dictated to the grower: those of --force, or all those of an imported tree."""

from dataclasses import dataclass, field
from math import isnan

from gaintree.model.record import Record


@dataclass(eq=False, repr=False)
class DictatedSplit:
    """What to do at one node, and below it."""

    attribute: int | None = None
    """None leaves the choice to the grower; −1 makes a leaf."""
    threshold: float | None = None
    missing_to: int = -1
    """The child that takes rows with a missing value whole; −1 shares them out."""
    children: dict[tuple[int, int], "DictatedSplit"] = field(default_factory=dict)
    """By the attribute that was split on and the branch."""


def dictated_splits_of(record: Record) -> DictatedSplit:
    """What to dictate in order to grow an imported tree again."""
    nodes = record.nodes
    dictated_splits = [
        DictatedSplit(attribute, None if isnan(threshold) else threshold)
        for attribute, threshold in zip(nodes.attribute.tolist(), nodes.threshold.tolist(), strict=True)
    ]
    for node, parent in enumerate(nodes.parent.tolist()[1:], 1):
        branch = int(nodes.branch[node])
        dictated_splits[parent].children[int(nodes.attribute[parent]), branch] = dictated_splits[node]
        if nodes.share[node] == 1:
            dictated_splits[parent].missing_to = branch
    return dictated_splits[0]
