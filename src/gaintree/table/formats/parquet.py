"""Reads a long Parquet file a column at a time, since text takes far more room unpacked than as codes."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import polars as pl

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Provenance
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.formats.polars_columns import from_polars
from gaintree.table.layout.header import are_replaced, names_without_header
from gaintree.table.raw_table import LONG, RawTable, column_names, default_name


def read_parquet(data: bytes, name: str, options: ReadOptions, schema: Schema | None) -> RawTable:
    with _undamaged(name):
        frame = pl.scan_parquet(data)
        stored = frame.collect_schema().names()
        height = frame.select(pl.len()).collect().item()
        index = json.loads(pl.read_parquet_metadata(data).get("pandas", "{}")).get("index_columns", [])
    # pandas saves its index after the columns, where it would be taken for the target.
    places = [place for place, each in enumerate(stored) if not each.startswith("__index_level_")]
    places.sort(key=lambda place: stored[place] not in index)
    names = column_names(stored[place] for place in places)
    if are_replaced(names, options, schema):
        names = column_names(names_without_header(len(names), options, schema, default_name))

    # Each read parses the list of columns again, which only a long table makes up for.
    whole = cache(lambda: frame.collect()) if height < LONG else None

    def typed(place: int) -> pl.Series:
        with _undamaged(name):
            if whole:
                return whole().to_series(places[place]).alias("cells")
            return frame.select(pl.nth(places[place]).alias("cells")).collect().to_series()

    return RawTable(
        names=names,
        height=height,
        load=lambda place: from_polars(typed(place)),
        typed=typed,
        provenance=Provenance(format="parquet"),
    )


@contextmanager
def _undamaged(name: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError):
        raise GaintreeError(f"{name} is a damaged or incomplete Parquet file. Save it again.") from None
