"""Finds the rows of the table that reach a node."""

from typing import NamedTuple

import numpy as np

from gaintree.learn.predict import Router
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.traversal import levels, subtree_sums


class Members(NamedTuple):
    rows: Ints
    """In table order."""
    fractions: Floats
    """Under 1 where a missing value divided the row further up."""


class Membership:
    """Sends the table down the tree once, and sorts the rows by the node where they stop.

    For that the nodes are numbered depth-first, so the rows under any node lie next to each other.
    """

    def __init__(self, record: Record, dataset: Dataset, rows: Ints | None = None) -> None:
        nodes = record.nodes
        self._size = subtree_sums(nodes, np.ones(len(record), np.int64))
        before = self._size.cumsum() - self._size
        self._place = np.zeros(len(record), np.int64)
        for level in levels(nodes)[1:]:
            parent = nodes.parent[level]
            self._place[level] = self._place[parent] + 1 + before[level] - before[nodes.first_child[parent]]
        row, node, weight = map(np.concatenate, zip(*Router(record, dataset, rows).ends(), strict=True))
        order = self._place[node].argsort(kind="stable")
        self._ends = self._place[node][order]
        self._row, self._weight = (row if rows is None else rows[row])[order], weight[order]

    def at(self, node: int) -> Members:
        first = self._place[node]
        span = slice(*self._ends.searchsorted([first, first + self._size[node]]))
        rows, which = np.unique(self._row[span], return_inverse=True)
        return Members(rows, np.bincount(which, self._weight[span], len(rows)).astype(float).round(12))
