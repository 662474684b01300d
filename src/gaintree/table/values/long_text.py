"""Turns a long polars column of text into cells, without making a Python string of each."""

import re

import numpy as np
import polars as pl

from gaintree.table.cells import Cells, Numbers, Texts, code_type
from gaintree.table.values.markers import is_marker
from gaintree.table.values.spelling import tidy

_SAMPLE = 2_000
_MANY = 200
_MAYBE_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}\.\d{3}")


def from_text_series(column: pl.Series) -> Cells:
    sample = column.gather_every(len(column) // _SAMPLE + 1).drop_nulls().unique()
    return (_plain_numbers(column, sample) if len(sample) > _MANY else None) or texts_of(column, sample)


def texts_of(column: pl.Series, sample: pl.Series | None = None) -> Texts:
    """A sample nearly always holds every value, which saves a pass over the column."""
    values = column.drop_nulls().unique() if sample is None or len(sample) > _MANY else sample
    coded = column.cast(pl.Enum(values), strict=False)
    if coded.null_count() > column.null_count():
        values = pl.concat([values, column.filter(coded.is_null()).drop_nulls().unique()])
        coded = column.cast(pl.Enum(values))
    return from_enum(coded, values)


def from_enum(column: pl.Series, categories: pl.Series) -> Texts:
    values = [*map(tidy, categories.to_list()), *[""] * column.has_nulls()]
    codes = column.to_physical()
    if column.has_nulls():
        codes = codes.cast(pl.Int32).fill_null(len(categories))
    return Texts(values, codes.to_numpy().astype(code_type(len(values)))).occurring()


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
        values,
        spelled=lambda: texts_of(column),
        markers=tuple(others),
        from_text=True,
        notation="point" if pointed else None,
    )
