"""A light view of one attribute's scores at one node."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaintree.model import measures
from gaintree.model.arrays import Floats
from gaintree.model.bounds import bound_of
from gaintree.model.branches import BranchCounts, branch_counts
from gaintree.model.conditions import Condition
from gaintree.model.record import Record, Standing
from gaintree.model.schema import Column


@dataclass(frozen=True, eq=False)
class Branch:
    """The rows with a known value that a candidate would send one way."""

    condition: Condition
    counts: Floats
    rows: float
    entropy: float
    gini: float
    mean: float | None = None
    """For regression, where there are no `counts`."""


class Candidate:
    def __init__(self, record: Record, node: int, attribute: int) -> None:
        scores = record.scores
        at = int(record.nodes.scored[node]), attribute
        self.record, self.node, self.attribute = record, node, attribute
        self.column: Column = record.schema.attributes[attribute]
        self.name = self.column.name
        self.standing = Standing(scores.standing[at])
        self.score = float(scores.score[at])
        self.gain = float(scores.gain[at])
        self.split_info = float(scores.split_info[at])
        self.gini = float(scores.gini[at])
        self.known = float(scores.known[at])
        self.threshold = float(scores.threshold[at]) if self.column.ordered else None
        self.cuts = int(scores.cuts[at])
        self.tied_cuts = int(scores.tied_cuts[at])
        self.chosen = bool(record.nodes.attribute[node] == attribute)
        if self.chosen and self.column.ordered:
            self.threshold = bound_of(record, node)

    @property
    def penalty(self) -> float:
        return float(self.record.penalty(self.node, self.cuts))

    @property
    def gain_ratio(self) -> float:
        """Of the gain that is left after the penalty."""
        return float(measures.gain_ratio(self.gain - self.penalty, self.split_info))

    @cached_property
    def branches(self) -> list[Branch]:
        found = branch_counts(self.record, np.array([self.node]), np.array([self.attribute]))
        entropy, gini = measures.entropy(found.counts).tolist(), measures.gini(found.counts).tolist()
        means = [None] * len(gini) if found.means is None else found.means.tolist()
        measured = list(zip(found.counts, found.rows.tolist(), entropy, gini, means, strict=True))
        conditions = self._conditions(found)
        if len(measured) < len(conditions):  # An imported split may have only missing values on one side.
            measured.insert(1 - found.code[0], (0 * found.counts[0], 0.0, 0.0, 0.0, None))
        return [Branch(condition, *each) for condition, each in zip(conditions, measured, strict=True)]

    @cached_property
    def before(self) -> Branch:
        """All rows with a known value: the node's own rows, unless some are missing."""
        counts = np.sum([branch.counts for branch in self.branches], axis=0)
        entropy, gini = float(measures.entropy(counts)), float(measures.gini(counts))
        if not self.record.schema.is_regression:
            return Branch(Condition(self.column), counts, float(counts.sum()), entropy, gini)
        rows, own = sum(branch.rows for branch in self.branches), float(self.record.means[self.node])
        mean = (
            own + sum(each.rows * (each.mean - own) for each in self.branches if each.mean is not None) / rows
        )
        return Branch(Condition(self.column), counts, rows, entropy, gini, mean)

    @property
    def entropy_after(self) -> float:
        return entropies_after([self])[0]

    def _conditions(self, found: BranchCounts) -> list[Condition]:
        column = self.column
        if column.ordered:
            return [Condition(column, at_most=self.threshold), Condition(column, above=self.threshold)]
        return [
            Condition(column, tuple(found.groups.get(branch, [code])))
            for branch, code in enumerate(found.code.tolist())
        ]


def entropies_after(candidates: Sequence[Candidate]) -> list[float]:
    """The conditional entropy of each. To read all their branches takes little longer than to read one's."""
    nodes, attributes = np.array([(each.node, each.attribute) for each in candidates]).T
    branches = branch_counts(candidates[0].record, nodes, attributes)
    bits = np.bincount(branches.candidate, branches.rows * measures.entropy(branches.counts))
    return list(map(float, bits / np.bincount(branches.candidate, branches.rows)))
