"""A table that a database counts. It is the sample, whose rows folds may hold out, and the rest."""

from functools import cached_property
from math import prod
from typing import TYPE_CHECKING

import numpy as np

from gaintree.learn.counted import passes
from gaintree.learn.counted.coded_sample import CodedSample
from gaintree.learn.counted.counted_rows import MOST_CELLS, CountedRows
from gaintree.learn.counted.guesses import split_of
from gaintree.learn.counted.node_parts import Part
from gaintree.learn.grow.dictated import DictatedSplit
from gaintree.learn.grow.grower import Grower, StopEarly
from gaintree.learn.grow.score_log import new_log
from gaintree.model.arrays import Flags, Floats
from gaintree.model.counts import ROWS, Region
from gaintree.model.record import Record
from gaintree.model.settings import Settings

if TYPE_CHECKING:
    from gaintree.learn.training import TrainingData


class WholeTable:
    def __init__(self, training: "TrainingData", settings: Settings) -> None:
        dataset = training.dataset
        assert dataset.counter
        self.sample, self.weight = CodedSample(dataset, dataset.counter), dataset.counter.weight
        self.region = Region()
        root = self._root()
        in_sample = np.array(
            [np.isnan(each).any() if each.dtype.kind == "f" else each.min() < 0 for each in dataset.columns]
        )
        passes.count([([root], [root])], settings, in_sample, exact=False)

    def _root(self, weights: Floats | None = None) -> Part:
        """With `weights` for the rows of the sample, what they lack of their own is held out."""
        sample = self.sample
        rows, held = np.arange(sample.made_up, len(sample.labels)), np.zeros(len(sample.labels))
        if weights is not None:
            held[rows] = 1 - weights / sample.weights[rows]
        root = Part(sample, self.region, 0, rows, np.ones(len(rows)), held, self.weight)
        if self.region.counts:
            root.statistics, root.real_rows = root.summary(0, np.ones(len(sample.values[0]) + 1))
        return root

    @cached_property
    def root(self) -> Part:
        return self._root()

    @property
    def statistics(self) -> Floats:
        assert self.root.statistics is not None
        return self.root.statistics

    @property
    def real_rows(self) -> Floats:
        assert self.root.real_rows is not None
        return self.root.real_rows

    @cached_property
    def has_gaps(self) -> Flags:
        return np.array(
            [self.root.by_code(self.root.counts, at)[-1] > 0 for at in range(len(self.sample.values))]
        )

    @cached_property
    def is_too_large_to_grow_whole(self) -> bool:
        """Or has numbers that are cut, so that its whole tree could not be the one in memory anyway."""
        values = (self.sample.counter.layout.sizes + self.has_gaps).tolist()
        most_leaves = min(self.sample.dataset.provenance.rows, prod(values))
        return most_leaves * len(values) > MOST_CELLS or bool(self.sample.is_cut.any())

    @cached_property
    def counts_are_whole(self) -> bool:
        return self.sample.weights_are_counts and self.sample.dataset.targets is None

    def rows_by_code(self, attribute: int) -> Floats:
        """Whatever their weights, with missing last."""
        return self.root.by_code(self.root.counts, attribute, ROWS)

    def grow(
        self,
        settings: Settings,
        weights: Floats,
        dictated: DictatedSplit | None,
        stop_early: StopEarly | None,
    ) -> Record:
        rows = CountedRows(self, settings, self._root(weights))
        return Grower(self.sample, settings, rows, dictated, stop_early).grow(
            new_log(len(self.sample.values))
        )

    def parts_of(self, record: Record, weights: Floats) -> list[Part]:
        """For each node of a tree that was grown on these weights. It needs no new counts."""
        parts = [self._root(weights)]
        for node in np.flatnonzero(record.nodes.attribute >= 0).tolist():
            children, _ = parts[node].divide(split_of(record, node, parts[node]))
            parts += children[: record.nodes.child_count[node]]
        return parts
