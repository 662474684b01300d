"""Finds the engine that holds a source, if any does. A driver is imported only when it is needed."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gaintree.errors import GaintreeError
from gaintree.runtime.files import located
from gaintree.runtime.fork_guard import require_polars
from gaintree.runtime.locations import files_of, is_partitioned, is_pattern, is_url, root_of
from gaintree.table.raw_table import Request

if TYPE_CHECKING:
    from gaintree.table.engines.postgresql import PostgreSQL
    from gaintree.table.engines.sql_engine import Engine

LARGEST_PARQUET_FILE = 400_000_000
"""Cells. A single file with more is counted in place, as if --fetch-rows had been given."""


def find_engine(source: Any, request: Request) -> "Engine | None":
    if is_url(source):
        return server_at(source, request.options.query)
    if isinstance(source, str | os.PathLike):
        return None if source == "-" else _on_disk(located(source), request)
    types = {(each.__module__.partition(".")[0].lstrip("_"), each.__name__) for each in type(source).__mro__}
    if ("pyspark", "DataFrame") in types and hasattr(source, "sparkSession"):
        require_polars()
        from gaintree.table.engines.spark import Spark

        return Spark(source)
    if types & {("duckdb", "DuckDBPyRelation"), ("polars", "LazyFrame")}:
        require_polars()
        from gaintree.table.engines.duckdb import PolarsQuery, Relation

        return PolarsQuery(source) if ("polars", "LazyFrame") in types else Relation(source)
    return None


def server_at(url: str, query: str | None) -> "PostgreSQL":
    scheme = url.partition("://")[0].lower()
    if scheme.partition("+")[0] not in ("postgresql", "postgres"):
        raise GaintreeError(f"A {scheme}:// address cannot be read. Give a file, or a postgresql:// URL.")
    require_polars()
    from gaintree.table.engines.postgresql import PostgreSQL

    return PostgreSQL(url, query)


def _on_disk(path: Path, request: Request) -> "Engine | None":
    options = request.options
    if os.path.isdir(path):  # noqa: PTH112 (it never raises)
        parts = list(filter(_is_parquet, files_of(path))) if is_partitioned(path) else []
        if not parts:
            raise GaintreeError(
                f"{path} is a folder, and not one of Parquet parts. Name a file, or give a pattern such as "
                f"'{path / '**' / '*.parquet'}' to read several files as one table."
            )
        if (path / "_delta_log").exists():
            raise GaintreeError(
                f"{path} is a Delta table, whose files include deleted rows. Pass "
                "polars.scan_delta(…) from Python."
            )
        return _parquet(parts, path, name_of_parts(path), request)
    if is_pattern(path):
        files = files_of(path)
        if not any(map(_is_parquet, files)):
            return None
        return _parquet(files, root_of(path), name_of_parts(path), request)
    head = _head(path)
    if head.startswith(b"SQLite format 3\0"):
        require_polars()
        from gaintree.table.engines.sqlite import SQLite

        return SQLite(path, options.query)
    if head[8:12] == b"DUCK" and b"\0" in head:
        require_polars()
        from gaintree.table.engines.duckdb import DuckDBFile

        return DuckDBFile(path, options.query)
    # Columns that are worth reading take more than a byte for each hundred cells.
    may_be_large = options.fetch_rows is not None or (
        head and path.stat().st_size > LARGEST_PARQUET_FILE // 100
    )
    if head.startswith(b"PAR1") and may_be_large:
        engine = _parquet([path], path.parent, path.name, request)
        is_vast = engine.height * len(engine.names) > LARGEST_PARQUET_FILE
        return (
            engine if (is_vast or options.fetch_rows is not None) and engine.is_over_limit(options) else None
        )
    return None


def name_of_parts(path: Path) -> str:
    """A folder's name, or a pattern from its last plain folder on."""
    return path.absolute().relative_to(root_of(path).absolute().parent).as_posix()


def _parquet(files: list[Path], root: Path, name: str, request: Request) -> "Engine":
    require_polars()
    from gaintree.table.engines.parquet_parts import ParquetParts

    return ParquetParts(files, root, name, request)


def _is_parquet(file: Path) -> bool:
    return file.suffix == ".parquet" or _head(file).startswith(b"PAR1")


def _head(path: Path) -> bytes:
    """Empty unless it is an ordinary file that can be read. A pipe would lose what was read from it."""
    try:
        if not path.is_file():
            return b""
        with path.open("rb") as file:
            return file.read(32)
    except (OSError, ValueError):
        return b""
