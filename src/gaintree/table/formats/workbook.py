"""Reads a sheet of an Excel or OpenDocument workbook."""

import fastexcel

from gaintree.errors import GaintreeError, suggestion
from gaintree.model.provenance import Notice
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.cells import text_of
from gaintree.table.layout.arrange import arrange
from gaintree.table.layout.margins import Row
from gaintree.table.raw_table import RawTable

_NO_DATE = "1899-12-31 "
"""What stands before a bare time of day."""


def read_workbook(data: bytes, name: str, options: ReadOptions, schema: Schema | None) -> RawTable:
    try:
        book = fastexcel.read_excel(data)
        sheets = [options.sheet] if options.sheet in book.sheet_names else _filled_sheets(book)
        if options.sheet not in (None, *book.sheet_names):
            raise GaintreeError(
                f"{name} has no sheet {options.sheet!r}. {suggestion(options.sheet or '', sheets)}"
            )
        if not sheets:
            raise GaintreeError(f"{name} is empty. It needs a row of names and rows of data.")
        sheet = str(sheets[0])
        rows = _rows(book, sheet)
    except fastexcel.FastExcelError:
        raise GaintreeError(
            f"{name} is a damaged or locked workbook, or another kind of archive. Save it as .xlsx or CSV."
        ) from None
    notices = [Notice("sheet", {"sheet": sheet, "count": len(sheets)})] * (len(sheets) > 1)
    kind = "ods" if b"opendocument" in data[:200] else "excel"
    return arrange(rows, options, schema).noting(*notices, format=kind, sheet=sheet)


def _filled_sheets(book: fastexcel.ExcelReader) -> list[str]:
    """The visible sheets that hold something, those wide enough for a table first."""
    sheets = [book.load_sheet(name, header_row=None, dtypes="string") for name in book.sheet_names]
    filled = [sheet for sheet in sheets if sheet.height and sheet.visible == "visible"]
    return [sheet.name for sheet in sorted(filled, key=lambda sheet: min(sheet.width, sheet.height) < 2)]


def _rows(book: fastexcel.ExcelReader, sheet: str) -> list[Row]:
    texts = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="string").to_polars()
    numbers = book.load_sheet(sheet, header_row=None, skip_rows=0, dtypes="float").to_polars()
    columns = []
    for text, number in zip(texts, numbers, strict=True):
        cells = text.fill_null("").str.strip_prefix(_NO_DATE).to_list()
        # A number is rounded when it is turned into text.
        for row in (text.cast(float, strict=False) != number).arg_true():
            cells[row] = text_of(number[row])
        columns.append(cells)
    return list(enumerate(zip(*columns, strict=True), 1))
