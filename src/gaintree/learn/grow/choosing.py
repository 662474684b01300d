"""Chooses each node's winning attribute from the scores, or finds its reason to be a leaf."""

import numpy as np

from gaintree.learn.loops.impurity import SLACK
from gaintree.learn.loops.structs import ScoreArrays
from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.criteria import CRITERIA
from gaintree.model.measures import split_bits, threshold_penalty
from gaintree.model.ranking import candidate_counts, leaders
from gaintree.model.record import Standing, Stop
from gaintree.model.settings import TIE, Settings
from gaintree.options.name_lists import resolve_names

AVERAGE_MARGIN = 1e-3
"""C4.5 lets a gain this far under the average count as average."""
MANY_VALUES = 0.3
"""C4.5 leaves out of its average the categorical attributes that have this many values for each row."""
NEARLY_PURE = 0.1
"""A node is not split if its other classes together weigh less than this part of a row."""


class Chooser:
    def __init__(self, training: TrainingData, settings: Settings, total_weight: float) -> None:
        self.training, self.settings, self.criterion = training, settings, CRITERIA[settings.criterion]
        schema = training.dataset.schema
        first = resolve_names(settings.tie_order, schema.names, "tie-order", "attribute")
        places = {name: at for at, name in enumerate(schema.names)}
        self._tie_order = np.array([places[name] for name in dict.fromkeys([*first, *places])], np.int64)
        rows = total_weight / training.row_weight
        many = np.array([len(column.categories) >= MANY_VALUES * rows for column in schema.attributes], bool)
        self._in_average = many if many.all() else ~many
        self.prefers_splits_that_pay = settings.default == "noisy" and settings.criterion == "gain"

    def stop_before_scoring(self, sums: Floats, depth: int) -> Ints:
        """Why each node is a leaf before any attribute is tried; 0 if it stays open."""
        training, settings = self.training, self.settings
        stop = np.zeros(len(sums), np.int8)
        if settings.min_rows:
            least = 2 * settings.min_rows * training.row_weight
            stop[training.statistics.rows(sums) < least * SLACK] = Stop.MIN_ROWS
        if settings.max_depth is not None and depth >= settings.max_depth:
            stop[:] = Stop.MAX_DEPTH
        stop[
            training.statistics.weight_that_differs(sums, training.lightest_row)
            < NEARLY_PURE * training.lightest_row * SLACK
        ] = Stop.NEARLY_PURE
        stop[training.statistics.is_pure(sums)] = Stop.PURE
        return stop

    def apply_criterion(self, scores: ScoreArrays, node_weights: Floats) -> Flags:
        """Turn each decrease in impurity into the criterion's score. Returns the candidates that lead."""
        penalty = np.zeros(1)
        if self.settings.c45_rules:
            penalty = threshold_penalty(scores.cuts, node_weights[:, None] / self.training.row_weight)
            self._apply_c45_rules(scores, scores.gain - penalty)
        if self.prefers_splits_that_pay:
            self._rule_out_leaders_that_do_not_pay(scores, node_weights)
        scores.score[:] = self.criterion.score(scores.score, penalty, scores.split_info)
        return leaders(scores.score, scores.standing == Standing.ELIGIBLE.value)

    def pays(self, scores: ScoreArrays, node_weights: Floats | float) -> Flags:
        """The candidates that save more bits than it takes to describe their split."""
        candidates = candidate_counts(scores.standing)[:, None]
        saved = np.reshape(node_weights, (-1, 1)) / self.training.row_weight * scores.gain
        price = split_bits(candidates, scores.cuts, scores.branches)
        pays: Flags = (scores.standing == Standing.ELIGIBLE.value) & (saved > price + TIE)
        return pays

    def _rule_out_leaders_that_do_not_pay(self, scores: ScoreArrays, node_weights: Floats) -> None:
        """Otherwise a column with many values could win, be pruned, and leave a useful rival untried."""
        pays = self.pays(scores, node_weights)
        best = np.where(pays, scores.gain, -np.inf).max(axis=1, keepdims=True, initial=-np.inf)
        leads = (scores.standing == Standing.ELIGIBLE.value) & (scores.gain >= best - TIE)
        scores.standing[leads & ~pays & np.isfinite(best)] = Standing.NO_GAIN

    def _apply_c45_rules(self, scores: ScoreArrays, net_gain: Floats) -> None:
        eligible = scores.standing == Standing.ELIGIBLE.value
        no_gain = eligible & (net_gain <= TIE)
        if self.criterion.needs_average_gain:
            # A category that gains nothing lowers the average. A threshold that gains nothing is left out.
            averaged = eligible & self._in_average & ~(no_gain & (scores.cuts > 0))
            average = (net_gain * averaged).sum(axis=1) / np.maximum(averaged.sum(axis=1), 1)
            scores.standing[eligible & (net_gain < average[:, None] - AVERAGE_MARGIN)] = (
                Standing.BELOW_AVERAGE
            )
        scores.standing[no_gain] = Standing.NO_GAIN

    def choose(self, scores: ScoreArrays, node_weights: Floats) -> tuple[Ints, Ints]:
        """Each node's winning attribute or −1, and its reason to stop or 0."""
        leading = self.apply_criterion(scores, node_weights)
        nodes = np.arange(len(leading))
        if not len(self._tie_order):
            return np.full(len(nodes), -1), np.full(len(nodes), Stop.NO_CANDIDATE, np.int8)
        winner = self._tie_order[leading[:, self._tie_order].argmax(axis=1)]
        stop = np.zeros(len(nodes), np.int8)
        if self.settings.min_gain:
            stop[scores.score[nodes, winner] < self.settings.min_gain - TIE] = Stop.MIN_GAIN
        if len(none_eligible := np.flatnonzero(~leading[nodes, winner])):
            standing = scores.standing[none_eligible]
            stop[none_eligible] = Stop.NO_CANDIDATE
            stop[none_eligible[(standing == Standing.TOO_FEW_ROWS).any(axis=1)]] = Stop.MIN_ROWS
            stop[none_eligible[(standing == Standing.NO_GAIN).any(axis=1)]] = Stop.NO_GAIN
        winner[stop > 0] = -1
        return winner, stop
