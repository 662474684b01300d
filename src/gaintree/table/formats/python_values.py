"""Turns lists of Python values, and NumPy arrays, into cells."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gaintree.model.parsing.date_text import DAY
from gaintree.model.schema import ValueType
from gaintree.runtime.fork_guard import polars_is_usable
from gaintree.table.cells import (
    MISSING_TYPES,
    Cells,
    Numbers,
    Texts,
    code_type,
    from_strings,
    has_times,
    text_of,
    tidied,
)
from gaintree.table.raw_table import LONG, SourceColumn

if TYPE_CHECKING:
    import polars as pl

_NUMBERS = (int, float, Decimal, np.integer, np.floating)
_BOOLEANS = (bool, np.bool_)


@dataclass(frozen=True)
class ListColumn(SourceColumn):
    values: Sequence[Any]

    def cells(self) -> Cells:
        return from_objects(self.values)

    def series(self) -> "pl.Series":
        return series_of(self.values)


def from_text(cells: Sequence[str]) -> Cells:
    """A long column is worth the import of polars, which reads plain numbers without a look at each."""
    if len(cells) < LONG or not polars_is_usable() or len(set(cells[:1000])) < 200:
        return from_strings(cells)
    import polars as pl

    from gaintree.table.values.long_text import from_text_series

    return from_text_series(pl.Series(cells, dtype=pl.String))


def from_objects(cells: Sequence[Any]) -> Cells:
    if set(map(type, cells)) <= {str}:
        return from_text(cells)
    cells, types = _with_none_for_missing(cells)

    def all_are(*kinds: type) -> bool:
        return all(issubclass(each, kinds) for each in types)

    def spelled(value_type: ValueType = "text") -> Texts:
        return replace(from_strings([text_of(cell) for cell in cells]), value_type=value_type)

    if types and all_are(*_BOOLEANS):
        return spelled("boolean")
    if all_are(*_NUMBERS) and bool not in types and np.timedelta64 not in types:
        value_type: ValueType = "integer" if all_are(int, np.integer) else "float"
        if any(abs(cell) >= 2**53 for cell in cells if type(cell) is int):  # A float would lose digits.
            return spelled(value_type)
        return Numbers(np.array(cells, dtype=np.float64), spelled=lambda: spelled(value_type))
    if all_are(date, np.datetime64):
        return from_array(np.array([_in_utc(cell) for cell in cells], dtype="M8[us]"))
    if all_are(timedelta, np.timedelta64):
        return from_array(np.array(cells, dtype="m8[us]"))
    if all_are(time):
        return Numbers(np.array([cell and _seconds(cell) for cell in cells], dtype=np.float64), "time")
    if all_are(time, timedelta):  # A workbook's durations of under a day may be formatted as times.
        return from_objects([timedelta(seconds=_seconds(c)) if isinstance(c, time) else c for c in cells])
    return _numbers_beside_text(cells) if any(issubclass(each, _NUMBERS) for each in types) else spelled()


def _with_none_for_missing(cells: Sequence[Any]) -> tuple[Sequence[Any], set[type]]:
    """The cells, and the types of those that are not missing."""
    types = set(map(type, cells)) - {type(None)}
    if len(types) > 1 or any(each.__name__ in MISSING_TYPES for each in types):
        missing = {each for each in types if each.__name__ in MISSING_TYPES}
        cells = [None if type(c) in missing or (isinstance(c, float) and c != c) else c for c in cells]
        types = set(map(type, cells)) - {type(None)}
    return cells, types


def _numbers_beside_text(cells: Sequence[Any]) -> Texts:
    """The number 1.234 and the text "1.234" stay two values, since the text may mean 1234."""
    keys = [(text_of(cell), isinstance(cell, _NUMBERS) and not isinstance(cell, bool)) for cell in cells]
    places = {key: place for place, key in enumerate(dict.fromkeys(keys))}
    index = np.fromiter(map(places.__getitem__, keys), code_type(len(places)), len(keys))
    typed = np.array([float(text) if is_number and text else np.nan for text, is_number in places])
    return replace(tidied([text for text, _ in places], index), typed=typed)


def _in_utc(moment: Any) -> Any:
    if isinstance(moment, datetime) and moment.tzinfo:
        return moment.astimezone(UTC).replace(tzinfo=None)
    return moment


def _seconds(clock: time) -> float:
    return clock.hour * 3600 + clock.minute * 60 + clock.second + clock.microsecond / 1e6


def from_array(array: NDArray[Any]) -> Cells:
    if np.ma.is_masked(array):
        return from_objects(array.tolist())
    array = np.asarray(array)
    if array.dtype.kind in "iuf":
        return Numbers(array)
    if array.dtype.kind == "b":
        return Texts(["false", "true"], array.astype(np.int8), value_type="boolean").occurring()
    if array.dtype.kind == "M":
        seconds = np.where(np.isnat(array), np.nan, array.astype("M8[us]").astype(np.int64) / 1e6)
        return Numbers(seconds, "datetime") if has_times(seconds) else Numbers(seconds / DAY, "date")
    if array.dtype.kind == "m":
        return Numbers(array / np.timedelta64(1, "s"), "duration")
    return from_objects(array.tolist())


def from_codes(
    values: Sequence[Any], codes: NDArray[Any], *, categorical: bool, ordered: bool = False
) -> Texts:
    """From a list of values and each row's place in it, which is -1 for a missing cell."""
    all_text = all(type(each) is str for each in values)
    listed = from_strings(values) if all_text else from_objects(values).texts()
    texts = [listed.values[place] for place in listed.index.tolist()]
    order = tuple(texts) if ordered else ()
    if codes.min(initial=0) < 0:
        texts, codes = ["", *texts], codes.astype(np.int32) + 1
    index = codes.astype(code_type(len(texts)), copy=False)
    return replace(
        listed, values=texts, index=index, categorical=categorical, order=order, ordinal=ordered, typed=None
    ).occurring()


def series_of(cells: Sequence[Any]) -> "pl.Series":
    """Numbers and booleans keep their type, and anything else is spelled out."""
    import polars as pl

    cells, types = _with_none_for_missing(cells)
    if types in ({float}, {bool}):
        return pl.Series(cells)
    if types <= {int, float} and types and all(abs(cell) < 2**63 for cell in cells if type(cell) is int):
        return pl.Series(cells, dtype=pl.Float64 if float in types else pl.Int64)
    nested = (list, tuple, dict, set, np.ndarray, complex)
    texts = cells if types == {str} else (str(c) if isinstance(c, nested) else text_of(c) for c in cells)
    return pl.Series([text or None for text in texts], dtype=pl.String)
