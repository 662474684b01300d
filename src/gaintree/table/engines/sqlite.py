"""A SQLite file."""

import sqlite3
import zlib
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

import polars as pl

from gaintree.model.provenance import Provenance
from gaintree.model.sql_dialects import SQLITE
from gaintree.table.engines.sql_engine import Engine, frame_of_cursor, values_of

_TABLES = (
    "SELECT 'main', name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' "
    "ORDER BY 2"
)


class SQLite(Engine):
    title, dialect, failures = "SQLite", SQLITE, (sqlite3.Error,)
    has_arrays = False
    once = " LIMIT -1 OFFSET 0"
    random_key = "(gaintree_hash(ROW_NUMBER() OVER ()) << 16)"

    def __init__(self, path: Path, query: str | None) -> None:
        self.path, self.provenance = path.absolute(), Provenance(name=path.name, format="sqlite")
        self.choose_table(query, _TABLES)
        # SQLite's own .import leaves '' in a column of numbers, where a cell was empty.
        self.convert_columns(["NULLIF({}, '')"] * len(self.names))

    def run(self, sql: str) -> tuple[list[str], pl.DataFrame]:
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)) as connection:
            connection.create_function("gaintree_hash", 1, lambda row: zlib.crc32(b"%d" % hash((row, 0))))
            # Python notices Ctrl-C only while it runs Python code. That then ends the query.
            connection.set_progress_handler(lambda: None, 100_000)
            return frame_of_cursor(connection.execute(sql))

    def reason(self, error: BaseException) -> str:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_INTERRUPT:
            raise KeyboardInterrupt
        return str(error)

    def special_number(self, value: float) -> str:
        """SQLite has no NaN."""
        return "9e999" if value > 0 else "-9e999"

    def seconds(self, column: str, dtype: pl.DataType) -> str:
        raise AssertionError("SQLite has no type for dates or times.")

    def grouped_by_each(self, rows: str, keys: Sequence[str], measures: str) -> str:
        places = self.values([[str(place)] for place in range(len(keys))], "places", ["place"])
        key = " ".join(f"WHEN {place} THEN {key}" for place, key in enumerate(keys))
        coded = f"({rows}{self.once}) CROSS JOIN {places}"
        return f"SELECT first_key + CASE place {key} END, {measures} FROM {coded} GROUP BY 1"

    def values(self, rows: Sequence[Sequence[str]], name: str, columns: Sequence[str]) -> str:
        named = ", ".join(f"column{number} AS {column}" for number, column in enumerate(columns, 1))
        return f"(SELECT {named} FROM ({values_of(rows)})) AS {name}"
