"""Turns a polars column into cells."""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from gaintree.table.cells import Cells, Numbers, Texts, code_type, from_array, from_objects
from gaintree.table.markers import is_marker
from gaintree.table.spelling import tidy

_SAMPLE = 2_000
_MANY = 200
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")


def from_polars(column: pl.Series) -> Cells:
    dtype = column.dtype
    if dtype == pl.String:
        sample = column.gather_every(len(column) // _SAMPLE + 1).drop_nulls().unique()
        return (_plain_numbers(column, sample) if len(sample) > _MANY else None) or _texts(column, sample)
    if isinstance(dtype, pl.Enum):
        cells = _from_enum(column, dtype.categories)
        return replace(cells, categorical=True, order=tuple(map(tidy, dtype.categories)))
    if dtype == pl.Categorical:
        return _from_categorical(column)
    if dtype.is_integer() and column.has_nulls():
        return Numbers(column.cast(pl.Float64).to_numpy(), spelled=lambda: _texts(column.cast(pl.String)))
    if dtype.is_decimal() or dtype == pl.Int128:
        return Numbers(column.cast(pl.Float64).to_numpy())
    if dtype.is_numeric() or dtype in (pl.Date, pl.Datetime, pl.Duration):
        return from_array(column.to_numpy())
    if dtype in (pl.Boolean, pl.Null):
        return _texts(column.cast(pl.String))
    return from_objects(column.to_list())


def _texts(column: pl.Series, sample: pl.Series | None = None) -> Texts:
    """A sample nearly always holds every value, which saves a pass over the column."""
    values = column.drop_nulls().unique() if sample is None or len(sample) > _MANY else sample
    coded = column.cast(pl.Enum(values), strict=False)
    if coded.null_count() > column.null_count():
        values = pl.concat([values, column.filter(coded.is_null()).drop_nulls().unique()])
        coded = column.cast(pl.Enum(values))
    return _from_enum(coded, values)


def _from_enum(column: pl.Series, categories: pl.Series) -> Texts:
    values = [*map(tidy, categories.to_list()), *[""] * column.has_nulls()]
    codes = column.to_physical()
    if column.has_nulls():
        codes = codes.cast(pl.Int32).fill_null(len(categories))
    return Texts(values, codes.to_numpy().astype(code_type(len(values)))).occurring()


def _from_categorical(column: pl.Series) -> Texts:
    """Its codes are shared with other columns, so they are numbered afresh."""
    codes = np.add(column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy(), 1, dtype=np.intp)
    example = np.full(codes.max(initial=0) + 1, -1)
    example[codes] = np.arange(len(codes))
    held = example >= 0
    values = [tidy(value or "") for value in column.gather(example[held]).to_list()]
    return Texts(values, (np.cumsum(held) - 1).astype(code_type(len(values))).take(codes), categorical=True)


def _plain_numbers(column: pl.Series, sample: pl.Series) -> Numbers | None:
    """Many different numbers, all written plainly, need no work value by value."""
    sample = sample.str.strip_chars()
    if sample.cast(pl.Float64, strict=False).null_count() > 5:
        return None
    pointed = sample.filter(sample.str.contains(r"\d\.")).to_list()
    if pointed and all(map(_MAYBE_THOUSANDS.fullmatch, pointed)):
        return None
    dtype = pl.Float64 if pointed else pl.Int64
    text, numbers = column, column.cast(dtype, strict=False)
    if numbers.null_count() > column.null_count():
        text = column.str.strip_chars()
        numbers = text.cast(dtype, strict=False)
    others = text.filter(numbers.is_null()).drop_nulls().unique().to_list() if numbers.has_nulls() else []
    values = numbers.cast(pl.Float64).to_numpy()
    if not all(map(is_marker, others)) or (np.abs(values) >= 2**53).any():
        return None
    if not (values[:_SAMPLE] % 1 > 0).any() and text.str.contains(r"^0\d+$").any():
        return None
    return Numbers(
        values, spelled=lambda: _texts(column), markers=tuple(others), notation="point" if pointed else None
    )
