"""What a group of rows says about the target, as a short vector along the last axis of an array.

Code that needs a node's size or prediction asks here, and does not need to know what the vector holds.
"""

from dataclasses import dataclass

import numpy as np

from gaintree.model import measures
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.schema import Schema

WEIGHT, MEAN, VARIANCE, LOW, HIGH = range(5)


@dataclass(frozen=True)
class ClassCounts:
    """For a target that is a class: the weight of each class."""

    width: int
    costs: tuple[float, ...] = ()
    """What it costs to miss a row of each class, if not 1."""

    def rows(self, sums: Floats) -> Floats:
        total: Floats = sums.sum(axis=-1)
        return total

    def outputs(self, sums: Floats) -> Floats:
        """What is averaged over the leaves that a row is shared among: the probability of each class."""
        return measures.shares(sums)

    def prediction(self, sums: Floats) -> Ints:
        """The class that is cheapest to predict. Without costs, that is the commonest."""
        return measures.majority(self.at_cost(sums))

    def at_cost(self, sums: Floats) -> Floats:
        return sums * self.costs if self.costs else sums

    def entropy(self, sums: Floats) -> Floats:
        return measures.entropy(sums)

    def is_pure(self, sums: Floats) -> Flags:
        pure: Flags = np.count_nonzero(sums, axis=-1) < 2
        return pure

    def weight_that_differs(self, sums: Floats, one_row: float) -> Floats:
        """The weight outside the commonest class."""
        others: Floats = sums.sum(axis=-1) - sums.max(axis=-1)
        return others

    def errors(self, sums: Floats) -> Floats:
        """The weight, times the cost, of the rows that the prediction gets wrong."""
        return self.weight_that_differs(self.at_cost(sums), 1)


@dataclass(frozen=True)
class Moments:
    """For a target that is a number: the weight, the mean, the variance, and the lowest and highest value."""

    width: int = 5

    def of_groups(self, start: Ints, values: Floats, weights: Floats) -> Floats:
        """Group i is start[i]:start[i + 1], and none is empty."""
        first, sizes = start[:-1], np.diff(start)
        low, high = np.minimum.reduceat(values, first), np.maximum.reduceat(values, first)
        weight = np.add.reduceat(weights, first)
        # Measured from the lowest value, so that a target such as 1e9 plus small noise loses no digits.
        offsets = values - low.repeat(sizes)
        mean = np.add.reduceat(weights * offsets, first) / weight
        variance = np.add.reduceat(weights * (offsets - mean.repeat(sizes)) ** 2, first) / weight
        return np.column_stack([weight, low + mean, variance, low, high])

    def rows(self, sums: Floats) -> Floats:
        return sums[..., WEIGHT]

    def outputs(self, sums: Floats) -> Floats:
        return sums[..., MEAN : MEAN + 1]

    def prediction(self, sums: Floats) -> Ints:
        return np.zeros(sums.shape[:-1], np.int64)

    def at_cost(self, sums: Floats) -> Floats:
        return sums

    def entropy(self, sums: Floats) -> Floats:
        return np.zeros(sums.shape[:-1])

    def is_pure(self, sums: Floats) -> Flags:
        pure: Flags = sums[..., VARIANCE] == 0
        return pure

    def weight_that_differs(self, sums: Floats, one_row: float) -> Floats:
        """At most: one row's weight is sure to agree with itself."""
        return sums[..., WEIGHT] - one_row

    def errors(self, sums: Floats) -> Floats:
        """The sum of squared errors."""
        return sums[..., WEIGHT] * sums[..., VARIANCE]


def variance(sums: Floats) -> Floats:
    return sums[..., VARIANCE]


Statistics = ClassCounts | Moments


def statistics_of(schema: Schema, costs: tuple[float, ...] = ()) -> Statistics:
    return Moments() if schema.is_regression else ClassCounts(len(schema.classes), costs)
