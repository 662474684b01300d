"""Reads separated text: finds its separator, and brings any unusual dialect into standard CSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from gaintree.errors import GaintreeError
from gaintree.model.parsing.typography import tidy
from gaintree.model.provenance import Notice
from gaintree.model.schema import Schema
from gaintree.table.formats.csv_grid import CsvGrid, NotStandard, read_rows
from gaintree.table.layout.arrange import SAMPLE, arrange
from gaintree.table.raw_table import RawTable, Request
from gaintree.table.values.numbers import is_number

BLANKS, WIDE_BLANKS = " ", "  "
"""Any run of blanks; and a run of two or more, for cells that hold single blanks."""

_SEPARATORS = ("\t", ";", "|", ",", "，", "；")
"""The rarer a character is inside cells, the earlier it comes."""
_NAMED = {"tab": "\t", "\\t": "\t", "blanks": BLANKS, "space": BLANKS, "comma": ",", "semicolon": ";"}
_LINE = re.compile(r"(?m)^[^\S\n]*+\S.*")
"""A line that is not blank."""


def read_separated(text: str, request: Request) -> RawTable:
    text = text.rstrip("\x1a")  # The end-of-file mark of DOS.
    if "\r" in text and text.count("\r") > text.count("\r\n"):
        # Old Macs end a line with CR, and Python's csv on Windows is often made to write CR CR LF.
        text = re.sub(r"(?<!\r)\r++\n", "\n", text) if "\r\n" in text else text
        text = text.replace("\r", "\n")
    declared = re.match(r'"?sep=(.)"?[,;\t]*(?=\r?\n)', text)
    text = text[declared.end() :] if declared else text
    separator = _given(request.options.separator) or (
        declared[1] if declared else _detect(text, request.schema)
    )
    # In a table of one column, a blank line is a row with an empty cell, unless it is below the last value.
    keep_blank_lines = request.keep_every_row and separator not in text and not separator.isspace()
    grid = _grid(text.rstrip() if keep_blank_lines else text, separator, keep_blank_lines)
    table = arrange(grid, request, row_names=separator != "," or text.startswith('"'))
    if keep_blank_lines and (count := text.count("\n", len(text.rstrip())) - 1) > 0:
        table = table.noting(Notice("blank_rows", {"count": count}))
    table = replace(table, headings=_headings(text, separator[0], table.names))
    return table.noting(format="csv", separator=separator[0])


def _headings(text: str, separator: str, names: list[str]) -> tuple[tuple[str, str], ...]:
    """The names that a plain CSV reader gets otherwise. Exported SQL must find its columns under either."""
    with suppress(csv.Error):
        first = next(csv.reader((line[0] for line in _LINE.finditer(text)), delimiter=separator), [])
        pairs = zip(names, first, strict=False)
        return tuple((name, cell) for name, cell in pairs if name != cell and name == tidy(cell))
    return ()


def _grid(text: str, separator: str, keep_blank_lines: bool) -> CsvGrid:
    if separator.isascii() and not _has_runs_of_blanks(text, separator):
        with suppress(NotStandard):
            return CsvGrid(text.encode(), separator, keep_blank_lines=keep_blank_lines)
    standard = io.StringIO()
    csv.writer(standard, lineterminator="\n").writerows(_split(text, separator))
    return CsvGrid(standard.getvalue().encode(), ",", keep_blank_lines=keep_blank_lines)


def _has_runs_of_blanks(text: str, separator: str) -> bool:
    if separator != BLANKS:
        return separator == WIDE_BLANKS
    runs = ("  ", "\n ", " \n", " \r", "\t", "\u3000", "\xa0")
    return text.startswith(" ") or text.endswith(" ") or any(run in text for run in runs)


def _split(text: str, separator: str) -> Iterator[list[str]]:
    """The rows of any dialect. Blanks may stand around quotes, and a quotation mark inside a bare cell."""
    if separator.isspace() and separator != "\t":
        gap = r"[^\S\n]+" if separator == BLANKS else r"[^\S\n]{2,}|[\t\u3000]"
        lines = "\n".join(line.strip() for line in text.split("\n"))
        text, separator = re.sub(rf'("[^"\n]*")|{gap}', lambda match: match[1] or "\t", lines), "\t"
    elif '" ' in text:
        mark = re.escape(separator)
        text = re.sub(rf'(?<![^{mark}\n]) *+("[^"]*+(?:""[^"]*+)*+") *(?![^{mark}\r\n])', r"\1", text)
    return read_rows(text, separator)


def _given(separator: str | None) -> str | None:
    if separator is None:
        return None
    separator = _NAMED.get(separator.lower(), separator)
    if len(separator) != 1 or separator in '"\r\n':
        raise GaintreeError(f"--separator cannot be {separator!r}. Give one character, 'tab' or 'blanks'.")
    return separator


def _detect(text: str, schema: Schema | None) -> str:
    """The separator under which most of the first rows have the same number of cells."""
    head = "\n".join(line[0] for line in islice(_LINE.finditer(text), 2 * SAMPLE))
    if schema and _is_one_cell(first := head.partition("\n")[0].strip(), schema):
        return next((separator for separator in ",;|" if separator not in first), "\t")
    scores = {separator: _agreement(head, separator) for separator in _SEPARATORS if separator in head}
    best = max(scores, key=scores.__getitem__, default=",")
    if scores.get(best, 0) >= 0.5 and not (best == "," and _has_decimal_commas(head)):
        return best
    narrow, wide = _agreement(head, BLANKS), _agreement(head, WIDE_BLANKS)
    if max(narrow, wide) <= 0.5:
        return best
    if narrow == wide:
        return WIDE_BLANKS if _cells_hold_blanks(head) else BLANKS
    return BLANKS if narrow > wide else WIDE_BLANKS


def _is_one_cell(line: str, schema: Schema) -> bool:
    """Whether the line is the name of an attribute, or a category of the only one."""
    return line in schema.names or (len(schema.attributes) == 1 and line in schema.attributes[0].categories)


def _has_decimal_commas(head: str) -> bool:
    """Whether every comma is within a number that stands between blanks."""
    return all(is_number(word) and word[-1] != "," for word in head.split() if "," in word)


def _cells_hold_blanks(head: str) -> bool:
    """Whether single blanks are at the same places in every row, and never beside a number."""
    rows = _sample(head, WIDE_BLANKS)
    steady = len({tuple(cell.count(" ") for cell in row) for row in rows}) == 1
    words = (word for row in rows for cell in row if " " in cell for word in cell.split())
    return steady and not any(map(is_number, words))


def _sample(head: str, separator: str) -> list[list[str]]:
    """The first rows that hold something, as far as they can be read."""
    rows = []
    with suppress(GaintreeError):
        for cells in islice(_split(head, separator), SAMPLE):
            if "".join(cells).strip():
                rows.append(cells)
    return rows


def _agreement(head: str, separator: str) -> float:
    """The share of rows that have the commonest number of cells, if that is two or more."""
    widths = Counter(map(len, _sample(head, separator)))
    common = max((count for width, count in widths.items() if width > 1), default=0)
    return common / widths.total() if common else 0
