"""Fetches the only rows that leave an engine: a random sample, and some with values that it lacks."""

import polars as pl

from gaintree.table.counted.survey import Survey
from gaintree.table.engines.sql_engine import ROWS, Engine

MOST_SAMPLED_ROWS, FEWEST_SAMPLED_ROWS, MOST_SAMPLED_CELLS = 100_000, 1_000, 4_000_000
NEW_ROWS_AT_ONCE = 20_000
_KEYS = 1 << 48


def draw_sample(engine: Engine, fetch_rows: int | None) -> pl.DataFrame:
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


def new_rows(found: Survey) -> pl.DataFrame:
    """One row for each new value, or each combination of them."""
    engine = found.engine
    columns = ", ".join(f"c{at}" for at in range(len(engine.names)))
    values = ", ".join(f"CASE WHEN {each.is_new} THEN {each.source.sql} END" for each in found.watched)
    numbered = (
        f"SELECT *, ROW_NUMBER() OVER (PARTITION BY {values} ORDER BY {values}) AS repeat FROM {ROWS} "
        f"WHERE {found.is_new}"
    )
    rows = engine.fetch(
        f"SELECT {columns} FROM ({numbered}) AS numbered WHERE repeat = 1 LIMIT {NEW_ROWS_AT_ONCE}"
    )
    return engine.restore_types(rows)
