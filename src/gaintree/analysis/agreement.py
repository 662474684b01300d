"""How closely, over the whole table, one column follows another, and the class follows them."""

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


def settled_share(training: Training, candidate: Candidate) -> float:
    """The share of the root's entropy that is gone once one column's value, or its absence, is known."""
    root = Node(candidate.record, 0)
    values = len(training.values[candidate.attribute])
    codings = [_branches(training, candidate)] if candidate.column.ordered else []
    if values * ROWS_A_VALUE <= root.rows:
        codings.append((training.ranks[candidate.attribute], values))
    removed = [_removed_by_own_splits(root) if candidate.chosen and candidate.column.ordered else 0.0]
    for codes, count in codings:
        if count * training.classes <= MOST_PAIRS:
            table = _crossed(codes, training.labels, training.weights, (count + 1, training.classes))
            after = (table.sum(axis=1) * measures.entropy(table)).sum() / table.sum()
            removed.append(float(measures.entropy(table.sum(axis=0)) - after))
    return min(max(removed) / root.entropy, 1.0)


def _removed_by_own_splits(root: Node) -> float:
    """A number that gives away three classes needs two thresholds to do so."""
    splits = [root]
    for node in splits:
        splits += [child for child in node.children if child.attribute == root.attribute]
        if len(splits) > 2 * len(root.counts):
            return 0.0
    return sum(node.rows * node.winner.gain for node in splits) / root.rows


def contradictions(training: Training) -> tuple[float, float]:
    """The rows that lose to a commoner class among rows with the same attributes; and all repeated rows."""
    _, first, pair = np.unique(training.identity, return_index=True, return_inverse=True)
    weights = np.bincount(pair, training.weights)
    patterns, group = np.unique(training.pattern[first], return_inverse=True)
    commonest = np.zeros(len(patterns))
    np.maximum.at(commonest, group, weights)
    total = float(weights.sum())
    return total - float(commonest.sum()), max(total - len(patterns) * training.lightest, 0.0)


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
