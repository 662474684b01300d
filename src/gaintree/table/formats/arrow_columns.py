"""Turns a pyarrow column into cells. polars does the work, but for the types that it would not keep."""

from dataclasses import dataclass
from typing import Any

import polars as pl
import pyarrow as pa

from gaintree.table.cells import Cells
from gaintree.table.formats.polars_columns import PolarsColumn
from gaintree.table.formats.python_values import ListColumn, from_codes, series_of
from gaintree.table.raw_table import SourceColumn


def arrow_column(column: Any) -> SourceColumn:
    if pa.types.is_dictionary(column.type):
        return _DictionaryColumn(column)
    if getattr(column.type, "extension_name", None) in ("arrow.uuid", "pandas.interval"):
        return ListColumn(_values(column))
    return PolarsColumn(lambda: pl.Series(column))


def _values(array: Any) -> list[Any]:
    """Periods and intervals become what they were in pandas."""
    from_pandas = getattr(array.type, "extension_name", "").startswith("pandas.")
    values: list[Any] = array.to_pandas().tolist() if from_pandas else array.to_pylist()
    return values


@dataclass(frozen=True)
class _DictionaryColumn(SourceColumn):
    column: Any

    def cells(self) -> Cells:
        array = self._whole()
        codes = array.indices.cast(pa.int32()).fill_null(-1).to_numpy()
        return from_codes(_values(array.dictionary), codes, categorical=True, ordered=array.type.ordered)

    def series(self) -> pl.Series:
        array = self._whole()
        return series_of(_values(array.dictionary)).gather(pl.Series(array.indices.cast(pa.uint32())))

    def _whole(self) -> Any:
        return self.column.combine_chunks() if isinstance(self.column, pa.ChunkedArray) else self.column
