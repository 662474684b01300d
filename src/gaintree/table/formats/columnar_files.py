"""Reads Parquet and Feather (Arrow IPC) files."""

from functools import cache, partial

import polars as pl

from gaintree.model.provenance import Provenance
from gaintree.table.formats.arrow_files import require_pyarrow, undamaged
from gaintree.table.formats.frames import from_memory
from gaintree.table.formats.parquet_metadata import ParquetMetadata
from gaintree.table.layout.header import final_names
from gaintree.table.raw_table import LONG, RawTable, Request, from_columns


def read_parquet(data: bytes, name: str, request: Request) -> RawTable:
    """A long file is read a column at a time, since text takes far more room unpacked than as codes."""
    with undamaged(name, "Parquet"):
        frame = pl.scan_parquet(data)
        types = frame.collect_schema()
        height = frame.select(pl.len()).collect().item()
    stored = types.names()
    metadata = ParquetMetadata([data], stored, name, request)
    whole = cache(lambda: frame.collect())

    def fetch(place: int) -> pl.Series:
        with undamaged(name, "Parquet"):
            if height < LONG:  # Each read parses the list of columns again, which only a long table repays.
                return whole().to_series(place)
            return frame.select(pl.nth(place).alias("cells")).collect().to_series()

    names = final_names((stored[place] for place in metadata.places), request)
    columns = [
        metadata.column(stored[place], types[stored[place]], partial(fetch, place))
        for place in metadata.places
    ]
    provenance = Provenance(format="parquet", notices=tuple(metadata.notices))
    return from_columns(names, columns, height, provenance=provenance)


def read_feather(data: bytes, name: str, request: Request) -> RawTable:
    """By pyarrow, since polars keeps neither the order of categories nor which column was pandas' index."""
    pa = require_pyarrow(f"{name} is a Feather or Arrow file")
    from pyarrow import feather

    with undamaged(name, "Feather"):
        is_stream = data.startswith(b"\xff")
        table = (
            pa.ipc.open_stream(data).read_all() if is_stream else feather.read_table(pa.BufferReader(data))
        )
        table.validate(full=True)
    return from_memory(table, request).noting(format="feather")
