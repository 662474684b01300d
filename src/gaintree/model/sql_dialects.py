"""What differs between SQL engines, for counting and for exported rules. SQLGlot does all quoting."""

from collections.abc import Iterable
from dataclasses import dataclass

UNREADABLE = "-1.7e308"
"""Stands for a cell that `predict` would refuse, or that the query cannot read."""


@dataclass(frozen=True)
class Dialect:
    """In the pieces of SQL, {0} is a cell."""

    title: str
    sqlglot_name: str
    as_text: str = "CAST({0} AS TEXT)"
    """Compared letter by letter, also where the column's collation overlooks case or accents."""
    double_type: str = "DOUBLE"
    row_number: str = "ROW_NUMBER() OVER ()"
    materialized: str = "MATERIALIZED "
    """Keeps the engine from computing a subquery again wherever it is used."""
    materializing_column: str = ""
    """The same for Spark, which keeps the rows of a subquery only if a column could come out differently."""
    trim_end: str = "RTRIM({0}, '{1}')"
    is_text: str = ""
    number: str | None = None
    """A typed number as a double, with NULL for NaN. None if the cell must be read as text."""
    infinity: str = "'{sign}Infinity'"
    moment: str | None = None
    """A typed date or time stamp, in seconds since 1970 UTC."""
    time: str | None = None
    duration: str | None = None

    def text(self, value: str) -> str:
        from sqlglot import exp

        # Spark replaces ${name} even between quotes. It reads \{ as {.
        literal = exp.Literal.string(value).sql(self.sqlglot_name, copy=False)
        return literal.replace("${", r"$\{") if self is SPARK else literal

    def texts(self, values: Iterable[str]) -> str:
        return f"({', '.join(map(self.text, values))})"

    def identifier(self, *parts: str, prefix: str = "") -> str:
        from sqlglot import exp

        quoted = (exp.to_identifier(part, quoted=True).sql(self.sqlglot_name, copy=False) for part in parts)
        name = prefix + ".".join(quoted)
        return f"IDENTIFIER({self.text(name)})" if self is SPARK and "${" in name else name

    def cell_name(self, column: str, prefix: str = "") -> str:
        """A column's name within the query. SQLite renames a subquery's columns called true or false."""
        is_renamed = self.sqlglot_name == "sqlite" and column.lower() in ("true", "false")
        return self.identifier(f"{column} (column)" if is_renamed else column, prefix=prefix)


def _or_unreadable(value: str) -> str:
    """An engine may make NULL of what it cannot convert. That must not pass for missing."""
    return f"COALESCE({value}, IF({{0}} IS NULL, NULL, {UNREADABLE}))"


_POSTGRESQL_EPOCH = "CAST(EXTRACT(EPOCH FROM {0}) AS DOUBLE PRECISION)"

PORTABLE = Dialect("SQLite 3.35+ / DuckDB", "sqlite")
SQLITE = Dialect(
    "SQLite 3.35+",
    "sqlite",
    is_text="TYPEOF({0}) = 'text'",
    # Any column may hold text, and CAST would make 0 of it.
    number="CASE WHEN {0} = CAST({0} AS NUMERIC) THEN CAST({0} AS DOUBLE)\n"
    f"      WHEN LOWER(TRIM({{0}})) NOT IN (SELECT marker FROM number_markers) THEN {UNREADABLE} END",
    infinity="{sign}9e999",
)
DUCKDB = Dialect(
    "DuckDB",
    "duckdb",
    as_text="CAST({0} AS TEXT) COLLATE C",
    is_text="TYPEOF({0}) = 'VARCHAR'",
    # DuckDB skips comparisons by the range that a Parquet file states, which leaves out NaN. IF widens it.
    number="NULLIF(IF({0} IS NULL, 'NaN', CAST({0} AS DOUBLE)), 'NaN')",
    # With EXTRACT, DuckDB 2.0 misjudges the range of a TIMESTAMP_NS, and skips comparisons.
    moment=_or_unreadable("EPOCH({0})"),
    time="EPOCH({0})",
    duration="EPOCH({0})",
)
POSTGRESQL = Dialect(
    "PostgreSQL",
    "postgres",
    as_text='CAST({0} AS TEXT) COLLATE "default"',
    double_type="DOUBLE PRECISION",
    is_text="PG_TYPEOF({0}) IN ('text', 'varchar', 'char')",
    number="NULLIF(CAST({0} AS DOUBLE PRECISION), 'NaN')",
    moment=_POSTGRESQL_EPOCH,
    time=_POSTGRESQL_EPOCH,
    duration=_POSTGRESQL_EPOCH,
)
SPARK = Dialect(
    "Spark",
    "spark",
    as_text="CAST({0} AS STRING)",
    # ROW_NUMBER would move the whole table to one machine.
    row_number="MONOTONICALLY_INCREASING_ID() + 1",
    materialized="",
    materializing_column=" SPARK_PARTITION_ID(),",
    trim_end="TRIM(TRAILING '{1}' FROM {0})",
    is_text="TYPEOF({0}) = 'string'",
    number=f"NULLIF({_or_unreadable('TRY_CAST({0} AS DOUBLE)')}, 'NaN')",
    # A plain CAST would take a date, or a time stamp without a zone, to be in the session's time zone.
    moment=_or_unreadable(
        "UNIX_MICROS(CASE WHEN TYPEOF({0}) = 'timestamp' THEN CAST({0} AS TIMESTAMP)\n"
        "      WHEN TYPEOF({0}) IN ('date', 'timestamp_ntz')\n"
        "      THEN CAST(CAST({0} AS TIMESTAMP_NTZ) || 'Z' AS TIMESTAMP) END) / 1e6"
    ),
    # Spark's type for a time of day is off by default, so this takes text such as 08:15.
    time=_or_unreadable(
        "UNIX_MICROS(CAST(TRY_CAST('1970-01-01 ' || {0} AS TIMESTAMP_NTZ) || 'Z' AS TIMESTAMP)) / 1e6"
    ),
    duration=_or_unreadable("CAST(CAST(TRY_CAST({0} AS INTERVAL SECOND) AS DECIMAL(20, 6)) AS DOUBLE)"),
)
DIALECTS = {None: PORTABLE, "sqlite": SQLITE, "duckdb": DUCKDB, "postgresql": POSTGRESQL, "spark": SPARK}
