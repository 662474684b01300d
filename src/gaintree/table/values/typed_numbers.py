"""Reads a column that is already held as numbers, for training and prediction alike."""

from collections.abc import Collection
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats
from gaintree.model.parsing.date_text import DAY, FIRST_DAY, LAST_DAY
from gaintree.model.parsing.missing_text import marker_numbers
from gaintree.table.cells import Cells, Numbers
from gaintree.table.raw_table import RawTable


def in_notation(cells: Cells, decimal: str | None) -> Cells:
    """Text that was read in bulk with decimal points goes back to text if the decimal mark is a comma."""
    return cells.texts() if isinstance(cells, Numbers) and cells.notation and decimal == "comma" else cells


def without_markers(values: NDArray[Any], missing: Collection[str]) -> NDArray[Any]:
    """With NaN for the numbers that `missing` lists, such as -999 or inf."""
    infinities = {float(marker) for marker in missing if marker.lower() in ("inf", "+inf", "-inf")}
    listed = list(marker_numbers(missing) | infinities)
    return np.where(np.isin(values, listed), np.nan, values) if listed else values


def typed_values(name: str, cells: Numbers, missing: Collection[str], table: RawTable) -> Floats:
    """With NaN for the markers in `missing`. An infinite number is refused unless it is one of them."""
    values = without_markers(cells.floats(), missing) if cells.kind == "number" else cells.floats()
    if cells.values.dtype.kind == "f" and (infinite := np.isinf(values)).any():
        row = int(infinite.argmax())
        text = str(values[row])
        raise table.fault(row, name, text, f"is not a finite number. Correct it, or give --missing={text}.")
    if cells.kind in ("date", "datetime"):
        days = values if cells.kind == "date" else values / DAY
        # As a float, the last microsecond of 9999 is the midnight after it.
        if (outside := (days < FIRST_DAY) | (days > LAST_DAY + 1)).any():
            raise GaintreeError(
                f"{table.place_of(int(outside.argmax()), name)}: the date is infinite, or not in the years "
                "1 to 9999. Correct it, or leave the column out with --ignore."
            )
    return values
