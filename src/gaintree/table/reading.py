"""Reads a file, or a table in memory, as a Dataset.

A source is a path, "-" for standard input, a pandas, polars or Arrow table, a list of dicts, a dict of
columns, one dict as a row, a 2-D array, or a table in one of `engines/`.
"""

from collections.abc import Callable, Collection, Sequence
from functools import partial
from typing import Any

from msgspec import structs

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.provenance import Counted
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.engines.finding import find_engine
from gaintree.table.formats.sources import open_table, open_whole
from gaintree.table.match import match_table
from gaintree.table.raw_table import RawTable, Request
from gaintree.table.training_set import training_set, with_given_classes


def read_training(source: Any, options: ReadOptions) -> Dataset:
    """Decide what each column is, and leave out the rows and columns that a tree cannot use."""
    return read_or_count(source, Request(options), lambda table: training_set(table, options))


def read_against(
    source: Any,
    schema: Schema,
    options: ReadOptions,
    *,
    need_target: bool = False,
    optional: Collection[str] = (),
) -> Dataset:
    """Follow a model's schema. The attributes named in `optional` may be absent, and are then missing.

    With `need_target`, rows without a class or a weight are left out; otherwise every row is kept.
    """
    read = partial(match_table, schema=schema, options=options, need_target=need_target, optional=optional)
    if need_target:
        return read_or_count(source, Request(options, schema), read)
    return read(open_table(source, options, schema, keep_every_row=True))


def read_or_count(source: Any, request: Request, read: Callable[[RawTable], Dataset]) -> Dataset:
    """All rows or, if an engine holds more than --fetch-rows, a sample with a counter for the whole table."""
    engine = find_engine(source, request)
    if engine and engine.is_over_limit(request.options):
        from gaintree.table.counted.counted_table import counted_table

        return counted_table(engine, request, read)
    return read(open_whole(source, engine, request))


def read_as_counted(source: Any, schema: Schema, options: ReadOptions, counted: Counted) -> Dataset | None:
    """The table of a model that was counted in place, with the same cuts. None if it must be read whole."""
    if not (engine := find_engine(source, Request(structs.replace(options, fetch_rows=0), schema))):
        if counted.cuts:
            raise GaintreeError(
                f"This tree was counted in {counted.engine}, with numbers cut into ranges. To check "
                "it, give the table in a database or as Parquet."
            )
        return None
    from gaintree.table.counted.counted_table import counted_table

    read = partial(match_table, schema=schema, options=options, need_target=True, optional=())
    dataset = counted_table(engine, Request(options, schema), read)
    assert dataset.counter
    return dataset.counter.with_cuts(counted.cuts)


def encode_frame(
    source: Any, labels: Ints, classes: Sequence[str], weights: Floats | None, options: ReadOptions
) -> Dataset:
    """Attributes from a table, with class codes given apart. No row is dropped and no column set aside."""
    return with_given_classes(open_table(source, options), labels, classes, weights, options)
