"""Reads a column that is already held as numbers, for training and prediction alike."""

from collections.abc import Collection
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats
from gaintree.model.parsing.date_text import DAY
from gaintree.model.parsing.missing_text import marker_numbers
from gaintree.table.cells import Cells, Numbers
from gaintree.table.raw_table import RawTable

_FIRST_DAY, _LAST_DAY = ((day - date(1970, 1, 1)).days for day in (date.min, date.max))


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
        if (outside := (days < _FIRST_DAY) | (days >= _LAST_DAY + 1)).any():
            raise GaintreeError(
                f"{table.place_of(int(outside.argmax()), name)}: the date is infinite, or not in the years "
                "1 to 9999. Correct it, or leave the column out with --ignore."
            )
    return values
