"""DuckDB: a file of its own, a relation, and the engine that counts Parquet files and polars queries."""

import math
import re
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import polars as pl
from numpy.typing import NDArray

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Provenance
from gaintree.model.sql_dialects import DUCKDB
from gaintree.runtime.locations import OTHER_FILES_ALLOWED
from gaintree.table.engines.cancelling import Result, cancellable
from gaintree.table.engines.sql_engine import Engine, driver

_PLAIN = re.compile(
    r"(\w*INT(EGER)?|FLOAT|DOUBLE|DECIMAL.*|BOOLEAN|VARCHAR|ENUM.*|DATE|TIME|TIMESTAMP.*)(?<!\])\Z"
)
_MICROSECONDS = "CAST(EPOCH({}) * 1e6 AS BIGINT)"
"""EPOCH_US gives a year another length than EPOCH, which counting and the exported rules use."""
_FOR_DUCKDB: dict[Any, Any] = {pl.Null: pl.String, pl.Float16: pl.Float32, pl.Int128: pl.Decimal(38, 0)}
"""In place of the types that it cannot take from polars."""
_TABLES = (
    "SELECT table_schema, table_name FROM information_schema.tables WHERE table_catalog = "
    "current_database() ORDER BY 2, 1"
)


class DuckDB(Engine):
    title, dialect = "DuckDB", DUCKDB
    random_key = "CAST(HASH(ROW_NUMBER() OVER ()) >> 1 AS BIGINT)"
    purpose = "Reading from DuckDB"

    @cached_property
    def duckdb(self) -> Any:
        return driver("duckdb", "duckdb", self.purpose)

    @property
    def failures(self) -> tuple[type[BaseException], ...]:  # type: ignore[override]
        return self.duckdb.Error, RuntimeError, pl.exceptions.PolarsError

    def reason(self, error: BaseException) -> str:
        if str(error) == "Query interrupted":
            raise KeyboardInterrupt
        return super().reason(error)

    def fraction(self, column: str) -> str:
        """A plain cast would not be seen to hold NaN; see `DUCKDB.number`."""
        double = self.as_double(column)
        return f"IF(ISNAN({double}), {self.special_number(math.nan)}, {double})"

    def seconds(self, column: str, dtype: pl.DataType) -> str:
        """EPOCH makes NULL of an infinite date, which must not pass for missing."""
        return f"COALESCE(EPOCH({column}), IF({column} IS NULL, NULL, {self.special_number(math.inf)}))"

    def item(self, numbers: NDArray[Any], sql_type: str, place: str) -> str:
        return f"CAST('{numbers.tolist()}' AS {sql_type}[])[{place}]"


class Embedded(DuckDB):
    """Each query has a DuckDB of its own, so that no lock or temporary file outlives it."""

    @abstractmethod
    def prepare(self, connection: Any) -> None:
        """Give the connection what `select` reads."""

    def run(self, sql: str) -> tuple[list[str], pl.DataFrame]:
        with TemporaryDirectory(prefix="gaintree-") as scratch:
            settings = {"temp_directory": scratch, "autoinstall_known_extensions": False}
            with self.duckdb.connect(config=settings) as connection:
                connection.execute("SET enable_progress_bar = false")
                self.prepare(connection)
                if len(connection.extract_statements(sql)) > 1:
                    raise GaintreeError("--query takes a single SELECT.")
                return cancellable(lambda: _result(connection.sql(sql)), connection.interrupt)


class DuckDBFile(Embedded):
    def __init__(self, path: Path, query: str | None) -> None:
        self.path, self.provenance = path.absolute(), Provenance(name=path.name, format="duckdb")
        self.reads_other_files = OTHER_FILES_ALLOWED.get()
        self.choose_table(query, _TABLES)

    def prepare(self, connection: Any) -> None:
        connection.execute(f"ATTACH {self.literal(str(self.path))} (READ_ONLY)")
        (name,) = connection.execute(
            "SELECT database_name FROM duckdb_databases() WHERE path IS NOT NULL"
        ).fetchone()
        connection.execute(f"USE {self.literal(name)}")
        if not self.reads_other_files:
            connection.execute("SET enable_external_access = false")


class Relation(DuckDB):
    """It runs on the user's own connection."""

    select = "SELECT * FROM gaintree_relation"

    def __init__(self, relation: Any) -> None:
        self.relation, self.provenance = relation, Provenance()
        with self.explaining_failures():
            self.names = list(relation.columns)

    def run(self, sql: str) -> tuple[list[str], pl.DataFrame]:
        query = self.relation.query("gaintree_relation", sql)
        # A relation has no public way to reach its connection.
        return cancellable(lambda: _result(query), lambda: query._con.interrupt())


class PolarsQuery(Embedded):
    """polars itself reads a table that fits in memory, so DuckDB is needed only for a larger one."""

    purpose = "Counting a table that has more rows than --fetch-rows"
    select = "SELECT * FROM lazy_frame"

    def __init__(self, frame: pl.LazyFrame) -> None:
        self.frame, self.provenance = frame, Provenance()
        self.names = self._by_polars(frame.collect_schema).names()

    @cached_property
    def height(self) -> int:
        return int(self._by_polars(self.frame.select(pl.len()).collect).item())

    def all_rows(self) -> pl.DataFrame:
        return self._by_polars(self.frame.collect)

    def restore_types(self, rows: pl.DataFrame) -> pl.DataFrame:
        """DuckDB does not hand back the order of an Enum."""
        types = zip(rows.columns, self.frame.collect_schema().dtypes(), strict=True)
        return rows.cast({name: dtype for name, dtype in types if dtype in (pl.Enum, pl.Categorical)})

    def _by_polars(self, work: Callable[[], Result]) -> Result:
        try:
            return work()
        except (pl.exceptions.PolarsError, OSError) as error:
            raise GaintreeError(
                f"Cannot read {self.provenance.name or 'the table'}: {self.reason(error)}"
            ) from None

    def prepare(self, connection: Any) -> None:
        connection.register("lazy_frame", _Batches(self.frame.cast(_FOR_DUCKDB)))
        # Not knowing how long a stream is, DuckDB would hold it all in memory to join it with a short list.
        connection.execute("SET disabled_optimizers = 'build_side_probe_side,join_order'")


@dataclass
class _Batches:
    """DuckDB would collect the frame itself whole."""

    frame: pl.LazyFrame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.frame.collect_batches(lazy=True).__arrow_c_stream__(requested_schema)


def _result(relation: Any) -> tuple[list[str], pl.DataFrame]:
    """polars cannot take every type of DuckDB's, so intervals come as microseconds and rare types as text."""
    columns, types = [], [str(each) for each in relation.types]
    for number, kind in enumerate(types, 1):
        form = _MICROSECONDS if kind == "INTERVAL" else "{}" if _PLAIN.match(kind) else "CAST({} AS TEXT)"
        columns.append(f"{form.format(f'#{number}')} AS c{number}")
    frame = pl.DataFrame(relation.project(", ".join(columns)).materialize())
    durations = {
        f"c{number}": pl.Duration("us") for number, kind in enumerate(types, 1) if kind == "INTERVAL"
    }
    return list(relation.columns), frame.cast(durations)  # type: ignore[arg-type]
