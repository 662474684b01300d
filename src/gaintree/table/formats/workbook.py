"""Reads a sheet of an Excel or OpenDocument workbook."""

import io
from collections.abc import Sequence
from typing import Any

import python_calamine as calamine

from gaintree.errors import GaintreeError, suggestion
from gaintree.model.arrays import Ints
from gaintree.model.provenance import Notice
from gaintree.table.formats import workbook_parts
from gaintree.table.formats.workbook_parts import CellRange
from gaintree.table.layout.arrange import arrange
from gaintree.table.layout.grid import ValueGrid, list_columns
from gaintree.table.raw_table import RawTable, Request, SourceColumn


def read_workbook(data: bytes, name: str, request: Request) -> RawTable:
    is_ods = b"opendocument" in data[:200]
    try:
        strays = workbook_parts.stray_cells(data, name)
        book = calamine.load_workbook(io.BytesIO(data))
        sheet, count = _choose_sheet(book, name, request.options.sheet, strays, is_ods)
        merged = workbook_parts.ods_merged_cells(data, sheet.name) if is_ods else sheet.merged_cell_ranges
        grid = _SheetGrid(sheet, merged)
    except calamine.PasswordError:
        raise GaintreeError(f"{name} is locked with a password. Save a copy without one.") from None
    except (calamine.CalamineError, *workbook_parts.DAMAGE) as error:
        if "limit exceeded" in str(error):
            raise GaintreeError(
                f"{name} has a cell far from its table. Find it with Ctrl+End, and delete it."
            ) from None
        raise GaintreeError(
            f"{name} is a damaged workbook, or not a workbook. Save it as .xlsx or CSV."
        ) from None
    table = arrange(grid, request)
    notices = [Notice("sheet", {"sheet": sheet.name, "count": count})] if count > 1 else []
    if grid.merged_count:
        notices.append(Notice("merged_cells", {"count": grid.merged_count}, surprising=False))
    return table.noting(*notices, format="ods" if is_ods else "excel", sheet=sheet.name)


def _choose_sheet(
    book: calamine.CalamineWorkbook, name: str, wanted: str | None, strays: dict[str, str], is_ods: bool
) -> tuple[calamine.CalamineSheet, int]:
    """The sheet asked for, or the first visible one with a table; and the number of sheets with data."""
    names = [each.name for each in book.sheets_metadata if each.visible == calamine.SheetVisibleEnum.Visible]
    if wanted is not None:
        if wanted not in book.sheet_names:
            raise GaintreeError(f"{name} has no sheet {wanted!r}. {suggestion(wanted, names)}")
        names = [wanted]
    chosen, count = None, 0
    for each in names:
        if each in strays and not _holds_table(chosen):
            raise workbook_parts.stray_cell_error(name, each, strays[each])
        sheet = None if each in strays else book.get_sheet_by_name(each, load_merged_cells=not is_ods)
        if sheet is None or sheet.height:
            count += 1
            if chosen is None or (_holds_table(sheet) and not _holds_table(chosen)):
                chosen = sheet
    if chosen is None:
        raise GaintreeError(f"{name} is empty. It needs a row of names and rows of data.")
    return chosen, count


def _holds_table(sheet: calamine.CalamineSheet | None) -> bool:
    return sheet is not None and min(sheet.width, sheet.height) >= 2


class _SheetGrid(ValueGrid):
    def __init__(self, sheet: calamine.CalamineSheet, merged: Sequence[CellRange]) -> None:
        top, left = sheet.start or (0, 0)
        rows = sheet.to_python(empty_as_none=True, preserve_errors=True)
        super().__init__([list(map(_plain_value, row)) for row in rows], top + 1)
        self.merged = [((a - top, b - left), (c - top, d - left)) for (a, b), (c, d) in merged]
        self.merged_count = 0

    def columns(self, rows: Ints, width: int) -> Sequence[SourceColumn]:
        """Merged cells are filled only among the data, so that a merged title still looks like a title."""
        data = {row: list(self.rows[row]) for row in rows.tolist()}
        merged = [each for each in self.merged if each[0][0] in data and 0 <= each[0][1] < width]
        for (top, left), (bottom, right) in merged:
            for row in filter(data.__contains__, range(top, min(bottom + 1, len(self.rows)))):
                if row > top and self.rows[row][left] not in (None, data[top][left]):
                    break  # pandas writes spans that are too long into ODS files.
                data[row][left : right + 1] = [data[top][left]] * (min(right + 1, width) - left)
        self.merged_count = len(merged)
        return list_columns(data.values(), width, None)


def _plain_value(cell: Any) -> Any:
    """A workbook holds whole numbers as floats. An error such as #DIV/0! is a missing cell."""
    if type(cell) is float:
        return int(cell) if cell.is_integer() and abs(cell) < 2**53 else cell
    return None if cell == "" or type(cell) is calamine.CellError else cell
