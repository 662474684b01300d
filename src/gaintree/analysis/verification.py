"""Compares a saved record with the one that its table gives now."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from gaintree.learn.training import TrainingData
from gaintree.model.comparison import Mismatch
from gaintree.model.ragged import ranges
from gaintree.model.record import Record, Standing, Stop

TOLERANCE = 1e-9
MOMENT_NAMES = ("rows", "mean", "variance", "lowest", "highest")
NODE_FIELDS = ("counts", "entropy", "prediction", "parent", "branch", "share", "depth")
DECISION_FIELDS = ("attribute", "threshold", "child_count", "stop", "dictated")
LEDGER_FIELDS = (
    "node",
    "as_leaf",
    "as_subtree",
    "pruned",
    "removed",
    "no_better",
    "rows",
    "leaves",
    "depth",
    "attribute",
)
SCORE_FIELDS = ("gain", "threshold", "standing", "score", "split_info", "gini", "known", "cuts", "tied_cuts")


def rows_digest(training: TrainingData) -> str:
    """Of the cells that were learnt from, in any order of rows. A changed cell need not change any score."""
    digest = hashlib.sha256()
    order = training.canonical_order
    for ranks, values in zip(training.ranks, training.values, strict=True):
        digest.update((values + 0.0).astype("<f8").tobytes())
        digest.update(ranks[order].astype("<i4").tobytes())
    digest.update(training.labels[order].astype("<i4").tobytes())
    if training.dataset.targets is not None:
        digest.update((training.dataset.targets[order] + 0.0).astype("<f8").tobytes())
    digest.update(training.weights[order].astype("<f8").tobytes())
    return digest.hexdigest()


def first_mismatch(recorded: Record, fresh: Record) -> Mismatch | None:
    """Ids agree up to the first difference, so the arrays can be compared as they lie."""
    count = min(len(recorded), len(fresh))
    found = [
        *_node_mismatches(recorded, fresh, count, NODE_FIELDS),
        *_score_mismatches(recorded, fresh, count),
        *_node_mismatches(recorded, fresh, count, DECISION_FIELDS),
        *_route_mismatches(recorded, fresh, count),
    ]
    if not found:  # Otherwise these would only repeat, less clearly, a difference further down.
        found += _node_mismatches(recorded, fresh, count, ("first_child",))
        found += _ledger_mismatches(recorded, fresh)
        found += _real_row_mismatches(recorded, fresh)
    return min(found, key=lambda mismatch: mismatch.node, default=None)


def _differing(old: Any, new: Any, field: str) -> list[int] | None:
    """The index of the first item that differs."""
    tolerance = 0 if field == "threshold" else TOLERANCE
    wrong = np.argwhere(~np.isclose(old, new, rtol=tolerance / 100, atol=tolerance, equal_nan=True))
    return [int(index) for index in wrong[0]] if len(wrong) else None


def _node_mismatches(
    recorded: Record, fresh: Record, count: int, fields: tuple[str, ...]
) -> Iterator[Mismatch]:
    for field in fields:
        old, new = (getattr(record.nodes, field)[:count] for record in (recorded, fresh))
        if index := _differing(old, new, field):
            yield _mismatch(recorded, index[0], field, None, old[index[0]], new[index[0]])


def _score_mismatches(recorded: Record, fresh: Record, count: int) -> Iterator[Mismatch]:
    old_rows, new_rows = recorded.nodes.scored[:count], fresh.nodes.scored[:count]
    if index := _differing(old_rows >= 0, new_rows >= 0, "candidates"):
        yield _mismatch(
            recorded, index[0], "candidates", None, old_rows[index[0]] >= 0, new_rows[index[0]] >= 0
        )
    ids = np.flatnonzero((old_rows >= 0) & (new_rows >= 0))
    pair = (recorded, old_rows[ids]), (fresh, new_rows[ids])
    for field in (*SCORE_FIELDS, "cell_count"):
        old, new = (getattr(record.scores, field)[rows] for record, rows in pair)
        if index := _differing(old, new, field):
            name = "branches" if field == "cell_count" else field
            yield _mismatch(recorded, ids[index[0]], name, index[1], old[*index], new[*index])
    lengths = np.minimum(*(record.scores.cell_count[rows] for record, rows in pair))
    cells = [ranges(record.scores.cell_start[rows].ravel(), lengths.ravel()) for record, rows in pair]
    for field in ("weight", "key", "label"):
        old, new = getattr(recorded.cells, field)[cells[0]], getattr(fresh.cells, field)[cells[1]]
        if index := _differing(old, new, field):
            row, at = divmod(int(lengths.cumsum().searchsorted(index[0], "right")), lengths.shape[1])
            yield _mismatch(recorded, ids[row], "branch counts", at, old[*index], new[*index])


def _route_mismatches(recorded: Record, fresh: Record, count: int) -> Iterator[Mismatch]:
    if index := _differing(recorded.routes.start[1 : count + 1], fresh.routes.start[1 : count + 1], "routes"):
        old, new = (np.diff(record.routes.start)[index[0]] for record in (recorded, fresh))
        yield _mismatch(recorded, index[0], "routes", None, old, new)
    shared = min(len(recorded.routes.code), len(fresh.routes.code))
    for field in ("code", "child"):
        old, new = (getattr(record.routes, field)[:shared] for record in (recorded, fresh))
        if index := _differing(old, new, field):
            node = int(recorded.routes.start.searchsorted(index[0], "right")) - 1
            yield _mismatch(recorded, node, "routes", None, old[*index], new[*index])


def _ledger_mismatches(recorded: Record, fresh: Record) -> Iterator[Mismatch]:
    ledgers = recorded.ledger, fresh.ledger
    for field in ("alpha", "noise_variance", "validation_rows"):
        old, new = (np.array([getattr(ledger, field, None)], float) for ledger in ledgers)
        if _differing(old, new, field):
            yield _mismatch(recorded, 0, f"pruning {field}", None, old[0], new[0])
    sizes = np.array([len(ledger.node) if ledger else 0 for ledger in ledgers])
    if sizes[0] != sizes[1]:
        yield _mismatch(recorded, 0, "pruning entries", None, sizes[0], sizes[1])
    elif fresh.ledger and recorded.ledger:
        for field in LEDGER_FIELDS:
            old, new = (getattr(ledger, field) for ledger in ledgers)
            if index := _differing(old, new, field):
                node = fresh.ledger.node[*index]
                yield _mismatch(recorded, node, f"pruning {field}", None, old[*index], new[*index])


def _real_row_mismatches(recorded: Record, fresh: Record) -> Iterator[Mismatch]:
    old, new = recorded.unweighted_counts, fresh.unweighted_counts
    if old is not None and new is not None and (index := _differing(old, new, "unweighted counts")):
        yield _mismatch(recorded, index[0], "unweighted counts", None, old[*index], new[*index])
    rows = np.array([recorded.provenance.rows, fresh.provenance.rows])
    if rows[0] != rows[1]:
        yield _mismatch(recorded, 0, "rows of the table", None, *rows)


def _mismatch(record: Record, node: int, field: str, at: int | None, old: Any, new: Any) -> Mismatch:
    def shown(value: Any) -> str:
        plain = value.tolist()
        if field == "counts":
            return ", ".join(
                f"{name}: {count:.15g}"
                for name, count in zip(record.schema.classes or MOMENT_NAMES, plain, strict=True)
            )
        if field == "attribute":
            return [*record.schema.names, "none"][int(plain)]
        if field == "prediction":
            return record.schema.classes[int(plain)]
        if field in ("stop", "standing"):
            return (Stop if field == "stop" else Standing)(plain).name.lower()
        return str(plain)

    attribute = None if at is None else record.schema.names[at]
    return Mismatch(
        node=int(node), field=field, attribute=attribute, recorded=shown(old), recomputed=shown(new)
    )
