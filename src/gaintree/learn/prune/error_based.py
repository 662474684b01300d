"""C4.5's pruning: a subtree stays only if its pessimistic estimate of errors is lower than a leaf's."""

from statistics import NormalDist

import numpy as np

from gaintree.learn.prune.subtrees import bottom_up, cut_back
from gaintree.model.arrays import Floats
from gaintree.model.record import Record
from gaintree.model.traversal import subtree_sums

CONFIDENCE = 0.25
C45_MARGIN = 0.1
"""C4.5 prefers the leaf unless the subtree's estimate is lower by more than this."""


def prune_error_based(record: Record) -> Record:
    nodes = record.nodes
    # Costs act as class weights that leave the table with as many rows as it has.
    rows = record.statistics.at_cost(nodes.counts).sum(axis=1)
    row_weight = record.schema.row_weight * rows[0] / record.rows[0]
    errors = record.statistics.errors(nodes.counts) / row_weight
    no_better = subtree_sums(nodes, errors * (nodes.attribute < 0)) >= errors - 1e-3
    estimates = pessimistic_errors(rows / row_weight, errors)
    decisions = bottom_up(nodes, estimates, np.zeros(len(errors)), C45_MARGIN + 1e-9, no_better)
    return cut_back(record, decisions, no_better=no_better & decisions.pruned)


def pessimistic_errors(rows: Floats, errors: Floats) -> Floats:
    """The upper confidence limit of a leaf's errors.

    It is exact for no errors, uses the normal approximation from one error up, and is interpolated between.
    """
    z = NormalDist().inv_cdf(1 - CONFIDENCE)
    counted = np.maximum(errors, 1)
    rate = np.minimum((counted + 0.5) / rows, 1)
    spread = z * np.sqrt(rate * (1 - rate) / rows + z * z / (4 * rows * rows))
    limit = rows * (rate + z * z / (2 * rows) + spread) / (1 + z * z / rows)
    limit = np.where(rate < 1, limit, np.maximum(rows, counted))
    at_none = rows * (1 - CONFIDENCE ** (1 / rows))
    return np.where(errors < 1, at_none + errors * (limit - at_none), limit)
