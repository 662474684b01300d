"""Parquet files that are one table, perhaps in folders such as year=2024 that each add a column."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Provenance
from gaintree.table.engines.duckdb import PolarsQuery
from gaintree.table.formats.parquet_metadata import ParquetMetadata
from gaintree.table.raw_table import Request, SourceColumn

NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


class ParquetParts(PolarsQuery):
    def __init__(self, files: Sequence[Path], root: Path, name: str, request: Request) -> None:
        """Only the folders below `root` add columns."""
        self.files = [file.absolute() for file in files]
        schemas = list(map(_columns_of, files))
        own = schemas[0]
        added = [_partition(file.relative_to(root)) for file in files]
        for file, schema, keys in zip(files, schemas, added, strict=True):
            if odd := (own.keys() | added[0].keys()) ^ (schema.keys() | keys.keys()):
                raise GaintreeError(
                    f"{files[0]} and {file} are not parts of one table: only one has the column {min(odd)!r}."
                )
        # They come first, so that the last column, which is the default target, stays last.
        self.added = {key: [keys.get(key) for keys in added] for key in added[0] if key not in own}
        self.metadata, fields = ParquetMetadata(self.files, own, name, request), list(own.items())
        self.stored = dict(fields[place] for place in self.metadata.places)
        parts = [
            pl.scan_parquet(file, glob=False, hive_partitioning=False).select(
                *(pl.lit(values[at], pl.String).alias(key) for key, values in self.added.items()),
                pl.nth(_places(schemas[at], self.stored)),
            )
            for at, file in enumerate(self.files)
        ]
        super().__init__(pl.concat(parts, how="vertical_relaxed"))
        self.provenance = Provenance(name=name, format="parquet", notices=tuple(self.metadata.notices))

    def source_column(self, name: str, cells: pl.Series) -> SourceColumn:
        return self.metadata.column(name, lambda: cells)

    @cached_property
    def select(self) -> str:  # type: ignore[override]
        from sqlglot import exp

        def each_file(values: Sequence[str | None]) -> str:
            return exp.convert(list(values)).sql(self.dialect.sqlglot_name)

        # DuckDB takes a file's name as a pattern.
        paths = each_file(
            [str(file).translate({ord(sign): f"[{sign}]" for sign in "[*?"}) for file in self.files]
        )
        columns = [
            *(f"{each_file(values)}[CAST(file_index AS BIGINT) + 1]" for values in self.added.values()),
            *(_typed(self.dialect.identifier(name), dtype) for name, dtype in self.stored.items()),
        ]
        return (
            f"SELECT {', '.join(columns)} FROM read_parquet({paths}, hive_partitioning = false, "
            "union_by_name = true)"
        )

    def prepare(self, connection: Any) -> None:
        """DuckDB reads the files itself, which is quicker than through polars."""


def _places(schema: Iterable[str], names: Iterable[str]) -> list[int]:
    """polars would take a name such as "*" for a pattern."""
    places = {name: place for place, name in enumerate(schema)}
    return [places[name] for name in names]


def _typed(column: str, dtype: pl.DataType) -> str:
    """Parquet has no type for durations, so DuckDB takes them for whole numbers."""
    if not isinstance(dtype, pl.Duration):
        return column
    scaled = {"ms": "* 1000", "us": "", "ns": "// 1000"}[dtype.time_unit]
    return f"TO_MICROSECONDS({column} {scaled})"


def _columns_of(file: Path) -> dict[str, pl.DataType]:
    try:
        return pl.scan_parquet(file, glob=False, hive_partitioning=False).collect_schema()
    except (pl.exceptions.PolarsError, OSError):
        raise GaintreeError(f"{file} is damaged, or is not a Parquet file.") from None


def _partition(file: Path) -> dict[str, str | None]:
    pairs = (folder.partition("=") for folder in file.parent.parts if "=" in folder)
    return {unquote(key): None if value == NO_VALUE else unquote(value) for key, _, value in pairs}
