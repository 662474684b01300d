"""The candidates of many nodes as parallel arrays, for the audit's JSON and its frame."""

from collections.abc import Iterable
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.errors import GaintreeError, suggestion
from gaintree.model import measures
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.nodes import Node
from gaintree.model.ranking import contests
from gaintree.model.record import Record, Standing


def spellings(members: Iterable[IntEnum]) -> list[str]:
    return [member.name.lower() for member in members]


def selection(record: Record, node: int | None, attribute: str | None) -> tuple[Ints, int | None]:
    """The ids of the nodes asked for, and the attribute's index."""
    names = record.schema.names
    if node is not None:
        view = Node(record, node)
        return np.array([node]), None if attribute is None else view.candidate(attribute).attribute
    if attribute is not None and attribute not in names:
        raise GaintreeError(f"There is no attribute {attribute!r}. {suggestion(attribute, names)}")
    return np.arange(len(record)), None if attribute is None else names.index(attribute)


class CandidateArrays:
    """One item per candidate, by node and then in column order."""

    def __init__(self, record: Record, ids: Ints, only: int | None) -> None:
        nodes = record.nodes
        self.record = record
        self.scored = ids[nodes.scored[ids] >= 0]
        self.splits = ids[nodes.attribute[ids] >= 0]
        self.standings = record.scores.standing[nodes.scored[self.scored]]
        self.wanted = np.array([only in (None, at) for at in range(len(record.schema.attributes))], bool)
        place, self.attribute = np.nonzero((self.standings < Standing.SINGLE_VALUE) & self.wanted)
        self.node: Ints = self.scored[place]
        self._flat = nodes.scored[self.node] * len(self.wanted) + self.attribute
        self.contests = contests(record, self.splits)
        self.chosen: Flags = nodes.attribute[self.node] == self.attribute
        is_ordered = np.array([each.ordered for each in record.schema.attributes], bool)
        self.ordered: Flags = is_ordered[self.attribute]

    def __getitem__(self, field: str) -> NDArray[Any]:
        """A field of Scores."""
        values: NDArray[Any] = getattr(self.record.scores, field).ravel()[self._flat]
        return values

    @property
    def scores(self) -> dict[str, Floats]:
        """The figures that suit the tree's kind of target, by their names in the audit."""
        if self.record.schema.is_regression:
            return {field: self[field] for field in ("gain", "known", "score")}
        penalty = self.record.penalty(self.node, self["cuts"])
        return {
            "gain": self["gain"],
            "split_info": self["split_info"],
            "gain_ratio": measures.gain_ratio(self["gain"] - penalty, self["split_info"]),
            "gini": self["gini"],
            "known": self["known"],
            "penalty": penalty,
            "score": self["score"],
        }

    @property
    def tied(self) -> Flags:
        """Whether a candidate is part of a tie for first place. The winner of the tie is, too."""
        rivals = self.contests.tied
        marks = np.zeros((len(self.record), rivals.shape[1]), bool)
        marks[self.splits] = rivals
        marks[self.splits, self.record.nodes.attribute[self.splits]] = rivals.any(axis=1)
        return marks[self.node, self.attribute]
