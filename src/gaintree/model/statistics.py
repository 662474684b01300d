"""What a group of rows says about the target, as a short vector of sums.

Sums can be added, so the statistics of a node are those of its children put together. Code that needs a
node's size or prediction asks here, and does not need to know what the sums are.
"""

from dataclasses import dataclass

import numpy as np

from gaintree.model import measures
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.schema import Schema


@dataclass(frozen=True)
class ClassCounts:
    """For a target that is a class, the sums are the weight of each class. They lie along the last axis."""

    width: int

    def of_rows(self, labels: Ints, weights: Floats) -> Floats:
        return np.bincount(labels, weights, self.width).astype(float)

    def rows(self, sums: Floats) -> Floats:
        total: Floats = sums.sum(axis=-1)
        return total

    def prediction(self, sums: Floats) -> Ints:
        return measures.majority(sums)

    def is_pure(self, sums: Floats) -> Flags:
        pure: Flags = np.count_nonzero(sums, axis=-1) < 2
        return pure

    def errors(self, sums: Floats) -> Floats:
        """The weight of the rows that the prediction gets wrong."""
        wrong: Floats = sums.sum(axis=-1) - sums.max(axis=-1)
        return wrong


def statistics_of(schema: Schema) -> ClassCounts:
    return ClassCounts(len(schema.classes))
