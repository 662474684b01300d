"""Reads a table whose target or weights are given apart from it, by adding them as columns."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from gaintree.errors import GaintreeError
from gaintree.model.dataset import Dataset
from gaintree.model.parsing.typography import tidy
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.formats.sources import open_table
from gaintree.table.match import match_table
from gaintree.table.raw_table import RawTable
from gaintree.table.training_set import training_set


def read_training_apart(source: Any, y: Any, weights: Any, options: ReadOptions) -> Dataset:
    """As `read_training`. Either `y` or `weights` may be None."""
    source = source.to_frame() if type(source).__name__ == "Series" else source
    table = open_table(source, options, keep_every_row=y is not None)
    if y is not None:
        target = tidy(options.target or name_of(y) or _free_name("y", table))
        if target in table.names:
            raise GaintreeError(
                f"X has a column {target!r}, which is the name of y. "
                "Drop that column if it is the target, or give y another name with --target."
            )
        table, options = _with_column(table, target, y, "y"), structs.replace(options, target=target)
    if weights is None:
        return training_set(table, options)
    weight = _free_name("weight", table)
    dataset = training_set(
        _with_column(table, weight, weights, "--weight"), structs.replace(options, weight=weight)
    )
    # Tables that are read for this tree later will not have the added column.
    return replace(dataset, schema=structs.replace(dataset.schema, weight=None, positions=tuple(table.names)))


def read_against_apart(source: Any, y: Any, weights: Any, schema: Schema, options: ReadOptions) -> Dataset:
    """As `read_against` with a target. `options.weight` overrules the schema's column of weights."""
    table = open_table(source, options, schema, keep_every_row=y is not None)
    weight = options.weight or schema.weight
    if y is not None:
        if schema.target.name in table.names:
            raise GaintreeError(f"The table has its own column {schema.target.name!r}. Leave out y.")
        table = _with_column(table, schema.target.name, y, "y")
    if weights is not None:
        weight = _free_name("weight", table)
        table = _with_column(table, weight, weights, "--weight")
    dataset = match_table(
        table, structs.replace(schema, weight=weight), options, need_target=True, optional=()
    )
    return replace(dataset, schema=schema)


def name_of(y: Any) -> str | None:
    """The name of a Series, or of a frame's only column."""
    name = next(iter(y.columns), None) if type(y).__name__ == "DataFrame" else getattr(y, "name", None)
    return name if isinstance(name, str) and name else None


def _free_name(name: str, table: RawTable) -> str:
    while name in table.names:
        name += "_"
    return name


def _with_column(table: RawTable, name: str, values: Any, argument: str) -> RawTable:
    dimensions = len(getattr(values, "shape", ()))
    if isinstance(values, str | Mapping) or not hasattr(values, "__len__") or dimensions > 2:
        remedy = " To name the column to predict, use --target." if argument == "y" else ""
        raise GaintreeError(
            f"{argument} must be a list, an array or a Series with a value for each row.{remedy}"
        )
    if type(values).__module__.startswith("pandas") and not hasattr(values, "iloc"):
        values = sys.modules["pandas"].Series(values)  # An Index, a Categorical or another pandas array.
    column = open_table(values if dimensions == 2 else {name: values}, ReadOptions(), keep_every_row=True)
    if len(column.names) != 1:
        raise GaintreeError(f"{argument} has {len(column.names)} columns. Give one.")
    if column.height != table.height:
        raise GaintreeError(
            f"{argument} has {column.height:,} values, and the table has {table.height:,} rows."
        )
    last = len(table.names)
    return replace(
        table,
        names=[*table.names, name],
        load=lambda place: column.load(0) if place == last else table.load(place),
        typed=lambda place: column.typed(0) if place == last else table.typed(place),
    )
