"""Cost-complexity pruning: each leaf has a price, which is set by cross-validation."""

import heapq
from collections.abc import Iterable

import numpy as np

from gaintree.learn.prune.subtrees import ROUNDING, bottom_up, cut_back, protected
from gaintree.model.arrays import Floats
from gaintree.model.record import Record
from gaintree.model.traversal import levels

FoldTree = tuple[Record, Floats, Floats]
"""A tree grown without a fold, and `Router.errors` on that fold."""


def critical_prices(record: Record) -> Floats:
    """Per split, the lowest price of a leaf at which the split is pruned, as a share of all the rows."""
    nodes = record.nodes
    errors = record.statistics.errors(nodes.counts)
    saving = (errors - np.bincount(nodes.parent[1:], errors[1:], len(errors))).tolist()
    parent, child_count = nodes.parent.tolist(), nodes.child_count.tolist()
    price = np.full(len(errors), np.inf)
    # For each split, the links under it as (−price, errors saved, leaves added), strongest first.
    links: dict[int, list[tuple[float, float, int]]] = {}
    for node in np.flatnonzero((nodes.attribute >= 0) & ~protected(nodes))[::-1].tolist():
        under = links.pop(node, [])
        saved, added = saving[node], child_count[node] - 1
        while under and -under[0][0] >= saved / added:
            _, more_saved, more_added = heapq.heappop(under)
            saved, added = saved + more_saved, added + more_added
        price[node] = max(saved / added, 0.0)
        heapq.heappush(under, (-saved / added, saved, added))
        smaller, links[parent[node]] = sorted((under, links.get(parent[node], [])), key=len)
        for link in smaller:
            heapq.heappush(links[parent[node]], link)
    for level in levels(nodes)[1:]:
        price[level] = np.minimum(price[level], price[nodes.parent[level]])
    result: Floats = price / _total_cost(record)
    return result


def prune_cost_complexity(record: Record, folds: Iterable[FoldTree], cases: float) -> Record:
    """`cases` is the number of independent rows, for the standard error."""
    nodes = record.nodes
    rows = _total_cost(record)
    prices = critical_prices(record)[nodes.attribute >= 0]
    steps = np.unique(np.append(prices[np.isfinite(prices)], 0.0))
    # Each subtree of the sequence is best over a range of prices; folds are tried at its geometric middle.
    trials = np.append(np.sqrt(steps[:-1] * steps[1:]), 1.0)
    errors = sum((_held_out_errors(fold, trials) for fold in folds), np.zeros(len(trials))) / rows
    lowest = min(max(errors.min(), 0.0), 1.0)
    # Squared errors have so large a standard error that allowing for it would prune far too much.
    allowance = 0 if record.schema.is_regression else np.sqrt(lowest * (1 - lowest) / cases)
    within = errors <= max(lowest, errors.min()) + allowance + ROUNDING
    alpha = float(np.append(trials[:-1], steps[-1])[np.flatnonzero(within)[-1]] * rows)
    decisions = bottom_up(
        nodes, record.statistics.errors(nodes.counts) + alpha, np.zeros(len(record)), ROUNDING * rows
    )
    return cut_back(record, decisions, alpha=alpha)


def _total_cost(record: Record) -> float:
    """What errors are measured against: the cost of getting every row wrong, or the root's squared error."""
    if record.schema.is_regression:
        return float(record.statistics.errors(record.nodes.counts[0])) or 1.0
    return float(record.statistics.at_cost(record.nodes.counts[0]).sum())


def _held_out_errors(fold: FoldTree, trials: Floats) -> Floats:
    record, as_leaf, own = fold
    nodes = record.nodes
    splits = np.flatnonzero(nodes.attribute >= 0)
    added = (as_leaf - own - np.bincount(nodes.parent[1:], as_leaf[1:], len(own)))[splits]
    prices = critical_prices(record)[splits]
    order = prices.argsort(kind="stable")
    errors: Floats = own.sum() + np.append(0, added[order].cumsum())
    return errors[prices[order].searchsorted(trials + 1e-15, "right")]
