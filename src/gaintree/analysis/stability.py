"""Would a split be chosen again on other rows, and is its gain more than chance?

Resamples of a node are scored as if they were the nodes of one level, by the grower's own scorer.
"""

from collections.abc import Callable, Iterator

import numpy as np

from gaintree.learn.grow import choosing
from gaintree.learn.grow.scorer import Scorer
from gaintree.learn.loops.structs import Frontier, Sheet
from gaintree.learn.training import Training
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.nodes import Node
from gaintree.model.ragged import starts
from gaintree.model.record import Standing
from gaintree.model.settings import TIE, Settings
from gaintree.model.study import Stability

MOST_ROWS = 10_000
"""A larger node is judged on a sample of this many rows, which understates its stability."""

ENTRIES_AT_ONCE = 500_000


class Resampler:
    def __init__(self, training: Training, settings: Settings, resamples: int) -> None:
        self.training, self.settings, self.resamples = training, settings, resamples
        self.scorer = Scorer(training, settings)
        self.many_valued = choosing.many_valued(training.dataset.schema, training.weights.sum())
        self.place = np.empty(len(training.labels), np.int64)
        self.place[training.canonical_order] = np.arange(len(self.place))

    def seconds(self, node: Node) -> float:
        rows = min(node.rows if self.training.weights_are_counts else len(self.place), MOST_ROWS)
        return self.training.seconds_to_score(rows * 1.6, 2) * self.resamples

    def stability(self, node: Node, rows: Ints, weights: Floats) -> tuple[Stability, Floats]:
        """Also the gain that each attribute gets by chance, on average."""
        random = np.random.default_rng([self.settings.seed, node.id])
        order = self.place[rows].argsort()
        sample, sample_weights, is_whole = self._single_rows(rows[order].astype(np.int32), weights[order])
        count, labels = len(sample), self.training.labels[sample]

        def bootstrap(times: int) -> Frontier:
            draws = random.integers(count, size=(times, count)) + count * np.arange(times)[:, None]
            copies = np.bincount(draws.ravel(), minlength=times * count)
            drawn = np.flatnonzero(copies)
            resample, chosen = np.divmod(drawn, count)
            start = starts(np.bincount(resample, minlength=times))
            return Frontier(start, sample[chosen], labels[chosen], copies[drawn] * sample_weights[chosen])

        def plain(chosen: Ints) -> Frontier:
            """The sample's classes and weights, with the attributes of the rows in each line of `chosen`."""
            times = len(chosen)
            start = np.arange(times + 1) * count
            return Frontier(start, chosen.ravel(), np.tile(labels, times), np.tile(sample_weights, times))

        def shuffled(times: int) -> Frontier:
            # Where the winner is missing may tell the class, and that is no merit of its values.
            chosen = np.tile(sample, (times, 1))
            gaps = self.training.ranks[node.attribute][sample] == len(self.training.values[node.attribute])
            for group in (~gaps, gaps) if gaps.any() else (slice(None),):
                chosen[:, group] = random.permuted(chosen[:, group], axis=1)
            return plain(chosen)

        wins = (
            np.sum(
                [self._wins(sheet, sample_weights.sum()) for sheet in self._sheets(bootstrap, count)], axis=0
            )
            / self.resamples
        )
        sheets = list(self._sheets(shuffled, count))
        by_chance = np.concatenate([sheet.gain for sheet in sheets])
        best = np.concatenate([(sheet.gain * _allowed(sheet)).max(axis=1) for sheet in sheets])
        real = self.scorer.score(plain(sample[None])).sheet.gain[0, node.attribute]
        names = node.record.schema.names
        stability = Stability(
            resamples=self.resamples,
            wins={names[at]: float(wins[at]) for at in np.argsort(-wins, kind="stable") if wins[at]},
            sample_rows=None if is_whole else count,
            chance_own=float(np.quantile(by_chance[:, node.attribute], 0.95, method="higher")),
            chance_best=float(np.quantile(best, 0.95, method="higher")),
            p_value=float(1 + (best >= real - TIE).sum()) / (1 + self.resamples),
        )
        return stability, by_chance.mean(axis=0)

    def _single_rows(self, rows: Ints, weights: Floats) -> tuple[Ints, Floats, bool]:
        """A row that counts for several becomes several. If that makes too many, evenly spaced ones."""
        copies = np.maximum(np.rint(weights * self.training.weights_are_counts), 1)
        if copies.sum() <= MOST_ROWS:
            return rows.repeat(copies.astype(int)), (weights / copies).repeat(copies.astype(int)), True
        reach = copies.cumsum()
        chosen = reach.searchsorted((np.arange(MOST_ROWS) + 0.5) * reach[-1] / MOST_ROWS)
        return rows[chosen], (weights / copies)[chosen], False

    def _sheets(self, draw: Callable[[int], Frontier], count: int) -> Iterator[Sheet]:
        step = max(1, ENTRIES_AT_ONCE // count)
        for done in range(0, self.resamples, step):
            yield self.scorer.score(draw(min(step, self.resamples - done))).sheet

    def _wins(self, sheet: Sheet, weight: float) -> Floats:
        rows = np.full(len(sheet.gain), weight)
        leading = choosing.judge(sheet, rows, self.many_valued, self.settings)
        wins: Floats = (leading / np.maximum(leading.sum(axis=1, keepdims=True), 1)).sum(axis=0)
        return wins


def _allowed(sheet: Sheet) -> Flags:
    allowed: Flags = sheet.standing == Standing.ELIGIBLE
    return allowed
