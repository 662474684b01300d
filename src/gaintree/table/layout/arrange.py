"""Makes a table of a grid: finds the header and the rows of data, and reports every row that is left out."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, compress, repeat

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Ints
from gaintree.model.provenance import Notice, Provenance
from gaintree.table import limits
from gaintree.table.layout import margins
from gaintree.table.layout.grid import Grid
from gaintree.table.layout.header import are_replaced, bare, has_header, known_names, names_without_header
from gaintree.table.layout.subheadings import declared_columns, subheading_rows
from gaintree.table.layout.totals import is_totals
from gaintree.table.raw_table import RawTable, Request, from_columns
from gaintree.table.values.numbers import is_number
from gaintree.table.values.spelling import name_key

SAMPLE = 200
"""The first rows, by which the separator, the titles and the header are judged."""
_MOST_FOOTERS = 10


def arrange(grid: Grid, request: Request, *, row_names: bool = False) -> RawTable:
    """With `row_names`, a header that is one name short is taken to be R's or pandas', over an index."""
    layout = _Layout(grid, request)
    layout.drop_titles()
    layout.find_header(row_names)
    layout.drop_footers()
    layout.drop_comments()
    layout.drop_repeated_headers()
    layout.settle_blank_rows()
    layout.check_widths()
    return layout.table()


class _Layout:
    """Each step takes rows out of `rows`, until only the data is left."""

    def __init__(self, grid: Grid, request: Request) -> None:
        self.grid, self.request = grid, request
        self.notices: list[Notice] = []
        filled = ~grid.blank
        for row in np.flatnonzero(filled & grid.wordless).tolist():
            filled[row] = not margins.is_ruled_line(grid.cells(row))
        self.rows: Ints = np.flatnonzero(filled)
        self.unfilled = np.flatnonzero(~filled)
        if not len(self.rows):
            raise GaintreeError("The table is empty. It needs a row of names and rows of data.")
        widths = Counter(grid.widths[self.rows[:SAMPLE]].tolist())
        self.width: int = max(widths, key=lambda width: (width > 1, widths[width]))
        limits.check_width(self.width)
        self.header: Sequence[str] | None = None
        self.subheadings: list[Sequence[str]] = []
        self.top = 0
        """The first row of the grid below the titles and the header."""

    def drop_titles(self) -> None:
        head = [self.grid.row(row) for row in self.rows[:SAMPLE]]
        if count := margins.title_rows(head, self.width, self.request):
            self.notices.append(Notice("title", {"count": count}))
            self._skip(count)

    def find_header(self, row_names: bool) -> None:
        first, *below = (self.grid.cells(row) for row in self.rows[:SAMPLE])
        below = [cells for cells in below if not margins.is_comment(cells, self.width)]
        if row_names and _lacks_index_name(first, below):
            first = ["", *first]
            self.notices.append(Notice("row_names"))
        subheadings = subheading_rows([self.grid.row(row) for row in self.rows[1:4]], self.request.schema)
        # Subheadings would make the header look like data.
        if has_header(first, below[subheadings:], self.request, self.notices):
            self.header, self.width = first, len(first)
            self.subheadings = below[:subheadings]
            self._skip(1 + subheadings)
            if subheadings:
                self.notices.append(Notice("subheadings", {"count": subheadings}))

    def drop_footers(self) -> None:
        for _ in range(_MOST_FOOTERS):
            if len(self.rows) < 2:
                return
            last = self.grid.row(self.rows[-1])
            if self._must_keep(last.cells):
                return
            if is_totals(last, self.grid, self.rows[:-1], self._names(), self.request, self.notices):
                self.notices.append(Notice("totals", {"line": last.line}))
            elif margins.is_note(last, self.width):
                self.notices.append(Notice("note", {"line": last.line}))
            else:
                return
            self.rows = self.rows[:-1]

    def drop_comments(self) -> None:
        comments = [
            row for row in self._uneven_rows() if margins.is_comment(self.grid.cells(row), self.width)
        ]
        self._drop(comments, "comments")

    def drop_repeated_headers(self) -> None:
        """Files that were joined end to end repeat their header."""
        header = self.header
        if not header or len(header) < 2 or any(map(is_number, header)) or self._must_keep(header):
            return
        names = bare(header)
        found = {row for row in self.grid.search(names if names[0] else names[1:]) if row >= self.top}
        repeats = [row for row in found if bare(self.grid.cells(row)) == names]
        self._drop(repeats, "repeated_header")

    def settle_blank_rows(self) -> None:
        """A row of empty cells stays if every row must get a prediction."""
        grid, keep = self.grid, self.request.keep_every_row
        unfilled = self.unfilled[self.unfilled >= self.top]
        if keep and len(unfilled):
            kept = unfilled[grid.widths[unfilled] == self.width]
            if self.header and len(kept) and kept[0] == self.top and not grid.blank[kept[0]]:
                kept = kept[1:]  # The line that underlines the header.
            self.rows = np.union1d(self.rows, kept)
            unfilled = np.setdiff1d(unfilled, kept)
        if not len(self.rows):
            return
        first, last = self.rows[0], self.rows[-1]
        skipped_lines = grid.positions[last] - grid.positions[first] - (last - first)
        inside = keep | ((unfilled > first) & (unfilled < last))
        if count := int(skipped_lines + inside.sum()):
            self.notices.append(Notice("blank_rows", {"count": count}, surprising=keep))

    def check_widths(self) -> None:
        """Rows may differ only by empty cells past the last name."""
        named = [place for place, name in enumerate(self.header or ()) if name.strip()]
        needed = named[-1] + 1 if named else self.width
        for row in self._uneven_rows():
            cells = self.grid.cells(row)
            if len(cells) < needed or "".join(cells[self.width :]).strip():
                raise _ragged(int(self.grid.lines[row]), len(cells), self.width, self.header is not None)

    def table(self) -> RawTable:
        options, schema, named = self.request.options, self.request.schema, self.header is not None
        names = list(self.header or [""] * self.width)
        names, columns = declared_columns(names, self.grid.columns(self.rows, self.width), self.subheadings)
        if named or not known_names(self.width, options, schema):
            # A column with no name and no cells is dropped. The first row saves loading most columns.
            first = self.grid.cells(self.rows[0]) if len(self.rows) else ()
            used = [
                bool((name + cell).strip()) or not column.is_blank()
                for name, cell, column in zip(names, chain(first, repeat("")), columns, strict=False)
            ]
            names, columns = list(compress(names, used)), list(compress(columns, used))
        if not named or are_replaced(names, options, schema):
            given = names_without_header(len(columns), options, schema)
            if named and given != names:
                self.notices.append(Notice("renamed"))
            elif not (named or options.names or schema or options.header is False):
                self.notices.append(Notice("no_header"))
            names = given
        provenance = Provenance(header=named, notices=tuple(self.notices))
        lines = self.grid.lines[self.rows]
        return from_columns(names, columns, len(lines), lines=lines, provenance=provenance, named=named)

    def _names(self) -> Sequence[str]:
        """As far as they are known."""
        options, schema = self.request.options, self.request.schema
        if self.header and not are_replaced(self.header, options, schema):
            return self.header
        return known_names(self.width, options, schema) or [""] * self.width

    def _must_keep(self, cells: Sequence[str]) -> bool:
        """Whether every row must get a prediction and this could be one: no word stands for a number."""
        schema = self.request.schema
        if not (self.request.keep_every_row and schema and len(cells) == self.width):
            return False
        ordered = {name_key(column.name) for column in schema.attributes if column.ordered}
        pairs = zip(self._names(), cells, strict=True)
        return not any(name_key(name) in ordered and margins.is_word(cell) for name, cell in pairs)

    def _uneven_rows(self) -> list[int]:
        uneven: list[int] = self.rows[self.grid.widths[self.rows] != self.width].tolist()
        return uneven

    def _skip(self, count: int) -> None:
        self.top, self.rows = int(self.rows[count - 1]) + 1, self.rows[count:]

    def _drop(self, rows: Sequence[int], code: str) -> None:
        if rows:
            self.notices.append(Notice(code, {"count": len(rows)}))
            self.rows = self.rows[~np.isin(self.rows, rows)]


def _lacks_index_name(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    if len(below) < 2 or any(len(cells) != len(first) + 1 for cells in below):
        return False
    return len({cells[0] for cells in below}) == len(below) and any(cells[-1].strip() for cells in below)


def _ragged(line: int, count: int, width: int, header: bool) -> GaintreeError:
    cells = "1 cell" if count == 1 else f"{count} cells"
    other = "the header has" if header else "other rows have"
    remedy = "Put quotes around a cell that holds the separator" if count > width else "Add the missing cells"
    return GaintreeError(f"Line {line} has {cells}, and {other} {width}. {remedy}, or check --separator.")
