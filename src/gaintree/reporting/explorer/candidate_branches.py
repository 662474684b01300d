"""The branches that each candidate would have, read for many nodes at once."""

from functools import lru_cache

import numpy as np

from gaintree.model.arrays import Ints
from gaintree.model.bounds import bound_of
from gaintree.model.branches import branch_counts
from gaintree.model.conditions import Condition
from gaintree.model.record import Record, Standing
from gaintree.reporting.explorer.node_lists import as_printed, class_mixes, compact
from gaintree.reporting.explorer.text_pool import TextPool
from gaintree.wording.condition_text import branch_text
from gaintree.wording.formatting import significant

Branches = list[list[float]]
"""Each is its text, its rows, and then its class mix or, for regression, its mean as a number and as text."""


def candidate_branches(record: Record, ids: Ints, pool: TextPool) -> dict[int, dict[int, Branches]]:
    """By node and attribute."""
    at, attributes = np.nonzero(record.scores.standing[record.nodes.scored[ids]] < Standing.SINGLE_VALUE)
    nodes = ids[at]
    found = branch_counts(record, nodes, attributes)
    if found.means is None:
        contents = class_mixes(found.counts, as_printed)
    else:
        spreads = np.sqrt(record.variances[nodes[found.candidate]]).tolist()
        means = zip(compact(found.means), spreads, strict=True)
        contents = [[mean, pool.text(significant(mean, spread))] for mean, spread in means]

    @lru_cache(maxsize=None, typed=True)
    def text(attribute: int, codes: tuple[int, ...], threshold: float) -> int:
        column = record.schema.attributes[attribute]
        if not column.ordered:
            return pool.text(branch_text(Condition(column, codes)))
        side = Condition(column, above=threshold) if codes[0] else Condition(column, at_most=threshold)
        return pool.text(branch_text(side))

    is_chosen = record.nodes.attribute[nodes] == attributes
    # NaN equals nothing, so it could not be part of the cache's key.
    thresholds = np.nan_to_num(record.scores.threshold[record.nodes.scored[nodes], attributes]).astype(object)
    for winner in np.flatnonzero(np.isfinite(record.nodes.threshold[nodes]) & is_chosen):
        thresholds[winner] = bound_of(record, nodes[winner])
    facts = [each[found.candidate].tolist() for each in (nodes, attributes, thresholds)]
    by_node: dict[int, dict[int, Branches]] = {}
    for branch, (node, attribute, threshold, code, rows) in enumerate(
        zip(*facts, found.code.tolist(), as_printed(found.rows), strict=True)
    ):
        name = text(attribute, tuple(found.groups.get(branch, [code])), threshold)
        by_node.setdefault(node, {}).setdefault(attribute, []).append([name, rows, *contents[branch]])
    return by_node
