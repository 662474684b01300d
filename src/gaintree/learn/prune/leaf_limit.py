"""Prunes a tree to at most a given number of leaves, keeping the subtree whose leaves are purest."""

from dataclasses import fields, replace

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.learn.prune.subtrees import ROUNDING, protected, replacements, without_subtrees
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.record import Ledger, Record, Stop
from gaintree.model.traversal import levels


def limit_leaves(record: Record, most: int) -> Record:
    if record.leaf_count <= most:
        return record
    cut = (record.nodes.attribute >= 0) & ~_best_splits(record, most)
    ledger = record.ledger and _entries_left(record.ledger, cut, replacements(record.nodes, cut))
    return replace(without_subtrees(record, cut, Stop.MAX_LEAVES), ledger=ledger)


def _best_splits(record: Record, most: int) -> Flags:
    """Exactly, from the leaves up: each node's lowest impurity for each number of leaves under it."""
    nodes = record.nodes
    as_leaf = record.rows * record.criterion.impurity.of(nodes.counts)
    slack = ROUNDING * float(as_leaf[0])
    as_leaf[protected(nodes)] = np.inf
    # The most leaves that a node may have under it: the splits above it need one for each other branch.
    room = np.full(len(record), most)
    for level in levels(nodes)[1:]:
        room[level] = room[nodes.parent[level]] - nodes.child_count[nodes.parent[level]] + 1

    lowest: dict[int, Floats] = {}  # by node: [leaves]
    allotted: dict[int, Ints] = {}  # by node: [leaves of it and its earlier siblings] → its own
    for node in np.flatnonzero(room > 0)[::-1].tolist():
        together = np.array([0.0, np.inf])
        if 0 < nodes.child_count[node] <= room[node]:
            for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.child_count[node]):
                together, allotted[child] = _best_sums(together, lowest.pop(child), room[node], slack)
        together[:2] = np.inf, as_leaf[node]
        lowest[node] = together
    if np.isinf(lowest[0].min()):
        raise GaintreeError(f"--max-leaves {most} leaves no room for the splits of --force. Raise it.")

    keep = np.zeros(len(record), bool)
    waiting = [(0, int((lowest[0] <= lowest[0].min() + slack).argmax()))]
    while waiting:
        node, leaves = waiting.pop()
        if leaves > 1:
            keep[node] = True
            for child in reversed(
                range(nodes.first_child[node], nodes.first_child[node] + nodes.child_count[node])
            ):
                waiting.append((child, own := int(allotted[child][leaves])))
                leaves -= own
    return keep


def _best_sums(earlier: Floats, own: Floats, most: int, slack: float) -> tuple[Floats, Ints]:
    """For each total k up to `most`, the lowest earlier[k − j] + own[j], and the j that gives it."""
    size = min(len(earlier) + len(own) - 1, most + 1)
    best, chosen = np.full(size, np.inf), np.zeros(size, np.int64)
    for leaves in range(1, min(len(own), size)):
        sums = earlier[: size - leaves] + own[leaves]
        places = leaves + np.flatnonzero(sums < best[leaves : leaves + len(sums)] - slack)
        best[places], chosen[places] = sums[places - leaves], leaves
    return best, chosen


def _entries_left(ledger: Ledger, cut: Flags, replaced_by: Ints) -> Ledger:
    """The earlier pruning's decisions about nodes that are still as it left them."""
    stays = replaced_by == np.arange(len(cut))
    wanted = (stays & ~cut)[ledger.node]
    arrays = {each.name: getattr(ledger, each.name) for each in fields(ledger)}
    arrays = {name: array[wanted] for name, array in arrays.items() if isinstance(array, np.ndarray)}
    return replace(ledger, **arrays | {"node": (stays.cumsum() - 1)[arrays["node"]]})
