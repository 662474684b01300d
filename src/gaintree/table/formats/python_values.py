"""Turns lists of Python values, and NumPy arrays, into cells."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.table.cells import DAY, Cells, Numbers, Texts, from_strings, has_times, text_of


def from_objects(cells: Sequence[Any]) -> Cells:
    types = set(map(type, cells))
    if types <= {str}:
        return from_strings(cells)

    def spelled() -> Texts:
        return from_strings([text_of(cell) for cell in cells])

    if types <= {int, float, np.float64, type(None)} and all(
        abs(cell) < 2**53 for cell in cells if type(cell) is int
    ):
        return Numbers(np.array(cells, dtype=np.float64), spelled=spelled)
    return spelled()


def from_array(array: NDArray[Any]) -> Cells:
    if np.ma.is_masked(array):
        return from_objects(array.tolist())
    array = np.asarray(array)
    if array.dtype.kind in "iuf":
        return Numbers(array)
    if array.dtype.kind == "b":
        return Texts(["false", "true"], array.astype(np.int8)).occurring()
    if array.dtype.kind == "M":
        seconds = np.where(np.isnat(array), np.nan, array.astype("M8[us]").astype(np.int64) / 1e6)
        return Numbers(seconds, "datetime") if has_times(seconds) else Numbers(seconds / DAY, "date")
    if array.dtype.kind == "m":
        return Numbers(array / np.timedelta64(1, "s"))
    return from_objects(array.tolist())
