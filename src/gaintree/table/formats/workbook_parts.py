"""Looks into a workbook's XML for what calamine does not tell."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from xml.etree import ElementTree

from gaintree.errors import GaintreeError
from gaintree.table import limits

CellRange = tuple[tuple[int, int], tuple[int, int]]
"""The row and column, from 0, of its first and last cell."""
DAMAGE = (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, EOFError, NotImplementedError)

_OTHER_ARCHIVES = {
    "word/": "a Word document",
    "ppt/": "a PowerPoint presentation",
    "Index/": "a Numbers file",
}
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]{1,3})(\d{1,9})"[^>]*(?<!/)><(?!/)')
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d{1,9})"')
_ODS_GAP = re.compile(
    rb'(?s)rows-repeated="\d{4,}"(?:(?!</table:table>).)*?value-type'
    rb'|columns-repeated="\d{3,}"(?:(?!</table:table-row>).)*?value-type'
)
"""A long run of rows or columns with a value after it. Only a file that has one is parsed to measure it."""
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def stray_cells(data: bytes, name: str) -> dict[str, str]:
    """For each sheet that a far cell makes huge and nearly empty, that cell. Any other zip file is refused.

    calamine takes memory for the whole rectangle up to the farthest cell.
    """
    if not data.startswith(b"PK"):
        return {}
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = archive.namelist()
    if not any(part.startswith("xl/") or part == "content.xml" for part in parts):
        kinds = (kind for folder, kind in _OTHER_ARCHIVES.items() if any(p.startswith(folder) for p in parts))
        if kind := next(kinds, None):
            raise GaintreeError(f"{name} is {kind}, not a table. Save the table as .xlsx or CSV.")
        raise GaintreeError(f"{name} is a zip archive, not a table. Unpack it, and give the table inside.")
    unpacked = sum(part.file_size for part in archive.infolist())
    limits.check_unpacked(unpacked, len(data), name, "Save the table as CSV.")
    if "content.xml" in parts:
        _refuse_ods_strays(archive.read("content.xml"), name)
    found = {sheet: _stray_cell(archive, part) for sheet, part in _sheet_parts(archive).items()}
    return {sheet: cell for sheet, cell in found.items() if cell}


def stray_cell_error(name: str, sheet: str, cell: str) -> GaintreeError:
    return GaintreeError(f"Sheet {sheet!r} of {name} has a cell at {cell}, far from its table. Delete it.")


def _sheet_parts(archive: zipfile.ZipFile) -> dict[str, str]:
    """The file in the archive that holds each sheet of an .xlsx workbook."""
    try:
        book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
        links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    except KeyError:
        return {}
    paths = {link.get("Id"): "xl/" + link.get("Target", "").removeprefix("/xl/") for link in links}
    return {
        sheet.get("name", ""): paths[link]
        for sheet in book.iterfind(".//{*}sheet")
        for key, link in sheet.items()
        if key.endswith("}id") and paths.get(link) in archive.namelist()
    }


def _stray_cell(archive: zipfile.ZipFile, part: str) -> str | None:
    with archive.open(part) as file:
        declared = _DIMENSION.search(file.read(4000))
    if not declared or _column_number(declared[1]) * int(declared[2]) <= limits.SPARSE_CELLS:
        return None
    # The declared size also covers cells that are only formatted.
    cells = _FILLED_CELL.findall(archive.read(part))
    if not cells:
        return None
    widest = max(cells, key=lambda cell: (len(cell[0]), cell[0]))
    width, height = _column_number(widest[0]), int(cells[-1][1])
    if not limits.is_too_sparse(width * height, len(cells)):
        return None
    return b"".join(cells[-1] if height > len(cells) else widest).decode()


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _refuse_ods_strays(content: bytes, name: str) -> None:
    """In any sheet, because calamine loads them all."""
    if not _ODS_GAP.search(content):
        return
    filled: dict[str, list[tuple[int, int]]] = {}
    for sheet, top, left, cell in _ods_cells(content):
        if cell.get(_VALUE_TYPE):
            filled.setdefault(sheet, []).append((top + 1, left + 1))
    for sheet, cells in filled.items():
        lowest, widest = cells[-1], max(cells, key=lambda cell: cell[1])
        if limits.is_too_sparse(lowest[0] * widest[1], len(cells)):
            row, column = lowest if lowest[0] > len(cells) else widest
            raise stray_cell_error(name, sheet, f"row {row}, column {column}")


def ods_merged_cells(data: bytes, wanted: str) -> list[CellRange]:
    content = zipfile.ZipFile(io.BytesIO(data)).read("content.xml")
    if not re.search(rb'-spanned="(?!1")', content):
        return []
    ranges = []
    for sheet, top, left, cell in _ods_cells(content):
        height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if sheet == wanted and height * width > 1:
            ranges.append(((top, left), (top + height - 1, left + width - 1)))
    return ranges


def _ods_cells(content: bytes) -> Iterator[tuple[str, int, int, ElementTree.Element]]:
    """Each cell with its sheet, and its row and column from 0."""
    for table in ElementTree.fromstring(content).iter(f"{_TABLE}table"):
        top = 0
        for row in table.iter(f"{_TABLE}table-row"):
            left = 0
            for cell in row:
                yield table.get(f"{_TABLE}name", ""), top, left, cell
                left += _count(cell, "columns-repeated")
            top += _count(row, "rows-repeated")


def _count(element: ElementTree.Element, what: str) -> int:
    text = element.get(f"{_TABLE}number-{what}", "")
    return max(int(text), 1) if text.isdecimal() else 1
