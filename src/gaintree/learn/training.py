"""A dataset goes in; the codes and ranks that the loops work on come out. Made once, shared by all folds."""

from functools import cached_property
from math import ceil, log2
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.learn.grow.thresholds import threshold_between
from gaintree.learn.loops import engine
from gaintree.learn.loops.structs import Block, Codes, Frontier
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.measures import xlog2x_array

NARROW_CELLS = 2048
BLOCK_SLOTS = {False: 64, True: 10}
TABLED_TERMS = 1 << 21
HASHED_AT_ONCE = 1 << 16
LARGE = 100_000
"""Cells of the table from which threads gain more than they cost."""


class Training:
    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.classes = len(dataset.schema.classes)
        self.labels = dataset.labels.astype(np.int16)
        self.weights = dataset.row_weights()
        self.lightest = 1.0 if dataset.weights is None else min(1.0, float(self.weights.min()))
        self.whole_weights = dataset.weights is None or bool((self.weights % 1 == 0).all())
        self.terms = xlog2x_array(np.arange(min(self.weights.sum(), TABLED_TERMS) + 1))

        ordered = np.array([column.ordered for column in dataset.schema.attributes], dtype=bool)
        engine.expect(len(dataset) * len(ordered) * 1e-5 if len(dataset) * len(ordered) > 1_000_000 else 0)
        large = len(dataset) * len(ordered) > LARGE
        self._value_row = ordered.cumsum() - 1
        self._value_table = np.empty((ordered.sum(), len(dataset)))
        self._is_date = np.array(
            [column.kind != "number" for column in dataset.schema.attributes], dtype=bool
        )
        ranked = engine.each(self._rank, range(len(ordered)), large=large)
        self.ranks = [ranks for ranks, _, _ in ranked]
        self.values = [values for _, values, _ in ranked]
        self.has_missing = any(missing for _, _, missing in ranked)

        size = np.array([len(values) for values in self.values], dtype=np.int64)
        is_wide = (size > 255) | (size * self.classes > NARROW_CELLS)
        slot = np.where(is_wide, is_wide.cumsum(), (~is_wide).cumsum()) - 1
        narrow, wide = self._by_row(~is_wide, np.uint8, large), self._by_row(is_wide, np.int32, large)
        self.codes = Codes(narrow, wide, is_wide, slot, size, ordered)
        for at in np.flatnonzero(is_wide):
            self.ranks[at] = wide[:, slot[at]]  # so that they are held once
        self.blocks = [block for wide in (True, False) for block in _blocks(self.codes, wide)]

    def _rank(self, at: int) -> tuple[Ints, NDArray[Any], bool]:
        """Codes from 0 with missing last, the value of each code, and whether any is missing."""
        column = self.dataset.columns[at]
        if column.dtype.kind == "f":
            # NumPy sorts several times faster without NaN, and no cell is infinite.
            missing = bool((gaps := np.isnan(column)).any())
            distinct, ranks = np.unique(
                np.where(gaps, np.inf, column) if missing else column, return_inverse=True
            )
            values = self._value_table[self._value_row[at], : len(distinct) - missing]
            values[:] = distinct[: len(values)]
            return ranks.astype(np.min_scalar_type(-len(distinct))), values, missing
        size = int(column.max()) + 1
        if missing := bool(column.min() < 0):
            column = np.where(column < 0, np.min_scalar_type(-size - 1).type(size), column)
        return column, np.arange(size), missing

    def thresholds(self, attributes: Ints, low: Ints, high: Ints) -> Floats:
        """For cuts between the ranks `low` and `high` of ordered attributes."""
        rows = self._value_row[attributes]
        return threshold_between(
            self._value_table[rows, low], self._value_table[rows, high], self._is_date[attributes]
        )

    def _by_row(self, chosen: NDArray[np.bool_], dtype: Any, large: bool) -> NDArray[Any]:
        """Deep in the tree rows are visited at random, so a row's codes lie side by side."""
        columns = [self.ranks[at] for at in np.flatnonzero(chosen)]
        matrix = np.empty((len(self.labels), len(columns)), dtype)
        step = max(4096, (1 << 19) // max(1, len(columns)))

        def fill(start: int) -> None:
            for slot, column in enumerate(columns):
                matrix[start : start + step, slot] = column[start : start + step]

        engine.each(fill, range(0, len(matrix), step), large=large)
        return matrix

    @cached_property
    def pattern(self) -> Ints:
        """A hash of each row's attributes."""
        mixed = np.zeros(len(self.labels), np.uint64)

        def fill(start: int) -> None:
            part = mixed[start : start + HASHED_AT_ONCE]
            for ranks in self.ranks:
                part += ranks[start : start + HASHED_AT_ONCE].astype(np.uint64) + np.uint64(1)
                part *= np.uint64(0x9E3779B97F4A7C15)
                part ^= part >> np.uint64(29)

        engine.each(fill, range(0, len(mixed), HASHED_AT_ONCE), large=True)
        return (mixed >> np.uint64(self.classes.bit_length() + 1)).view(np.int64)

    @cached_property
    def identity(self) -> Ints:
        """A number per row, equal for equal rows and ordered by class. Weights play no part."""
        return self.pattern | (self.labels.astype(np.int64) << (63 - self.classes.bit_length()))

    @cached_property
    def canonical_order(self) -> Ints:
        """By class, and the same however the table was shuffled."""
        if self.dataset.weights is None:
            return np.argsort(self.identity)
        return np.lexsort((self.weights, self.identity))

    @cached_property
    def weights_follow_class(self) -> bool:
        """Whether all rows of a class weigh the same."""
        by_class = np.zeros(self.classes)
        by_class[self.labels] = self.weights
        return bool((by_class[self.labels] == self.weights).all())

    @cached_property
    def weights_are_counts(self) -> bool:
        """Whether a row of weight n is n observations, rather than one that matters n times as much.

        Counts are whole, differ within a class, and start at 1 unless most attribute patterns recur.
        """
        if self.dataset.weights is None or not self.whole_weights:
            return self.dataset.weights is None
        if self.weights_follow_class:
            return bool((self.weights == 1).all())
        _, sizes = np.unique(self.pattern, return_counts=True)
        return bool(self.weights.min() == 1 or 2 * sizes[sizes > 1].sum() >= len(self.labels))

    @cached_property
    def _order(self) -> Ints:
        # Whole numbers add up exactly in any order. Fractions need a fixed one, to give the same bits.
        exact = self.whole_weights and not self.has_missing
        return (np.argsort(self.labels, kind="stable") if exact else self.canonical_order).astype(np.int32)

    def root(self, weights: Floats) -> Frontier:
        """The rows that weigh something, as one node."""
        rows = self._order if weights.all() else self._order[weights[self._order] > 0]
        return Frontier(np.array([0, len(rows)]), rows, self.labels[rows], weights[rows])

    def seconds_to_score(self, entries: float, nodes: float) -> float:
        """Roughly, if interpreted."""
        wide = int(self.codes.is_wide.sum())
        narrow_cells = int(self.codes.size[~self.codes.is_wide].sum()) * min(self.classes, 4)
        per_entry = 1e-6 + wide * 2e-6 + len(self.ranks) * 1e-8
        return entries * per_entry + nodes * (len(self.ranks) * 8e-6 + narrow_cells * 1e-7)

    def seconds_to_grow(self) -> float:
        """A guess before the fact: a shallow tree on categories, and a deeper one on numbers."""
        rows = len(self.labels)
        return self.seconds_to_score(rows * (log2(rows) if self.codes.ordered.any() else 2), 0)


def _blocks(codes: Codes, wide: bool) -> list[Block]:
    attributes = np.flatnonzero(codes.is_wide == wide)
    if not len(attributes):
        return []
    return [
        Block(part, int(codes.slot[part[0]]), np.append(0, np.cumsum(codes.size[part] + 1)), wide)
        for part in np.array_split(attributes, ceil(len(attributes) / BLOCK_SLOTS[wide]))
    ]
