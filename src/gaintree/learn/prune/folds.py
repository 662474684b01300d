"""Deals rows into seeded, stratified folds, as row weights. The order of the table's rows plays no part."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Floats, Ints

MOST_DEALT = 10**9

Fold = tuple[Floats, Floats]
"""The weights to grow on, and the weights that are held out."""


def independent_rows(weights: Floats, are_counts: bool) -> float:
    """For a standard error. Other weights than counts give Kish's effective sample size."""
    if are_counts:
        return float(weights.sum())
    shares = weights / weights.sum()
    return 1 / float(shares @ shares)


def row_folds(training: TrainingData, weights: Floats, folds: int, seed: int) -> Iterator[Fold]:
    """Each row lies in one fold with all its weight, so that it is never tested on itself."""
    rows = training.canonical_order[weights[training.canonical_order] > 0]
    rows = rows[np.random.default_rng(seed).permutation(len(rows))]
    rows = rows[np.argsort(training.labels[rows], kind="stable")]
    for fold in range(folds):
        held = np.zeros(len(weights))
        held[rows[fold::folds]] = weights[rows[fold::folds]]
        yield weights - held, held


def count_folds(training: TrainingData, weights: Floats, folds: int, seed: int) -> Iterator[Fold]:
    """Where weights are counts, equal rows are pooled and their copies are dealt out one by one.

    So a table that is grouped into distinct rows has exactly the folds of the full table.
    """
    if not training.weights_are_counts or weights.sum() >= MOST_DEALT:
        yield from row_folds(training, weights, folds, seed)
        return
    order = training.canonical_order[weights[training.canonical_order] > 0]
    first = np.flatnonzero(np.diff(training.identity[order], prepend=-1))
    rows, counts = order[first], np.add.reduceat(weights[order], first).astype(np.int64)
    for drawn in _deal(training.labels[rows], counts, folds, seed):
        kept, held = np.zeros((2, len(weights)))
        kept[rows], held[rows] = counts - drawn, drawn
        yield kept, held


def _deal(labels: Ints, counts: Ints, folds: int, seed: int) -> Iterator[Ints]:
    random = np.random.default_rng(seed)
    bounds = np.flatnonzero(np.diff(labels, prepend=-1, append=-1))
    passed = np.append(0, counts.cumsum())[bounds]
    left = counts.copy()
    for fold in range(folds):
        # As if the rows were lined up by class and every `folds`-th one taken.
        quotas = np.diff((passed + fold) // folds)
        drawn = np.concatenate(
            [
                random.multivariate_hypergeometric(left[start:stop], quota)
                for (start, stop), quota in zip(pairwise(bounds), quotas, strict=True)
            ]
        )
        left -= drawn
        yield drawn
