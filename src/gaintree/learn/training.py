"""A dataset as the codes and ranks that the loops work on. It is made once, and all folds share it."""

from functools import cached_property
from math import ceil
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gaintree.learn.grow.thresholds import threshold_between
from gaintree.learn.loops import engine
from gaintree.learn.loops.structs import Block, Codes, Frontier
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.measures import xlog2x_array
from gaintree.model.statistics import statistics_of

if TYPE_CHECKING:
    from gaintree.learn.counted.whole_table import WholeTable

NARROW_IN_A_BLOCK, WIDE_IN_A_BLOCK = 64, 10
TABLED_TERMS = 1 << 21
HASHED_AT_ONCE = 1 << 16
LARGE = 100_000
"""Cells of the table from which threads gain more than they cost."""


class TrainingData:
    whole_table: "WholeTable | None" = None
    """Set if these rows are only a sample of a table that a database counts."""

    def __init__(self, dataset: Dataset) -> None:
        self.dataset = dataset
        self.statistics = statistics_of(dataset.schema)
        self.classes = 2 if dataset.schema.is_regression else len(dataset.schema.classes)
        """As the loops count them; see `grow.numeric_target`."""
        self.labels = dataset.labels.astype(np.int16)
        self.weights = dataset.row_weights()
        self.row_weight = dataset.schema.row_weight
        self.lightest_row = min(self.row_weight, float(self.weights.min()))
        self.whole_weights = dataset.weights is None or bool((self.weights % 1 == 0).all())
        self.weights_are_counts = self.whole_weights and not dataset.schema.weighted
        """Whether a row of weight 3 can be dealt into folds, and resampled, as three separate rows."""
        self.terms = xlog2x_array(np.arange(min(self.weights.sum(), TABLED_TERMS) + 1))

        ordered = np.array([column.ordered for column in dataset.schema.attributes], dtype=bool)
        ordinal = np.array([column.ordinal for column in dataset.schema.attributes], dtype=bool)
        engine.expect_cells(len(dataset) * len(ordered))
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
        is_wide = size > 255
        slot = np.where(is_wide, is_wide.cumsum(), (~is_wide).cumsum()) - 1
        narrow = self._by_row(~is_wide, np.uint8, large)
        wide = self._by_row(is_wide, np.int32, large)
        self.codes = Codes(narrow, wide, is_wide, slot, size, ordered, ordinal)
        for at in np.flatnonzero(is_wide):
            self.ranks[at] = wide[:, slot[at]]  # so that they are held once
        self.blocks = [
            *_blocks(self.codes, True, WIDE_IN_A_BLOCK),
            *_blocks(self.codes, False, NARROW_IN_A_BLOCK),
        ]

    def part(self, rows: Ints) -> "TrainingData":
        """Some rows, ranked afresh. They have fewer values than the whole table, so are quicker to count."""
        whole = self.dataset
        part = TrainingData(
            Dataset(
                schema=whole.schema,
                columns=tuple(column[rows] for column in whole.columns),
                labels=whole.labels[rows],
                targets=None if whole.targets is None else whole.targets[rows],
            )
        )
        part.terms = self.terms
        return part

    @cached_property
    def single_blocks(self) -> list[Block]:
        """A block for each attribute, in order."""
        blocks = [*_blocks(self.codes, True, 1), *_blocks(self.codes, False, 1)]
        return sorted(blocks, key=lambda block: block.attributes[0])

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
        """Keeps each row's codes together, because deep in a tree rows are visited at random."""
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
        if (targets := self.dataset.targets) is not None:
            mixed = np.unique(targets, return_inverse=True)[1].astype(np.uint64) * np.uint64(
                0x9E3779B97F4A7C15
            )
            return self.pattern ^ (mixed >> np.uint64(1)).view(np.int64)
        return self.pattern | (self.labels.astype(np.int64) << (63 - self.classes.bit_length()))

    @cached_property
    def canonical_order(self) -> Ints:
        """The rows by class, in an order that is the same however the table was shuffled."""
        if self.dataset.weights is None:
            return np.argsort(self.identity)
        return np.lexsort((self.weights, self.identity))

    @property
    def row_counts(self) -> Floats:
        """How many real rows each row stands for."""
        return np.ones(len(self.labels)) if self.dataset.schema.weighted else self.weights

    @cached_property
    def _order(self) -> Ints:
        # Whole numbers add up exactly in any order. Fractions need a fixed one, to give the same bits.
        exact = self.whole_weights and not self.has_missing and self.dataset.targets is None
        return (np.argsort(self.labels, kind="stable") if exact else self.canonical_order).astype(np.int32)

    def root(self, weights: Floats) -> Frontier:
        """The rows that weigh something, as one node."""
        rows = self._order if weights.all() else self._order[weights[self._order] > 0]
        return Frontier(np.array([0, len(rows)]), rows, self.labels[rows], weights[rows])


def _blocks(codes: Codes, is_wide: bool, most: int) -> list[Block]:
    attributes = np.flatnonzero(codes.is_wide == is_wide)
    if not len(attributes):
        return []
    return [
        Block(part, int(codes.slot[part[0]]), np.append(0, np.cumsum(codes.size[part] + 1)), is_wide)
        for part in np.array_split(attributes, ceil(len(attributes) / most))
    ]
