"""The rows of a file, before it is known which of them are the table."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from gaintree.model.arrays import Flags, Ints
from gaintree.table.cells import text_of
from gaintree.table.formats.python_values import ListColumn
from gaintree.table.raw_table import SourceColumn

RULE_CHARACTERS = "-=:+"
"""What a ruled line is drawn with."""


class Row(Struct, frozen=True):
    line: int
    cells: Sequence[str]
    after_blank: bool

    @property
    def filled(self) -> list[str]:
        return [text for cell in self.cells if (text := cell.strip())]


class Grid(ABC):
    """Each array has an item for each row. Blank lines need not be among the rows."""

    lines: Ints
    """The line of the file on which the row starts."""
    positions: Ints
    """The row's place among all rows, counting the blank lines that were skipped."""
    widths: Ints
    blank: Flags
    wordless: Flags
    """The row holds only blanks and RULE_CHARACTERS."""

    @abstractmethod
    def cells(self, row: int) -> Sequence[str]: ...

    @abstractmethod
    def search(self, texts: Sequence[str]) -> Iterable[int]:
        """Every row that has these texts in neighbouring cells, and perhaps other rows too."""

    @abstractmethod
    def columns(self, rows: Ints, width: int) -> Sequence[SourceColumn]:
        """The columns of these rows, each row being cut or padded to the width."""

    def row(self, row: int) -> Row:
        after_blank = row > 0 and (self.blank[row - 1] or self.positions[row] > self.positions[row - 1] + 1)
        return Row(int(self.lines[row]), self.cells(row), bool(after_blank))


class ValueGrid(Grid):
    """Rows of Python values, as a workbook or JSON holds them. An empty cell is None."""

    def __init__(self, rows: Sequence[Sequence[Any]], first_line: int = 1) -> None:
        self.rows = rows
        self.lines = self.positions = np.arange(len(rows)) + first_line
        self.widths = np.array([len(row) for row in rows], dtype=np.intp)
        self.blank = np.array([_holds_only(row, "") for row in rows], dtype=bool)
        self.wordless = np.array([_holds_only(row, RULE_CHARACTERS) for row in rows], dtype=bool)

    def cells(self, row: int) -> Sequence[str]:
        return [text_of(cell) for cell in self.rows[row]]

    def search(self, texts: Sequence[str]) -> Iterable[int]:
        for place, row in enumerate(self.rows):
            if texts[0] in [cell.strip() for cell in row if type(cell) is str]:
                yield place

    def columns(self, rows: Ints, width: int) -> Sequence[SourceColumn]:
        return list_columns([self.rows[row] for row in rows.tolist()], width, None)


def list_columns(rows: Iterable[Sequence[Any]], width: int, empty: Any) -> list[ListColumn]:
    even = [row if len(row) == width else [*row, *[empty] * width][:width] for row in rows]
    return [ListColumn(cells) for cells in (zip(*even, strict=True) if even else [()] * width)]


def _holds_only(row: Sequence[Any], characters: str) -> bool:
    return all(
        cell is None or (type(cell) is str and not cell.strip().strip(characters + " ")) for cell in row
    )
