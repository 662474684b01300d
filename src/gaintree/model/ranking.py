"""Ranks candidates and finds ties. The grower, the views and the audit all use these rules."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.record import Record, Standing
from gaintree.model.settings import TIE
from gaintree.options.name_lists import resolve_names


class Reason(IntEnum):
    """Why a split's attribute was taken. The lower-case name is the public spelling."""

    HIGHEST_SCORE = 0
    COLUMN_ORDER = 1
    TIE_ORDER = 2
    ONLY_ELIGIBLE = 3
    ONLY_CANDIDATE = 4
    DICTATED = 5


def candidate_counts(standing: Ints) -> Ints:
    """How many attributes are candidates at each node."""
    counts: Ints = (standing < Standing.SINGLE_VALUE.value).sum(axis=-1)
    return counts


def leaders(score: Floats, eligible: Flags) -> Flags:
    """The eligible candidates that have the highest score, or tie with it, along the last axis."""
    score = np.where(eligible, score, -np.inf)
    leading: Flags = eligible & (score >= score.max(axis=-1, keepdims=True, initial=-np.inf) - TIE)
    return leading


def by_score(score: Floats, among: Flags) -> list[int]:
    """The candidates of one node, highest score first. Those that tie stay in column order."""
    scores = score.tolist()
    level: dict[int, float] = {}
    highest = np.inf
    for at in sorted(np.flatnonzero(among).tolist(), key=lambda at: -scores[at]):
        if scores[at] < highest - TIE:
            highest = scores[at]
        level[at] = highest
    return sorted(level, key=lambda at: (-level[at], at))


class Contests(NamedTuple):
    """How the winners of some splits won."""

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
    reason[candidate_counts(standing) == 1] = Reason.ONLY_CANDIDATE
    reason[record.nodes.dictated[splits]] = Reason.DICTATED
    runner_up = leaders(rivals, rivals > -np.inf).argmax(axis=1) if len(splits) else each
    lead = score[each, winner] - np.where(alone, np.nan, best)
    return Contests(reason, np.where(alone, -1, runner_up), np.where(np.abs(lead) <= TIE, 0.0, lead), tied)
