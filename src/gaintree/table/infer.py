"""Gives each column of a training table its type and its codes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.model.arrays import Floats, Ints
from gaintree.model.provenance import Notice
from gaintree.model.schema import ALWAYS_MISSING, Column, Kind
from gaintree.options.declarations import ReadOptions
from gaintree.table.cells import DAY, Cells, Numbers, Texts, has_times
from gaintree.table.raw_table import RawTable
from gaintree.table.roles import Roles
from gaintree.table.values import categories, kinds, markers, notation
from gaintree.table.values.notation import Parsed
from gaintree.table.values.numbers import is_code, is_number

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
        self.table, self.cells, self.roles, self.options = table, cells, roles, options
        self.repeats = repeats
        """How many rows each row stands for."""
        self.notices: list[Notice] = []
        self.ordered = {name: self._as_ordered(name) for name in cells}
        """None for a column that is by nature categories."""
        self.habits = notation.habits(self.ordered.values())
        self.sure_signs, likely_signs = self._signs_of_missing()
        self.signs = self.sure_signs | likely_signs
        self.markers_met = set(self.signs)

    def of_rows(self, table: RawTable, rows: Ints | None, repeats: Floats | None) -> "Inference":
        """Afresh from some of the rows, keeping what all of them showed about missing cells."""
        cells = {name: each if rows is None else each.take(rows) for name, each in self.cells.items()}
        part = Inference(table, cells, self.roles, self.options, repeats)
        part.sure_signs, part.signs, part.markers_met = self.sure_signs, self.signs, self.markers_met
        return part

    def _as_ordered(self, name: str) -> Parsed | Numbers | None:
        cells = self.cells[name]
        if isinstance(cells, Numbers):
            return cells
        if name in self.roles.numeric:
            return notation.parse(name, cells, self.roles.missing)
        return kinds.as_ordered(name, cells, lambda: self._counts(cells), self.roles.missing)

    def _counts(self, cells: Texts) -> Floats:
        if self.repeats is None:
            return cells.counts.astype(np.float64)
        return np.bincount(cells.index, self.repeats, len(cells.values)).astype(np.float64)

    def _signs_of_missing(self) -> tuple[set[str], set[str]]:
        """Such as NA: those found among numbers or dates, and those found among ordinary words."""
        among_numbers: set[str] = set()
        among_words: set[str] = set()
        for name, cells in self.cells.items():
            if name in self.roles.verbatim:
                continue
            if isinstance(cells, Numbers):
                among_numbers |= markers.SIGNS.intersection(cells.markers)
            elif self.ordered[name] and not self.roles.wants_categories(name):
                among_numbers |= markers.SIGNS.intersection(cells.values)
            elif not cells.categorical and markers.na_is_missing(cells.values):
                among_words.add("NA")
        return among_numbers - set(self.roles.missing), among_words - set(self.roles.missing)

    def missing_in(self, name: str) -> tuple[str, ...]:
        """The markers of a column of categories."""
        cells = self.cells[name]
        declared = isinstance(cells, Texts) and cells.marks_missing
        signs = set() if name in self.roles.verbatim or declared else self.signs
        if signs and isinstance(cells, Texts):
            if "+" in cells.values:
                signs = signs - markers.DASHES
            if "NA" not in self.sure_signs and markers.na_is_a_name(cells.values):
                signs = signs - {"NA"}
        return tuple(sorted({*self.roles.missing, *signs}))

    def absent(self, name: str, cells: Texts) -> set[str]:
        absent = categories.missing_values(cells, self.missing_in(name), verbatim=name in self.roles.verbatim)
        return absent - self.roles.labels.get(name, {}).keys()

    def rough_numbers(self, name: str) -> NDArray[Any] | None:
        """A column of numbers, read well enough to tell what sort they are."""
        ordered = self.ordered[name]
        if isinstance(ordered, Numbers):
            return ordered.values if ordered.kind == "number" else None
        if ordered is None or ordered.dated:
            return None
        return ordered.readings[ordered.likeliest[0]].take(ordered.cells.index)

    def attribute(self, name: str) -> tuple[Column, NDArray[Any]]:
        ordered = self.ordered[name]
        if ordered is None or self.roles.wants_categories(name):
            column, codes = self.as_categories(name)
            if not self.roles.wants_categories(name):
                self._note_lookalikes(column)
            return column, codes
        if isinstance(ordered, Parsed):
            return self._from_text(ordered)
        self.markers_met.update(ordered.markers)
        values = notation.typed_values(name, ordered, self.roles.missing, self.table)
        return Column(
            name=name, kind=ordered.kind, missing=self.roles.missing, notation=ordered.notation
        ), values

    def as_categories(self, name: str, cells: Texts | None = None) -> tuple[Column, Ints]:
        cells = cells or self.cells[name].texts()
        column, codes, notices = categories.learn(
            name,
            cells,
            lambda: self._counts(cells),
            missing=self.missing_in(name),
            labels=self.roles.labels.get(name, {}),
            verbatim=name in self.roles.verbatim,
        )
        self.notices += notices
        self.markers_met |= self.absent(name, cells)
        return column, codes

    def _note_lookalikes(self, column: Column) -> None:
        """Say so when categories could be taken for numbers, or for missing cells."""
        values, cells, fields = column.categories, self.cells[column.name], {"column": column.name}
        if isinstance(cells, Texts) and (cells.categorical or cells.marks_missing):
            return
        if "NA" in values:
            self.notices.append(Notice("na_kept", {**fields}))
        numbers = [value for value in values if is_number(value)]
        if len(numbers) == len(values) and any(map(is_code, numbers)):
            self.notices.append(Notice("codes", {**fields, "value": next(filter(is_code, numbers))}))
        elif len(numbers) > 10 and len(values) > len(numbers) >= len(values) / 2:
            text = next(value for value in values if not is_number(value))
            self.notices.append(Notice("mixed", {**fields, "value": text}))

    def _from_text(self, parsed: Parsed) -> tuple[Column, Floats]:
        name = parsed.name
        style, notices = notation.settle(parsed, self.table, self.options, self.habits)
        values = notation.values_of(parsed, style, self.table, _REMEDY)
        unit = notation.unit_of(parsed, self.table)
        kind: Kind = "number" if not parsed.dated else "datetime" if has_times(values) else "date"
        if not notices and style not in (None, "point"):
            notices.append(Notice(f"notation_{style}", {"column": name}, surprising=False))
        if unit:
            notices.append(Notice("unit", {"column": name, "unit": unit}, surprising=False))
        self.notices += notices
        self.markers_met.update(parsed.cells.values[place] for place in np.flatnonzero(parsed.missing))
        column = Column(name=name, kind=kind, missing=self.roles.missing, notation=style, unit=unit)
        return column, values / DAY if kind == "date" else values

    def marker_notices(self) -> list[Notice]:
        doubtful = self.markers_met - ALWAYS_MISSING - markers.among(self.markers_met, self.roles.missing)
        return [
            Notice("missing_sign" if marker in self.signs else "missing_word", {"marker": marker})
            for marker in sorted(doubtful)
        ]
