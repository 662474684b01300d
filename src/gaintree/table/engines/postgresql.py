"""A PostgreSQL server."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import unquote

import polars as pl
from numpy.typing import NDArray

from gaintree.errors import split_passwords
from gaintree.model.provenance import Provenance
from gaintree.model.sql_dialects import POSTGRESQL
from gaintree.runtime.locations import database_name
from gaintree.table.engines.sql_engine import ROWS, Engine, driver, frame_of_cursor

_TABLES = """SELECT nspname, relname FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
WHERE relkind IN ('r', 'p', 'v', 'm', 'f') AND nspname !~ '^pg_' AND nspname <> 'information_schema'
ORDER BY 2, 1"""
# Compiling our long expressions takes longer than it saves, and the planner underrates the rows of our joins.
_SETTINGS = "SET LOCAL jit = off; SET LOCAL enable_nestloop = off; SET LOCAL standard_conforming_strings = on"
_PLAIN = (
    "bool",
    "int2",
    "int4",
    "int8",
    "float4",
    "float8",
    "numeric",
    "date",
    "time",
    "timestamp",
    "timestamptz",
)
_IN_SECONDS = "MAKE_INTERVAL(secs => EXTRACT(EPOCH FROM {}))"
"""The driver gives a year another length than EPOCH, which counting and the exported rules use."""
_REAL = 700
SECONDS_TO_CONNECT = 10


class PostgreSQL(Engine):
    title, dialect, is_remote = "PostgreSQL", POSTGRESQL, True
    once = " OFFSET 0"
    random_key = "hashint8extended(ROW_NUMBER() OVER (), 0)"

    def __init__(self, url: str, query: str | None) -> None:
        self.psycopg = driver("psycopg", "postgres", "Reading from PostgreSQL")
        self.failures, self.provenance = (self.psycopg.Error,), Provenance(name="the database")
        # The driver would quote a password in its messages if it could not read the URL.
        url, passwords = split_passwords(url)
        with self.explaining_failures():
            given = self.psycopg.conninfo.conninfo_to_dict(f"postgresql://{url.partition('://')[2]}")
        self._login = {"connect_timeout": SECONDS_TO_CONNECT, "client_encoding": "UTF8", **given}
        self._login |= {key: unquote(password) for key, password in passwords.items()}
        self.provenance = Provenance(name=database_name(url), format="postgresql")
        self.choose_table(query, _TABLES)
        self.convert_columns(self._forms())

    def _forms(self) -> list[str]:
        """The server spells every type that is not plain, since the driver may spell it otherwise."""
        types = self.psycopg.postgres.types
        forms = {types[name].oid: "{}" for name in _PLAIN} | {types["interval"].oid: _IN_SECONDS}
        with (
            self.explaining_failures(),
            self._result(self.with_rows(f"SELECT * FROM {ROWS} LIMIT 0")) as cursor,
        ):
            return [forms.get(column.type_code, self.dialect.as_text) for column in cursor.description]

    @contextmanager
    def _result(self, sql: str) -> Iterator[Any]:
        """Each query has its own connection, so that a tree in a notebook holds no lock on the table."""
        from psycopg.types.numeric import FloatLoader

        with self.psycopg.connect(**self._login) as connection:
            connection.read_only = True
            connection.adapters.register_loader("numeric", FloatLoader)
            connection.execute(_SETTINGS)
            # A prepared query is a single statement, so it cannot end the read-only transaction.
            yield connection.execute(sql, prepare=True)
            connection.rollback()

    def run(self, sql: str) -> tuple[list[str], pl.DataFrame]:
        with self._result(sql) as cursor:
            names, frame = frame_of_cursor(cursor)
            types = zip(frame.columns, (column.type_code for column in cursor.description), strict=True)
            return names, frame.cast({name: pl.Float32 for name, code in types if code == _REAL})

    def reason(self, error: BaseException) -> str:
        return super().reason(error).rpartition("failed: ")[2].removeprefix("FATAL:")

    def seconds(self, column: str, dtype: pl.DataType) -> str:
        return f"EXTRACT(EPOCH FROM {column})"

    def item(self, numbers: NDArray[Any], sql_type: str, place: str) -> str:
        return f"(CAST('{{{str(numbers.tolist())[1:-1]}}}' AS {sql_type}[]))[{place}]"

    def digest(self) -> str:
        """Changes when any row does."""
        summed = self.fetch(
            f"SELECT CAST(SUM(hashtextextended(CAST({ROWS} AS TEXT), 0)) AS TEXT) FROM {ROWS}"
        )
        return repr([self.names, summed.item()])
