"""How the winners of some splits won, read from their scores. The sentences and the data both use it."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.options import resolve_names
from gaintree.model.record import Record, Standing
from gaintree.model.settings import TIE


class Reason(IntEnum):
    """Why a split's attribute was taken. The lower-case name is the public spelling."""

    HIGHEST_SCORE = 0
    COLUMN_ORDER = 1
    TIE_ORDER = 2
    ONLY_ELIGIBLE = 3
    ONLY_CANDIDATE = 4
    DICTATED = 5


class Contests(NamedTuple):
    reason: Ints
    runner_up: Ints
    """The best other eligible attribute, or −1."""
    lead: Floats
    """NaN without a runner-up; negative where a dictated split is behind."""
    tied: Flags
    """[split, attribute]: the rivals with the winner's score."""


def contests(record: Record, splits: Ints) -> Contests:
    row, winner, each = record.nodes.scored[splits], record.nodes.attribute[splits], np.arange(len(splits))
    score, standing = record.scores.score[row], record.scores.standing[row]
    rivals = np.where(standing == Standing.ELIGIBLE, score, -np.inf)
    rivals[each, winner] = -np.inf
    best = rivals.max(axis=1, initial=-np.inf)
    tied = np.abs(rivals - score[each, winner, None]) <= TIE
    names = record.schema.names
    favoured = np.isin(names, resolve_names(record.settings.tie_order, names, "tie-order", "attribute"))

    reason = np.where(tied.any(axis=1), Reason.COLUMN_ORDER + favoured[winner], Reason.HIGHEST_SCORE)
    alone = best == -np.inf
    reason[alone] = Reason.ONLY_ELIGIBLE
    reason[(standing < Standing.SINGLE_VALUE).sum(axis=1) == 1] = Reason.ONLY_CANDIDATE
    reason[record.nodes.dictated[splits]] = Reason.DICTATED
    runner_up = (rivals >= best[:, None] - TIE).argmax(axis=1) if len(splits) else each
    lead = score[each, winner] - np.where(alone, np.nan, best)
    return Contests(reason, np.where(alone, -1, runner_up), np.where(np.abs(lead) <= TIE, 0.0, lead), tied)
