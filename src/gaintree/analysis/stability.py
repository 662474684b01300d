"""Would a split be chosen again on other rows, and is its gain more than chance?

Resamples of a node are scored as if they were the nodes of one level, by the grower's own scorer.
"""

from collections.abc import Callable, Iterator

import numpy as np

from gaintree.learn import choice
from gaintree.learn.loops.structs import Frontier, Sheet
from gaintree.learn.ragged import starts
from gaintree.learn.scorer import Scorer
from gaintree.learn.training import Training
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.nodes import Node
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
        self.many_valued = choice.many_valued(training.dataset.schema, training.weights.sum())
        self.place = np.empty(len(training.labels), np.int64)
        self.place[training.canonical_order] = np.arange(len(self.place))
        # Whole weights count rows. Others only say how rows compare, so the average one is a row.
        self.unit = 1.0 if training.whole_weights else float(training.weights.mean())

    def seconds(self, node: Node) -> float:
        rows = min(node.rows / self.unit, MOST_ROWS)
        return self.training.seconds_to_score(rows * 1.6, 2) * self.resamples

    def stability(self, node: Node, rows: Ints, weights: Floats) -> tuple[Stability, Floats]:
        """Also the gain that each attribute gets by chance, on average."""
        random = np.random.default_rng([self.settings.seed, node.id])
        order = self.place[rows].argsort()
        rows, weights = rows[order].astype(np.int32), weights[order]
        whole = max(2, round(weights.sum() / self.unit))
        count = min(whole, MOST_ROWS)
        # Evenly spaced draws turn weighted rows into plain ones; plain rows come out as they are.
        reach = weights.cumsum()
        sample = rows[reach.searchsorted((np.arange(count) + 0.5) * reach[-1] / count)]

        def bootstrap(times: int) -> Frontier:
            draws = random.integers(count, size=(times, count)) + count * np.arange(times)[:, None]
            copies = np.bincount(draws.ravel(), minlength=times * count)
            drawn = np.flatnonzero(copies)
            chosen = sample[drawn % count]
            start = starts(np.bincount(drawn // count, minlength=times))
            return Frontier(start, chosen, self.training.labels[chosen], copies[drawn] * self.unit)

        def plain(chosen: Ints) -> Frontier:
            labels = np.tile(self.training.labels[sample], len(chosen))
            return Frontier(
                np.arange(len(chosen) + 1) * count, chosen.ravel(), labels, np.full(chosen.size, self.unit)
            )

        def shuffled(times: int) -> Frontier:
            return plain(random.permuted(np.tile(sample, (times, 1)), axis=1))

        wins = (
            np.sum([self._wins(sheet, count) for sheet in self._sheets(bootstrap, count)], axis=0)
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
            sample_rows=count if count < whole else None,
            chance_own=float(np.quantile(by_chance[:, node.attribute], 0.95, method="higher")),
            chance_best=float(np.quantile(best, 0.95, method="higher")),
            p_value=float(1 + (best >= real - TIE).sum()) / (1 + self.resamples),
        )
        return stability, by_chance.mean(axis=0)

    def _sheets(self, draw: Callable[[int], Frontier], count: int) -> Iterator[Sheet]:
        step = max(1, ENTRIES_AT_ONCE // count)
        for done in range(0, self.resamples, step):
            yield self.scorer.score(draw(min(step, self.resamples - done))).sheet

    def _wins(self, sheet: Sheet, count: int) -> Floats:
        rows = np.full(len(sheet.gain), count * self.unit)
        leading = choice.judge(sheet, rows, self.many_valued, self.settings)
        wins: Floats = (leading / np.maximum(leading.sum(axis=1, keepdims=True), 1)).sum(axis=0)
        return wins


def _allowed(sheet: Sheet) -> Flags:
    allowed: Flags = sheet.standing == Standing.ELIGIBLE
    return allowed
