"""Further rows of headings below the header, as Orange, Qualtrics and SurveyMonkey write them."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from gaintree.model.schema import Schema
from gaintree.table.cells import Cells
from gaintree.table.layout.grid import Row
from gaintree.table.raw_table import SourceColumn

if TYPE_CHECKING:
    import polars as pl

_SURVEY_HEADINGS = {"Response", "Open-Ended Response"}
_ORANGE_TYPES = {"d", "discrete", "c", "continuous", "s", "string", "text", "t", "time"}
_ORANGE_ROLE = re.compile(r"((class|meta|ignore|weight|[cmiw]|\S+=\S+)( +|$))*")


def subheading_rows(rows: Sequence[Row], schema: Schema | None) -> int:
    """How many of these rows, the three below the header, are headings too."""
    for count, row in enumerate(rows[:2], 1):
        if row.cells[0].startswith('{"ImportId"'):
            return count
    if len(rows) < 2:
        return 0
    first, second = rows[0].cells, rows[1].cells
    known = {value for column in schema.attributes for value in column.categories} if schema else set()
    if not first[0] and second[0] and not (_SURVEY_HEADINGS - known).isdisjoint(first):
        return 1
    # Single letters could also be data, unless the rows that follow are of another sort.
    if _are_types(first) and not _are_types(rows[-1].cells) and not known.issuperset(first):
        if _are_roles(second):
            return 2
        if rows[1].after_blank and _ORANGE_TYPES.issuperset(first):  # No column has a role.
            return 1
    return 0


def _are_types(cells: Sequence[str]) -> bool:
    """Orange may also give a column's type by listing its values, with blanks between."""
    return not _ORANGE_TYPES.isdisjoint(cells) and all(cell in _ORANGE_TYPES or " " in cell for cell in cells)


def _are_roles(cells: Sequence[str]) -> bool:
    return all(map(_ORANGE_ROLE.fullmatch, cells)) and any(len(cell) != 1 for cell in cells)


def declared_columns(
    names: Sequence[str], columns: Sequence[SourceColumn], subheadings: Sequence[Sequence[str]]
) -> tuple[list[str], list[SourceColumn]]:
    """Follows Orange's headings: a discrete column holds categories, and the class comes last."""
    columns = list(columns)
    order = list(range(len(names)))
    if subheadings and _are_types(subheadings[0]):
        for place, kind in enumerate(subheadings[0][: len(names)]):
            if kind in ("d", "discrete") or " " in kind:
                columns[place] = _Discrete(columns[place])
        roles = subheadings[1] if len(subheadings) > 1 else ()
        classes = {place for place, role in enumerate(roles) if {"c", "class"}.intersection(role.split())}
        order.sort(key=classes.__contains__)
    return [names[place] for place in order], [columns[place] for place in order]


class _Discrete(SourceColumn):
    def __init__(self, column: SourceColumn) -> None:
        self.column = column

    def cells(self) -> Cells:
        return replace(self.column.cells().texts(), categorical=True)

    def series(self) -> "pl.Series":
        return self.column.series()
