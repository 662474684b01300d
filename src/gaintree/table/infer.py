"""Gives each column of a training table its type and its values."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats, Ints
from gaintree.model.parsing.date_text import DAY
from gaintree.model.parsing.missing_text import (
    ALWAYS_MISSING,
    MISSING_SIGNS,
    marker_numbers,
    marker_test,
)
from gaintree.model.provenance import Notice
from gaintree.model.schema import Column, Kind
from gaintree.options.declarations import ReadOptions
from gaintree.table.cells import MANY_VALUES, Cells, Numbers, Texts, has_times
from gaintree.table.raw_table import RawTable
from gaintree.table.roles import Roles
from gaintree.table.values import markers
from gaintree.table.values.categories import encode_categories, examples, missing_values
from gaintree.table.values.dates import time_kind
from gaintree.table.values.kinds import parse_if_ordered
from gaintree.table.values.notation import choose_notation
from gaintree.table.values.numbers import is_code, unit_of, version_pair
from gaintree.table.values.parsed_column import ParsedColumn, parse_column
from gaintree.table.values.typed_numbers import in_notation, typed_values, without_markers

_REMEDY = "Correct it, list it under --missing, or read the column with --categorical."


class Inference:
    """The columns of one table. They are read together, since one may show how another is written."""

    def __init__(
        self,
        table: RawTable,
        cells: Mapping[str, Cells],
        roles: Roles,
        options: ReadOptions,
        repeats: Floats | None = None,
    ) -> None:
        self.table, self.roles, self.options = table, roles, options
        self.cells = {name: in_notation(each, options.decimal) for name, each in cells.items()}
        self.repeats = repeats
        """How many rows each row stands for, if the weights are counts."""
        self.notices: list[Notice] = []
        self.ordered = {name: self._parse(name) for name in cells}
        """Each column as numbers, dates or times. None for a column of categories."""
        self.notations = {
            name: each.notation for name, each in self.ordered.items() if each and each.notation
        }
        """The notation of each column that only one notation can read."""
        self._markers_among_numbers = {
            name: self._markers_in(each) for name, each in self.ordered.items() if each
        }
        self.signs = self._signs_of_missing()
        """Text such as NA or a dash that clearly means missing in some column."""
        self.markers_met: dict[str, set[str]] = {}
        """By column, the text that was read as missing."""

    def of_rows(self, table: RawTable, rows: Ints | None, repeats: Floats | None) -> "Inference":
        """Afresh from some of the rows, keeping what all of them showed about missing cells and notations."""
        cells = {name: each if rows is None else each.take(rows) for name, each in self.cells.items()}
        part = Inference(table, cells, self.roles, self.options, repeats)
        part.signs, part.markers_met = self.signs, self.markers_met
        part._markers_among_numbers = self._markers_among_numbers
        part.notations = self.notations | part.notations
        return part

    def _parse(self, name: str) -> ParsedColumn | Numbers | None:
        cells = self.cells[name]
        if isinstance(cells, Numbers):
            return cells
        if name in self.roles.numeric:
            return parse_column(name, cells, self.roles.missing, "number")
        return parse_if_ordered(name, cells, lambda: self._counts(cells), self.roles.missing)

    def _counts(self, cells: Texts) -> Floats:
        if self.repeats is None:
            return cells.counts.astype(np.float64)
        return np.bincount(cells.index, self.repeats, len(cells.values)).astype(np.float64)

    def _markers_in(self, ordered: ParsedColumn | Numbers) -> set[str]:
        if isinstance(ordered, ParsedColumn):
            return set(ordered.texts(ordered.missing))
        listed = (
            each for each in self.roles.missing if np.isin(ordered.values, [*marker_numbers([each])]).any()
        )
        return {*ordered.markers, *listed}

    def _signs_of_missing(self) -> set[str]:
        signs: set[str] = set()
        for name, cells in self.cells.items():
            if name in self.roles.verbatim:
                continue
            if self.ordered[name] and not self.roles.wants_categories(name):
                signs |= MISSING_SIGNS & self._markers_among_numbers[name]
            elif isinstance(cells, Numbers):
                signs |= {"NA"}.intersection(cells.markers)
            elif _is_undeclared(cells) and markers.na_is_missing(cells.values):
                signs.add("NA")
        return signs

    def _markers_of(self, name: str, cells: Texts) -> tuple[str, ...]:
        """The text that means missing in a column of categories, besides what always does."""
        signs: set[str] = set()
        if name not in self.roles.verbatim and not cells.marks_missing:
            signs = markers.signs_that_apply(self.signs, cells.values)
        return tuple(sorted({*self.roles.missing, *signs}))

    def missing_values(self, name: str, cells: Texts) -> set[str]:
        """The values that are missing if the column is read as categories."""
        found = missing_values(cells, self._markers_of(name, cells), verbatim=name in self.roles.verbatim)
        return found - self.roles.labels.get(name, {}).keys()

    def note_markers(self, name: str, texts: set[str]) -> None:
        self.markers_met.setdefault(name, set()).update(texts - {""})

    def rough_numbers(self, name: str) -> NDArray[Any] | None:
        """A column of numbers before its notation is chosen, which is enough to tell what sort they are."""
        ordered = self.ordered[name]
        if isinstance(ordered, Numbers):
            return without_markers(ordered.values, self.roles.missing) if ordered.kind == "number" else None
        if ordered is None or ordered.meaning != "number":
            return None
        return ordered.values.take(ordered.cells.index)

    def attribute(self, name: str) -> tuple[Column, NDArray[Any]]:
        if self.roles.wants_categories(name):
            return self.as_categories(name)
        if self.ordered[name]:
            return self.as_ordered(name)
        column, codes = self.as_categories(name)
        self._note_lookalikes(column)
        return column, codes

    def as_ordered(self, name: str) -> tuple[Column, Floats]:
        ordered = self.ordered[name]
        assert ordered
        self.note_markers(name, self._markers_among_numbers.get(name, set()))
        if isinstance(ordered, ParsedColumn):
            return self._from_text(ordered)
        notation = (self.options.decimal or ordered.notation) if ordered.from_text else None
        self._note_notation(name, notation)
        column = Column(name=name, kind=ordered.kind, missing=self.roles.missing, notation=notation)
        return column, typed_values(name, ordered, self.roles.missing, self.table)

    def as_categories(self, name: str, cells: Texts | None = None) -> tuple[Column, Ints]:
        cells = cells or self.cells[name].texts()
        column, codes, notices = encode_categories(
            name,
            cells,
            lambda: self._counts(cells),
            missing=self._markers_of(name, cells),
            labels=self.roles.labels.get(name, {}),
            verbatim=name in self.roles.verbatim,
        )
        self.notices += notices
        if "NA" in column.categories and _is_undeclared(cells) and not self.roles.wants_categories(name):
            self.notices.append(Notice("na_kept", {"column": name}))
        self.note_markers(name, self.missing_values(name, cells))
        return column, codes

    def _note_lookalikes(self, column: Column) -> None:
        """Say so when categories could be taken for numbers."""
        values, name = column.categories, column.name
        if not _is_undeclared(self.cells[name].texts()):
            return
        units = {value: unit for value in values if (unit := unit_of(value)) is not None}
        if len(units) == len(values) and (code := next(filter(is_code, values), None)):
            self.notices.append(Notice("codes", {"column": name, "value": code}))
        elif len(units) > 10 and 2 * len(units) >= len(values):
            if text := next((value for value in values if value not in units), None):
                self.notices.append(Notice("mixed", {"column": name, "value": text}))
            elif len(by_unit := {unit: value for value, unit in units.items()}) > 1:
                shown = examples(list(by_unit.values()))
                self.notices.append(Notice("mixed_units", {"column": name, "values": shown}))

    def _note_notation(self, name: str, notation: str | None) -> None:
        if notation not in (None, "point"):
            self.notices.append(Notice(f"notation_{notation}", {"column": name}, surprising=False))

    def _from_text(self, parsed: ParsedColumn) -> tuple[Column, Floats]:
        name = parsed.name
        notation, assumptions = choose_notation(parsed, self.table, self.options, self.notations)
        values = parsed.row_values(notation, self.table, _REMEDY)
        kind: Kind = "number"
        if parsed.meaning == "date":
            kind = "datetime" if has_times(values) else "date"
        elif parsed.meaning == "time":
            kind = time_kind(parsed.texts(~parsed.missing)) or "duration"
        elif name not in self.roles.numeric:
            _refuse_versions(parsed)
        self.notices += assumptions
        if not assumptions:
            self._note_notation(name, notation)
        if unit := parsed.unit(self.table):
            self.notices.append(Notice("unit", {"column": name, "unit": unit}, surprising=False))
        column = Column(
            name=name,
            kind=kind,
            missing=self.roles.missing,
            notation=notation,
            unit=unit,
            symbols=parsed.symbols(),
        )
        return column, values / DAY if kind == "date" else values

    def marker_notices(self) -> list[Notice]:
        """For each doubtful marker, the columns in which it was read as missing."""
        is_listed = marker_test(self.roles.missing)
        columns: dict[tuple[str, str], list[str]] = {}
        for name in self.cells:
            ordered = self.ordered[name] and not self.roles.wants_categories(name)
            for marker in self.markers_met.get(name, set()) - ALWAYS_MISSING:
                if not is_listed(marker):
                    code = "missing_among_numbers" if ordered else "missing_among_categories"
                    columns.setdefault((marker, code), []).append(name)
        return [
            Notice(code, {"marker": marker, "columns": examples(names, 10)})
            for (marker, code), names in sorted(columns.items())
        ]


def _is_undeclared(cells: Texts) -> bool:
    """Whether the source says nothing about what these cells are."""
    return not (cells.categorical or cells.marks_missing)


def _refuse_versions(parsed: ParsedColumn) -> None:
    if len(parsed.cells.values) > MANY_VALUES:
        return
    if pair := version_pair(set(parsed.texts(~parsed.missing))):
        name = parsed.name
        raise GaintreeError(
            f"Column {name!r} has both {pair[0]} and {pair[1]}, which look like version numbers. "
            f"Give --categorical {name!r} if they are, or --numeric {name!r} if they are ordinary numbers."
        )
