"""Opens a table that is already in memory, without importing the library that it came from."""

import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.cells import Cells, Numbers, Texts, code_type, text_of
from gaintree.table.formats.python_values import from_array, from_objects
from gaintree.table.layout.header import are_replaced, names_without_header
from gaintree.table.raw_table import LONG, RawTable, column_names, series_of
from gaintree.table.values.spelling import tidy

if TYPE_CHECKING:
    import polars as pl

_KINDS = "Give a path, a pandas, polars or Arrow table, a list of dicts, a dict of columns or a 2-D array."


def from_memory(source: Any, options: ReadOptions, schema: Schema | None) -> RawTable:
    names, columns = _split(source)
    if len(heights := {len(column) for column in columns}) > 1:
        raise GaintreeError(
            f"The columns have from {min(heights)} to {max(heights)} cells. Make them one length."
        )
    named = names is not None
    if isinstance(source, Mapping) and not source:
        heights = {1}
    elif not columns and schema:
        names, columns = [*schema.names, schema.target.name], [[]] * (len(schema.names) + 1)
    elif names is None or are_replaced(column_names(names), options, schema):
        names = names_without_header(len(columns), options, schema, "x{}".format)
    return RawTable(
        names=column_names(names or ()),
        height=max(heights, default=0),
        load=lambda place: _cells(columns[place]),
        typed=lambda place: _typed(columns[place]),
        named=named,
    )


def _library(value: Any) -> str:
    roots = (kind.__module__.partition(".")[0] for kind in type(value).__mro__)
    return next((root for root in roots if root in ("pandas", "polars", "pyarrow")), "")


def _split(source: Any) -> tuple[Sequence[Any] | None, Sequence[Any]]:
    """The names, if there are any, and the columns."""
    library = _library(source)
    if library == "pandas":
        if source.ndim == 1:
            return _split([source.to_dict()])
        return list(source.columns), [column for _, column in source.items()]
    if library == "polars" and hasattr(source, "collect"):
        return _split(source.collect())
    if library == "polars" and hasattr(source, "get_columns"):
        return source.columns, source.get_columns()
    if library == "pyarrow" and hasattr(source, "column_names"):
        return source.column_names, source.columns
    if hasattr(source, "__arrow_c_stream__"):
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
        # Whatever some rows add or lack, the last column is that of most rows.
        last = shapes[0][-1:] if shapes else ()
        names = [*dict.fromkeys(key for shape in shapes for key in shape if key not in last), *last]
        return names, [[row.get(name) for row in rows] for name in names]
    if not all(isinstance(row, list | tuple | np.ndarray) for row in rows):
        raise GaintreeError(f"The list holds something other than rows. {_KINDS}")
    for number, row in enumerate(rows, 1):
        if len(row) != len(rows[0]):
            raise GaintreeError(
                f"Row {number} has {len(row)} cells, and row 1 has {len(rows[0])}. Make them equal."
            )
    return None, list(zip(*rows, strict=True))


def _cells(column: Any) -> Cells:
    library = _library(column)
    if library == "pandas":
        return _from_pandas(column)
    if library:
        from gaintree.table.formats.polars_columns import from_polars

        return from_polars(_typed(column))
    return from_array(column) if isinstance(column, np.ndarray) else from_objects(list(column))


def _from_pandas(column: Any) -> Cells:
    dtype = column.dtype
    if dtype.name == "category":
        texts = [tidy(text_of(value)) for value in dtype.categories]
        order = tuple(texts) if dtype.ordered else ()
        return replace(_from_codes(texts, np.asarray(column.array.codes)), categorical=True, order=order)
    if getattr(dtype, "tz", None):
        return from_array(column.array.tz_convert(None).to_numpy())
    if isinstance(dtype, np.dtype) and dtype.kind != "O":
        return from_array(column.to_numpy())
    if dtype.kind in "iuf":
        values = column.to_numpy(dtype=np.float64, na_value=np.nan)
        return Numbers(values, spelled=lambda: from_objects(column.tolist()).texts())
    if isinstance(dtype, np.dtype) and (shared := _from_shared_objects(column.to_numpy())):
        return shared
    if len(column) and isinstance(column.iloc[int(column.head(100).notna().argmax())], str):
        try:
            codes, distinct = column.array.factorize()
        except TypeError:
            return from_objects(column.tolist())
        return _from_codes([tidy(text_of(value)) for value in distinct.tolist()], codes)
    return from_objects(column.tolist())


def _from_shared_objects(objects: Any) -> Texts | None:
    """A long column of text mostly refers to a few strings, and their addresses are quick to tell apart."""
    if len(objects) < LONG or not isinstance(objects[0], str) or len(set(map(id, objects[:1000]))) > 200:
        return None
    codes, addresses = sys.modules["pandas"].factorize(
        np.frombuffer(objects.tobytes(), np.intp), size_hint=256
    )
    example = np.empty(len(addresses), np.intp)
    example[codes] = np.arange(len(codes))
    return Texts([tidy(text_of(value)) for value in objects[example]], codes.astype(code_type(len(example))))


def _from_codes(values: list[str], codes: Any) -> Texts:
    """pandas gives a missing cell the code -1."""
    if codes.min(initial=0) < 0:
        values, codes = ["", *values], codes.astype(np.int32) + 1
    return Texts(values, codes.astype(code_type(len(values)), copy=False)).occurring()


def _typed(column: Any) -> "pl.Series":
    import polars as pl

    library = _library(column)
    if library in ("polars", "pyarrow"):
        # polars would take a name such as "*" for a pattern.
        series: pl.Series = column if library == "polars" else pl.Series(column)
        return series.alias("cells")
    dtype = getattr(column, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "iufb" and not np.ma.is_masked(column):
        return pl.Series(np.asarray(column), nan_to_null=True)
    dated = dtype is not None and dtype.kind == "M"
    return series_of(column.tolist() if dtype is not None and not dated else list(column))
