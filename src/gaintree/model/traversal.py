"""Sums and selections over a whole tree, a level at a time and without recursion."""

import heapq
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.model.arrays import Ints
from gaintree.model.record import Nodes, Record


def levels(nodes: Nodes) -> list[slice]:
    """The ids of each level, from the root down."""
    bounds = np.searchsorted(nodes.depth, np.arange(nodes.depth[-1] + 2)).tolist()
    return [slice(start, stop) for start, stop in pairwise(bounds)]


def subtree_sums(nodes: Nodes, values: NDArray[Any]) -> NDArray[Any]:
    """For each node, the sum of `values` over itself and all nodes under it."""
    sums = values.copy()
    for level in reversed(levels(nodes)[1:]):
        np.add.at(sums, nodes.parent[level], sums[level].copy())
    return sums


def leaves_under(nodes: Nodes) -> Ints:
    return subtree_sums(nodes, (nodes.attribute < 0).astype(np.int64))


def heaviest_splits(record: Record, limit: int | None = None, root: int = 0) -> list[int]:
    """Splits by the rows that they carry, heaviest first. Every prefix hangs together from `root`."""
    nodes = record.nodes
    found: list[int] = []
    waiting = [(0.0, root)] if nodes.attribute[root] >= 0 else []
    while waiting and len(found) != limit:
        found.append(node := heapq.heappop(waiting)[1])
        first = int(nodes.first_child[node])
        for child in first + np.flatnonzero(nodes.attribute[first : first + nodes.child_count[node]] >= 0):
            heapq.heappush(waiting, (-round(float(record.rows[child]), 9), int(child)))
    return found
