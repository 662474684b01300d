"""Chooses the few nodes that page one presents as groups of rows."""

from math import sqrt
from typing import Literal

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.model.measures import Z_95
from gaintree.views.outcomes import Outcome

FEWEST_ROWS = 10
LEAST_CLASS_SHARE = 0.05
"""A group that holds less of its class is chosen only if no larger one can be."""
LEAST_TELLING = 0.1
"""A group must tell at least this share of what the best one tells."""
LARGE_DIFFERENCE = 0.25
"""In standard deviations of the whole table: about 10 points of a rate."""
SMALL_PART = 0.05
"""The share of a group's rows that may differ much from the rest."""


def choose_groups(outcome: Outcome, side: Literal[1, -1], most: int) -> list[int]:
    """Nodes that share no rows and lie clearly above (1) or below (−1) the whole table, furthest first.

    They are taken by what they tell, so a group needs both an unusual value and many rows. In a regression
    tree the leaf with the furthest mean is always among them.
    """
    rows = outcome.real_rows
    distance = side * (outcome.values - outcome.values[0])
    is_clear = distance * np.sqrt(rows) > Z_95 * sqrt(outcome.variances[0])
    ids = np.flatnonzero(is_clear & (rows.round(9) >= min(FEWEST_ROWS, rows[0] // 20)))
    if outcome.label is not None and side > 0:
        counts = outcome.record.class_counts[:, outcome.label]
        if chosen := _most_telling(
            outcome, ids[counts[ids] >= LEAST_CLASS_SHARE * counts[0]], distance, most
        ):
            return chosen
    return _most_telling(outcome, ids, distance, most)


def _most_telling(outcome: Outcome, ids: Ints, distance: Floats, most: int) -> list[int]:
    waiting = ids[np.argsort(-outcome.telling[ids], kind="stable")].tolist()
    leaves = [id for id in waiting if outcome.record.nodes.attribute[id] < 0]
    chosen = [max(leaves, key=lambda id: distance[id])] if leaves and outcome.label is None else []
    for id in waiting:
        if len(chosen) == most or (
            chosen and outcome.telling[id] < LEAST_TELLING * outcome.telling[chosen].max()
        ):
            break
        if not any(_overlap(outcome, id, other) for other in chosen) and _is_uniform(outcome, id):
            chosen.append(id)
    return sorted(chosen, key=lambda id: -round(float(distance[id]) / sqrt(outcome.variances[0]), 12))


def _overlap(outcome: Outcome, first: int, second: int) -> bool:
    upper, lower = sorted((first, second))
    while lower > upper:
        lower = int(outcome.record.nodes.parent[lower])
    return lower == upper


def _is_uniform(outcome: Outcome, group: int) -> bool:
    """False if one figure for the node would hide parts that differ much, and by more than chance."""
    nodes, rows = outcome.record.nodes, outcome.real_rows
    large, noise = LARGE_DIFFERENCE * sqrt(outcome.variances[0]), Z_95 * sqrt(outcome.variances[group])
    allowed, differing, waiting = SMALL_PART * rows[group], 0.0, [group]
    while waiting:
        node = waiting.pop()
        for child in range(nodes.first_child[node], nodes.first_child[node] + nodes.child_count[node]):
            gap = abs(outcome.values[child] - outcome.values[group])
            if gap >= large and gap * sqrt(rows[child]) > noise:
                differing += rows[child]
            elif rows[child] > allowed:
                waiting.append(child)
    return bool(differing <= allowed)
