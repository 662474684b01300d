"""Turns a polars column into cells."""

from dataclasses import replace

import numpy as np
import polars as pl

from gaintree.table.cells import Cells, Numbers, Texts, code_type
from gaintree.table.formats.python_values import from_array, from_objects
from gaintree.table.values.long_text import from_enum, from_text_series, texts_of
from gaintree.table.values.spelling import tidy


def from_polars(column: pl.Series) -> Cells:
    dtype = column.dtype
    if dtype == pl.String:
        return from_text_series(column)
    if isinstance(dtype, pl.Enum):
        cells = from_enum(column, dtype.categories)
        return replace(cells, categorical=True, order=tuple(map(tidy, dtype.categories)))
    if dtype == pl.Categorical:
        return _from_categorical(column)
    if dtype.is_integer() and column.has_nulls():
        return Numbers(column.cast(pl.Float64).to_numpy(), spelled=lambda: texts_of(column.cast(pl.String)))
    if dtype.is_decimal() or dtype == pl.Int128:
        return Numbers(column.cast(pl.Float64).to_numpy())
    if dtype.is_numeric() or dtype in (pl.Date, pl.Datetime, pl.Duration):
        return from_array(column.to_numpy())
    if dtype in (pl.Boolean, pl.Null):
        return texts_of(column.cast(pl.String))
    return from_objects(column.to_list())


def _from_categorical(column: pl.Series) -> Texts:
    """Its codes are shared with other columns, so they are numbered afresh."""
    codes = np.add(column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy(), 1, dtype=np.intp)
    example = np.full(codes.max(initial=0) + 1, -1)
    example[codes] = np.arange(len(codes))
    held = example >= 0
    values = [tidy(value or "") for value in column.gather(example[held]).to_list()]
    return Texts(values, (np.cumsum(held) - 1).astype(code_type(len(values))).take(codes), categorical=True)
