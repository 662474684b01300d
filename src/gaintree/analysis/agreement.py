"""How closely one column follows another over the whole table."""

import numpy as np

from gaintree.learn.training import Training
from gaintree.model import measures
from gaintree.model.arrays import Floats, Ints
from gaintree.model.candidates import Candidate

MOST_PAIRS = 1_000_000


def _crossed(first: Ints, second: Ints, weights: Floats, sizes: tuple[int, int]) -> Floats:
    pairs = first.astype(np.int64) * sizes[1] + second
    return np.bincount(pairs, weights, sizes[0] * sizes[1]).reshape(sizes).astype(float)


def settled_share(codes: Ints, labels: Ints, weights: Floats, values: int, classes: int) -> float:
    """The share of the classes' entropy that is gone once the code is known."""
    table = _crossed(codes, labels, weights, (values, classes))
    after = (table.sum(axis=1) * measures.entropy(table)).sum() / table.sum()
    return float(1 - after / measures.entropy(table.sum(axis=0)))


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
