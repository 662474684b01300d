"""A Spark DataFrame."""

import re
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from threading import Thread
from typing import Any
from uuid import uuid4

import polars as pl
from numpy.typing import NDArray

from gaintree.model.provenance import Provenance
from gaintree.model.sql_dialects import SPARK
from gaintree.table.engines.cancelling import cancellable
from gaintree.table.engines.sql_engine import ROWS, Engine, driver

_PLAIN = re.compile(
    r"[a-z]*int|float|double|decimal.*|boolean|string|binary|date|time.*|interval (day|hour|minute|second).*"
)
"""Other types are read as text."""
_EXACT_BITS = 53
_TUNING = {
    "spark.sql.codegen.aggregate.fastHashMap.capacityBit": "19",  # Room for the keys of a pass.
    "spark.sql.codegen.hugeMethodLimit": "8000",  # Java would only interpret a longer method.
}
"""Settings that bear only on speed."""


class Spark(Engine):
    title, dialect, is_remote = "Spark", SPARK, True
    random_key = "XXHASH64(MONOTONICALLY_INCREASING_ID())"

    def __init__(self, frame: Any) -> None:
        from py4j.protocol import Py4JError
        from pyspark.errors import PySparkException

        driver("pyarrow", "spark", "Reading from Spark")
        self.failures, self.provenance = (
            (PySparkException, Py4JError, ConnectionError),
            Provenance(format="spark"),
        )
        self.session = frame.sparkSession
        with self.explaining_failures():
            self.names = list(frame.columns)
            columns = [f"c{at}" for at in range(len(self.names))]
            cells = [
                name if _PLAIN.fullmatch(kind) else f"{SPARK.as_text.format(name)} AS {name}"
                for name, (_, kind) in zip(columns, frame.dtypes, strict=True)
            ]
            # Spark uncaches a frame after a query on it. With one more column, this is no longer the user's.
            self.frame = frame.toDF(*columns).selectExpr(*cells, "0 AS unused")
        self.select = f"SELECT {', '.join(columns)} FROM {ROWS}"

    def with_rows(self, sql: str, steps: Mapping[str, str] = {}) -> str:
        """As subqueries, because under a WITH, Spark overlooks the cache of a frame that has one too."""
        for name, step in reversed({ROWS: self.select, **steps}.items()):
            sql = f"({step})".join(re.split(rf"\b{name}\b", sql))
        return sql

    def _query(self, sql: str) -> Any:
        template = sql.replace("{", "{{").replace("}", "}}").replace(ROWS, "{rows}")
        return self.session.sql(template, rows=self.frame)

    def keep(self, columns: Sequence[tuple[str, int]], rows: str) -> "Spark":
        """Codes are packed into doubles, because Spark is slow to cache many columns, or whole numbers."""
        stored, unpacked, used = list[list[str]](), [], _EXACT_BITS
        for at, (_, size) in enumerate(columns):
            bits = max((size - 1).bit_length(), 1) if size else _EXACT_BITS
            if used + bits > _EXACT_BITS:
                stored.append([])
                used = 0
            own = f"c{len(stored) - 1}"
            stored[-1].append(f"SHIFTLEFT(BIGINT(k{at}), {used})" if size else f"k{at}")
            unpacked.append(
                f"SHIFTRIGHT(COALESCE(BIGINT({own}), 0), {used}) & {(1 << bits) - 1}" if size else own
            )
            used += bits
        named = ", ".join(f"{self.apart(sql)} AS k{at}" for at, (sql, _) in enumerate(columns))
        packed = ", ".join(f"DOUBLE({' | '.join(each)}) AS c{at}" for at, each in enumerate(stored))
        # Spark would take an equal query's cache for this one's, though the table may have changed since.
        query = f"SELECT {packed} FROM (SELECT {named} FROM {rows}) WHERE '{uuid4()}' IS NOT NULL"
        with self.explaining_failures(), _tuned(self.session):
            frame = self._query(self.with_rows(query)).persist()
            kept = Spark(frame.selectExpr(*unpacked))
        _uncache_after(kept, frame)
        return kept

    def run(self, sql: str) -> tuple[list[str], pl.DataFrame]:
        with _tuned(self.session):
            result = self._query(sql)
            rows = _fetched(result.toDF(*map(str, range(len(result.columns)))))
        return list(result.columns), pl.DataFrame(rows)

    def reason(self, error: BaseException) -> str:
        if (context := getattr(self.session, "sparkContext", None)) and context._jsc is None:
            return "its session has been stopped"
        cause = getattr(error, "java_exception", None)
        while cause and cause.getCause():  # The outer errors say only that something failed.
            cause = cause.getCause()
        return str(cause.toString() if cause else error).strip().partition("\n")[0]

    def literal(self, value: str | float) -> str:
        # Even inside quotes, `with_rows` would replace the table's name.
        return super().literal(value).replace(ROWS, ROWS.replace("_", "\\u005f"))

    def seconds(self, column: str, dtype: pl.DataType) -> str:
        if dtype == pl.Date:
            return f"UNIX_DATE({column}) * 86400L"
        if dtype == pl.Duration:
            return f"CAST({column} AS DECIMAL(38, 6))"
        if getattr(dtype, "time_zone", None):
            return f"UNIX_MICROS({column}) / 1e6"
        return f"TIMESTAMPDIFF(MICROSECOND, TIMESTAMP_NTZ '1970-01-01', {column}) / 1e6"

    def item(self, numbers: NDArray[Any], sql_type: str, place: str) -> str:
        return f"ELEMENT_AT(CAST(SPLIT('{str(numbers.tolist())[1:-1]}', ', ') AS ARRAY<{sql_type}>), {place})"

    def grouped_by_each(self, rows: str, keys: Sequence[str], measures: str) -> str:
        """Spark's GROUPING SETS would copy every key for each set."""
        exploded = f"SELECT *, EXPLODE(ARRAY({', '.join(keys)})) AS key FROM ({rows}) AS coded"
        return f"SELECT first_key + key, {measures} FROM ({exploded}) AS keyed GROUP BY first_key + key"

    def apart(self, expression: str) -> str:
        """A repeated expression gets a method of its own. Java would not compile one that held them all."""
        return expression if expression.isidentifier() else f"LEAST({expression}, {expression})"


def _fetched(frame: Any) -> Any:
    """As Arrow. Ctrl-C cancels just this query, also in a notebook, where PySpark does not handle it."""
    from pyspark import inheritable_thread_target

    session, tag = frame.sparkSession, f"gaintree-{uuid4()}"
    mark, cancel = session.addTag, session.interruptTag
    # Unless it is one of Spark Connect, a session's tags cannot be reached from another thread.
    if context := getattr(session, "sparkContext", None):
        mark, cancel = context.addJobTag, context.cancelJobsWithTag

    def fetch() -> Any:
        mark(tag)
        return frame.toArrow()

    return cancellable(inheritable_thread_target(session)(fetch), lambda: cancel(tag))


@contextmanager
def _tuned(session: Any) -> Iterator[None]:
    """For one query. What the user has set is left alone."""
    own = [name for name in _TUNING if session.conf.get(name, None) is None]
    try:
        for name in own:
            session.conf.set(name, _TUNING[name])
        yield
    finally:
        for name in own:
            session.conf.unset(name)


def _uncache_after(engine: Spark, frame: Any) -> None:
    """In a thread, because Python may collect the engine in the middle of another call to Spark."""
    collected, failures = SimpleQueue[None](), engine.failures

    def uncache() -> None:
        collected.get()
        with suppress(*failures):  # The session may have been stopped.
            frame.unpersist()

    weakref.finalize(engine, collected.put, None).atexit = False
    Thread(target=uncache, daemon=True).start()
