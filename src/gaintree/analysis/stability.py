"""Would a split be chosen again on other rows, and is its score more than chance?

Resamples of a node are scored as if they were the nodes of one level, by the grower's own scorer.
"""

import numpy as np

from gaintree.learn.grow.choosing import Chooser
from gaintree.learn.grow.scorer import Scorer
from gaintree.learn.loops import engine
from gaintree.learn.loops.structs import Frontier, ScoreArrays
from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.nodes import Node
from gaintree.model.record import Standing
from gaintree.model.settings import TIE, Settings
from gaintree.model.study import Stability

MOST_ROWS = 10_000
"""A larger node is judged on a sample of this many rows, which understates its stability."""

ENTRIES_AT_ONCE = 500_000


class Resampler:
    def __init__(self, training: TrainingData, settings: Settings, resamples: int) -> None:
        self.training, self.settings, self.resamples = training, settings, resamples
        self.chooser = Chooser(training, settings, float(training.weights.sum()))
        self.place = np.empty(len(training.labels), np.int64)
        self.place[training.canonical_order] = np.arange(len(self.place))

    def stability(self, node: Node, rows: Ints, weights: Floats) -> tuple[Stability, Floats]:
        """Also returns the information gain that each attribute gets by chance, on average."""
        random = np.random.default_rng([self.settings.seed, node.id])
        order = self.place[rows].argsort()
        taken, sample_weights, is_whole = self._single_rows(rows[order], weights[order])
        sample = self.training.part(taken)
        scorer, labels = Scorer(sample, self.settings), sample.labels
        count, weight = len(taken), float(sample_weights.sum())
        in_order = np.arange(count, dtype=np.int32)

        def bootstrap(times: int) -> Frontier:
            bounds = count * np.arange(times + 1)
            draws = random.integers(count, size=(times, count)) + bounds[:-1, None]
            copies = np.bincount(draws.ravel(), minlength=times * count)
            drawn = np.flatnonzero(copies > 0)
            start = drawn.searchsorted(bounds)
            chosen = drawn - bounds[:-1].repeat(np.diff(start))
            return Frontier(
                start, chosen.astype(np.int32), labels[chosen], copies[drawn] * sample_weights[chosen]
            )

        def with_attributes_of(chosen: Ints) -> Frontier:
            """One node for each line of `chosen`: the sample's classes, with the attributes of those rows."""
            times = len(chosen)
            start = np.arange(times + 1) * count
            return Frontier(start, chosen.ravel(), np.tile(labels, times), np.tile(sample_weights, times))

        def shuffled(times: int) -> Frontier:
            # Rows where the winner is missing are shuffled among themselves. Being missing may predict the
            # class, but the split gains nothing from that.
            chosen = np.tile(in_order, (times, 1))
            gaps = sample.ranks[node.attribute] == len(sample.values[node.attribute])
            for group in (~gaps, gaps) if gaps.any() else (slice(None),):
                # NumPy shuffles items of 8 bytes fastest.
                chosen[:, group] = random.permuted(chosen[:, group].astype(np.int64), axis=1)
            return with_attributes_of(chosen)

        def score(drawn: tuple[Frontier, bool]) -> tuple[ScoreArrays, Flags]:
            """The scores by the tree's criterion, and which candidates lead."""
            frontier, is_shuffle = drawn
            nodes = len(frontier.start) - 1
            target_rows = np.tile(in_order, nodes) if is_shuffle else None
            scores = scorer.score(frontier, target_rows=target_rows).scores
            return scores, self.chooser.apply_criterion(scores, np.full(nodes, weight))

        step = max(1, ENTRIES_AT_ONCE // count)
        rounds = [min(step, self.resamples - done) for done in range(0, self.resamples, step)]
        # One thread draws the next round while another scores the last.
        draws = ((draw(times), draw is shuffled) for draw in (bootstrap, shuffled) for times in rounds)
        scored = engine.each(score, draws, large=True)

        wins = np.zeros(len(sample.ranks))
        for _, leading in scored[: len(rounds)]:
            wins += (leading / np.maximum(leading.sum(axis=1, keepdims=True), 1)).sum(axis=0)
        wins /= self.resamples

        shuffles = [scores for scores, _ in scored[len(rounds) :]]
        own = np.concatenate([scores.score[:, node.attribute] for scores in shuffles]).clip(0)
        unshuffled = score((with_attributes_of(in_order[None]), True))[0]
        real = unshuffled.score[0, node.attribute]
        # A winner that pays for its split could only have been beaten by another that does.
        if self.chooser.prefers_splits_that_pay and self.chooser.pays(unshuffled, weight)[0, node.attribute]:
            rivals = [scores.score * self.chooser.pays(scores, weight) for scores in shuffles]
        else:
            rivals = [scores.score * (scores.standing == Standing.ELIGIBLE) for scores in shuffles]
        best = np.concatenate(rivals).max(axis=1).clip(0)
        names = node.record.schema.names
        stability = Stability(
            resamples=self.resamples,
            wins={names[at]: float(wins[at]) for at in np.argsort(-wins, kind="stable") if wins[at]},
            sample_rows=None if is_whole else count,
            chance_own=float(np.quantile(own, 0.95, method="higher")),
            chance_best=float(np.quantile(best, 0.95, method="higher")),
            p_value=float(1 + (best >= real - TIE).sum()) / (1 + self.resamples),
            criterion=self.settings.criterion,
        )
        return stability, np.concatenate([scores.gain for scores in shuffles]).mean(axis=0)

    def _single_rows(self, rows: Ints, weights: Floats) -> tuple[Ints, Floats, bool]:
        """A row that counts for several becomes several. Of too many rows, evenly spaced ones are taken.

        Also returns their weights, and whether all were taken.
        """
        copies = np.maximum(np.rint(weights * self.training.weights_are_counts), 1)
        if copies.sum() <= MOST_ROWS:
            return rows.repeat(copies.astype(int)), (weights / copies).repeat(copies.astype(int)), True
        reach = copies.cumsum()
        chosen = reach.searchsorted((np.arange(MOST_ROWS) + 0.5) * reach[-1] / MOST_ROWS)
        return rows[chosen], (weights / copies)[chosen], False
