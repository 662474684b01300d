"""A column of text parsed as numbers, dates or times, in every notation that it could be in."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from unicodedata import combining

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Flags, Floats
from gaintree.model.parsing.date_text import DATE_ORDERS, parse_date, parse_time
from gaintree.model.parsing.missing_text import is_marker, marker_numbers, marker_test
from gaintree.model.parsing.number_text import DECIMAL_MARKS, parse_number, singular
from gaintree.model.parsing.typography import plain
from gaintree.table.cells import Texts
from gaintree.table.raw_table import RawTable
from gaintree.table.values.numbers import COMMON_MEASURES, is_measure, is_sign

Meaning = Literal["number", "date", "time"]


@dataclass(frozen=True, eq=False)
class ParsedColumn:
    """Every array has one item for each of `cells.values`."""

    name: str
    cells: Texts
    meaning: Meaning
    missing: Flags
    readings: dict[str, Floats]
    """By notation, with NaN for what is missing or unreadable. Dates and times are in seconds."""
    unreadable: dict[str, Flags]
    """By notation."""
    units: list[str]

    @cached_property
    def likeliest(self) -> list[str]:
        """The notations that leave the fewest values unread."""
        faults = {notation: int(flags.sum()) for notation, flags in self.unreadable.items()}
        best = [notation for notation, count in faults.items() if count == min(faults.values())]
        # Hardly anyone puts a two-digit year first, so that reading needs proof or the option.
        return [notation for notation in best if notation != "ymd"] or best

    @property
    def values(self) -> Floats:
        """In the likeliest notation."""
        return self.readings[self.likeliest[0]]

    @property
    def faults(self) -> Flags:
        """The values that the likeliest notation cannot read."""
        return self.unreadable[self.likeliest[0]]

    @property
    def notation(self) -> str | None:
        """The notation, if only one reads the column."""
        return self.likeliest[0] if len(self.likeliest) == 1 and not self.faults.any() else None

    def texts(self, chosen: Flags) -> list[str]:
        return [self.cells.values[place] for place in np.flatnonzero(chosen).tolist()]

    def fault(self, table: RawTable, faulty: Flags, problem: str) -> GaintreeError:
        """An error that points at the first row with one of these values."""
        row = self.cells.first_row(np.flatnonzero(faulty))
        return table.fault(row, self.name, self.cells.values[self.cells.index[row]], problem)

    def row_values(self, notation: str | None, table: RawTable, remedy: str) -> Floats:
        notation = notation or self.likeliest[0]
        if (faults := self.unreadable[notation]).any():
            raise self.fault(table, faults, f"is not a {self.meaning} as the column has them. {remedy}")
        return self.cells.spread(self.readings[notation])

    def unit(self, table: RawTable) -> str:
        """The one unit that the numbers carry. A currency may be left off, but 5 beside 5% is unclear."""
        written = Counter(sorted(filter(None, self.units)))
        if not written:
            return ""
        stem = singular(written.most_common(1)[0][0])
        unit = max((each for each in written if singular(each) == stem), key=len)
        allowed = {stem, ""} if is_sign(unit) and unit != "%" else {stem}
        odd = np.array([singular(each) not in allowed for each in self.units]) & (np.abs(self.values) > 0)
        if odd.any():
            problem = f"is not in {unit}, as other cells are. Use one unit, or give --categorical."
            raise self.fault(table, odd, problem)
        return unit

    def symbols(self) -> str:
        """The characters in the cells that the parser replaces or drops, such as a Unicode minus."""
        characters = set("".join([*self.texts(~self.missing), *self.cells.untidy]))
        return "".join(sorted(each for each in characters - {" "} if plain(each) != each or combining(each)))


def parse_column(name: str, cells: Texts, listed: Collection[str], meaning: Meaning) -> ParsedColumn:
    """`listed` holds the markers that --missing gave."""
    is_listed = listed.__contains__ if meaning == "number" else marker_test(listed)
    missing = np.array([is_marker(value) or is_listed(value) for value in cells.values], dtype=bool)
    notations: tuple[str, ...]
    units: list[str] = []
    if meaning == "number":
        notations, (grid, units) = DECIMAL_MARKS, _numbers(cells, missing)
    elif meaning == "date":
        notations, grid = DATE_ORDERS, np.array([parse_date(value) for value in cells.values]).reshape(-1, 3)
    else:
        notations, grid = ("clock",), np.array([parse_time(value) for value in cells.values]).reshape(-1, 1)
    unreadable = np.isnan(grid) & ~missing[:, None]
    grid[missing] = np.nan
    if meaning == "number" and (numbers := marker_numbers(listed)):
        bare = np.array([not unit for unit in units], dtype=bool)
        grid[np.isin(grid, list(numbers)) & bare[:, None]] = np.nan
        missing = np.isnan(grid).all(axis=1) & ~unreadable.all(axis=1)
    readings, faults = (dict(zip(notations, each.T, strict=True)) for each in (grid, unreadable))
    return ParsedColumn(name, cells, meaning, missing, readings, faults, units)


def _numbers(cells: Texts, missing: Flags) -> tuple[Floats, list[str]]:
    """Each value with either decimal mark, and its unit."""
    parsed = [parse_number(value) for value in cells.values]
    grid = np.array([each[:2] for each in parsed]).reshape(-1, 2)
    units = ["" if absent else each[2] for each, absent in zip(parsed, missing.tolist(), strict=True)]
    if words := {unit for unit in set(units) if not is_sign(unit) and unit not in COMMON_MEASURES}:
        # Any other word is a unit only if it is the only one, and follows most of the column's numbers.
        worded = [place for place, unit in enumerate(units) if unit in words]
        shared = len(set(map(singular, words))) == 1 and 2 * len(worded) >= max(4, (~missing).sum())
        if not (shared and is_measure(units[worded[0]], cells.values[worded[0]])):
            grid[worded] = np.nan
            units = ["" if unit in words else unit for unit in units]
    if cells.typed is not None:
        typed = ~np.isnan(cells.typed)
        grid[typed] = cells.typed[typed, None]
    return grid, units
