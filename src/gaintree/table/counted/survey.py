"""Finds out what a table in an engine holds, from a sample and the rows whose values it lacks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from gaintree.errors import GaintreeError
from gaintree.model.dataset import Dataset
from gaintree.table.counted.coding import FINITE, KeyColumn, Seen, needs_cast, see
from gaintree.table.counted.quantiles import FEW_VALUES
from gaintree.table.engines.sql_engine import ROWS, Engine
from gaintree.table.match import find_columns
from gaintree.table.raw_table import RawTable

MOST_SAMPLED_ROWS, FEWEST_SAMPLED_ROWS, MOST_SAMPLED_CELLS = 100_000, 1_000, 4_000_000
NEW_ROWS_AT_ONCE = 20_000
_KEYS = 1 << 48


class Totals(NamedTuple):
    new_rows: int
    without_target: int
    rows: int
    """Those that have a target and a weight. The rest is over them."""
    weight: float
    lightest: float
    lowest: list[float]
    highest: list[float]
    """These two are per attribute, as keys, and NaN for one that is listed."""


@dataclass(frozen=True)
class Survey:
    engine: Engine
    sample: pl.DataFrame
    dataset: Dataset
    """Of the sample and the added rows. Its schema is that of the whole table."""
    table_names: list[str]
    attributes: list[Seen]
    target: Seen
    weight: str
    """As SQL, like the next."""
    usable: str
    totals: Totals


def survey(
    engine: Engine,
    fetch_rows: int | None,
    as_table: Callable[[pl.DataFrame], RawTable],
    read: Callable[[RawTable], Dataset],
) -> Survey:
    rows = sample = _sample(engine, fetch_rows)
    asked = ""
    while True:
        table = as_table(rows)
        dataset = read(table)
        attributes, target, weight = _columns(engine, table, rows, dataset)
        has_target = (
            f"({target.source.sql} IS NOT NULL AND NOT {target.source.is_among(target.missing_keys)})"
        )
        usable = has_target if weight == "1" else f"{has_target} AND {weight} > 0"
        is_new = f"{usable} AND ({' OR '.join(each.is_new for each in (target, *attributes))})"
        if weight != "1":
            # Reading such a row refuses its weight, or changes what the weights are taken for.
            fraction = (
                ""
                if dataset.schema.weighted or (dataset.row_weights() % 1).any()
                else f" OR {weight} <> ROUND({weight})"
            )
            is_new += (
                f" OR {has_target} AND ({weight} IS NULL OR {weight} < 0 OR NOT {weight} {FINITE}{fraction})"
            )
        if is_new == asked:
            raise GaintreeError(
                f"{engine.title} has values that change as they are read, or of a type that cannot be "
                "counted in place. Cast the columns to numbers or text, or raise --fetch-rows."
            )
        asked, totals = is_new, _totals(engine, attributes, weight, has_target, usable, is_new)
        if not totals.new_rows:
            return Survey(engine, sample, dataset, table.names, attributes, target, weight, usable, totals)
        added = _new_rows(engine, [target, *attributes], is_new)
        rows = pl.concat([rows, added], how="vertical_relaxed")


def _sample(engine: Engine, fetch_rows: int | None) -> pl.DataFrame:
    """Rows are drawn by position, since a hash of their cells would take all copies of a row or none."""
    most = min(MOST_SAMPLED_ROWS, MOST_SAMPLED_CELLS // len(engine.names))
    wanted = max(FEWEST_SAMPLED_ROWS, most if fetch_rows is None else min(most, fetch_rows))
    columns = ", ".join(f"c{at}" for at in range(len(engine.names)))
    keyed = f"SELECT *, {engine.random_key} & {_KEYS - 1} AS drawn FROM {ROWS}"
    found = engine.fetch(
        f"SELECT {columns}, drawn FROM ({keyed}) AS keyed WHERE drawn < {_KEYS * wanted // engine.height}"
    )
    # Engines hand over rows in any order.
    return engine.restore_types(found.sort(found.columns[-1]).drop(found.columns[-1]).head(wanted))


def _columns(
    engine: Engine, table: RawTable, rows: pl.DataFrame, dataset: Dataset
) -> tuple[list[Seen], Seen, str]:
    schema = dataset.schema
    names = find_columns([*schema.names, schema.target.name, *filter(None, [schema.weight])], table.names)
    sources = {
        name: KeyColumn(engine, place := table.names.index(found), rows.dtypes[place])
        for name, found in names.items()
    }
    assert dataset.cells
    used = dataset.cells()
    attributes = [
        see(column, sources[column.name], used, cells, FEW_VALUES)
        for column, cells in zip(schema.attributes, dataset.columns, strict=True)
    ]
    for name in filter(None, [schema.weight, schema.target.name if schema.is_regression else None]):
        if name in sources and not sources[name].is_number:
            raise needs_cast(name)
    source = sources[schema.target.name]
    target = see(
        schema.target, source, used, dataset.labels if dataset.targets is None else dataset.targets, 0
    )
    weight = sources.get(schema.weight or "")
    # A row that has a weight and was still left out has a target that means missing.
    weighed = rows.filter(weight.keys(rows) > 0) if weight and weight.is_number else rows
    keys = source.keys(weighed).drop_nulls().unique().sort()
    target.meanings.update(
        dict.fromkeys(keys.filter(~keys.is_in(source.keys(used).implode())).to_list(), np.nan)
    )
    return attributes, target, f"CAST({weight.sql} AS {engine.double})" if weight else "1"


def _totals(
    engine: Engine, attributes: list[Seen], weight: str, has_target: str, usable: str, is_new: str
) -> Totals:
    unlisted = [at for at, each in enumerate(attributes) if not each.is_listed]
    parts = [
        f"CASE WHEN {is_new} THEN 1 END AS is_new",
        f"CASE WHEN {has_target} THEN 1 END AS has_target",
        f"CASE WHEN {usable} THEN {weight} END AS weight",
        *(f"{attributes[at].number} AS number{at}" for at in unlisted),
    ]
    sums = ["COUNT(is_new)", "COUNT(*) - COUNT(has_target)", "COUNT(weight)", "SUM(weight)", "MIN(weight)"]
    sums += [f"{end}(CASE WHEN weight > 0 THEN number{at} END)" for end in ("MIN", "MAX") for at in unlisted]
    found = engine.fetch(f"SELECT {', '.join(sums)} FROM (SELECT {', '.join(parts)} FROM {ROWS}) AS checked")
    new_rows, without_target, rows, total, lightest, *ends = found.cast(pl.Float64, strict=False).row(0)
    extremes = np.full((2, len(attributes)), np.nan)
    extremes[:, unlisted] = np.array(ends, float).reshape(2, -1)
    return Totals(int(new_rows), int(without_target), int(rows), total, lightest, *extremes.tolist())


def _new_rows(engine: Engine, seen: list[Seen], is_new: str) -> pl.DataFrame:
    """One row for each new value, or each combination of them."""
    columns = ", ".join(f"c{at}" for at in range(len(engine.names)))
    values = ", ".join(f"CASE WHEN {each.is_new} THEN {each.source.sql} END" for each in seen)
    numbered = (
        f"SELECT *, ROW_NUMBER() OVER (PARTITION BY {values} ORDER BY {values}) AS repeat FROM {ROWS} "
        f"WHERE {is_new}"
    )
    found = engine.fetch(
        f"SELECT {columns} FROM ({numbered}) AS numbered WHERE repeat = 1 LIMIT {NEW_ROWS_AT_ONCE}"
    )
    return engine.restore_types(found)
