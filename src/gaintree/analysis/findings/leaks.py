"""Finds a column that gives the class away by itself, as one that was filled in afterwards would."""

from collections.abc import Iterator
from itertools import islice
from math import sqrt
from typing import NamedTuple

import numpy as np

from gaintree.analysis.findings.evidence import (
    ENOUGH_ROWS,
    MOST_PAIRS,
    Evidence,
    branch_of_each_row,
    cross_table,
    splits_on_same_attribute,
)
from gaintree.learn.training import TrainingData
from gaintree.model import measures
from gaintree.model.arrays import Floats, Ints
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.study import Finding

IMPURITY_REMOVED = 0.98
ERRORS_LEFT, ERRORS_LEFT_IF_FAR_AHEAD = 0.04, 0.08
ROWS_A_VALUE = 4
"""With fewer rows to each value, any column would seem to decide the class."""


class Predictiveness(NamedTuple):
    """How well one column predicts the class. Errors are shares of those that the majority class makes."""

    entropy_removed: float
    """As a share of the table's, once the column's value is known, or known to be missing."""
    entropy_removed_here: float
    """The same among the rows that were looked at: all, or those that have a value."""
    errors: float
    errors_allowing_for_luck: float


def find_leak(evidence: Evidence) -> Iterator[Finding]:
    root = Node(evidence.record, 0)
    if evidence.training.row_counts.sum() < ENOUGH_ROWS or not root.impurity:
        return
    by_gain = sorted(root.candidates, key=lambda each: -each.gain)
    if (targets := evidence.training.dataset.targets) is not None:
        shares = (
            (each.name, _variance_removed(evidence.training, targets, each.attribute)) for each in by_gain
        )
        leaks = ((name, share) for name, share in shares if share >= IMPURITY_REMOVED)
        for name, share in islice(leaks, 1):
            yield Finding(kind="leak", nodes=(0,), fields={"attribute": name, "share": share})
        return
    # A lone strong column is just a good one. One that is far ahead of other useful columns is more suspect.
    first_is_far_ahead = any(
        evidence.clearly_gains(second, root) and second.gain < by_gain[0].gain * 2 / 3
        for second in by_gain[1:2]
    )
    for candidate in by_gain:
        far_ahead = first_is_far_ahead and candidate is by_gain[0]
        for found in _predictiveness(evidence.training, candidate):
            if (
                found.entropy_removed_here >= IMPURITY_REMOVED
                or found.errors_allowing_for_luck <= ERRORS_LEFT
                or (far_ahead and found.errors <= ERRORS_LEFT_IF_FAR_AHEAD)
            ):
                yield Finding(
                    kind="leak",
                    nodes=(0,),
                    fields={"attribute": candidate.name, "share": found.entropy_removed},
                )
                return


def _variance_removed(training: TrainingData, targets: Floats, attribute: int) -> float:
    """By knowing the column's value. A number with too many values is read in groups of neighbours."""
    groups, values = training.ranks[attribute].astype(np.int64), len(training.values[attribute]) + 1
    most = int(training.row_counts.sum()) // ROWS_A_VALUE
    if values > most:
        if not training.codes.ordered[attribute]:
            return 0.0
        groups = groups * most // values
    weights, offsets = training.row_counts, targets - np.average(targets, weights=training.row_counts)
    rows, sums = np.bincount(groups, weights), np.bincount(groups, weights * offsets)
    return float((sums[rows > 0] ** 2 / rows[rows > 0]).sum() / (weights @ offsets**2))


def _predictiveness(training: TrainingData, candidate: Candidate) -> Iterator[Predictiveness]:
    """For each way of grouping the column's values, over all rows and over those that have a value."""
    for codes, count in _groupings(training, candidate):
        if count * training.classes > MOST_PAIRS:
            continue
        # By real rows, or a few heavy ones could pass for the whole table.
        table = cross_table(codes, training.labels, training.row_counts, (count + 1, training.classes))
        for part in table, table[:-1]:
            rows, values = part.sum(), np.count_nonzero(part.any(axis=1))
            majority_errors = rows - part.sum(axis=0).max()
            if rows < max(values * ROWS_A_VALUE, table.sum() / 2) or not majority_errors:
                continue
            if majority_errors < (table.sum() - table.sum(axis=0).max()) / 3:
                continue  # The rows that have a value are nearly all of one class anyway.
            errors = rows - part.max(axis=1).sum()
            yield Predictiveness(
                _entropy_removed(table),
                _entropy_removed(part),
                errors / majority_errors,
                (errors + sqrt(errors) + values / 2) / majority_errors,
            )


def _entropy_removed(table: Floats) -> float:
    before = float(measures.entropy(table.sum(axis=0)))
    after = float((table.sum(axis=1) * measures.entropy(table)).sum() / table.sum())
    return 1 - after / before if before else 0.0


def _groupings(training: TrainingData, candidate: Candidate) -> Iterator[tuple[Ints, int]]:
    """Each row's group, and the number of groups."""
    ranks, values = training.ranks[candidate.attribute], training.values[candidate.attribute]
    if candidate.column.ordered:
        yield branch_of_each_row(training, candidate)
    if candidate.column.ordered and candidate.chosen:
        # A number needs several thresholds to tell more than two classes apart.
        splits = splits_on_same_attribute(Node(candidate.record, 0), 2 * training.classes)
        cuts = np.sort(np.array([node.threshold for node in splits], float))
        yield np.append(cuts.searchsorted(values), len(cuts) + 1)[ranks], len(cuts) + 1
    yield ranks, len(values)
