"""Gives the parts of a Parquet table the same columns, or says why they are not one table."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import polars as pl

from gaintree.errors import GaintreeError
from gaintree.table.formats.pandas_columns import UNNAMED_INDEX

_TEXT = (pl.String, pl.Categorical, pl.Enum)


class Part(NamedTuple):
    file: Path
    frame: pl.LazyFrame
    height: int
    types: dict[str, pl.DataType]
    """Without an index that has no name, which pandas saves only in some parts."""
    places: dict[str, int]

    def column(self, name: str) -> pl.Expr:
        """By its place, because polars would take a name such as "*" for a pattern."""
        return pl.nth(self.places[name])


def open_parts(files: Sequence[Path]) -> list[Part]:
    """Parts without rows are left out, since their columns often have no proper types."""
    parts = list(map(_opened, files))
    return [part for part in parts if part.height] or parts[:1]


def _opened(file: Path) -> Part:
    try:
        frame = pl.scan_parquet(file, glob=False, hive_partitioning=False)
        schema, height = frame.collect_schema(), frame.select(pl.len()).collect().item()
    except (pl.exceptions.PolarsError, OSError):
        raise GaintreeError(f"{file} is damaged, or is not a Parquet file.") from None
    types = {name: dtype for name, dtype in schema.items() if not name.startswith(UNNAMED_INDEX)}
    return Part(file, frame, height, types, {name: place for place, name in enumerate(schema)})


def column_in_each(parts: Sequence[Part], name: str) -> list[pl.Expr]:
    """The type in a part that has no value in the column is overlooked, since its writer only guessed."""
    if len({part.types[name] for part in parts}) == 1:
        return [part.column(name) for part in parts]
    filled = {part.file: part.types[name] for part in parts if _has_values(part, name)}
    dtype = _common_type(name, filled)
    nothing = pl.repeat(None, pl.len(), dtype=dtype).alias(name)
    return [part.column(name).cast(dtype) if part.file in filled else nothing for part in parts]


def _common_type(name: str, types: dict[Path, pl.DataType]) -> pl.DataType:
    distinct = list(dict.fromkeys(types.values()))
    if len(distinct) < 2:
        return distinct[0] if distinct else pl.String()
    # Anything can be read from text.
    kinds = {_kind(dtype): file for file, dtype in types.items() if dtype not in _TEXT}
    if len(kinds) > 1:
        first, second, *_ = kinds.values()
        raise GaintreeError(
            f"Column {name!r} is {types[first]} in {first}, but {types[second]} in {second}. "
            "Save the parts with one type."
        )
    if any(dtype in _TEXT for dtype in distinct):
        return pl.String()
    common = pl.concat(
        [pl.DataFrame(schema={"cells": each}) for each in distinct], how="vertical_relaxed"
    ).dtypes[0]
    # Nanoseconds reach only the year 2262.
    return pl.Datetime("us", common.time_zone) if isinstance(common, pl.Datetime) else common


def _has_values(part: Part, name: str) -> bool:
    cells = part.column(name).fill_nan(None) if part.types[name].is_float() else part.column(name)
    return bool(part.frame.select(cells.count()).collect().item())


def _kind(dtype: pl.DataType) -> object:
    """Types of one kind can be joined without changing what a cell means."""
    if dtype in (pl.Date, pl.Datetime):
        return "moment", getattr(dtype, "time_zone", None)
    return "number" if dtype.is_numeric() else "duration" if dtype == pl.Duration else dtype
