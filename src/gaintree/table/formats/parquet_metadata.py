"""What pandas or pyarrow noted in a Parquet file, and polars overlooks: the index and the categories."""

import io
import json
from collections.abc import Callable, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import IO

import polars as pl

from gaintree.table.formats.arrow_files import require_pyarrow, undamaged
from gaintree.table.formats.pandas_columns import with_saved_index
from gaintree.table.formats.polars_columns import PolarsColumn
from gaintree.table.raw_table import Request, SourceColumn

_ARROW_WRITER, _FOOTER = b"parquet-cpp-arrow", 100_000
"""pyarrow and R's arrow name themselves within this many bytes of the end of a file."""


class ParquetMetadata:
    def __init__(self, files: Sequence[bytes | Path], fields: list[str], name: str, request: Request) -> None:
        """`files` are the parts of one table, or its only file. `fields` are the names of their columns."""
        self.files, self.name, self.request = files, name, request
        with undamaged(name, "Parquet"):
            saved = [json.loads(pl.read_parquet_metadata(file).get("pandas", "{}")) for file in files]
        self.is_ordered = {
            each.get("field_name"): (each.get("metadata") or {}).get("ordered", False)
            for frame in saved
            for each in frame.get("columns", [])
            if each.get("pandas_type") == "categorical"
        }
        """For each column that pandas saved from categories."""
        self.places, self.notices = with_saved_index(fields, saved[0], request)
        """Of the columns to read, and about those left out."""
        # Where pandas has not said which categories are ordered, only pyarrow can tell.
        self.ask_pyarrow = not saved[0] and _is_from_arrow(files[0]) and bool(find_spec("pyarrow"))
        self.order_of = cache(self._order_of)

    def column(self, field: str, dtype: pl.DataType, fetch: Callable[[], pl.Series]) -> SourceColumn:
        categorical, ordered = field in self.is_ordered, self.is_ordered.get(field, False)
        needs_order = not self.request.schema and field not in self.request.options.ignore
        may_have_order = dtype == pl.Categorical and (ordered or self.ask_pyarrow)
        if needs_order and may_have_order and (order := self.order_of(field)):
            return PolarsColumn(lambda: fetch().cast(pl.Enum(order)))
        return PolarsColumn(fetch, categorical, ordered)

    def _order_of(self, field: str) -> list[str]:
        """Empty if there is none. Each group of rows lists its categories, and the longest list leads."""
        require_pyarrow(f"Column {field!r} of {self.name} holds ordered categories")
        from pyarrow import parquet

        orders: list[list[str]] = []
        for file in self.files:
            with undamaged(self.name, "Parquet"), _opened(file) as stream:
                reader = parquet.ParquetFile(stream)
                for group in range(reader.num_row_groups):
                    for chunk in reader.read_row_group(group, [field]).column(0).chunks:
                        if getattr(chunk.type, "ordered", False):
                            orders.append(chunk.dictionary.to_pylist())
                        elif chunk.null_count < len(chunk):
                            return []
        orders.sort(key=len, reverse=True)
        return list(dict.fromkeys(category for order in orders for category in order))


def _opened(file: bytes | Path) -> IO[bytes]:
    return io.BytesIO(file) if isinstance(file, bytes) else file.open("rb")


def _is_from_arrow(file: bytes | Path) -> bool:
    with _opened(file) as stream:
        stream.seek(max(stream.seek(0, io.SEEK_END) - _FOOTER, 0))
        return _ARROW_WRITER in stream.read()
