"""The rows at the open nodes of a growing tree. The grower sees them only through their counts."""

from typing import Protocol

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.learn.grow.score_log import ScoreLog
from gaintree.learn.grow.scorer import Scored, Scorer, batches
from gaintree.learn.loops import engine
from gaintree.learn.loops.routing import count_children, fill_children
from gaintree.learn.loops.structs import Dictation, Frontier, Splits
from gaintree.learn.training import LARGE, TrainingData
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.ragged import starts
from gaintree.model.settings import Settings
from gaintree.model.statistics import Moments

MOST_FRAGMENTS = 100_000_000


class OpenRows(Protocol):
    """They are in memory, or else in a database that counts them (`learn/counted/`)."""

    def root(self) -> Floats:
        """The statistics of the target over all rows."""

    def score(self, dictated: Dictation, log: ScoreLog | None) -> Scored:
        """Every attribute at every open node."""

    def divide(self, splits: Splits, missing_to: Ints, counts: Floats) -> Floats:
        """Fill in the children's `counts`, and return each child's share of a row with a missing value."""

    def move_on(self, stop: Ints) -> None:
        """Open the newest nodes whose reason to stop is 0. This may give more of them a reason."""


class RowsInMemory:
    def __init__(self, training: TrainingData, settings: Settings, weights: Floats) -> None:
        self.training, self.scorer = training, Scorer(training, settings)
        self.frontier = training.root(weights)
        self.depth = 0

    def root(self) -> Floats:
        if self.training.dataset.schema.is_regression:
            return self._moments(self.frontier)
        return np.bincount(self.frontier.label, self.frontier.weight, self.training.classes).astype(float)

    def score(self, dictated: Dictation, log: ScoreLog | None) -> Scored:
        return self.scorer.score(self.frontier, dictated, log)

    def divide(self, splits: Splits, missing_to: Ints, counts: Floats) -> Floats:
        frontier, codes = self.frontier, self.training.codes
        self.depth += 1
        self.splits, self.large = splits, len(frontier.row) > LARGE
        self.parts = batches(frontier, True) if self.large else [(0, len(frontier.start) - 1)]
        self.way = np.empty(len(frontier.row), np.int32)
        self.share, self.size = np.zeros(len(counts)), np.zeros(len(counts), np.int64)
        found = counts, self.share, self.size
        engine.each(
            lambda part: engine.run(
                count_children, frontier, part, codes, splits, missing_to, self.way, found
            ),
            self.parts,
            large=self.large,
        )
        if self.training.dataset.schema.is_regression:  # `count_children` gave only the children's weights.
            counts[:] = self._moments(self._entries_of(np.ones(len(counts), bool)))
        return self.share

    def move_on(self, stop: Ints) -> None:
        if self.depth:
            self.frontier = self._entries_of(stop == 0)

    def _moments(self, frontier: Frontier) -> Floats:
        targets = self.training.dataset.targets
        assert targets is not None
        return Moments().of_groups(frontier.start, targets[frontier.row], frontier.weight)

    def _entries_of(self, children: Flags) -> Frontier:
        below = self._empty_frontier(self.size[children])
        cursor = np.full(len(children), -1)
        cursor[children] = below.start[:-1]
        engine.each(
            lambda part: engine.run(
                fill_children, self.frontier, part, self.splits, self.way, self.share, cursor, below
            ),
            self.parts,
            large=self.large,
        )
        return below

    def _empty_frontier(self, sizes: Ints) -> Frontier:
        start = starts(sizes)
        if start[-1] > max(MOST_FRAGMENTS, 10 * len(self.training.labels)):
            raise GaintreeError(
                f"At depth {self.depth}, missing values cut the rows into {start[-1]:,} "
                "fragments. Use --ignore on columns with many categories and many gaps, "
                "or set --max-depth."
            )
        return Frontier(
            start, np.empty(start[-1], np.int32), np.empty(start[-1], np.int16), np.empty(start[-1])
        )
