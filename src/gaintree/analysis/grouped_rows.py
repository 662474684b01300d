"""Evaluates on a table that stays in a database, from a row for each group that the tree treats alike."""

import numpy as np
from msgspec import structs

from gaintree.analysis.metrics import Predictions
from gaintree.analysis.regression_metrics import PredictedNumbers
from gaintree.model.arrays import Flags
from gaintree.model.counts import Groups
from gaintree.model.dataset import Dataset
from gaintree.model.measures import wilson_interval
from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, Evaluation, TestTable


def in_groups(test: Dataset, record: Record, by: str | None = None) -> Dataset:
    """A table in memory stays as it is."""
    return test.counter.grouped(record, by) if test.counter else test


def with_real_rows(
    found: AnyEvaluation, part: Predictions | PredictedNumbers, groups: Groups, chosen: Flags
) -> AnyEvaluation:
    """With relative weights, some figures count rows, and the metrics took each group for one."""
    if part.weights_are_counts:
        return found
    rows = groups.rows[chosen]
    if not (isinstance(found, Evaluation) and isinstance(part, Predictions)):
        return structs.replace(found, unweighted_rows=int(rows.sum()))
    low, high = wilson_interval(
        found.accuracy.value, found.rows**2 / float(groups.squared_weights[chosen].sum())
    )
    classes = (
        structs.replace(each, unweighted_rows=int(rows[part.labels == label].sum()))
        for label, each in enumerate(found.classes)
    )
    return structs.replace(
        found,
        accuracy=structs.replace(found.accuracy, low=low, high=high),
        classes=tuple(classes),
        unweighted_rows=int(rows.sum()),
        unweighted_accuracy=float(np.average(part.labels == part.guesses, weights=rows)),
    )


def falls_as_training_rows(record: Record, table: TestTable) -> bool:
    """Whether every leaf has just the rows that it was grown on."""
    nodes = [leaf.node for leaf in table.leaves]
    found = [[leaf.rows, *(leaf.counts or [leaf.mean or 0.0])] for leaf in table.leaves]
    targets = record.means[nodes] if record.schema.is_regression else record.class_counts[nodes]
    return np.allclose(found, np.column_stack([record.rows[nodes], targets]), rtol=1e-9, atol=1e-9)
