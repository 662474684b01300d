"""Turns a long polars column of text into cells, without making a Python string of each."""

import math

import numpy as np
import polars as pl

from gaintree.model.parsing.missing_text import is_marker
from gaintree.model.parsing.number_text import parse_number
from gaintree.table.cells import MANY_VALUES, Cells, Numbers, Texts, code_type, tidied

_SAMPLE = 2_000


def from_text_series(column: pl.Series) -> Cells:
    sample = column.gather_every(len(column) // _SAMPLE + 1).drop_nulls().unique()
    numbers = _bulk_numbers(column, sample) if len(sample) > MANY_VALUES else None
    return numbers or texts_of(column, sample)


def texts_of(column: pl.Series, sample: pl.Series | None = None) -> Texts:
    """A sample nearly always holds every value, which saves a pass over the column."""
    values = column.drop_nulls().unique() if sample is None or len(sample) > MANY_VALUES else sample
    coded = column.cast(pl.Enum(values), strict=False)
    if coded.null_count() > column.null_count():
        values = pl.concat([values, column.filter(coded.is_null()).drop_nulls().unique()])
        coded = column.cast(pl.Enum(values))
    return from_enum(coded, values)


def from_enum(column: pl.Series, categories: pl.Series) -> Texts:
    values, codes = categories.to_list(), column.to_physical()
    if column.has_nulls():
        codes = codes.cast(pl.Int32).fill_null(len(values))
        values.append("")
    return tidied(values, codes.to_numpy().astype(code_type(len(values)))).occurring()


def _bulk_numbers(column: pl.Series, sample: pl.Series) -> Numbers | None:
    """What `parse_number` gives for each cell, found by one cast. None wherever the two could differ.

    The cast reads only digits with a sign, a point and an exponent. Whole numbers are the same in every
    notation. Fractions are marked as read with a decimal point, and `in_notation` turns them back into text
    if the column's notation is another.
    """
    sample = sample.str.strip_chars(" ")
    if sample.cast(pl.Float64, strict=False).null_count() > len(sample) // 10:
        return None
    pointed = sample.filter(sample.str.contains(r"\d\.")).to_list()
    if pointed and not any(map(_proves_decimal_point, pointed)):
        return None
    dtype = pl.Float64 if pointed else pl.Int64
    text, numbers = column, column.cast(dtype, strict=False)
    if numbers.null_count() > column.null_count():
        text = column.str.strip_chars(" ")
        numbers = text.cast(dtype, strict=False)
    values = numbers.cast(pl.Float64).to_numpy()
    unread = np.isnan(values)
    others = text.filter(unread).drop_nulls().unique().to_list() if unread.any() else []
    if not all(map(is_marker, others)) or (np.abs(values) >= 2**53).any():
        return None
    if not (values[:_SAMPLE] % 1 > 0).any() and text.str.contains(r"^0\d+$").any():
        return None  # Perhaps codes, such as 007.
    return Numbers(
        values,
        spelled=lambda: texts_of(column),
        markers=tuple(others),
        notation="point" if pointed else None,
        from_text=True,
    )


def _proves_decimal_point(text: str) -> bool:
    """13.30 does, and 13.300 does not."""
    point, comma, _ = parse_number(text)
    return math.isnan(comma) and not math.isnan(point)
