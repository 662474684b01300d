"""Small summaries of columns for charts: a column over the table, and a numeric winner at its node."""

from math import ceil, floor, log10
from typing import NamedTuple

import numpy as np
from msgspec import structs

from gaintree.learn.grow.thresholds import threshold_between
from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Floats, Ints
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.settings import Boosting
from gaintree.model.study import Curve, Histogram, Profile

COMMONEST = 8
PROFILE_BINS = 16
CURVE_BINS = 24
CURVE_POINTS = 60


def profiles(training: TrainingData) -> tuple[Profile, ...]:
    return tuple(_profile(training, at) for at in range(len(training.ranks)))


def _profile(training: TrainingData, at: int) -> Profile:
    column, values = training.dataset.schema.attributes[at], training.values[at]
    counts = np.bincount(training.ranks[at], minlength=len(values) + 1)
    if not (table := training.whole_table):
        return _summary(column, values, counts)
    whole = _summary(column, table.sample.values[at], table.rows_by_code(at))
    if not table.sample.is_cut[at] or not whole.distinct:
        return whole
    # The engine's ranges each hold about the same number of rows, so they do not show the column's shape.
    shape = _summary(column, values, counts * training.dataset.provenance.rows // len(training.labels))
    low, high = table.sample.counter.extremes[at]
    return structs.replace(
        whole, distinct=max(shape.distinct, whole.distinct), low=low, high=high, histogram=shape.histogram
    )


def _summary(column: Column, values: Floats, counts: Floats | Ints) -> Profile:
    """From the rows that have each value, and last those that have none."""
    counts, missing = counts[:-1], counts[-1]
    summary = Profile(missing=int(missing), distinct=int(np.count_nonzero(counts)))
    if not summary.distinct:
        return summary
    if column.ordered:
        edges = _edges(values, PROFILE_BINS)
        return structs.replace(
            summary,
            low=float(values[0]),
            high=float(values[-1]),
            histogram=_histogram(edges, _bins(edges, values), 0, counts, 1),
        )
    commonest = np.argsort(-counts, kind="stable")[: min(COMMONEST, summary.distinct)]
    return structs.replace(
        summary, commonest=tuple((column.categories[code], int(counts[code])) for code in commonest)
    )


class NodeRows(NamedTuple):
    """The rows at a node, with one ordered attribute. A row may stand for many that are alike."""

    values: Floats
    labels: Ints
    targets: Floats | None
    weights: Floats
    are_cuts: bool = False
    """Each value is the upper end of a range, and so is itself a threshold."""


def curve(candidate: Candidate, rows: NodeRows, most: int | None = CURVE_POINTS) -> Curve | None:
    """`most` thins the thresholds."""
    node, threshold = Node(candidate.record, candidate.node), candidate.threshold
    assert threshold is not None
    cells, weights = rows.values, rows.weights
    known = ~np.isnan(cells)
    cells, labels, known_weights = cells[known], rows.labels[known], weights[known]
    values = np.unique(cells)
    settings = node.record.settings
    # An imported split may only set the missing values apart.
    if len(values) < 2 or (settings.score_missing and not values[0] <= threshold < values[-1]):
        return None
    cuts = np.unique(np.linspace(0, len(values) - 2, most or len(values) - 1).round().astype(np.int64))
    thresholds = threshold_between(values[cuts], values[cuts + 1], candidate.column.kind != "number")
    thresholds = values[cuts] if rows.are_cuts else thresholds
    if values[0] <= threshold < values[-1]:
        others = cuts != values.searchsorted(threshold, "right") - 1
        thresholds = np.union1d(thresholds[others], [threshold])

    edges = _edges(values, CURVE_BINS)
    stretches, bins = (
        np.full(len(weights), len(thresholds) + 1),
        _bins(edges, cells),
    )  # The last is for missing.
    stretches[known] = thresholds.searchsorted(cells)
    histogram = _histogram(edges, bins, labels, known_weights, max(len(node.record.schema.classes), 1))
    if (targets := rows.targets) is None:
        sums = np.zeros((len(thresholds) + 2, len(node.record.schema.classes)))
        np.add.at(sums, (stretches, rows.labels), weights)
    else:
        centre = 0.0 if settings.boosting else node.mean
        by_row = np.column_stack([weights, weights * (targets - centre)])
        sums, by_bin = np.zeros((len(thresholds) + 2, 2)), np.zeros((len(edges) - 1, 2))
        np.add.at(sums, stretches, by_row)
        np.add.at(by_bin, bins, by_row[known])
        means = tuple(centre + total / weight if weight else None for weight, total in by_bin.tolist())
        histogram = structs.replace(histogram, means=means)
    whole, left, right = _whole_and_sides(sums[:-1])
    gaps = sums[-1] * settings.score_missing
    after = np.minimum(
        *(
            _loss(node.record, left + one) + _loss(node.record, right + other)
            for one, other in ((gaps, 0), (0, gaps))
        )
    )
    gains = np.maximum(
        (_loss(node.record, whole + gaps) - after) / (1 if settings.boosting else weights.sum()), 0
    )
    return Curve(
        thresholds=tuple(thresholds.tolist()),
        gains=tuple((gains.round(12) if most and targets is None else gains).tolist()),
        low=float(values[0]),
        high=float(values[-1]),
        histogram=histogram,
    )


def _loss(record: Record, sums: Floats) -> Floats:
    """Rows × impurity. Squared error leaves out the sum of squares, which no split changes."""
    if not record.schema.is_regression:
        loss: Floats = sums.sum(axis=1) * record.criterion.impurity.of(sums)
        return loss
    boosting = record.settings.boosting or Boosting(l2=0)
    shrunk: Floats = np.maximum(np.abs(sums[:, 1]) - boosting.l1, 0)
    return -(shrunk**2) / (sums[:, 0] + boosting.l2)


def _whole_and_sides(sums: Floats) -> tuple[Floats, Floats, Floats]:
    """From the sums between neighbouring thresholds: per threshold, their total, and each side's."""
    left, right = sums.cumsum(axis=0)[:-1], sums[::-1].cumsum(axis=0)[-2::-1]
    return left + right, left, right


def _edges(values: Floats, most: int) -> Floats:
    """Even bins over the sorted `values`; for whole numbers, each bin holds equally many of them."""
    low, high = float(values[0]), float(values[-1])
    halves_are_exact = max(-low, high) < 2**51
    if halves_are_exact and (low == high or (high - low < 1e6 and not (values % 1).any())):
        width = ceil((high - low + 1) / most)
        return np.arange(low, high + width + 0.5, width) - 0.5
    part = np.linspace(0, 1, most + 1)
    return np.maximum.accumulate(low * (1 - part) + high * part)


def _bins(edges: Floats, values: Floats) -> Ints:
    return edges[1:-1].searchsorted(values)


def _histogram(
    edges: Floats, bins: Ints, labels: Ints | int, weights: Floats | Ints, classes: int
) -> Histogram:
    counts = np.bincount(bins * classes + labels, weights, (len(edges) - 1) * classes).reshape(-1, classes)
    # Rounded, so that the order in which fractions were added makes no difference.
    places = 9 - min(floor(log10(counts.max())), 0)
    rounded = (tuple(round(count, places) for count in line) for line in counts.tolist())
    return Histogram(edges=tuple(edges.tolist()), counts=tuple(rounded))
