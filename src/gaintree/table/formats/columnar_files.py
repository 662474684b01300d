"""Reads Parquet and Feather (Arrow IPC) files."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, partial
from importlib.util import find_spec
from typing import Any

import polars as pl

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Provenance
from gaintree.table.formats.frames import from_memory
from gaintree.table.formats.pandas_columns import with_saved_index
from gaintree.table.formats.polars_columns import PolarsColumn
from gaintree.table.layout.header import final_names
from gaintree.table.raw_table import LONG, RawTable, Request, SourceColumn, from_columns

_ARROW_WRITER, _FOOTER = b"parquet-cpp-arrow", 100_000
"""pyarrow and R's arrow name themselves within this many bytes of the end of a file."""


def read_parquet(data: bytes, name: str, request: Request) -> RawTable:
    """A long file is read a column at a time, since text takes far more room unpacked than as codes."""
    with _undamaged(name, "Parquet"):
        frame = pl.scan_parquet(data)
        types = frame.collect_schema()
        height = frame.select(pl.len()).collect().item()
        metadata = json.loads(pl.read_parquet_metadata(data).get("pandas", "{}"))
    stored = types.names()
    saved_as = {each.get("field_name"): each for each in metadata.get("columns", [])}
    # Where pandas has not said which categories are ordered, only pyarrow can tell.
    ask_pyarrow = not metadata and _ARROW_WRITER in data[-_FOOTER:] and bool(find_spec("pyarrow"))
    whole = cache(lambda: frame.collect())

    def fetch(place: int) -> pl.Series:
        with _undamaged(name, "Parquet"):
            if height < LONG:  # Each read parses the list of columns again, which only a long table repays.
                return whole().to_series(place)
            return frame.select(pl.nth(place).alias("cells")).collect().to_series()

    def column(place: int) -> SourceColumn:
        field, pandas = stored[place], saved_as.get(stored[place], {})
        categorical = pandas.get("pandas_type") == "categorical"
        ordered = categorical and (pandas.get("metadata") or {}).get("ordered", False)
        needs_order = not request.schema and field not in request.options.ignore
        if types[field] == pl.Categorical and needs_order and (ordered or ask_pyarrow):
            return _with_its_order(data, field, name)
        return PolarsColumn(partial(fetch, place), categorical, ordered)

    places, notices = with_saved_index(stored, metadata, request)
    names = final_names((stored[place] for place in places), request)
    provenance = Provenance(format="parquet", notices=tuple(notices))
    return from_columns(names, list(map(column, places)), height, provenance=provenance)


def _with_its_order(data: bytes, field: str, name: str) -> SourceColumn:
    """polars does not keep the order of the categories that others wrote."""
    pa = _pyarrow(f"Column {field!r} of {name} holds ordered categories")
    from pyarrow import parquet

    from gaintree.table.formats.arrow_columns import arrow_column

    with _undamaged(name, "Parquet"):
        return arrow_column(parquet.ParquetFile(pa.BufferReader(data)).read([field]).column(0))


def read_feather(data: bytes, name: str, request: Request) -> RawTable:
    """By pyarrow, since polars keeps neither the order of categories nor which column was pandas' index."""
    pa = _pyarrow(f"{name} is a Feather or Arrow file")
    from pyarrow import feather

    with _undamaged(name, "Feather"):
        is_stream = data.startswith(b"\xff")
        table = (
            pa.ipc.open_stream(data).read_all() if is_stream else feather.read_table(pa.BufferReader(data))
        )
        table.validate(full=True)
    return from_memory(table, request).noting(format="feather")


def _pyarrow(reason: str) -> Any:
    if not find_spec("pyarrow"):
        raise GaintreeError(f"{reason}, which needs pyarrow. Run pip install 'gaintree[arrow]'.")
    import pyarrow

    return pyarrow


@contextmanager
def _undamaged(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError):
        raise GaintreeError(
            f"{name} is a damaged or incomplete {kind} file, or has a column of a type that cannot be read, "
            "such as a decimal of over 38 digits. Save it again, without any such column."
        ) from None
