"""Opens a table that is already in memory, without importing the library that it came from."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Notice
from gaintree.runtime.fork_guard import require_polars
from gaintree.table import limits
from gaintree.table.cells import Cells
from gaintree.table.formats.pandas_columns import PandasColumn, index_levels, with_saved_index
from gaintree.table.formats.python_values import ListColumn, from_array, series_of
from gaintree.table.layout.header import final_names, names_without_header
from gaintree.table.raw_table import RawTable, Request, SourceColumn, from_columns

if TYPE_CHECKING:
    import polars as pl

_KINDS = "Give a path, a pandas, polars or Arrow table, a list of dicts, a dict of columns or a 2-D array."


def from_memory(source: Any, request: Request) -> RawTable:
    options, schema = request.options, request.schema
    names, columns = _split(source)
    if len(heights := {len(column) for column in columns}) > 1:
        raise GaintreeError(
            f"The columns have from {min(heights)} to {max(heights)} cells. Make them one length."
        )
    notices: list[Notice] = []
    if names is not None and _library(source) == "pandas" and source.ndim == 2:
        levels = index_levels(source, request)
        names, columns = [*levels, *names], [*levels.values(), *columns]
    elif names is not None and _library(source) == "pyarrow" and hasattr(source, "schema"):
        places, notices = with_saved_index(names, source.schema.pandas_metadata or {}, request)
        names, columns = [names[place] for place in places], [columns[place] for place in places]
    named = names is not None
    if isinstance(source, Mapping) and not source:  # One row, with every cell missing.
        heights = {1}
    elif not columns and schema:
        names, columns = [*schema.names, schema.target.name], [[]] * (len(schema.names) + 1)
    elif names is None:
        names = names_without_header(len(columns), options, schema, "x{}".format)
    else:
        names = final_names(names, request)
    table = from_columns(
        names or (), list(map(_source_column, columns)), max(heights, default=0), named=named
    )
    return table.noting(*notices)


def _library(value: Any) -> str:
    roots = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    return next((root for root in roots if root in ("pandas", "polars", "pyarrow")), "")


def _split(source: Any) -> tuple[Sequence[Any] | None, Sequence[Any]]:
    """The names, if there are any, and the columns."""
    library = _library(source)
    if library == "polars":
        require_polars()
    if library == "pandas":
        if source.ndim == 1:
            return _split([source.to_dict()])
        return list(source.columns), [column for _, column in source.items()]
    if library == "polars" and hasattr(source, "get_columns"):
        return source.columns, source.get_columns()
    if library == "pyarrow" and hasattr(source, "column_names"):
        return source.column_names, source.columns
    if library == "pyarrow" and hasattr(source, "read_all"):
        return _split(source.read_all())
    if hasattr(source, "__arrow_c_stream__"):
        require_polars()
        import polars as pl

        return _split(pl.DataFrame(source))
    if hasattr(source, "toarray"):  # A sparse matrix.
        return _split_array(source.toarray())
    if isinstance(source, Mapping):
        if any(isinstance(cell, str | bytes) or not hasattr(cell, "__len__") for cell in source.values()):
            return _split([source])
        return list(source), [list(c.values()) if isinstance(c, Mapping) else c for c in source.values()]
    if hasattr(source, "__array__"):
        return _split_array(np.asanyarray(source))
    if isinstance(source, Iterable) and not isinstance(source, bytes) and not hasattr(source, "read"):
        return _split_rows(list(source))
    raise GaintreeError(f"A {type(source).__name__} is not a table. {_KINDS}")


def _split_array(array: Any) -> tuple[Sequence[Any] | None, Sequence[Any]]:
    if array.dtype.names:
        return array.dtype.names, [array[name] for name in array.dtype.names]
    if array.ndim != 2:
        raise GaintreeError(f"The array has the shape {array.shape}. Give a 2-D array, one row per case.")
    return None, list((np.asarray(array) if isinstance(array, np.matrix) else array).T)


def _split_rows(rows: list[Any]) -> tuple[Sequence[Any] | None, Sequence[Any]]:
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in rows]
    if all(isinstance(row, Mapping) for row in rows):
        shapes = [shape for shape, _ in Counter(map(tuple, rows)).most_common()]
        # The last column, which is the default target, is the one that most rows have last.
        last = shapes[0][-1:] if shapes else ()
        names = [*dict.fromkeys(key for shape in shapes for key in shape if key not in last), *last]
        limits.check_width(len(names))
        limits.check_density(len(rows) * len(names), sum(map(len, rows)))
        return names, [[row.get(name) for row in rows] for name in names]
    if not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        raise GaintreeError(f"The list holds something other than rows. {_KINDS}")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise GaintreeError(
                f"Row {number} has {len(row)} cells, and row 1 has {len(rows[0])}. Make them equal."
            )
    return None, list(zip(*rows, strict=True))


def _source_column(column: Any) -> SourceColumn:
    library = _library(column)
    if library == "pandas":
        return PandasColumn(column)
    if not library:
        return _ArrayColumn(column) if isinstance(column, np.ndarray) else ListColumn(list(column))
    require_polars()
    if library == "pyarrow":
        from gaintree.table.formats.arrow_columns import arrow_column

        return arrow_column(column)
    from gaintree.table.formats.polars_columns import PolarsColumn

    return PolarsColumn(lambda: column)


@dataclass(frozen=True)
class _ArrayColumn(SourceColumn):
    array: Any

    def cells(self) -> Cells:
        return from_array(self.array)

    def series(self) -> "pl.Series":
        import polars as pl

        if self.array.dtype.kind in "iufb" and not np.ma.is_masked(self.array):
            return pl.Series(np.asarray(self.array), nan_to_null=True)
        return series_of(list(self.array) if self.array.dtype.kind in "mM" else self.array.tolist())
