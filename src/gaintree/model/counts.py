"""What passes between the learner and a database that counts a table for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.model.ragged import starts
from gaintree.model.schema import Schema

if TYPE_CHECKING:
    from gaintree.model.dataset import Dataset
    from gaintree.model.record import Record

ROWS, WEIGHT, SUM, SQUARES, LOWEST, HIGHEST = range(6)
"""The measures of a cell. Only a numeric target has the last four. Its sums are of target − centre."""


class Counts(NamedTuple):
    """The cells that hold any rows, in order. A cell is an attribute, a class and a code; see `Layout`."""

    cell: Ints
    measures: Floats


def summed(cells: Ints, measures: Floats) -> Counts:
    """Add up the items of each cell."""
    order = cells.argsort(kind="stable")
    cells, measures = cells[order], measures[order]
    first = np.flatnonzero(np.diff(cells, prepend=-1))
    result = np.add.reduceat(measures, first)
    if measures.shape[1] > LOWEST:
        result[:, LOWEST] = np.minimum.reduceat(measures[:, LOWEST], first)
        result[:, HIGHEST] = np.maximum.reduceat(measures[:, HIGHEST], first)
    return Counts(cells[first], result)


class Layout:
    """Numbers the cells by attribute, then class, then code. An attribute's last code stands for missing."""

    def __init__(self, schema: Schema, sizes: Sequence[int]) -> None:
        self.sizes = np.array(sizes, np.int64)
        """Per attribute, how many codes it has besides that one."""
        self.first = starts((self.sizes + 1) * max(len(schema.classes), 1))
        self.width = int(self.first[-1])

    def of_attribute(self, counts: Counts, at: int) -> tuple[Ints, Ints, Floats]:
        """The class, the code and the measures of each of its cells."""
        span = slice(*counts.cell.searchsorted(self.first[at : at + 2]))
        labels, codes = np.divmod(counts.cell[span] - self.first[at], self.sizes[at] + 1)
        return labels, codes, counts.measures[span]


@dataclass(eq=False, repr=False)
class Region:
    """The rows of the parent whose attribute has one of `codes`, and a share of those where it is missing."""

    parent: "Region | None" = None
    attribute: int = -1
    codes: tuple[int, ...] = ()
    last_left: int = -1
    """For an ordered attribute, the last code on the left of the threshold."""
    share: float = 0.0
    counts: Counts | None = None
    guessed: "list[Region]" = field(default_factory=list)
    """The children that the sample suggested."""
    children: "dict[tuple[int, tuple[int, ...], float], Region]" = field(default_factory=dict)
    """By attribute, codes and share: those of every split tried here, so none is counted twice."""


class Groups(NamedTuple):
    """What grouping would lose, where each row of a dataset stands for many."""

    rows: Floats
    squared_weights: Floats
    missing: Ints
    unseen: Ints
    """These two are per attribute, over all groups."""


class Counter(Protocol):
    """A table in a database."""

    layout: Layout
    values: list[Floats]
    """Per attribute, the highest value that has each code. A category's value is its code. The last range of
    a number that is cut has no end, and its value is the highest of the sample."""
    weight: float
    lightest: float
    centre: float

    @property
    def extremes(self) -> list[tuple[float, float]]:
        """Per ordered attribute, its lowest and highest value in the whole table."""

    def count(self, regions: Sequence[Region]) -> list[Counts]:
        """In one pass over the table. No region lies inside another."""

    def with_cuts(self, cuts: Mapping[str, Sequence[float]]) -> "Dataset":
        """The same sample, with these thresholds in place of its `Counted.cuts`."""

    def grouped(self, record: "Record", by: str | None) -> "Dataset":
        """A row for each group of rows that have one target, one value of `by` and one way down the tree."""
