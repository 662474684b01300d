"""Parquet files that are one table, perhaps in folders such as year=2024 that each add a column."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import polars as pl

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Provenance
from gaintree.table.engines.duckdb import PolarsQuery
from gaintree.table.engines.part_types import Part, column_in_each, open_parts
from gaintree.table.formats.parquet_metadata import ParquetMetadata
from gaintree.table.raw_table import Request, SourceColumn

NO_VALUE = "__HIVE_DEFAULT_PARTITION__"


class ParquetParts(PolarsQuery):
    def __init__(self, files: Sequence[Path], root: Path, name: str, request: Request) -> None:
        """Only the folders below `root` add columns."""
        parts = open_parts(files)
        self.files, first = [part.file.absolute() for part in parts], parts[0]
        added = [_partition(part.file.relative_to(root)) for part in parts]
        for part, keys in zip(parts, added, strict=True):
            if odd := (first.types.keys() ^ part.types.keys()) | (added[0].keys() ^ keys.keys()):
                raise GaintreeError(
                    f"{first.file} and {part.file} are not parts of one table: only one has the column "
                    f"{min(odd)!r}."
                )
        # They come first, so that the last column, which is the default target, stays last.
        self.added = {key: [keys.get(key) for keys in added] for key in added[0] if key not in first.types}
        fields = list(first.types)
        self.metadata = ParquetMetadata(self.files, fields, name, request)
        self.stored = [fields[place] for place in self.metadata.places]
        columns = [
            *([pl.lit(each, pl.String).alias(key) for each in values] for key, values in self.added.items()),
            *(column_in_each(parts, field) for field in self.stored),
        ]
        frames = [part.frame.select(own) for part, *own in zip(parts, *columns, strict=True)]
        super().__init__(pl.concat(frames))
        self.height = sum(part.height for part in parts)
        self.is_read_directly = _suits_duckdb(parts)
        """By DuckDB, which is quicker than through polars."""
        self.provenance = Provenance(name=name, format="parquet", notices=tuple(self.metadata.notices))

    def source_column(self, name: str, cells: pl.Series) -> SourceColumn:
        return self.metadata.column(name, cells.dtype, lambda: cells)

    def prepare(self, connection: Any) -> None:
        if not self.is_read_directly:
            super().prepare(connection)

    @cached_property
    def select(self) -> str:  # type: ignore[override]
        from sqlglot import exp

        if not self.is_read_directly:
            return super().select

        def each_file(values: Sequence[str | None]) -> str:
            return exp.convert(list(values)).sql(self.dialect.sqlglot_name)

        # DuckDB takes a file's name as a pattern.
        paths = each_file(
            [str(file).translate({ord(sign): f"[{sign}]" for sign in "[*?"}) for file in self.files]
        )
        columns = [
            *(f"{each_file(values)}[CAST(file_index AS BIGINT) + 1]" for values in self.added.values()),
            *map(self.dialect.identifier, self.stored),
        ]
        return (
            f"SELECT {', '.join(columns)} FROM read_parquet({paths}, hive_partitioning = false, "
            "union_by_name = true)"
        )


def _suits_duckdb(parts: Sequence[Part]) -> bool:
    """It joins unlike types by other rules, overlooks the case of names, and takes durations for numbers."""
    types = parts[0].types
    names = {name.lower() for name in (*types, "file_index")}
    is_plain = len(names) > len(types) and pl.Duration not in types.values()
    return is_plain and all(part.types == types for part in parts)


def _partition(file: Path) -> dict[str, str | None]:
    pairs = (folder.partition("=") for folder in file.parent.parts if "=" in folder)
    return {unquote(key): None if value == NO_VALUE else unquote(value) for key, _, value in pairs}
