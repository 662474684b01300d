"""Findings about the table, or about the tree as a whole. They count real rows, whatever the weights."""

from collections.abc import Iterator
from math import sqrt

import numpy as np

from gaintree.analysis.findings.evidence import ENOUGH_ROWS, Evidence
from gaintree.learn.training import TrainingData
from gaintree.model.record import Record, Stop
from gaintree.model.study import AnyEvaluation, Finding, RegressionEvaluation

NO_SKILL_KINDS = ("no_skill", "no_better_than_mean")
USEFUL_AUC = 0.6
FEW_ROWS = 5
CONTRADICTION = 0.01
IMBALANCE = 0.2
MUCH_MISSING = 0.15
NAMED_NODES = 5


def no_skill(record: Record, found: AnyEvaluation | None) -> Iterator[Finding]:
    if not found or (found.unweighted_rows or found.rows) < ENOUGH_ROWS:
        return
    if isinstance(found, RegressionEvaluation):
        if found.rmse >= found.baseline_rmse > 0:
            yield Finding(kind="no_better_than_mean", nodes=(0,), fields={"r2": found.r2 or 0.0})
        return
    if found.cost is not None and found.baseline_cost is not None:
        beats_a_constant = found.cost < found.baseline_cost
    else:
        beats_a_constant = found.accuracy.value > found.baseline or found.baseline == 1
    # With a rare class, a tree may find the likely rows well and still seldom predict it.
    if not beats_a_constant and (found.auc or 0) < USEFUL_AUC:
        label = record.schema.classes[record.commonest_class]
        yield Finding(kind="no_skill", nodes=(0,), fields={"label": label, "share": found.baseline})


def imbalance(evidence: Evidence) -> Iterator[Finding]:
    training = evidence.training
    table = training.whole_table
    counts = table.real_rows if table else np.bincount(training.labels, training.row_counts)
    present = np.flatnonzero(counts)
    counts = counts[present]
    rarest, rows = int(present[counts.argmin()]), float(counts.min())
    if rows < IMBALANCE * counts.mean() and rows <= 0.1 * counts.max():
        label, share = evidence.record.schema.classes[rarest], rows / float(counts.sum())
        yield Finding(kind="imbalance", nodes=(0,), fields={"label": label, "share": share, "rows": rows})


def missing(evidence: Evidence) -> Iterator[Finding]:
    """Many rows are shared among the branches of a split, because they have no value in its column."""
    record, training = evidence.record, evidence.training
    if not record.settings.share_missing or not training.has_missing:
        return
    shares = {
        at: float(np.average(training.ranks[at] == len(training.values[at]), weights=training.row_counts))
        for at in np.flatnonzero(record.tested).tolist()
    }
    if gappy := [at for at, share in shares.items() if share >= MUCH_MISSING]:
        at = max(gappy, key=shares.__getitem__)
        yield Finding(
            kind="missing",
            nodes=(int((record.nodes.attribute == at).argmax()),),
            fields={"attribute": record.schema.names[at], "share": shares[at], "count": len(gappy)},
        )


def contradiction(evidence: Evidence) -> Iterator[Finding]:
    """Rows agree in every attribute but not in class, so that no tree can get them all right."""
    record = evidence.record
    if record.provenance.counted:  # A sample does not tell how many there are in the table.
        return
    rows, repeats = _contradicted_and_repeated_rows(evidence.training)
    share = rows / float(evidence.training.row_counts.sum())
    # Noise that is already known about makes equal rows disagree at up to twice its own rate.
    expected = 2 * (evidence.noise_left_by_root or 0) * repeats
    if share < CONTRADICTION or rows <= expected + 3 * sqrt(expected):
        return
    errors = (evidence.training.statistics.errors(record.nodes.counts) / record.rows[0]).round(12)
    errors *= record.nodes.attribute < 0
    unsplittable = errors * (record.nodes.stop == Stop.NO_CANDIDATE)
    errors = unsplittable if unsplittable.any() else errors
    worst = np.argsort(-errors, kind="stable")[: min(NAMED_NODES, np.count_nonzero(errors))]
    yield Finding(kind="contradiction", nodes=tuple(worst.tolist()), fields={"rows": rows, "share": share})


def _contradicted_and_repeated_rows(training: TrainingData) -> tuple[float, float]:
    """Among rows with the same attributes: those not of the commonest class, and all but the first."""
    _, first, group_and_class = np.unique(training.identity, return_index=True, return_inverse=True)
    counts = np.bincount(group_and_class, training.row_counts)
    patterns, group = np.unique(training.pattern[first], return_inverse=True)
    commonest = np.zeros(len(patterns))
    np.maximum.at(commonest, group, counts)
    total = float(counts.sum())
    return total - float(commonest.sum()), max(total - len(patterns), 0.0)


def few_rows(evidence: Evidence) -> Iterator[Finding]:
    record = evidence.record
    rows = record.rows if record.unweighted_counts is None else record.unweighted_counts.sum(axis=1)
    small = np.flatnonzero((record.nodes.attribute >= 0) & (rows < FEW_ROWS - 1e-9))
    if len(small) and len(small) >= 0.1 * record.split_count:
        where = tuple(small[:NAMED_NODES].tolist())
        yield Finding(kind="few_rows", nodes=where, fields={"count": len(small), "rows": FEW_ROWS})
