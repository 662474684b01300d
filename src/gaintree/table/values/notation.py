"""Reads a column of text as numbers or dates, and settles which notation it is in."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Flags, Floats
from gaintree.model.provenance import Notice
from gaintree.options.declarations import ReadOptions
from gaintree.table.cells import Numbers, Texts
from gaintree.table.raw_table import RawTable
from gaintree.table.values import dates, markers, numbers


@dataclass(frozen=True, eq=False)
class Parsed:
    """A column's values under every notation that they could be in."""

    name: str
    cells: Texts
    dated: bool
    missing: Flags
    readings: dict[str, Floats]
    units: list[str]

    def unreadable(self, notation: str) -> Flags:
        return np.isnan(self.readings[notation]) & ~self.missing

    @cached_property
    def likeliest(self) -> list[str]:
        """The notations that leave the fewest values unread."""
        faults = {notation: int(self.unreadable(notation).sum()) for notation in self.readings}
        best = [notation for notation, count in faults.items() if count == min(faults.values())]
        # Hardly anyone puts a two-digit year first, so that reading needs proof or the option.
        return [notation for notation in best if notation != "ymd"] or best

    @property
    def faults(self) -> Flags:
        return self.unreadable(self.likeliest[0])

    @property
    def proven(self) -> str | None:
        """The notation, if only one reads the column."""
        return self.likeliest[0] if len(self.likeliest) == 1 and not self.faults.any() else None

    def fault(self, table: RawTable, places: Flags, problem: str) -> GaintreeError:
        row = self.cells.first_row(np.flatnonzero(places))
        return table.fault(row, self.name, self.cells.values[self.cells.index[row]], problem)


def parse(name: str, cells: Texts, missing: Collection[str], *, dated: bool = False) -> Parsed:
    listed = markers.among(cells.values, missing) if missing else ()
    absent = np.array([value in listed or markers.is_marker(value) for value in cells.values], dtype=bool)
    if dated:
        notations, units = dates.NOTATIONS, []
        grid = np.array([dates.read_date(value) for value in cells.values]).reshape(-1, 3)
    else:
        read = [numbers.read_number(value) for value in cells.values]
        notations, units = numbers.NOTATIONS, [each[2] for each in read]  # type: ignore[assignment]
        grid = np.array([each[:2] for each in read]).reshape(-1, 2)
    if cells.typed is not None and not dated:
        typed = ~np.isnan(cells.typed)
        grid[typed] = cells.typed[typed, None]
    grid[absent] = np.nan
    return Parsed(name, cells, dated, absent, dict(zip(notations, grid.T, strict=True)), units)


def habits(columns: Iterable[object]) -> set[str]:
    """The notations that some column of the table is certainly in."""
    read = (column for column in columns if isinstance(column, Parsed | Numbers))
    return {proven for each in read if (proven := each.proven if isinstance(each, Parsed) else each.notation)}


def settle(
    parsed: Parsed, table: RawTable, options: ReadOptions, shown: Collection[str], usual: str | None = None
) -> tuple[str | None, list[Notice]]:
    """The column's notation, or None if all agree. `shown` is by other columns and `usual` by the model."""
    if parsed.dated and (order := options.date_order or usual):
        return order, []
    if not parsed.dated and options.decimal:
        return options.decimal, []
    first, *others = parsed.likeliest
    if not others:
        return first, []
    differing = np.abs(parsed.readings[first] - parsed.readings[others[0]]) > 0
    if not differing.any():
        return None, []
    example = min(value for value, differs in zip(parsed.cells.values, differing, strict=True) if differs)
    attested = [notation for notation in parsed.likeliest if notation in shown]
    evidence = attested[0] if len(attested) == 1 else None
    if parsed.dated:
        if order := evidence or ("dmy" if re.match(r"\d+\.", example) else None):
            return order, []
        problem = "could have the day or the month first. Give --date-order dmy or --date-order mdy."
        raise parsed.fault(table, differing, problem)
    separator = table.provenance.separator
    if "," not in example:
        if separator != ";" and (separator is None or evidence != "comma"):
            return "point", []
        notation = (evidence or usual) if separator == ";" else None
    elif not (notation := evidence or usual) and separator in (",", ";"):
        notation = "point" if separator == "," else "comma"
        return notation, [Notice(f"assumed_{notation}", {"column": parsed.name, "value": example})]
    if notation is None:
        problem = (
            "could hold a decimal mark or a thousands separator. Give --decimal point or --decimal comma."
        )
        raise parsed.fault(table, differing, problem)
    return notation, []


def values_of(parsed: Parsed, notation: str | None, table: RawTable, remedy: str) -> Floats:
    """One per row; dates in seconds."""
    notation = notation or parsed.likeliest[0]
    if (faults := parsed.unreadable(notation)).any():
        noun = "a date" if parsed.dated else "a number"
        raise parsed.fault(table, faults, f"is not {noun} as the column has them. {remedy}")
    return parsed.cells.spread(parsed.readings[notation])


def unit_of(parsed: Parsed, table: RawTable) -> str:
    """The one sign that the numbers carry. A currency sign may be left off, but 5 beside 5% is unclear."""
    signs = sorted(set(parsed.units) - {""})
    if not signs:
        return ""
    units = np.array(parsed.units)
    sign = max(signs, key=parsed.units.count)
    nonzero = np.abs(parsed.readings[parsed.likeliest[0]]) > 0
    if (odd := (units != sign) & nonzero & ((units != "") | (sign == "%" or sign in numbers.MEASURES))).any():
        problem = f"is not in {sign}, as other cells are. Use one unit, or give --categorical."
        raise parsed.fault(table, odd, problem)
    return sign


def typed_values(name: str, cells: Numbers, missing: Collection[str], table: RawTable) -> Floats:
    """Of a column that needs no parsing."""
    values = cells.floats()
    for marker in missing if cells.kind == "number" else ():
        number = float(marker) if marker.lower().lstrip("+-") == "inf" else numbers.read_number(marker)[0]
        if (marked := values == number).any():
            values = np.where(marked, np.nan, values)
    if cells.values.dtype.kind == "f" and (infinite := np.isinf(values)).any():
        row = int(infinite.argmax())
        text = str(values[row])
        raise table.fault(row, name, text, f"is not a finite number. Correct it, or give --missing={text}.")
    return values
