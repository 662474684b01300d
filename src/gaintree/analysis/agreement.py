"""How closely, over the whole table, one column follows another, and the class follows them."""

from collections.abc import Iterator
from math import sqrt
from typing import NamedTuple

import numpy as np

from gaintree.learn.training import Training
from gaintree.model import measures
from gaintree.model.arrays import Floats, Ints
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node

MOST_PAIRS = 1_000_000
ROWS_A_VALUE = 4
"""With fewer rows to each value, any column would seem to settle the class."""


def _crossed(first: Ints, second: Ints, weights: Floats, sizes: tuple[int, int]) -> Floats:
    pairs = first.astype(np.int64) * sizes[1] + second
    return np.bincount(pairs, weights, sizes[0] * sizes[1]).reshape(sizes).astype(float)


class Giveaway(NamedTuple):
    """How far one column, read in one way, settles the class."""

    share: float
    """Of the table's entropy that is gone once the column's value, or its absence, is known."""
    settled: float
    """The same, or its like among the rows that have a value if that is higher."""
    errors: float
    """What it still gets wrong, as a share of what the majority class gets wrong."""
    errors_at_most: float
    """The same, with an allowance for luck."""


def giveaways(training: Training, candidate: Candidate) -> Iterator[Giveaway]:
    """Weights that are not counts are left out, or a few heavy rows would pass for the table."""
    weights = training.weights if training.weights_are_counts else np.ones(len(training.labels))
    for codes, count in _codings(training, candidate):
        if count * training.classes > MOST_PAIRS:
            continue
        table = _crossed(codes, training.labels, weights, (count + 1, training.classes))
        share = _removed(table)
        for part in table, table[:-1]:
            rows, values = part.sum(), np.count_nonzero(part.any(axis=1))
            by_majority = rows - part.sum(axis=0).max()
            if rows < max(values * ROWS_A_VALUE, table.sum() / 2) or not by_majority:
                continue
            if by_majority < (table.sum() - table.sum(axis=0).max()) / 3:
                continue  # the rows that have a value are nearly all of one class anyway
            errors = rows - part.max(axis=1).sum()
            at_most = errors + sqrt(errors) + values / 2
            yield Giveaway(share, _removed(part), errors / by_majority, at_most / by_majority)


def _removed(table: Floats) -> float:
    before = float(measures.entropy(table.sum(axis=0)))
    after = float((table.sum(axis=1) * measures.entropy(table)).sum() / table.sum())
    return 1 - after / before if before else 0.0


def _codings(training: Training, candidate: Candidate) -> Iterator[tuple[Ints, int]]:
    """Each value apart; a number's best cut; and the root's run of cuts, as three classes need two."""
    ranks, values = training.ranks[candidate.attribute], training.values[candidate.attribute]
    if candidate.column.ordered:
        yield _branches(training, candidate)
    if candidate.column.ordered and candidate.chosen:
        splits = own_splits(Node(candidate.record, 0), 2 * training.classes)
        cuts = np.sort(np.array([node.threshold for node in splits], float))
        yield np.append(cuts.searchsorted(values), len(cuts) + 1)[ranks], len(cuts) + 1
    yield ranks, len(values)


def own_splits(root: Node, most: int) -> list[Node]:
    """A split, and the first that follow it on the same attribute with no other between."""
    splits = [root]
    for node in splits:
        if len(splits) >= most:
            break
        splits += [child for child in node.children if child.attribute == root.attribute]
    return splits[:most]


def contradictions(training: Training) -> tuple[float, float]:
    """The rows that lose to a commoner class among rows with the same attributes; and all repeated rows."""
    _, first, pair = np.unique(training.identity, return_index=True, return_inverse=True)
    weights = np.bincount(pair, training.weights)
    patterns, group = np.unique(training.pattern[first], return_inverse=True)
    commonest = np.zeros(len(patterns))
    np.maximum.at(commonest, group, weights)
    total = float(weights.sum())
    one_row = 1.0 if training.weights_are_counts else total / len(pair)
    return total - float(commonest.sum()), max(total - len(patterns) * one_row, 0.0)


def agreement(training: Training, first: Candidate, second: Candidate) -> float:
    """The share of rows whose branch under either candidate can be told from the other; 0 if by chance."""
    (one, ones), (other, others) = _branches(training, first), _branches(training, second)
    if ones * others > MOST_PAIRS:
        return 0.0
    table = _crossed(one, other, training.weights, (ones + 1, others + 1))[:-1, :-1]
    if not table.any():
        return 0.0
    share = min(table.max(axis=0).sum(), table.max(axis=1).sum()) / table.sum()
    guess = max(table.sum(axis=0).max(), table.sum(axis=1).max()) / table.sum()
    return float(share) if 1 - share <= (1 - guess) / 3 else 0.0


def _branches(training: Training, candidate: Candidate) -> tuple[Ints, int]:
    """Each row's category, or its side of the threshold, with missing last; and how many there are."""
    ranks, values = training.ranks[candidate.attribute], training.values[candidate.attribute]
    if candidate.threshold is None:
        return ranks, len(values)
    return np.append(values > candidate.threshold, 2)[ranks], 2
