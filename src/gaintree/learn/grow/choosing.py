"""The scores of a level go in; each node's winner, or its reason to stop, comes out."""

import numpy as np

from gaintree.learn.loops.structs import Sheet
from gaintree.learn.loops.sums import SLACK
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.measures import gain_ratio, threshold_penalty
from gaintree.model.record import Standing, Stop
from gaintree.model.schema import Schema
from gaintree.model.settings import TIE, Settings
from gaintree.options.declarations import resolve_names

AVERAGE_MARGIN = 1e-3
"""C4.5 lets a gain this far under the average count as average."""

SLIVER = 0.1


def tie_ranking(schema: Schema, settings: Settings) -> Ints:
    """The attributes, from the one that wins every tie to the one that wins none."""
    first = resolve_names(settings.tie_order, schema.names, "tie-order", "attribute")
    places = {name: at for at, name in enumerate(schema.names)}
    return np.array([places[name] for name in dict.fromkeys([*first, *places])], dtype=np.int64)


def stop_unscored(counts: Floats, depth: int, lightest: float, settings: Settings) -> Ints:
    """Why each node is a leaf before any attribute is tried; 0 if it stays open."""
    rows = counts.sum(axis=1)
    stop = np.zeros(len(counts), np.int8)
    if settings.min_rows:
        stop[rows < 2 * settings.min_rows * SLACK] = Stop.MIN_ROWS
    if settings.max_depth is not None and depth >= settings.max_depth:
        stop[:] = Stop.MAX_DEPTH
    stop[rows - counts.max(axis=1) < SLIVER * lightest * SLACK] = Stop.NEARLY_PURE
    stop[np.count_nonzero(counts, axis=1) < 2] = Stop.PURE
    return stop


def judge(sheet: Sheet, rows: Floats, many_valued: Flags, settings: Settings) -> Flags:
    """Complete the sheet's scores and standings. Returns which candidates share the highest score."""
    gain = sheet.gain
    if settings.c45_rules:
        gain = gain - threshold_penalty(sheet.cuts, rows[:, None])
        _apply_c45_rules(sheet, gain, many_valued, settings)
    if settings.criterion == "gain-ratio":
        sheet.score[:] = gain_ratio(gain, sheet.split_info)
    elif settings.criterion == "gain" and settings.c45_rules:
        sheet.score[:] = gain
    eligible = sheet.standing == 0
    score = np.where(eligible, sheet.score, -np.inf)
    leading: Flags = eligible & (score >= score.max(axis=1, keepdims=True, initial=-np.inf) - TIE)
    return leading


def _apply_c45_rules(sheet: Sheet, gain: Floats, many_valued: Flags, settings: Settings) -> None:
    eligible = sheet.standing == 0
    fruitless = eligible & (gain <= TIE)
    # A category that gains nothing still lowers the average; a threshold that does not pay its way does not.
    averaged = eligible & ~many_valued & ~(fruitless & (sheet.cuts > 0))
    if settings.criterion == "gain-ratio":
        total, count = (gain * averaged).sum(axis=1), averaged.sum(axis=1)
        average = total / np.maximum(count, 1)
        sheet.standing[eligible & (gain < average[:, None] - AVERAGE_MARGIN)] = Standing.BELOW_AVERAGE
    sheet.standing[fruitless] = Standing.NO_GAIN


def choose(sheet: Sheet, leading: Flags, ranking: Ints, settings: Settings) -> tuple[Ints, Ints]:
    """Each node's winning attribute or −1, and its stop."""
    nodes = np.arange(len(leading))
    if not len(ranking):
        return np.full(len(nodes), -1), np.full(len(nodes), Stop.NO_CANDIDATE, np.int8)
    winner = ranking[leading[:, ranking].argmax(axis=1)]
    stop = np.zeros(len(nodes), np.int8)
    if settings.min_gain:
        stop[sheet.score[nodes, winner] < settings.min_gain - TIE] = Stop.MIN_GAIN
    if len(stuck := np.flatnonzero(~leading[nodes, winner])):
        standing = sheet.standing[stuck]
        stop[stuck] = Stop.NO_CANDIDATE
        stop[stuck[(standing == Standing.TOO_FEW_ROWS).any(axis=1)]] = Stop.MIN_ROWS
        stop[stuck[(standing == Standing.NO_GAIN).any(axis=1)]] = Stop.NO_GAIN
    winner[stop > 0] = -1
    return winner, stop


def many_valued(schema: Schema, rows: float) -> Flags:
    """C4.5 leaves out of its average the categorical attributes with a value for nearly every third row."""
    many = np.array([len(column.categories) >= 0.3 * rows for column in schema.attributes], dtype=bool)
    return ~many if many.all() else many
