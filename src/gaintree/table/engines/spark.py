"""A Spark DataFrame."""

from collections.abc import Sequence
from typing import Any

import polars as pl
from numpy.typing import NDArray

from gaintree.model.provenance import Provenance
from gaintree.table.engines.sql_engine import Engine, driver

_TABLE = "\0"
"""Stands for the DataFrame in a query. `literal` writes this character as an escape."""


class Spark(Engine):
    title, dialect, is_remote = "Spark", "spark", True
    text = "STRING"
    random_key = "XXHASH64(MONOTONICALLY_INCREASING_ID())"

    def __init__(self, frame: Any) -> None:
        from py4j.protocol import Py4JError
        from pyspark.errors import PySparkException

        driver("pyarrow", "spark", "Reading from Spark")
        self.failures, self.provenance = (
            (PySparkException, Py4JError, ConnectionError),
            Provenance(format="spark"),
        )
        self.names = list(frame.columns)
        columns = [f"c{at}" for at in range(len(self.names))]
        # Spark uncaches a frame after a query on it. With one more column, this is no longer the user's.
        self.frame = frame.toDF(*columns).selectExpr("*", "0 AS unused")
        self.select = f"SELECT {', '.join(columns)} FROM {_TABLE}"

    def run(self, sql: str) -> tuple[list[str], pl.DataFrame]:
        template = sql.replace("{", "{{").replace("}", "}}").replace(_TABLE, "{rows}")
        result = self.frame.sparkSession.sql(template, rows=self.frame)
        rows = result.toDF(*map(str, range(len(result.columns)))).toArrow()
        return list(result.columns), pl.DataFrame(rows)

    def reason(self, error: BaseException) -> str:
        cause = getattr(error, "java_exception", None)
        return str(cause.getMessage() if cause else error).strip().partition("\n")[0]

    def literal(self, value: str | float) -> str:
        # Spark would replace ${name} with a setting, even inside quotes.
        return super().literal(value).replace("${", "$\\{").replace("\0", "\\u0000")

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
        return f"SELECT key, {measures} FROM ({exploded}) AS keyed GROUP BY key"

    def apart(self, expression: str) -> str:
        """A repeated expression gets a method of its own. Java would not compile one that held them all."""
        return f"LEAST({expression}, {expression})"
