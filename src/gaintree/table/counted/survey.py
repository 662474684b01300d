"""What some fetched rows show of a table in an engine, and the SQL that tells where the rest differs."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from gaintree.model.dataset import MISSING, Dataset
from gaintree.model.schema import Column
from gaintree.table.counted.coding import FINITE, KeyColumn, Seen, needs_cast, see
from gaintree.table.counted.quantiles import FEW_VALUES
from gaintree.table.engines.sql_engine import ROWS, Engine
from gaintree.table.match import find_columns
from gaintree.table.raw_table import RawTable


@dataclass(frozen=True)
class Survey:
    engine: Engine
    dataset: Dataset
    table_names: list[str]
    attributes: list[Seen]
    target: Seen
    watched: list[Seen]
    """These, and the columns that are empty in the fetched rows."""
    weight: str
    """As SQL, like the rest."""
    has_target: str
    usable: str
    """The row has a target and a weight."""
    is_new: str
    """The fetched rows do not tell how to read it."""

    def rows_where(self, conditions: dict[str, str]) -> dict[str, int]:
        """How many usable rows meet each condition."""
        if not conditions:
            return {}
        counts = ", ".join(f"COUNT(CASE WHEN {each} THEN 1 END)" for each in conditions.values())
        found = self.engine.fetch(f"SELECT {counts} FROM {ROWS} WHERE {self.usable}")
        return dict(zip(conditions, found.row(0), strict=True))


def survey(engine: Engine, rows: pl.DataFrame, table: RawTable, dataset: Dataset) -> Survey:
    """`table` and `dataset` are `rows` as the usual reader reads them."""
    attributes, target, weight, empty = _columns(engine, table, rows, dataset)
    watched = [target, *attributes, *empty]
    has_target = f"({target.source.sql} IS NOT NULL AND NOT {target.source.is_among(target.missing_keys)})"
    usable = has_target if weight == "1" else f"{has_target} AND {weight} > 0"
    is_new = f"{usable} AND ({' OR '.join(engine.apart(each.is_new) for each in watched)})"
    if weight != "1":
        # Reading such a row refuses its weight, or changes what the weights are taken for.
        has_fractions = dataset.schema.weighted or (dataset.row_weights() % 1).any()
        fraction = "" if has_fractions else f" OR {weight} <> ROUND({weight})"
        is_new += (
            f" OR {has_target} AND ({weight} IS NULL OR {weight} < 0 OR NOT {weight} {FINITE}{fraction})"
        )
    return Survey(
        engine, dataset, table.names, attributes, target, watched, weight, has_target, usable, is_new
    )


def _columns(
    engine: Engine, table: RawTable, rows: pl.DataFrame, dataset: Dataset
) -> tuple[list[Seen], Seen, str, list[Seen]]:
    schema = dataset.schema
    empty = [each.column for each in dataset.set_aside if each.reason == "empty"]
    wanted = [*schema.names, schema.target.name, *filter(None, [schema.weight]), *empty]
    names = find_columns(wanted, table.names)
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
    nothing = np.full(len(used), MISSING)
    blanks = [see(Column(name=name, kind="category"), sources[name], used, nothing, 0) for name in empty]
    return attributes, target, engine.as_double(weight.sql) if weight else "1", blanks
