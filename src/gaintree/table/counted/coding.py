"""The SQL that turns a column's cells into the codes that they would have in memory.

No cell is parsed in SQL. A column with few values is listed, and the usual reader reads each value.
One with many must already be numbers, dates or times, and is cut into ranges.
"""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats
from gaintree.model.dataset import MISSING, UNSEEN
from gaintree.model.parsing.date_text import DAY, FIRST_DAY, LAST_DAY
from gaintree.model.parsing.missing_text import marker_numbers
from gaintree.model.schema import Column
from gaintree.table import limits
from gaintree.table.cells import Numbers
from gaintree.table.engines.sql_engine import Engine
from gaintree.table.formats.polars_columns import PolarsColumn

MOST_LISTED = 10_000
LONGEST_CASE = 16
"""A longer list of values is looked up by a join."""
MOST_STEPS = 2_000
FINITE = "BETWEEN -1.797e308 AND 1.797e308"
"""Every engine sorts NaN above all numbers, and SQLite sorts text there."""
_IN_CALENDAR = f"BETWEEN {FIRST_DAY * DAY} AND {(LAST_DAY + 1) * DAY}"

Key = str | float


class KeyColumn:
    """A column in the form that is compared: as a number if its type allows, and otherwise as text."""

    def __init__(self, engine: Engine, place: int, dtype: pl.DataType) -> None:
        self.engine, self.place, name = engine, place, f"c{place}"
        self.is_number = dtype.is_numeric() or dtype.is_temporal()
        self.is_whole = dtype.is_integer()
        if self.is_whole:  # A long code would lose digits as a float.
            self.sql = name
        elif dtype.is_temporal():
            self.sql = engine.as_double(engine.seconds(name, dtype))
        elif self.is_number:
            self.sql = engine.fraction(name)
        else:
            self.sql = f"({engine.dialect.as_text.format(name)})"

    def keys(self, rows: pl.DataFrame) -> pl.Series:
        """What `sql` gives for rows that were fetched."""
        column = rows.to_series(self.place)
        if self.is_whole:
            return column
        if not self.is_number:
            is_binary = column.dtype in (pl.Binary, pl.Object) or column.dtype.is_nested()
            return pl.Series([None] * len(column), dtype=pl.String) if is_binary else column.cast(pl.String)
        cells = PolarsColumn(lambda: column).cells()
        assert isinstance(cells, Numbers)
        numbers = pl.Series(cells.floats() * (DAY if cells.kind == "date" else 1))
        return numbers.set(column.is_null(), None)

    def is_among(self, keys: Sequence[Key]) -> str:
        listed = [self.literal(key) for key in keys]
        return f"{self.sql} IN ({', '.join(listed)})" if listed else "1 = 0"

    def literal(self, key: Key) -> str:
        if isinstance(key, float) and not math.isfinite(key):
            return self.engine.special_number(key)
        return self.engine.literal(key)


@dataclass(frozen=True)
class Seen:
    """What the fetched rows show of one column."""

    column: Column
    source: KeyColumn
    meanings: dict[Key, float]
    """Each key with its number or its category's code, or with NaN if it means missing."""
    is_listed: bool
    """Otherwise `meanings` has only the keys that mean missing."""

    @property
    def missing_keys(self) -> list[Key]:
        return [key for key, meaning in self.meanings.items() if math.isnan(meaning)]

    @property
    def unseen_keys(self) -> list[Key]:
        return [] if self.column.ordered else [key for key, code in self.meanings.items() if code == UNSEEN]

    @property
    def listed_values(self) -> Floats:
        values = np.unique(np.array(list(self.meanings.values()), float))
        known: Floats = values[~np.isnan(values)]
        return known

    @property
    def number(self) -> str:
        """The key, with NULL wherever it means missing."""
        missing, sql = self.missing_keys, self.source.sql
        return f"CASE WHEN {self.source.is_among(missing)} THEN NULL ELSE {sql} END" if missing else sql

    @property
    def is_new(self) -> str:
        """True for a cell that the fetched rows do not tell how to read."""
        known = self.source.is_among(list(self.meanings))
        if not self.is_listed:
            markers = [each for each in _markers(self.column) if each not in self.meanings]
            allowed = _IN_CALENDAR if self.column.kind in ("date", "datetime") else FINITE
            known += f" OR ({self.source.sql} {allowed} AND NOT {self.source.is_among(markers)})"
        return f"({self.source.sql} IS NOT NULL AND NOT ({known}))"


def _markers(column: Column) -> list[float]:
    return sorted(marker_numbers(column.missing)) if column.kind == "number" else []


def see(
    column: Column, source: KeyColumn, rows: pl.DataFrame, cells: NDArray[Any], most_numbers: int
) -> Seen:
    """`cells` are the column's values in these rows, as a Dataset holds them."""
    meaning = cells if column.ordered else np.where(cells == MISSING, np.nan, cells)
    pairs = (
        pl.DataFrame({"key": source.keys(rows), "meaning": meaning}).drop_nulls("key").unique().sort("key")
    )
    if column.ordered and source.is_number and pairs["meaning"].is_not_nan().sum() > most_numbers:
        return Seen(column, source, dict(pairs.filter(pl.col("meaning").is_nan()).rows()), is_listed=False)
    if column.ordered and len(pairs) > MOST_LISTED:
        raise needs_cast(column.name)
    what = f"Column {column.name!r} has too many categories to count in place: at least {{}}"
    limits.check(len(pairs), MOST_LISTED, what, "Leave it out with --ignore, or raise --fetch-rows.")
    return Seen(column, source, dict(pairs.rows()), is_listed=True)


def needs_cast(name: str) -> GaintreeError:
    return GaintreeError(
        f"Column {name!r} holds numbers or dates as text, so it cannot be counted in place. "
        "Cast it in the query, or raise --fetch-rows so that the table is read whole."
    )


class Coding:
    """One column's codes: 0 to `size` − 1, and `size` for missing."""

    def __init__(self, seen: Seen, values: Floats) -> None:
        """For an ordered column, `values` has the highest value of each code."""
        self.seen, self.values, self.size = seen, values, len(values)
        self.by_range = seen.column.ordered and seen.source.is_number
        self.join = ""
        """What the query must join with for `sql` to work."""
        self.sql = self._ranges() if self.by_range else self._lookup()

    def read_from(self, column: str) -> "Coding":
        """The same codes, in a column that already holds them."""
        stored = copy(self)
        stored.sql, stored.join, stored.by_range = column, "", False
        return stored

    @property
    def compared(self) -> str:
        """What a split tests. A number is tested as it is, which spares finding its code."""
        if self.by_range:
            return self.seen.number
        return f"NULLIF({self.sql}, {self.size})"

    def bound(self, code: int) -> float:
        """The highest `compared` that has this code."""
        if not self.by_range:
            return float(code)
        return float(self.values[code]) * (DAY if self.seen.column.kind == "date" else 1)

    def _ranges(self) -> str:
        key, engine = self.seen.number, self.seen.source.engine
        bounds = np.array([self.bound(code) for code in range(self.size - 1)])

        def search(low: int, high: int) -> str:
            """The code of a key that has one from `low` to `high`."""
            if low == high:
                return str(low)
            if (
                engine.has_arrays
                and high - low > 2
                and (found := _by_grid(engine, key, bounds[low:high], low))
            ):
                return found
            middle = (low + high) // 2
            bound = engine.literal(float(bounds[middle]))
            left, right = search(low, middle), search(middle + 1, high)
            return f"CASE WHEN {key} <= {bound} THEN {left} WHEN {key} > {bound} THEN {right} END"

        if self.size < 2:
            return f"CASE WHEN {key} IS NULL THEN {self.size} ELSE 0 END"
        return f"COALESCE({search(0, self.size - 1)}, {self.size})"

    def _lookup(self) -> str:
        source, ordered = self.seen.source, self.seen.column.ordered
        pairs = [
            [source.literal(key), str(int(self.values.searchsorted(meaning) if ordered else meaning))]
            for key, meaning in self.seen.meanings.items()
            if not math.isnan(meaning)
        ]
        if not pairs:
            return str(self.size)
        if len(pairs) <= LONGEST_CASE:
            cases = " ".join(f"WHEN {key} THEN {code}" for key, code in pairs)
            return f"CASE {source.sql} {cases} ELSE {self.size} END"
        written, code = f"written{source.place}", f"listed{source.place}"
        table = source.engine.values(pairs, f"list{source.place}", [written, code])
        self.join = f" LEFT JOIN {table} ON {written} = {source.sql}"
        return f"COALESCE({code}, {self.size})"


def _by_grid(engine: Engine, key: str, bounds: Floats, first_code: int) -> str | None:
    """Find a code by arithmetic, which is many times faster than a search. None if the bounds are too uneven.

    The grid is so fine that no step holds two bounds. So a key has passed every bound in the steps before its
    own, and only needs to be compared with the one in its own.
    """
    low, high, scale = float(bounds[0]), float(bounds[-1]), 1.01 / float(np.diff(bounds).min())
    if not (high - low) * scale < MOST_STEPS:
        return None
    steps = np.floor((bounds - low) * scale)
    passed = steps.searchsorted(np.arange(steps[-1] + 1))
    within = f"LEAST(GREATEST({engine.as_double(key)}, {engine.literal(low)}), {engine.literal(high)})"
    place = f"CAST(FLOOR(({within} - {engine.literal(low)}) * {engine.literal(scale)}) AS INTEGER) + 1"
    code, bound = (
        engine.item(first_code + passed, "INTEGER", place),
        engine.item(bounds[passed], engine.dialect.double_type, place),
    )
    return f"{code} + CAST({key} > {bound} AS INTEGER)"
