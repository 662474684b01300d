"""What the checks behind the findings work from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaintree.analysis.members import Membership
from gaintree.learn.prune.folds import independent_rows
from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Floats, Ints
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, Stability

ENOUGH_ROWS = 20
HIGH_SHARE = 0.2
MOST_PLAIN_NOISE = 0.25
SURE_BITS = 10
"""Gain times rows. Noise adds this much to twice its average about once in ten thousand times."""
MOST_PAIRS = 1_000_000
"""Two columns whose values make more pairs than this are not compared."""


@dataclass(frozen=True)
class Evidence:
    record: Record
    training: TrainingData
    membership: Membership
    evaluation: AnyEvaluation | None
    stability: dict[int, Stability]
    chance: dict[int, Floats]
    """By node, each attribute's average gain on shuffled classes."""

    @cached_property
    def independent_row_weight(self) -> float:
        weights = self.training.weights
        return float(weights.sum()) / independent_rows(weights, not self.record.schema.weighted)

    def has_enough_rows(self, weight: float) -> bool:
        return weight >= ENOUGH_ROWS * self.independent_row_weight * (1 - 1e-9)

    def high_splits(self, deepest: int) -> list[Node]:
        """The splits near the root that much of the table passes through."""
        nodes, rows = self.record.nodes, self.record.rows
        high = (nodes.depth <= deepest) & (nodes.attribute >= 0) & (rows >= HIGH_SHARE * rows[0])
        return [Node(self.record, id) for id in np.flatnonzero(high).tolist()]

    def clearly_gains(self, candidate: Candidate, node: Node) -> bool:
        """Far more than it would by chance. A p-value will not do: noise reaches the lowest one too often."""
        if node.id not in self.stability:
            return False
        rows = self.stability[node.id].sample_rows or node.rows / self.independent_row_weight
        return bool(candidate.gain > 2 * self.chance[node.id][candidate.attribute] + SURE_BITS / rows)

    @cached_property
    def noise_left_by_root(self) -> float | None:
        """The error rate after the root's split, if it is low and no other column then beats chance."""
        root = Node(self.record, 0)
        errors = self.training.statistics.errors(self.record.nodes.counts)
        left = float(errors[root.child_ids].sum())
        if self.record.schema.is_regression or 0 not in self.stability or not self.has_enough_rows(root.rows):
            return None
        if left > min(errors[0] * 0.6, MOST_PLAIN_NOISE * root.rows):
            return None
        next_splits = [
            child
            for node in splits_on_same_attribute(root, len(self.stability))
            for child in node.children
            if child.id in self.stability and child.attribute != root.attribute
        ]
        others_matter = any(
            each.attribute != root.attribute and self.clearly_gains(each, node)
            for node in next_splits
            for each in node.candidates
        )
        return None if others_matter else left / root.rows


def splits_on_same_attribute(root: Node, most: int) -> list[Node]:
    """A split, and the splits under it that test its attribute again with no other in between."""
    splits = [root]
    for node in splits:
        if len(splits) >= most:
            break
        splits += [child for child in node.children if child.attribute == root.attribute]
    return splits[:most]


def cross_table(first: Ints, second: Ints, weights: Floats, sizes: tuple[int, int]) -> Floats:
    pairs = first.astype(np.int64) * sizes[1] + second
    return np.bincount(pairs, weights, sizes[0] * sizes[1]).reshape(sizes).astype(float)


def branch_of_each_row(training: TrainingData, candidate: Candidate) -> tuple[Ints, int]:
    """Each row's category, or its side of the threshold, with missing last; and the number of branches."""
    ranks, values = training.ranks[candidate.attribute], training.values[candidate.attribute]
    if candidate.threshold is None:
        return ranks, len(values)
    return np.append(values > candidate.threshold, 2)[ranks], 2
