"""The rows at the open nodes of a tree, when a database counts them. See `grow.open_rows.OpenRows`."""

from typing import TYPE_CHECKING

import numpy as np

from gaintree.learn.counted import count_arithmetic, passes
from gaintree.learn.counted.node_parts import Part
from gaintree.learn.grow.score_log import ScoreLog
from gaintree.learn.grow.scorer import Scored, Scorer
from gaintree.learn.loops.structs import Dictation, Frontier, Splits
from gaintree.model.arrays import Floats, Ints
from gaintree.model.counts import WEIGHT
from gaintree.model.measures import split_bits
from gaintree.model.ragged import starts
from gaintree.model.record import Stop
from gaintree.model.settings import Settings

if TYPE_CHECKING:
    from gaintree.learn.counted.whole_table import WholeTable

MOST_CELLS = 2_000_000
"""That one pass may count. If the open nodes of a level would need more, only the heaviest stay open."""
LOOKS_FURTHER = 0.02
"""A split that gains nothing may prepare the next, as in XOR. So the next is tried, but only at a node that
holds this much of the table."""


class CountedRows:
    def __init__(self, table: "WholeTable", settings: Settings, root: Part) -> None:
        self.table, self.settings, self.sample = table, settings, root.sample
        self.scorer = Scorer(self.sample, settings)
        self.families = [([root], list[Part]())]
        """The newest nodes, by their parent, each family with any part that is no node."""
        self.lightest_open = 0.0
        self.stops_at_noise = (
            settings.prune in ("bits", "cost-complexity") and table.is_too_large_to_grow_whole
        )

    def root(self) -> Floats:
        statistics = self.families[0][0][0].statistics
        assert statistics is not None
        return statistics

    def move_on(self, stop: Ints) -> None:
        parts = [part for children, _ in self.families for part in children]
        weights = np.array([part.weight for part in parts])
        rows = np.array([0 if part.real_rows is None else part.real_rows.sum() for part in parts])
        layout = self.sample.counter.layout
        unpaid = np.array([part.unpaid for part in parts])
        is_noise = self.stops_at_noise & (unpaid > (weights >= LOOKS_FURTHER * self.table.weight))
        stop[(stop == 0) & (is_noise | (weights <= self.lightest_open))] = Stop.NOT_COUNTED
        heaviest_first = np.argsort(-weights, kind="stable")
        needed = (np.minimum(layout.width, rows * len(layout.sizes)) * (stop == 0))[heaviest_first].cumsum()
        if needed[-1] > max(MOST_CELLS, layout.width):
            self.lightest_open = weights[heaviest_first[needed.searchsorted(MOST_CELLS, "right")]]
            stop[(stop == 0) & (weights <= self.lightest_open)] = Stop.NOT_COUNTED

        self.open = [part for part, reason in zip(parts, stop, strict=True) if not reason]
        is_open = set(self.open)
        families = [
            ([part for part in children if part in is_open], [*children, *rest])
            for children, rest in self.families
        ]
        exact = self.table.counts_are_whole
        passes.count(families, self.settings, self.table.has_gaps, exact)

    def score(self, dictated: Dictation, log: ScoreLog | None) -> Scored:
        counter, counts = self.sample.counter, [part.counts for part in self.open]
        node = np.arange(len(counts)).repeat([len(each.cell) for each in counts])
        cell, measures = map(np.concatenate, zip(*counts, strict=True))
        attribute = counter.layout.first.searchsorted(cell, "right") - 1
        by_attribute = np.split(attribute.argsort(kind="stable"), np.bincount(attribute).cumsum()[:-1])
        frontiers, means = [], []
        for at, own in enumerate(by_attribute):
            labels, codes = np.divmod(cell[own] - counter.layout.first[at], counter.layout.sizes[at] + 1)
            start = starts(np.bincount(node[own], minlength=len(counts)))
            frontiers.append(
                Frontier(start, codes.astype(np.int32), labels.astype(np.int16), measures[own, WEIGHT])
            )
            if self.sample.dataset.schema.is_regression:
                means.append(count_arithmetic.means(measures[own], counter.centre))
        statistics = np.array([part.statistics for part in self.open])
        self.scored = self.scorer.score_counted(frontiers, means, statistics, dictated, log)
        return self.scored

    def divide(self, splits: Splits, missing_to: Ints, counts: Floats) -> Floats:
        self.families, shares = [], []
        for node in np.flatnonzero(splits.child_count).tolist():
            part, at, threshold = self.open[node], int(splits.attribute[node]), splits.threshold[node]
            last_left = -1 if np.isnan(threshold) else int(threshold)
            span = slice(splits.route_start[node], splits.route_start[node + 1])
            parts, share = part.divide(
                part.split(at, last_left, splits.route_code[span], splits.route_child[span])
            )
            self.families.append((parts[: len(share)], parts[len(share) :]))
            shares.append(share)
            unpaid = 0 if self._pays(part, node, at, len(share)) else part.unpaid + 1
            for child in parts:
                child.unpaid = unpaid
        counts[:] = [part.statistics for children, _ in self.families for part in children]
        return np.concatenate(shares)

    def _pays(self, part: Part, node: int, at: int, branches: int) -> bool:
        """Whether a split saves more bits than it takes to describe."""
        scores = self.scored.scores
        # Taking the node's own variance for the noise, a share of it that is removed is worth this many bits.
        gain = (
            scores.score[node, at] / (2 * np.log(2))
            if self.sample.dataset.schema.is_regression
            else scores.gain[node, at]
        )
        return bool(
            part.weight / self.sample.row_weight * gain
            > split_bits(scores.gain.shape[1], scores.cuts[node, at], branches)
        )
