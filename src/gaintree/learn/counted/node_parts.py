"""A node of a tree that grows from counts: its region of the table, and its rows of the sample."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.learn.counted import count_arithmetic
from gaintree.learn.counted.coded_sample import CodedSample
from gaintree.model.arrays import Floats, Ints
from gaintree.model.counts import ROWS, WEIGHT, Counts, Region


def table_changed() -> GaintreeError:
    return GaintreeError(
        "The table's rows changed while they were being counted. Give a table that stays the same, "
        "or a query that gives the same rows each time: one with LIMIT or random() may not."
    )


class Split(NamedTuple):
    attribute: int
    last_left: int
    """The last code on the left of a threshold; −1 for categories."""
    child_of_code: tuple[int, ...]
    """−1 for a category that has no branch."""


@dataclass(eq=False, repr=False)
class Part:
    sample: CodedSample
    region: Region
    depth: int
    rows: Ints
    fractions: Floats
    """Of the sample's rows that come here. Under 1 where missing values divided one."""
    held: Floats
    """For every row of the sample, how much of it is held out, and so must not be counted. Folds pool
    equal rows, so it is negative for one that takes the place of its copies."""
    weight: float
    """Of the whole region, held out or not."""
    statistics: Floats | None = None
    real_rows: Floats | None = None
    """By class, whatever their weights. These two come from the parent's counts."""
    unpaid: int = 0
    """How many splits in a row, just above this node, gained less than they cost."""

    @cached_property
    def counts(self) -> Counts:
        """Those of the region, without the rows that are held out."""
        assert self.region.counts
        held = self.fractions * self.held[self.rows]
        if not held.any():
            return self.region.counts
        left = count_arithmetic.without(
            self.region.counts, self.sample.counts_of(self.rows[held != 0], held[held != 0])
        )
        if left is None:
            raise table_changed()
        return left

    def summary(self, attribute: int, shares: Floats) -> tuple[Floats, Floats]:
        """The target's statistics and the real rows, if a share of each code of an attribute is taken."""
        counter, classes = self.sample.counter, len(self.sample.dataset.schema.classes)
        labels, codes, measures = counter.layout.of_attribute(self.counts, attribute)
        real_rows = np.bincount(labels, measures[:, ROWS] * shares[codes], max(classes, 1)).astype(float)
        if not classes:
            return np.array(count_arithmetic.moments(measures, shares[codes], counter.centre)), real_rows
        return np.bincount(labels, measures[:, WEIGHT] * shares[codes], classes).astype(float), real_rows

    def as_rows(self, attribute: int) -> tuple[Floats, Ints, Floats | None, Floats]:
        """An ordered attribute's cells as weighted rows: their values, classes, targets and weights."""
        counter = self.sample.counter
        labels, codes, measures = counter.layout.of_attribute(self.counts, attribute)
        targets = (
            None if self.sample.dataset.targets is None else count_arithmetic.means(measures, counter.centre)
        )
        return np.append(counter.values[attribute], np.nan)[codes], labels, targets, measures[:, WEIGHT]

    def by_code(self, counts: Counts, attribute: int, measure: int = WEIGHT) -> Floats:
        layout = self.sample.counter.layout
        _, codes, measures = layout.of_attribute(counts, attribute)
        return np.bincount(codes, measures[:, measure], layout.sizes[attribute] + 1).astype(float)

    def split(self, attribute: int, last_left: int, codes: Ints, children: Ints) -> Split:
        """At a threshold or, if `last_left` is −1, by the routes of categories."""
        every = np.arange(len(self.sample.values[attribute]))
        child_of_code = (every > last_left) * 1 if last_left >= 0 else np.full(len(every), -1)
        child_of_code[codes] = children
        return Split(attribute, last_left, tuple(child_of_code.tolist()))

    def divide(self, split: Split) -> tuple[list["Part"], Floats]:
        """The children, and each one's share of the rows whose value is known.

        If some code has rows but no child, because they are all held out, a last part holds those rows.
        """
        assert self.region.counts
        attribute, last_left, child_of_code = split.attribute, split.last_left, np.array(split.child_of_code)
        whole, own = self.by_code(self.region.counts, attribute), self.by_code(self.counts, attribute)
        count = int(child_of_code.max()) + 1
        child_of_code = np.where(child_of_code < 0, count, child_of_code)
        known = np.bincount(child_of_code, own[:-1], count + 1)
        shares, parts = known / known.sum(), []
        for child, share in enumerate(shares.tolist()):
            taken = np.append(child_of_code == child, share if whole[-1] else 0.0)
            if not (codes := tuple(np.flatnonzero(taken[:-1] * whole[:-1]).tolist())):
                continue
            key = attribute, codes, float(taken[-1])
            region = self.region.children.setdefault(
                key, Region(self.region, attribute, codes, last_left, key[2])
            )
            parts.append(part := self.below(region, taken, float(whole @ taken)))
            if child < count:
                part.statistics, part.real_rows = self.summary(attribute, taken)
        return parts, shares[:count]

    def below(self, region: Region, taken: Floats, weight: float) -> "Part":
        """`taken` is the share of each code of the region's attribute that goes there."""
        fractions = self.fractions * taken[self.sample.ranks[region.attribute][self.rows]]
        rows = fractions > 0
        return Part(self.sample, region, self.depth + 1, self.rows[rows], fractions[rows], self.held, weight)
