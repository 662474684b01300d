"""Pruning in ID3's own unit: a subtree stays only if it saves more bits than it takes to describe."""

from functools import partial

import numpy as np

from gaintree.learn.grow.grower import StopEarly
from gaintree.learn.prune.subtrees import bottom_up, cut_back, replacements
from gaintree.model.arrays import Flags, Floats
from gaintree.model.measures import entropy, split_bits
from gaintree.model.ranking import candidate_counts
from gaintree.model.record import Record
from gaintree.model.schema import Schema

ROUNDING = 1e-9
LEAST_NOISE = 1e-18


def prune_bits(record: Record) -> Record:
    if record.schema.is_regression:
        return _prune_regression(record)
    as_leaf = record.rows / record.schema.row_weight * record.nodes.entropy
    return cut_back(record, bottom_up(record.nodes, as_leaf, _description_bits(record), ROUNDING))


def _prune_regression(record: Record) -> Record:
    """With normal noise of variance v, a squared error e takes e / (2 v ln 2) bits, plus a constant.

    The noise is what the pruned tree leaves unexplained. So start from the whole variance, prune, estimate
    the noise again, and repeat until the tree stops growing.
    """
    rows, description = record.rows[0] / record.schema.row_weight, _description_bits(record)
    errors = record.statistics.errors(record.nodes.counts) / record.schema.row_weight
    noise, leaves = float(record.variances[0]) or 1.0, 1
    while True:
        decisions = bottom_up(record.nodes, errors / (2 * noise * np.log(2)), description, ROUNDING)
        stays = replacements(record.nodes, decisions.pruned) == np.arange(len(record))
        ends = stays & (decisions.pruned | (record.nodes.attribute < 0))
        if ends.sum() <= leaves:
            return cut_back(record, decisions, noise_variance=noise)
        leaves = int(ends.sum())
        noise = max(
            float(errors[ends].sum() / max(rows - leaves, 1)), LEAST_NOISE * float(record.variances[0])
        )


def _description_bits(record: Record) -> Floats:
    """Per split, what it takes to say which candidate and which threshold won, and to add its branches."""
    nodes, scores = record.nodes, record.scores
    splits = np.flatnonzero(nodes.attribute >= 0)
    row = nodes.scored[splits]
    candidates = candidate_counts(scores.standing)[row]
    thresholds = scores.cuts[row, nodes.attribute[splits]]
    if record.schema.is_regression:
        # Neighbouring thresholds give nearly the same means, so half the bits are precise enough.
        thresholds = np.sqrt(thresholds)
    # Where categories share two branches, each of the others takes a bit to say which.
    grouped = np.maximum(np.diff(record.routes.start)[splits] - nodes.child_count[splits], 0)
    bits = np.zeros(len(record))
    bits[splits] = split_bits(candidates, thresholds, nodes.child_count[splits]) + grouped
    return bits


def early_stop(schema: Schema) -> StopEarly | None:
    """Saves growing what `prune_bits` would remove. The pruned record, with its ledger, is the same."""
    return None if schema.is_regression else partial(_cannot_pay, schema.row_weight)


def _cannot_pay(row_weight: float, sums: Floats, price: Floats | float) -> Flags:
    rows = sums.sum(axis=1) / row_weight
    # A row outside the commonest class takes at least a bit, which settles most nodes without logarithms.
    unsure = np.flatnonzero(rows - sums.max(axis=1) / row_weight <= price)
    bits = np.full(len(sums), np.inf)
    bits[unsure] = rows[unsure] * entropy(sums[unsure])
    too_few: Flags = bits <= price
    return too_few
