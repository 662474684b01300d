"""Reads a large file quickly, provided that each line below the header is one complete row."""

from dataclasses import replace

import polars as pl

from gaintree.table.margins import TOTALS
from gaintree.table.raw import RawTable
from gaintree.table.series import from_polars


def read_regular(text: str, separator: str, head: RawTable) -> RawTable | None:
    """`head` is the table of the first rows. None if the file needs reading row by row."""
    if not head.lines or any(
        notice.code not in ("title", "header", "no_header") for notice in head.provenance.notices
    ):
        return None
    first, width = head.lines[0], len(head.names)
    body = text.split("\n", first - 1)[-1].rstrip("\r\n").encode()
    quoted = b'"' in body
    if quoted and f'{separator} "'.encode() in body:
        return None
    try:
        frame = pl.read_csv(body, has_header=False, separator=separator, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    if frame.width != width or frame.height != body.count(b"\n") + 1:
        return None
    if frame[:, -1].has_nulls() and not _rows_are_complete(frame, body, separator, quoted):
        return None
    if any(TOTALS.fullmatch((cell or "").strip()) for row in frame.tail(3).rows() for cell in row):
        return None
    if (frame[:, -1] == head.names[-1]).any() or (
        separator == " " and frame.null_count().sum_horizontal()[0]
    ):
        return None
    columns = frame.get_columns()
    return replace(
        head,
        height=frame.height,
        load=lambda place: from_polars(columns[place]),
        typed=lambda place: columns[place].str.strip_chars_start(" ").replace("", None),
        lines=range(first, first + frame.height),
    )


def _rows_are_complete(frame: pl.DataFrame, body: bytes, separator: str, quoted: bool) -> bool:
    """polars pads a short row with nulls, so the separators are counted."""
    inside = 0
    if quoted:
        inside = sum(frame.select(pl.all().str.count_matches(separator, literal=True).sum()).row(0))
    blank = frame.select(pl.all_horizontal(pl.all().is_null()).any()).item()
    return not blank and body.count(separator.encode()) - inside == frame.height * (frame.width - 1)
