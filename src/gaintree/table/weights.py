"""Decides whether weights count rows. Growing, pruning, evaluation and the reports all follow this rule."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from gaintree.model.arrays import Floats, Ints
from gaintree.model.schema import Schema
from gaintree.options.declarations import WeightType

SMALL_COUNT = 10


def weight_type(weights: Floats, labels: Ints, attributes: Iterable[NDArray[Any]]) -> WeightType:
    """Counts are whole numbers, and are not simply one weight for each class.

    Whole survey weights are told from counts by their size: a table of counts has a small one, unless it
    was grouped from so many rows that most combinations of values come with several classes.
    """
    by_class = np.zeros(labels.max() + 1)
    by_class[labels] = weights
    one_for_each_class = (by_class[labels] == weights).all() and weights.min() < weights.max()
    # That says nothing where most classes have only one row.
    if (weights % 1).any() or (one_for_each_class and len(weights) >= 2 * len(np.unique(labels))):
        return "relative"
    return "counts" if weights.min() < SMALL_COUNT or _looks_grouped(labels, attributes) else "relative"


def _looks_grouped(labels: Ints, attributes: Iterable[NDArray[Any]]) -> bool:
    """No row occurs twice, and most share their attributes with a row of another class."""
    pattern = np.zeros(len(labels), np.int64)
    for column in attributes:
        values, codes = np.unique(column, return_inverse=True)
        pattern = np.unique(pattern * len(values) + codes, return_inverse=True)[1]
    if len(np.unique(pattern * (int(labels.max()) + 1) + labels)) < len(labels):
        return False
    return bool((np.bincount(pattern)[pattern] > 1).mean() >= 0.5)


def with_weights(schema: Schema, weights: Floats | None, kind: WeightType) -> Schema:
    if weights is None or kind == "counts":
        return schema
    # Sorted, so that the order of the rows does not change the last bit.
    return structs.replace(schema, weight_type=kind, row_weight=float(np.sort(weights).mean()))
