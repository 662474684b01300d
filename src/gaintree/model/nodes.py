"""A light view of one node of a record. Make one when it is needed: `Node(record, 0)`."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaintree.errors import GaintreeError, suggestion
from gaintree.model import measures
from gaintree.model.arrays import Floats
from gaintree.model.bounds import bound_of
from gaintree.model.candidates import Candidate
from gaintree.model.conditions import Condition
from gaintree.model.ranking import Contests, Reason, by_score, contests
from gaintree.model.record import Record, Standing, Stop
from gaintree.model.schema import Column


@dataclass(frozen=True)
class Excluded:
    """An attribute that was no candidate."""

    column: Column
    standing: Standing
    used_at: int | None
    """The node above whose split left it with one value."""


class Node:
    def __init__(self, record: Record, id: int) -> None:
        if not 0 <= id < len(record):
            raise GaintreeError(f"There is no node {id}: the ids run from 0 to {len(record) - 1}.")
        nodes = record.nodes
        self.record, self.id = record, int(id)
        self.depth = int(nodes.depth[id])
        self.counts: Floats = record.class_counts[id]
        self.rows = float(record.rows[id])
        self.entropy = float(nodes.entropy[id])
        self.label = int(nodes.prediction[id])
        self.prediction: str | float = (
            float(record.outputs(id)[0]) if record.schema.is_regression else record.schema.classes[self.label]
        )
        self.share = float(nodes.share[id])
        self.attribute = int(nodes.attribute[id])
        self.is_leaf = self.attribute < 0
        self.stop = Stop(nodes.stop[id])
        self.dictated = bool(nodes.dictated[id])
        self.forced = self.dictated and not record.settings.imported

    @property
    def unweighted_counts(self) -> Floats | None:
        """The real rows of each class, where `counts` are sums of relative weights."""
        counts = self.record.unweighted_counts
        return None if counts is None else counts[self.id]

    @property
    def impurity(self) -> float:
        """By the criterion that the tree was grown with."""
        return float(self.record.criterion.impurity.of(self.record.nodes.counts[self.id]))

    @property
    def mean(self) -> float:
        return float(self.record.means[self.id])

    @property
    def variance(self) -> float:
        return float(self.record.variances[self.id])

    @property
    def gini(self) -> float:
        return float(measures.gini(self.counts))

    @property
    def column(self) -> Column:
        """The column that a split tests."""
        assert not self.is_leaf
        return self.record.schema.attributes[self.attribute]

    @property
    def threshold(self) -> float | None:
        ordered = not self.is_leaf and self.column.ordered
        return bound_of(self.record, self.id) if ordered else None

    @property
    def parent(self) -> "Node | None":
        return Node(self.record, int(self.record.nodes.parent[self.id])) if self.id else None

    @property
    def child_ids(self) -> range:
        first = int(self.record.nodes.first_child[self.id])
        return range(first, first + int(self.record.nodes.child_count[self.id]))

    @property
    def children(self) -> list["Node"]:
        """In the order of the winner's branches."""
        return [Node(self.record, child) for child in self.child_ids]

    @property
    def lineage(self) -> list[int]:
        """The ids from the root down to this node."""
        ids = [self.id]
        while ids[-1]:
            ids.append(int(self.record.nodes.parent[ids[-1]]))
        return ids[::-1]

    @property
    def condition(self) -> Condition | None:
        """What leads here from the parent."""
        return condition_of(self.record, self.id) if self.id else None

    @property
    def path(self) -> list[Condition]:
        return [condition_of(self.record, id) for id in self.lineage[1:]]

    @property
    def empty(self) -> list[str]:
        """Categories that the table has and this split has no branch for. They predict this node's class."""
        if self.is_leaf or self.column.ordered:
            return []
        routes = self.record.routes
        present = set(routes.code[routes.start[self.id] : routes.start[self.id + 1]].tolist())
        return [name for code, name in enumerate(self.column.categories) if code not in present]

    @cached_property
    def candidates(self) -> list[Candidate]:
        """In column order. A leaf has some too, if a limit or pruning stopped it after they were scored."""
        return [
            Candidate(self.record, self.id, attribute)
            for attribute, standing in enumerate(self._standings)
            if standing < Standing.SINGLE_VALUE
        ]

    def candidate(self, name: str) -> Candidate:
        for candidate in self.candidates:
            if candidate.name == name:
                return candidate
        names = self.record.schema.names
        if name not in names:
            raise GaintreeError(f"There is no attribute {name!r}. {suggestion(name, names)}")
        cause = "it has fewer than two values there" if self._standings else "the node is a leaf"
        raise GaintreeError(f"{name!r} is no candidate at node {self.id}: {cause}.")

    @cached_property
    def ranked(self) -> list[Candidate]:
        """The winner, then the eligible, then the disqualified; each by score."""
        if not self.candidates:
            return []
        scores, row = self.record.scores, self.record.nodes.scored[self.id]
        standing = scores.standing[row]
        order = by_score(scores.score[row], standing == Standing.ELIGIBLE)
        order += by_score(
            scores.score[row], (standing > Standing.ELIGIBLE) & (standing < Standing.SINGLE_VALUE)
        )
        by_attribute = {each.attribute: each for each in self.candidates}
        return sorted((by_attribute[at] for at in order), key=lambda each: not each.chosen)

    @property
    def winner(self) -> Candidate:
        assert not self.is_leaf
        return Candidate(self.record, self.id, self.attribute)

    @property
    def runner_up(self) -> Candidate | None:
        """The best other eligible candidate. At a dictated split it may be ahead of the winner."""
        return next(iter(self._rivals), None)

    @property
    def tied_with(self) -> list[Candidate]:
        if self.is_leaf:
            return []
        return [rival for rival in self._rivals if self._contest.tied[0, rival.attribute]]

    @property
    def reason(self) -> Reason:
        """Why a split's attribute was taken."""
        return Reason(self._contest.reason[0])

    @cached_property
    def _contest(self) -> Contests:
        return contests(self.record, np.array([self.id]))

    @property
    def excluded(self) -> list[Excluded]:
        above = self.lineage[:-1]
        used_at = dict(zip(self.record.nodes.attribute[above].tolist(), above, strict=True))
        return [
            Excluded(self.record.schema.attributes[attribute], Standing(standing), used_at.get(attribute))
            for attribute, standing in enumerate(self._standings)
            if standing >= Standing.SINGLE_VALUE
        ]

    @property
    def _rivals(self) -> list[Candidate]:
        return [each for each in self.ranked if not each.chosen and each.standing == Standing.ELIGIBLE]

    @cached_property
    def _standings(self) -> list[int]:
        row = self.record.nodes.scored[self.id]
        return self.record.scores.standing[row].tolist() if row >= 0 else []


def condition_of(record: Record, node: int) -> Condition:
    """What leads to a node other than the root."""
    nodes, routes = record.nodes, record.routes
    parent, branch = nodes.parent[node], int(nodes.branch[node])
    column = record.schema.attributes[nodes.attribute[parent]]
    if column.ordered:
        threshold = bound_of(record, parent)
        return Condition(column, above=threshold) if branch else Condition(column, at_most=threshold)
    if not record.settings.subsets:
        return Condition(column, (branch,))
    span = slice(routes.start[parent], routes.start[parent + 1])
    return Condition(column, tuple(np.compress(routes.child[span] == branch, routes.code[span]).tolist()))
