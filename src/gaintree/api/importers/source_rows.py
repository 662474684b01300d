"""From a table to the rows that another library grew a tree on. Importing and verifying both do this."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.record import Residuals

LEAST_CURVATURE = 1e-10
"""Where a probability has been rounded to 0 or 1, this keeps the target −g/h finite."""


def canonical_order(table: Dataset) -> Ints:
    """A record lists what it keeps about each row in this order, so that the table's own does not matter."""
    return TrainingData(table).canonical_order


def as_grown_on(
    table: Dataset, by_class: Floats | None, draws: Floats | None, residuals: Residuals | None
) -> Dataset:
    """With the weights and targets that the tree saw. The schema is left for the caller to change."""
    if by_class is None and draws is None and residuals is None:
        return table
    weights = table.row_weights() * (1 if by_class is None else by_class[table.labels])
    if draws is not None:
        weights *= draws[canonical_order(table).argsort()]
    if residuals:
        earlier = residuals.earlier[canonical_order(table).argsort()]
        truth = table.labels == residuals.label if table.targets is None else table.targets
        is_logistic = residuals.curvature == "logistic"
        hessian = residuals.hessian_scale * (
            np.maximum(earlier * (1 - earlier), LEAST_CURVATURE) if is_logistic else 1
        )
        weights *= hessian
        targets = residuals.gradient_scale * (truth - earlier) / hessian
        table = replace(table, labels=np.zeros(len(table), np.int8), targets=targets)
    return with_weighted_rows(table, weights)


def with_weighted_rows(table: Dataset, weights: Floats) -> Dataset:
    """Leaves out the rows whose weight is 0."""
    kept: Flags = weights > 0
    if kept.all():
        return replace(table, weights=None if (weights == 1).all() else weights.copy())
    cells = table.cells
    return replace(
        table,
        columns=tuple(values[kept] for values in table.columns),
        labels=table.labels[kept],
        targets=None if table.targets is None else table.targets[kept],
        weights=None if (weights[kept] == 1).all() else weights[kept],
        provenance=structs.replace(table.provenance, rows=int(kept.sum())),
        cells=cells and (lambda: cells().filter(kept)),
    )
