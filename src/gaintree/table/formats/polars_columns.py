"""Turns a polars column into cells."""

import json
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from gaintree.table.cells import Cells, Numbers, OddCell, Texts
from gaintree.table.formats.python_values import from_array, from_codes, from_objects
from gaintree.table.raw_table import SourceColumn
from gaintree.table.values.long_text import from_text_series, texts_of
from gaintree.table.values.spelling import in_order


@dataclass(frozen=True)
class PolarsColumn(SourceColumn):
    fetch: Callable[[], pl.Series]
    categorical: bool = False
    """The column was saved from categories, though its type no longer shows that."""
    ordered: bool = False
    """Those categories had an order. Parquet does not keep it for numbers, so they are taken to rise."""

    def cells(self) -> Cells:
        cells = _from_polars(self.series())
        if not self.categorical:
            return cells
        texts = replace(cells.texts(), categorical=True)
        if self.ordered and isinstance(cells, Numbers):
            return replace(texts, order=tuple(in_order(filter(None, texts.values))), ordinal=True)
        return texts

    def series(self) -> pl.Series:
        column = self.fetch().alias("cells")  # polars would take a name such as "*" for a pattern.
        if isinstance(column.dtype, pl.Extension):
            is_period = column.dtype.ext_name() == "pandas.period"
            return _periods(column, column.dtype) if is_period else column.ext.storage()
        return column


@dataclass(frozen=True)
class _CsvColumn(SourceColumn):
    text: pl.Series

    def cells(self) -> Cells:
        return from_text_series(self.text)

    def series(self) -> pl.Series:
        return self.text.str.strip_chars_start(" ").replace("", None)


def csv_columns(pieces: list[memoryview], separator: str, width: int) -> list[SourceColumn]:
    """Of standard CSV without a header."""
    names = [str(place) for place in range(width)]
    # polars takes the width from the first line, and would take some first bytes for a compressed file's.
    header = separator.join(f'"{name}"' for name in names).encode() + b"\n"
    data = b"".join([header, *pieces])
    frame = pl.read_csv(data, separator=separator, infer_schema=False, truncate_ragged_lines=True)
    return [_CsvColumn(column) for column in frame.get_columns()]


def _from_polars(column: pl.Series) -> Cells:
    dtype = column.dtype
    if dtype == pl.String:
        return from_text_series(column)
    if isinstance(dtype, pl.Enum):
        return from_codes(dtype.categories.to_list(), _codes(column), categorical=True, ordered=True)
    if dtype == pl.Categorical:
        return _from_categorical(column)
    if dtype.is_integer() and (column.has_nulls() or dtype in (pl.Int128, pl.UInt128)):
        return Numbers(
            column.cast(pl.Float64).to_numpy(),
            spelled=lambda: replace(texts_of(column.cast(pl.String)), value_type="integer"),
        )
    if dtype.is_decimal():  # Through text, which gives the nearest float.
        return Numbers(column.cast(pl.String).cast(pl.Float64).to_numpy())
    if dtype.is_numeric() or dtype in (pl.Date, pl.Datetime, pl.Duration):
        return from_array(column.to_numpy())
    if dtype == pl.Time:
        return Numbers(column.to_physical().cast(pl.Float64).to_numpy() / 1e9, "time")
    if dtype == pl.Boolean:
        return replace(texts_of(column.cast(pl.String)), value_type="boolean")
    return from_objects(column.to_list())


def _codes(column: pl.Series) -> np.ndarray:
    return column.to_physical().cast(pl.Int32).fill_null(-1).to_numpy()


def _from_categorical(column: pl.Series) -> Texts:
    """Its codes are shared with other columns, so they are numbered afresh."""
    codes = np.add(_codes(column), 1, dtype=np.intp)
    example_row = np.full(codes.max(initial=0) + 1, -1)
    example_row[codes] = np.arange(len(codes))
    held = example_row >= 0
    values = [value or "" for value in column.gather(example_row[held]).to_list()]
    places = (np.cumsum(held) - 1).astype(np.min_scalar_type(-len(held)))
    return from_codes(values, places.take(codes), categorical=True)


def _periods(column: pl.Series, dtype: pl.Extension) -> pl.Series:
    """pandas saves a period as a count from 1970, which only pandas can spell."""
    try:
        import pandas as pd
    except ImportError:
        raise OddCell("the cells are pandas periods, which need pip install 'gaintree[arrow]'") from None
    counts = column.ext.storage()
    distinct = counts.drop_nulls().unique().to_list()
    frequency = json.loads(dtype.ext_metadata() or "{}").get("freq")
    spelled = {count: str(pd.Period(ordinal=count, freq=frequency)) for count in distinct}
    return counts.replace_strict(spelled, default=None, return_dtype=pl.String)
