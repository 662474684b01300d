"""What gaintree needs of an engine: to run a query on one table, and the few words that differ in its SQL."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from importlib import import_module
from typing import Any

import polars as pl
from numpy.typing import NDArray

from gaintree.errors import GaintreeError, suggestion
from gaintree.model.provenance import Provenance
from gaintree.model.sql_dialects import Dialect
from gaintree.options.declarations import ReadOptions
from gaintree.runtime.locations import is_select
from gaintree.table.formats.polars_columns import PolarsColumn
from gaintree.table.layout.header import final_names
from gaintree.table.raw_table import RawTable, Request, SourceColumn, column_names, from_columns

ROWS = "gaintree_rows"
"""The table's name in every query. Its columns are c0, c1 and so on, so their own names are never written."""
MOST_FETCHED_ROWS, MOST_FETCHED_CELLS = 1_000_000, 30_000_000
_BATCH = 20_000


class Engine(ABC):
    title: str
    dialect: Dialect
    is_remote = False
    """The rows may be far more than this machine could ever hold."""
    failures: tuple[type[BaseException], ...]
    """What the driver raises when a connection or a query fails."""
    provenance: Provenance
    select: str
    """The query that gives the table."""

    has_arrays = True
    once = ""
    """Ends a subquery, so that its columns are worked out once and not wherever they are used."""
    random_key: str
    """A whole number for each row that looks random, but is the same in every run."""

    @abstractmethod
    def run(self, sql: str) -> tuple[list[str], pl.DataFrame]:
        """The names of the result's columns, which need not be distinct, and the result."""

    @abstractmethod
    def seconds(self, column: str, dtype: pl.DataType) -> str:
        """A date, a time or a duration as seconds."""

    def item(self, numbers: NDArray[Any], sql_type: str, place: str) -> str:
        """One of these numbers, by its place from 1."""
        raise NotImplementedError

    def grouped_by_each(self, rows: str, keys: Sequence[str], measures: str) -> str:
        """Group `rows` by first_key plus each key in turn, giving that and the measures. No sums coincide."""
        names = [f"key{place}" for place in range(len(keys))]
        keyed = ", ".join(f"first_key + ({key}) AS {name}" for key, name in zip(keys, names, strict=True))
        return (
            f"SELECT COALESCE({', '.join(names)}), {measures} FROM (SELECT *, {keyed} FROM "
            f"({rows}{self.once}) AS coded) AS keyed "
            f"GROUP BY GROUPING SETS ({', '.join(names)})"
        )

    def apart(self, expression: str) -> str:
        """A long expression, in the form that the engine evaluates fastest."""
        return expression

    def keep(self, columns: Sequence[tuple[str, int]], rows: str) -> "Engine | None":
        """A copy of these expressions over `rows` that is quicker to read again, if the engine can hold one.

        With each expression comes the number of codes that it can give, or 0 if it gives a double.
        """
        return None

    def values(self, rows: Sequence[Sequence[str]], name: str, columns: Sequence[str]) -> str:
        """A small table, to join with."""
        return f"({values_of(rows)}) AS {name}({', '.join(columns)})"

    def literal(self, value: str | float) -> str:
        if isinstance(value, str):
            return self.dialect.text(value)
        # With an exponent, so that no engine takes it for a decimal.
        return f"{value:.16e}" if isinstance(value, float) else str(value)

    def special_number(self, value: float) -> str:
        """NaN or an infinity."""
        return self.as_double(self.literal(str(value).replace("inf", "Infinity").replace("nan", "NaN")))

    def fraction(self, column: str) -> str:
        """A column of floats or decimals, as a double."""
        return self.as_double(column)

    def as_double(self, expression: str) -> str:
        return f"CAST({expression} AS {self.dialect.double_type})"

    @cached_property
    def names(self) -> list[str]:
        with self.explaining_failures():
            names = self.run(f"SELECT * FROM ({self.select}\n) AS {ROWS} LIMIT 0")[0]
        column_names(names)  # Refuses two columns of one name.
        return names

    @cached_property
    def height(self) -> int:
        return int(self.fetch(f"SELECT COUNT(*) FROM {ROWS}").item())

    def with_rows(self, sql: str, steps: Mapping[str, str] = {}) -> str:
        """Complete a query on `ROWS`, or on the subqueries that `steps` names."""
        named = "".join(f", {name} AS ({step})" for name, step in steps.items())
        columns = ", ".join(f"c{at}" for at in range(len(self.names)))
        return f"WITH {ROWS}({columns}) AS ({self.select}\n){named} {sql}"

    def convert_columns(self, forms: Sequence[str]) -> None:
        """From now on, read each column through its piece of SQL, in which {} is the cell."""
        columns = [f"c{at}" for at in range(len(forms))]
        converted = ", ".join(form.format(column) for form, column in zip(forms, columns, strict=True))
        self.select = (
            f"WITH {ROWS}_raw({', '.join(columns)}) AS ({self.select}\n) SELECT {converted} FROM {ROWS}_raw"
        )

    def fetch(self, sql: str, steps: Mapping[str, str] = {}) -> pl.DataFrame:
        with self.explaining_failures():
            return self.run(self.with_rows(sql, steps))[1]

    def all_rows(self) -> pl.DataFrame:
        return self.fetch(f"SELECT * FROM {ROWS}")

    def restore_types(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Rows of the table, as `all_rows` would give them."""
        return rows

    def is_over_limit(self, options: ReadOptions) -> bool:
        """Whether the table has more rows than --fetch-rows allows."""
        default = min(MOST_FETCHED_ROWS, MOST_FETCHED_CELLS // max(len(self.names), 1))
        return self.height > (default if options.fetch_rows is None else options.fetch_rows)

    def as_table(self, rows: pl.DataFrame, request: Request) -> RawTable:
        """`rows` has the table's columns in order, under any names."""
        columns = list(map(self.source_column, self.names, rows.get_columns()))
        return from_columns(final_names(self.names, request), columns, len(rows), provenance=self.provenance)

    def source_column(self, name: str, cells: pl.Series) -> SourceColumn:
        return PolarsColumn(lambda: cells)

    @contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except self.failures as error:
            reason = " ".join(self.reason(error).split()).rstrip(".!")
            raise GaintreeError(
                f"{self.title} could not read {self.provenance.name or 'the table'}: {reason}."
            ) from None

    def reason(self, error: BaseException) -> str:
        return str(error).strip().partition("\n")[0]

    def choose_table(self, query: str | None, listing: str) -> None:
        """Set `select` from --query. `listing` is a query for each table's schema and name."""
        with self.explaining_failures():
            listed = self.run(listing)[1].rows()
        found = listed if query is None else _tables_named(query, listed)
        if query and not found and is_select(query):
            self.select = re.sub(r";\s*(--.*\s*)*\Z", "", query)
            return
        source, names = self.provenance.name, [name for _, name in listed]
        if not listed:
            raise GaintreeError(f"{source} has no table.")
        shown = [name if names.count(name) == 1 else f"{schema}.{name}" for schema, name in listed]
        if query is not None and not found:
            raise GaintreeError(
                f"--query: {source} has no table or view {query!r}. {suggestion(query, shown)}"
            )
        if len(found) > 1:
            choices = [each for each, table in zip(shown, listed, strict=True) if table in found]
            more = f" and {len(choices) - 10} more" if len(choices) > 10 else ""
            raise GaintreeError(
                f"{source} has several tables: {', '.join(choices[:10])}{more}. Name one with --query."
            )
        self.select = f"SELECT * FROM {self.dialect.identifier(*found[0])}"


def values_of(rows: Sequence[Sequence[str]]) -> str:
    return "VALUES " + ", ".join(f"({', '.join(row)})" for row in rows)


def _tables_named(given: str, tables: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """With or without its schema. Quotes and letter case are overlooked if nothing matches exactly."""

    def matching(spelled: Callable[[str], str]) -> list[tuple[str, str]]:
        return [each for each in tables if spelled(given) in map(spelled, (each[1], ".".join(each)))]

    return matching(str) or matching(lambda name: name.replace('"', "").strip().casefold())


def driver(module: str, extra: str, purpose: str) -> Any:
    try:
        return import_module(module)
    except ImportError:
        raise GaintreeError(f"{purpose} needs {module}. Run pip install 'gaintree[{extra}]'.") from None


def frame_of_cursor(cursor: Any) -> tuple[list[str], pl.DataFrame]:
    """In batches, because rows take far more memory as Python objects."""
    names = [column[0] for column in cursor.description]
    batches = [pl.DataFrame(schema={str(at): pl.Null for at in range(len(names))})]
    while rows := cursor.fetchmany(_BATCH):
        batches.append(
            pl.DataFrame({str(at): _series(each) for at, each in enumerate(zip(*rows, strict=True))})
        )
    return names, pl.concat(batches, how="vertical_relaxed")


def _series(cells: tuple[Any, ...]) -> pl.Series:
    """A column of SQLite may mix whole numbers, fractions and text."""
    try:
        return pl.Series(cells)
    except (TypeError, OverflowError):
        return pl.Series(cells, strict=False)
