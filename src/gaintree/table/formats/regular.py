"""Reads a large file quickly, provided that it holds only complete rows, blank rows and a footer."""

from dataclasses import replace

import numpy as np
import polars as pl
from msgspec import structs

from gaintree.model.arrays import Flags, Ints
from gaintree.model.provenance import Notice
from gaintree.table.formats.polars_columns import from_polars
from gaintree.table.layout.margins import MOST_FOOTERS, TOTALS, Row, without_footer
from gaintree.table.raw_table import RawTable

_HARMLESS = {"title", "subheadings", "header", "no_header", "blank_rows"}
"""What the first rows may have shown."""


def read_regular(text: str, separator: str, head: RawTable, *, keep_blank: bool) -> RawTable | None:
    """`head` is the table of the first rows. None if the file needs reading row by row."""
    if (
        head.lines is None
        or not head.height
        or any(notice.code not in _HARMLESS for notice in head.provenance.notices)
    ):
        return None
    first, width = int(head.lines[0]), len(head.names)
    body = text.split("\n", first - 1)[-1].rstrip("\r\n").encode()
    if b'"' in body and f'{separator} "'.encode() in body:
        return None
    try:
        frame = pl.read_csv(body, has_header=False, separator=separator, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    if frame.width != width or (starts := _line_starts(frame, body)) is None:
        return None
    widths = _widths(frame, body, separator, starts)
    blank = _blank(frame)
    filled = np.flatnonzero(~blank)
    notices: list[Notice] = []
    if len(filled) < 3 * MOST_FOOTERS:
        return None
    tail = filled[-3 * MOST_FOOTERS :].tolist()
    ends: list[Row] = [
        (first + int(starts[row]), [cell or "" for cell in frame.row(row)[: widths[row]]]) for row in tail
    ]
    footer = tail[len(without_footer(ends, width, notices)) :]
    if any(notice.code == "comments" for notice in notices):
        return None
    rows = filled[: len(filled) - len(footer)]
    gaps = np.flatnonzero(blank[: rows[-1]])
    if (widths[rows] != width).any() or (keep_blank and (widths[gaps] == width).any()):
        return None
    table = frame[rows] if len(gaps) else frame.head(len(rows))
    if any(_may_be_data(frame.row(row), table) for row in footer) or _is_irregular(table, head, separator):
        return None
    notices = [
        *(notice for notice in head.provenance.notices if notice.code == "title"),
        *notices,
        *(notice for notice in head.provenance.notices if notice.code not in ("title", "blank_rows")),
        *[Notice("blank_rows", {"count": len(gaps)}, surprising=False)] * bool(len(gaps)),
    ]
    columns = table.get_columns()
    return replace(
        head,
        height=table.height,
        load=lambda place: from_polars(columns[place]),
        typed=lambda place: columns[place].str.strip_chars_start(" ").replace("", None),
        lines=first + starts[rows],
        provenance=structs.replace(head.provenance, notices=tuple(notices)),
    )


def _count_in_cells(frame: pl.DataFrame, text: str) -> Ints:
    """For each row."""
    counts = frame.select(pl.sum_horizontal(pl.all().str.count_matches(text, literal=True)))
    return counts.to_series().to_numpy().astype(np.intp)


def _line_starts(frame: pl.DataFrame, body: bytes) -> Ints | None:
    """The line on which each row starts, from 0. None if the lines do not add up."""
    lines = body.count(b"\n") + 1
    if frame.height == lines:
        return np.arange(lines)
    spans = _count_in_cells(frame, "\n") + 1
    return np.cumsum(spans) - spans if spans.sum() == lines else None


def _widths(frame: pl.DataFrame, body: bytes, separator: str, starts: Ints) -> Ints:
    """The cells in each row. polars pads a short row with nulls, so the separators are counted."""
    if not frame[:, -1].has_nulls():
        return np.full(frame.height, frame.width)
    lines = pl.Series([body]).cast(pl.String).str.split("\n")[0]
    marks = np.add.reduceat(lines.str.count_matches(separator, literal=True).to_numpy(), starts)
    return marks.astype(np.intp) + 1 - (_count_in_cells(frame, separator) if b'"' in body else 0)


def _blank(frame: pl.DataFrame) -> Flags:
    return frame.select(pl.all_horizontal(pl.all().is_null())).to_series().to_numpy()


def _may_be_data(cells: tuple[str | None, ...], table: pl.DataFrame) -> bool:
    """Whether rows further up speak against a totals row: they have its word or, if it is full, its class."""
    telling = [place for place, cell in enumerate(cells) if TOTALS.fullmatch((cell or "").strip())]
    telling += [len(cells) - 1] * all(cells)
    return any((table[:, place].str.strip_chars() == (cells[place] or "").strip()).any() for place in telling)


def _is_irregular(table: pl.DataFrame, head: RawTable, separator: str) -> bool:
    """Whether the header may recur, or blanks may come in runs."""
    runs = separator == " " and table.null_count().sum_horizontal()[0]
    return bool(runs or (table[:, -1] == head.names[-1]).any())
