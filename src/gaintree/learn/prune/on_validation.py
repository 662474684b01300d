"""Pre-pruning and reduced-error pruning, which count a tree's errors on validation rows."""

from typing import Any

import numpy as np

from gaintree.learn.prune.subtrees import ROUNDING, Decisions, bottom_up, cut_back, protected
from gaintree.model.arrays import Floats
from gaintree.model.record import Record


def prune_on_validation(
    record: Record, as_leaf: Floats, own: Floats, rows: float, held_out: bool, sha256: str | None
) -> Record:
    """`as_leaf` and `own` come from `Router.errors`. Either method acts only on a strict improvement."""
    nodes, slack = record.nodes, ROUNDING * (float(as_leaf[0]) if record.schema.is_regression else rows)
    notes: dict[str, Any] = {"validation_rows": rows, "held_out": held_out, "validation_sha256": sha256}
    if record.settings.prune == "reduced-error":
        return cut_back(record, bottom_up(nodes, as_leaf, own, -slack), **notes)
    # A split is judged with its children as leaves, so the levels below it make no difference.
    as_split = own + np.bincount(nodes.parent[1:], as_leaf[1:], len(own))
    pruned = (nodes.attribute >= 0) & ~protected(nodes) & (as_split >= as_leaf - slack)
    return cut_back(record, Decisions(as_leaf, as_split, nodes.child_count.astype(float), pruned), **notes)
