"""Findings that cast doubt on the choice of one split."""

from collections.abc import Iterator

import numpy as np

from gaintree.analysis.findings.evidence import (
    HIGH_SHARE,
    MOST_PAIRS,
    Evidence,
    branch_of_each_row,
    cross_table,
)
from gaintree.learn.training import TrainingData
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Standing
from gaintree.model.study import Finding

HIGH_DEPTH = 2
MANY_VALUES = 8
NEAR_COPY = 0.9
UNSTABLE = 0.5
LIKE_CHANCE, SIGNIFICANT = 0.2, 0.05
FEWEST_SHUFFLES = 20


def many_values(evidence: Evidence) -> Iterator[Finding]:
    """The winner owes its lead to having many values. C4.5 already allows for that."""
    record, training = evidence.record, evidence.training
    if record.settings.c45_rules:
        return
    for id, chance in evidence.chance.items():
        node, stability = Node(record, id), evidence.stability[id]
        if (
            node.dictated
            or not evidence.has_enough_rows(node.rows)
            or node.rows < HIGH_SHARE * record.rows[0]
        ):
            continue
        winner = node.winner
        rivals = [each for each in node.ranked[1:] if each.standing == Standing.ELIGIBLE]
        if len(winner.column.categories) < MANY_VALUES or not rivals:
            continue
        members = evidence.membership.at(id).rows
        ranks = np.unique(training.ranks[node.attribute][members])
        values = int((ranks < len(training.values[node.attribute])).sum())
        if values < MANY_VALUES:
            continue
        # A chance gain shrinks in proportion to the rows, and it may have been measured on a sample of them.
        rows = node.rows if training.weights_are_counts else len(members)
        scale = (stability.sample_rows or rows) / rows
        rival = max(rivals, key=lambda each: each.gain - chance[each.attribute] * scale)
        own_luck, rival_luck = chance[node.attribute] * scale, chance[rival.attribute] * scale
        mostly_luck = own_luck > 2 * rival_luck and own_luck > winner.gain / 2
        behind_without_it = rival.gain - rival_luck > winner.gain - own_luck
        if mostly_luck and (behind_without_it or winner.score <= stability.chance_own * scale):
            yield Finding(
                kind="many_values",
                nodes=(id,),
                fields={"attribute": winner.name, "values": values, "rival": rival.name},
            )


def near_copy(evidence: Evidence, splits: list[Node]) -> Iterator[Finding]:
    for node in splits:
        if not evidence.has_enough_rows(node.rows) or node.depth > 1:
            continue
        winner = node.winner
        for rival in node.ranked[1:4]:
            if rival.gain < winner.gain / 2:
                continue
            if (share := _agreement(evidence.training, winner, rival)) >= NEAR_COPY:
                yield Finding(
                    kind="near_copy",
                    nodes=(node.id,),
                    fields={"attribute": winner.name, "rival": rival.name, "share": share},
                )


def _agreement(training: TrainingData, first: Candidate, second: Candidate) -> float:
    """The share of rows whose branch under each candidate follows from their branch under the other.

    It is 0 if always guessing the largest branch would do nearly as well.
    """
    (one, ones), (other, others) = branch_of_each_row(training, first), branch_of_each_row(training, second)
    if ones * others > MOST_PAIRS:
        return 0.0
    table = cross_table(one, other, training.row_counts, (ones + 1, others + 1))[:-1, :-1]
    if not table.any():
        return 0.0
    share = min(table.max(axis=0).sum(), table.max(axis=1).sum()) / table.sum()
    guess = max(table.sum(axis=0).max(), table.sum(axis=1).max()) / table.sum()
    return float(share) if 1 - share <= (1 - guess) / 3 else 0.0


def tie(splits: list[Node]) -> Iterator[Finding]:
    for node in splits:
        if (rivals := node.tied_with) and not node.dictated:
            yield Finding(
                kind="tie",
                nodes=(node.id,),
                fields={"attribute": node.column.name, "rival": rivals[0].name, "count": len(rivals)},
            )


def chance(evidence: Evidence, splits: list[Node]) -> Iterator[Finding]:
    for node in splits:
        stability = evidence.stability.get(node.id)
        if not stability or stability.sample_rows or node.dictated or not evidence.has_enough_rows(node.rows):
            continue
        # Skip this check if there are too few shuffles to give a small p, or if a child's split is
        # significant (as in XOR).
        children = filter(None, map(evidence.stability.get, node.child_ids))
        if stability.resamples < FEWEST_SHUFFLES or any(each.p_value <= SIGNIFICANT for each in children):
            continue
        if stability.p_value > LIKE_CHANCE:
            yield Finding(
                kind="chance",
                nodes=(node.id,),
                fields={"attribute": node.column.name, "share": stability.p_value},
            )


def unstable(evidence: Evidence, splits: list[Node]) -> Iterator[Finding]:
    for node in splits:
        if node.id not in evidence.stability or node.dictated or node.depth > 1:
            continue
        wins = dict(evidence.stability[node.id].wins)
        share = wins.pop(node.column.name, 0.0)
        if share < UNSTABLE and wins:
            yield Finding(
                kind="unstable",
                nodes=(node.id,),
                fields={"attribute": node.column.name, "rival": next(iter(wins)), "share": share},
            )
