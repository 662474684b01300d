"""Turns a pandas column into cells, and decides whether a frame's index is a column."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from gaintree.model.provenance import Notice
from gaintree.table.cells import Cells, Numbers, code_type
from gaintree.table.formats.python_values import from_array, from_codes, from_objects, series_of
from gaintree.table.raw_table import LONG, Request, SourceColumn
from gaintree.table.values.spelling import list_items

if TYPE_CHECKING:
    import polars as pl

UNNAMED_INDEX = "__index_level_"


@dataclass(frozen=True)
class PandasColumn(SourceColumn):
    column: Any

    def cells(self) -> Cells:
        column, dtype = self.column, self.column.dtype
        if dtype.name == "category":
            codes = np.asarray(column.array.codes)
            return from_codes(dtype.categories.tolist(), codes, categorical=True, ordered=dtype.ordered)
        if dtype.name.startswith("dictionary"):  # Categories that are held by Arrow.
            from gaintree.table.formats.arrow_columns import arrow_column

            return arrow_column(column.array.__arrow_array__()).cells()
        if getattr(dtype, "tz", None):
            return from_array(column.array.tz_convert(None).to_numpy())
        if isinstance(dtype, np.dtype) and dtype.kind != "O":
            return from_array(column.to_numpy())
        if dtype.kind in "iuf":
            values = column.to_numpy(dtype=np.float64, na_value=np.nan)
            return Numbers(values, spelled=lambda: from_objects(column.tolist()).texts())
        return self._as_text() or from_objects(column.tolist())

    def _as_text(self) -> Cells | None:
        """pandas finds the distinct strings far sooner than a loop would. None if any cell is not text."""
        if not any(isinstance(cell, str) for cell in self.column.array[:100]):
            return None
        try:
            codes, distinct = _factorize(self.column)
        except TypeError:  # A cell such as a list has no hash.
            return None
        values = distinct.tolist()
        if not all(isinstance(each, str) for each in values):
            return None
        return from_codes(values, codes, categorical=False)

    def series(self) -> "pl.Series":
        import polars as pl

        if isinstance(self.column.dtype, np.dtype) and self.column.dtype.kind in "iufb":
            return pl.Series(self.column.to_numpy(), nan_to_null=True)
        return series_of(self.column.tolist())


def _factorize(column: Any) -> tuple[Any, Any]:
    """Each row's code, which is -1 for a missing cell, and the distinct values.

    A long column of objects mostly refers to a few strings. Comparing their addresses first reads a million
    rows of 20 such columns five times as fast.
    """
    if column.dtype != object or len(column) < LONG or len(set(map(id, column.array[:1000]))) > 200:
        codes, distinct = column.array.factorize()
        return codes, distinct
    objects, factorize = column.to_numpy(), sys.modules["pandas"].factorize
    by_address, addresses = factorize(np.frombuffer(objects.tobytes(), np.intp), size_hint=256)
    example_row = np.empty(len(addresses), np.intp)
    example_row[by_address] = np.arange(len(objects))
    codes, distinct = factorize(objects[example_row])
    return codes.astype(code_type(len(distinct))).take(by_address), distinct


def _names_in_use(request: Request) -> set[str]:
    """The columns that the model or an option names."""
    options, schema = request.options, request.schema
    lists = (*options.ignore, *options.keep, *options.categorical, *options.numeric, *options.verbatim)
    names = {options.target, options.weight, *lists, *(name for each in lists for name in list_items(each))}
    if schema:
        names |= {*schema.names, schema.target.name, schema.weight}
    return set(filter(None, names))


def index_levels(frame: Any, request: Request) -> dict[str, Any]:
    """An index labels the rows, so it is a column only where it is asked for by name."""
    wanted = _names_in_use(request).intersection(frame.index.names).difference(frame.columns)
    return {name: frame.index.get_level_values(name) for name in frame.index.names if name in wanted}


def with_saved_index(
    names: Sequence[str], metadata: Mapping[str, Any], request: Request
) -> tuple[list[int], list[Notice]]:
    """The places of the columns to read, in a table that pandas saved with its index after the columns.

    The index is treated as in the frame itself, except that a named one is passed on with predictions.
    """
    index = [name for name in metadata.get("index_columns", []) if name in names]
    named = [name for name in index if not name.startswith(UNNAMED_INDEX)]
    kept = [name for name in named if request.schema or name in _names_in_use(request)]
    places = [*map(names.index, kept), *(place for place, name in enumerate(names) if name not in index)]
    return places, [Notice("saved_index", {"column": name}) for name in named if name not in kept]
