"""One number for each node: the rate of a class, or the mean of a numeric target."""

from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.record import Record
from gaintree.model.study import TestTable
from gaintree.model.traversal import subtree_sums
from gaintree.wording.formatting import magnitude, share_cell, significant

FEWEST_REAL_ROWS = 100
MOST_PLACES = 8


def is_textbook(record: Record) -> bool:
    """A small table of classes. Its rates mean little, so its report is about how the tree was grown."""
    rows = max(record.provenance.rows, record.rows[0] / record.schema.row_weight)
    return bool(rows < FEWEST_REAL_ROWS) and not record.schema.is_regression


def target_text(record: Record, value: float) -> str:
    """A number in the target's unit. All have the decimals that give its spread three digits."""
    spread = sqrt(record.variances[0])
    places = 2 - magnitude(spread) if spread else MOST_PLACES + 1
    return f"{value:z,.{max(places, 0)}f}" if abs(places) <= MOST_PLACES else significant(value, spread)


@dataclass(frozen=True)
class Outcome:
    record: Record
    label: int | None
    """The class whose rate is meant; None in a regression tree."""

    @cached_property
    def values(self) -> Floats:
        if self.label is None:
            return self.record.means
        rates: Floats = self.record.class_counts[:, self.label] / np.maximum(self.record.rows, 1e-300)
        return rates

    @cached_property
    def variances(self) -> Floats:
        return self.record.variances if self.label is None else self.values * np.abs(1 - self.values)

    @cached_property
    def real_rows(self) -> Floats:
        """A weighted model of format 1 has none, so its average weight stands for a row."""
        real = self.record.unweighted_counts
        return self.record.rows / self.record.schema.row_weight if real is None else real.sum(axis=1)

    @cached_property
    def telling(self) -> Floats:
        """How much each node tells: its rows, times the squared distance of its value from the table's."""
        distance = (self.values - self.values[0]) / (sqrt(self.variances[0]) or 1)
        telling: Floats = self.record.rows / self.record.rows[0] * distance**2
        return telling.round(12)

    def text(self, value: float) -> str:
        return target_text(self.record, value) if self.label is None else share_cell(value)

    def on_test(self, table: TestTable) -> tuple[Floats, Floats]:
        """Per node, the test rows that reach it, and their rate or mean (NaN if there are none)."""
        sums = np.zeros((len(self.record), 2))
        for leaf in table.leaves:
            total = leaf.rows * (leaf.mean or 0) if self.label is None else leaf.counts[self.label]
            sums[leaf.node] = leaf.rows, total
        rows, totals = subtree_sums(self.record.nodes, sums).T
        return rows, totals / np.where(rows > 0, rows, np.nan)


def main_outcome(record: Record) -> Outcome | None:
    """None if there are several classes and none is the positive one."""
    if record.schema.is_regression:
        return Outcome(record, None)
    return None if record.positive_class is None else Outcome(record, record.positive_class)


def class_information(record: Record) -> Floats:
    """Per node, its rows times the divergence of its classes from the table's, in bits."""
    counts, rows = record.class_counts, record.rows
    # With many classes most counts are zero, so only the others are worked on.
    node, label = np.nonzero(counts)
    held = counts[node, label]
    bits = held * np.log2(held / rows[node] / (counts[0, label] / rows[0]))
    information: Floats = np.bincount(node, bits, len(record)) / rows[0]
    return information.round(12)
