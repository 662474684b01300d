"""Sends rows down a grown tree, to find the nodes where they stop and so their classes."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from gaintree.learn.loops import engine
from gaintree.learn.loops.routing import advance, descend
from gaintree.learn.loops.structs import Splits
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import UNSEEN, Dataset
from gaintree.model.record import Record, Routes
from gaintree.model.traversal import subtree_sums

CHUNK = 16_384
ROWS_AT_ONCE = 2048


class Destinations(NamedTuple):
    """Where rows stop, in row order. A row that missing values divide has an item for each part.

    `row` counts within the rows that the router was given.
    """

    row: Ints
    node: Ints
    weight: Floats


class Router:
    def __init__(self, record: Record, dataset: Dataset, rows: Ints | None = None) -> None:
        nodes, routes = record.nodes, record.routes
        self.record, self.dataset, self.rows = record, dataset, rows
        self.count = len(dataset if rows is None else rows)
        tested = record.tested
        self._used = np.flatnonzero(tested)
        place = np.append(tested.cumsum() - 1, -1)[nodes.attribute]
        routes = _with_unseen(routes, record.source.unseen_child) if record.source else routes
        whole = (nodes.first_child, nodes.child_count, routes.start, routes.code, routes.child)
        self._splits = Splits(place, nodes.threshold, *(np.asarray(each, np.int64) for each in whole))
        engine.expect_cells(self.count)

    def ends(self, start: int = 0, stop: int | None = None) -> Iterator[Destinations]:
        """In pieces of bounded size: a row with many missing values ends at many leaves."""
        stop = self.count if stop is None else min(stop, self.count)
        size = len(self.record)
        stack = np.empty(size, np.int64), np.empty(size)
        for first in range(start, stop, CHUNK):
            span = slice(first, min(first + CHUNK, stop))
            values = np.empty((len(self._used), span.stop - first))
            for place, at in enumerate(self._used):
                values[place] = self.dataset.columns[at][span if self.rows is None else self.rows[span]]
            done, room = 0, values.shape[1]
            reached = np.zeros(room, np.int32)
            engine.run(advance, self._splits, values, reached, np.empty(ROWS_AT_ONCE, np.int32))
            while done < values.shape[1]:
                ends = np.empty(room + size, np.int64), np.empty(room + size, np.int64), np.empty(room + size)
                count = engine.run(
                    descend, self._splits, self.record.nodes.share, values, reached, done, room, stack, ends
                )
                done = int(ends[0][count - 1]) + 1
                yield Destinations(ends[0][:count] + first, ends[1][:count], ends[2][:count])

    def _for_all(self, use: Callable[[Destinations], None]) -> None:
        def chunk(start: int) -> None:
            for ends in self.ends(start, start + CHUNK):
                use(ends)

        engine.each(chunk, range(0, self.count, CHUNK), large=True)

    def mixture(self, ends: Destinations) -> Floats:
        """For each row in `ends`, the probability of each class or, for regression, the predicted number."""
        parts = self.record.outputs(ends.node) * ends.weight[:, None]
        mixed: Floats = np.add.reduceat(parts, np.flatnonzero(np.diff(ends.row, prepend=-1)))
        return mixed

    def probabilities(self, labels: list[int] | None = None) -> Floats:
        """[row, class], for all classes or for those listed."""
        result = np.empty((self.count, len(self.record.schema.classes if labels is None else labels)))
        if not result.size:
            return result

        def use(ends: Destinations) -> None:
            result[_span(ends)] = self.mixture(ends)[:, slice(None) if labels is None else labels]

        self._for_all(use)
        return result

    def numbers(self) -> Floats:
        """The predictions of a regression tree."""
        return self.probabilities([0])[:, 0]

    def leaves(self) -> Ints:
        """The node where each row stops. Of a row that divides, where its heaviest part does."""
        result = np.empty(self.count, np.int64)

        def use(ends: Destinations) -> None:
            heaviest_first = np.lexsort((ends.node, -ends.weight.round(12), ends.row))
            result[_span(ends)] = ends.node[heaviest_first[np.flatnonzero(np.diff(ends.row, prepend=-1))]]

        self._for_all(use)
        return result

    def classes(self) -> Ints:
        result = np.empty(self.count, np.int64)

        def use(ends: Destinations) -> None:
            span = _span(ends)
            whole = len(ends.row) == span.stop - span.start
            result[span] = (
                self.record.nodes.prediction[ends.node]
                if whole
                else self.record.statistics.prediction(self.mixture(ends))
            )

        self._for_all(use)
        return result

    def ending_counts(self, weights: Floats) -> Floats:
        """[node, class] of the rows that end at each node; the last column is for unknown classes.

        For regression there is one class.
        """
        labels = self.dataset.labels if self.rows is None else self.dataset.labels[self.rows]
        counts = np.zeros((len(self.record), max(len(self.record.schema.classes), 1) + 1))
        for ends in self.ends():
            np.add.at(counts, (ends.node, np.maximum(labels[ends.row], -1)), weights[ends.row] * ends.weight)
        return counts

    def ending_moments(self, weights: Floats) -> Floats:
        """[node, 3] of the rows that end there: Σw, Σwd and Σwd², where d = target − the root's mean."""
        assert self.dataset.targets is not None
        targets = self.dataset.targets if self.rows is None else self.dataset.targets[self.rows]
        sums = np.zeros((len(self.record), 3))
        for ends in self.ends():
            powers = (targets[ends.row, None] - self.record.means[0]) ** np.arange(3)
            np.add.at(sums, ends.node, powers * (weights[ends.row] * ends.weight)[:, None])
        return sums

    def errors(self, weights: Floats) -> tuple[Floats, Floats]:
        """Per node, the weight that it would misclassify as a leaf, and the weight that it misclassifies now.

        A split classifies only the rows whose category it has no branch for. For regression these are
        squared errors.
        """
        nodes = self.record.nodes
        if self.record.schema.is_regression:
            ending, mean = self.ending_moments(weights), self.record.means - self.record.means[0]
            as_leaf, own = (
                sums[:, 2] - 2 * mean * sums[:, 1] + mean * mean * sums[:, 0]
                for sums in (subtree_sums(nodes, ending), ending)
            )
            return as_leaf, own
        ending = self.ending_counts(weights)
        ending[:, :-1] = self.record.statistics.at_cost(ending[:, :-1])
        as_leaf, own = (
            counts.sum(axis=1) - counts[np.arange(len(counts)), nodes.prediction]
            for counts in (subtree_sums(nodes, ending), ending)
        )
        return as_leaf, own


def _with_unseen(routes: Routes, unseen_child: Ints) -> Routes:
    """Where another library's split has a branch for new categories, that is its first route."""
    added = unseen_child >= 0
    places = routes.start[:-1][added]
    return Routes(
        start=routes.start + np.append(0, added.cumsum()),
        code=np.insert(routes.code, places, UNSEEN),
        child=np.insert(routes.child, places, unseen_child[added]),
    )


def _span(ends: Destinations) -> slice:
    return slice(ends.row[0], ends.row[-1] + 1)
