"""What every pruning method shares: deciding from the leaves up, and removing subtrees from a record."""

from dataclasses import fields, replace
from typing import Any, NamedTuple

import numpy as np

from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.ragged import ranges, starts
from gaintree.model.record import Cells, Ledger, Nodes, Record, Routes, Scores, Stop
from gaintree.model.traversal import levels, subtree_sums

ROUNDING = 1e-12
"""Errors that differ by less than this share of all the rows are equal."""


class Decisions(NamedTuple):
    """Per node of the grown tree: its estimate as a leaf and as a subtree, its leaves, and the outcome."""

    as_leaf: Floats
    as_subtree: Floats
    leaves: Floats
    pruned: Flags


def protected(nodes: Nodes) -> Flags:
    """A dictated split stays, and so do the splits above it."""
    return (
        subtree_sums(nodes, nodes.dictated.astype(np.int64)) > 0 if nodes.dictated.any() else nodes.dictated
    )


def bottom_up(
    nodes: Nodes, as_leaf: Floats, own: Floats, margin: float, anyway: Flags | None = None
) -> Decisions:
    """Prune each subtree whose estimate as a leaf is under its estimate as a subtree plus `margin`.

    A subtree's estimate is the sum of its children's, plus `own`. Those marked `anyway` are always pruned.
    """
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
    return Decisions(as_leaf, as_subtree, leaves, pruned)


def cut_back(record: Record, decisions: Decisions, no_better: Flags | None = None, **notes: Any) -> Record:
    """The record without the pruned subtrees, and with a ledger. `notes` are more fields of the ledger."""
    nodes = record.nodes
    replaced_by = replacements(nodes, decisions.pruned)
    stays = replaced_by == np.arange(len(record))
    new_id = stays.cumsum() - 1

    method = record.settings.prune
    considered = np.flatnonzero((nodes.attribute >= 0) & (stays | (method not in ("pre", "bits"))))
    ledger = Ledger(
        method=method,
        node=new_id[replaced_by[considered]],
        removed=~stays[considered],
        depth=nodes.depth[considered],
        attribute=nodes.attribute[considered],
        rows=record.rows[considered],
        leaves=decisions.leaves[considered].astype(np.int64),
        as_leaf=decisions.as_leaf[considered],
        as_subtree=decisions.as_subtree[considered],
        pruned=decisions.pruned[considered],
        no_better=np.zeros(len(considered), bool) if no_better is None else no_better[considered],
        **notes,
    )
    return replace(without_subtrees(record, decisions.pruned, Stop.PRUNED), ledger=ledger)


def replacements(nodes: Nodes, pruned: Flags) -> Ints:
    """For each node, the highest pruned node above it, or else the node itself."""
    replaced_by = np.arange(len(pruned))
    for level in levels(nodes)[1:]:
        above = replaced_by[nodes.parent[level]]
        replaced_by[level] = np.where(pruned[above], above, replaced_by[level])
    return replaced_by


def without_subtrees(record: Record, pruned: Flags, stop: Stop) -> Record:
    """Make leaves of the splits that are marked, and number the nodes that are left afresh."""
    nodes = record.nodes
    stays = replacements(nodes, pruned) == np.arange(len(record))
    new_id = stays.cumsum() - 1
    kept = Nodes(**{field.name: getattr(nodes, field.name)[stays] for field in fields(Nodes)})
    cut = pruned[stays]
    kept.attribute[cut], kept.threshold[cut], kept.stop[cut] = -1, np.nan, stop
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
    return replace(record, nodes=kept, routes=routes, scores=scores, cells=cells)
