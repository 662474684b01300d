"""A grown record and error estimates go in; the pruned record, with its ledger, comes out."""

from dataclasses import fields, replace
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np

from gaintree.model.arrays import Flags, Floats
from gaintree.model.ragged import ranges, starts
from gaintree.model.record import Cells, Ledger, Nodes, Record, Routes, Scores, Stop
from gaintree.model.traversal import levels, subtree_sums

CONFIDENCE = 0.25
C45_MARGIN = 0.1
"""C4.5 prefers the leaf unless the subtree's estimate is lower by more than this."""

ROUNDING = 1e-12
"""Errors that differ by less than this share of all the rows are equal."""


class Verdicts(NamedTuple):
    """Per node of the grown tree."""

    as_leaf: Floats
    as_subtree: Floats
    leaves: Floats
    pruned: Flags


def training_errors(nodes: Nodes) -> Floats:
    errors: Floats = nodes.counts.sum(axis=1) - nodes.counts.max(axis=1)
    return errors


def protected(nodes: Nodes) -> Flags:
    """A dictated split stays, and so do the splits above it."""
    return (
        subtree_sums(nodes, nodes.dictated.astype(np.int64)) > 0 if nodes.dictated.any() else nodes.dictated
    )


def bottom_up(
    nodes: Nodes, as_leaf: Floats, own: Floats, margin: float, anyway: Flags | None = None
) -> Verdicts:
    """Prune where the leaf's estimate is under the subtree's plus `margin`. `own` is what ends at a split."""
    free = (nodes.attribute >= 0) & ~protected(nodes)
    is_leaf = nodes.attribute < 0
    as_subtree, leaves = np.where(is_leaf, as_leaf, own), is_leaf.astype(float)
    pruned = np.zeros(len(as_leaf), bool) if anyway is None else anyway & free
    for level in reversed(levels(nodes)):
        pruned[level] |= free[level] & (as_leaf[level] < as_subtree[level] + margin)
        if level.start:
            np.add.at(
                as_subtree, nodes.parent[level], np.where(pruned[level], as_leaf[level], as_subtree[level])
            )
            np.add.at(leaves, nodes.parent[level], np.where(pruned[level], 1, leaves[level]))
    return Verdicts(as_leaf, as_subtree, leaves, pruned)


def prune_error_based(record: Record) -> Record:
    nodes = record.nodes
    errors = training_errors(nodes)
    no_better = subtree_sums(nodes, errors * (nodes.attribute < 0)) >= errors - 1e-3
    estimates = pessimistic_errors(nodes.counts.sum(axis=1), errors)
    verdicts = bottom_up(nodes, estimates, np.zeros(len(errors)), C45_MARGIN + 1e-9, no_better)
    return cut_back(record, verdicts, no_better=no_better & verdicts.pruned)


def pessimistic_errors(rows: Floats, errors: Floats) -> Floats:
    """The upper confidence limit of a leaf's errors: exact at none, by the normal curve from one upwards."""
    z = NormalDist().inv_cdf(1 - CONFIDENCE)
    counted = np.maximum(errors, 1)
    rate = np.minimum((counted + 0.5) / rows, 1)
    spread = z * np.sqrt(rate * (1 - rate) / rows + z * z / (4 * rows * rows))
    limit = rows * (rate + z * z / (2 * rows) + spread) / (1 + z * z / rows)
    limit = np.where(rate < 1, limit, np.maximum(rows, counted))
    at_none = rows * (1 - CONFIDENCE ** (1 / rows))
    return np.where(errors < 1, at_none + errors * (limit - at_none), limit)


def prune_on_validation(record: Record, as_leaf: Floats, own: Floats, rows: float, held_out: bool) -> Record:
    """Either kind acts only on a strict improvement."""
    nodes, slack = record.nodes, ROUNDING * rows
    notes: dict[str, Any] = {"validation_rows": rows, "held_out": held_out}
    if record.settings.prune == "reduced-error":
        return cut_back(record, bottom_up(nodes, as_leaf, own, -slack), **notes)
    # A split is judged with its children as leaves, so the levels below it make no difference.
    as_split = own + np.bincount(nodes.parent[1:], as_leaf[1:], len(own))
    pruned = (nodes.attribute >= 0) & ~protected(nodes) & (as_split >= as_leaf - slack)
    return cut_back(record, Verdicts(as_leaf, as_split, nodes.child_count.astype(float), pruned), **notes)


def cut_back(record: Record, verdicts: Verdicts, no_better: Flags | None = None, **notes: Any) -> Record:
    nodes = record.nodes
    standing_for = np.arange(len(record))
    for level in levels(nodes)[1:]:
        above = standing_for[nodes.parent[level]]
        standing_for[level] = np.where(verdicts.pruned[above], above, standing_for[level])
    stays = standing_for == np.arange(len(record))
    new_id = stays.cumsum() - 1

    method = record.settings.prune
    considered = np.flatnonzero((nodes.attribute >= 0) & (stays | (method != "pre")))
    ledger = Ledger(
        method=method,
        node=new_id[standing_for[considered]],
        removed=~stays[considered],
        depth=nodes.depth[considered],
        attribute=nodes.attribute[considered],
        rows=nodes.counts[considered].sum(axis=1),
        leaves=verdicts.leaves[considered].astype(np.int64),
        as_leaf=verdicts.as_leaf[considered],
        as_subtree=verdicts.as_subtree[considered],
        pruned=verdicts.pruned[considered],
        no_better=np.zeros(len(considered), bool) if no_better is None else no_better[considered],
        **notes,
    )

    kept = Nodes(**{field.name: getattr(nodes, field.name)[stays] for field in fields(Nodes)})
    cut = verdicts.pruned[stays]
    kept.attribute[cut], kept.threshold[cut], kept.stop[cut] = -1, np.nan, Stop.PRUNED
    kept.first_child[cut] = kept.child_count[cut] = 0
    kept.first_child[:], kept.parent[1:] = new_id[kept.first_child], new_id[kept.parent[1:]]

    lengths = np.diff(record.routes.start)[stays] * ~cut
    items = ranges(record.routes.start[:-1][stays], lengths)
    routes = Routes(start=starts(lengths), code=record.routes.code[items], child=record.routes.child[items])

    rows = kept.scored[kept.scored >= 0]
    kept.scored[kept.scored >= 0] = np.arange(len(rows))
    scores = Scores(**{field.name: getattr(record.scores, field.name)[rows] for field in fields(Scores)})
    items = ranges(scores.cell_start.ravel(), scores.cell_count.ravel())
    scores.cell_start[:] = starts(scores.cell_count.ravel())[:-1].reshape(scores.cell_start.shape)
    cells = Cells(**{field.name: getattr(record.cells, field.name)[items] for field in fields(Cells)})
    return replace(record, nodes=kept, routes=routes, scores=scores, cells=cells, ledger=ledger)
