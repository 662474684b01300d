"""The scores of all levels so far. Each level is scored straight into it, because copying would be slow."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gaintree.learn.loops.structs import CellList, ScoreArrays

SCORE_TYPES = ScoreArrays("i1", "f8", "f8", "f8", "f8", "f8", "i4", "i4", "i8", "i4", "i4", "i4", "i4")
CELL_TYPES = CellList("i4", "u2", "f8")
MOST_RESERVED = 200_000_000
"""Items of one array. A system may refuse to reserve much more memory, even if it is never used."""


class GrowingArrays:
    """Arrays that grow together. Room that is never written to takes no memory."""

    def __init__(self, dtypes: tuple[str, ...], room: int, *width: int) -> None:
        self._arrays = [np.zeros((room, *width), dtype) for dtype in dtypes]
        self.count = 0

    def extend(self, count: int) -> list[NDArray[Any]]:
        """The next `count` items, all zero."""
        first, self.count = self.count, self.count + count
        for place, old in enumerate(self._arrays):
            if self.count > len(old):
                self._arrays[place] = np.zeros((max(self.count, 3 * first), *old.shape[1:]), old.dtype)
                self._arrays[place][:first] = old[:first]
        return [array[first : self.count] for array in self._arrays]

    def filled(self) -> list[NDArray[Any]]:
        return [array[: self.count] for array in self._arrays]


class ScoreLog(NamedTuple):
    scores: GrowingArrays
    cells: GrowingArrays


def new_log(attributes: int, expected_nodes: int = 0) -> ScoreLog:
    expected_nodes = min(expected_nodes, MOST_RESERVED // max(1, 4 * attributes))
    return ScoreLog(
        GrowingArrays(SCORE_TYPES, expected_nodes, attributes),
        GrowingArrays(CELL_TYPES, expected_nodes * attributes * 4),
    )
