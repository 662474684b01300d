"""Makes a table of rows of text: finds its header, and checks that no row is out of step."""

from collections import Counter
from collections.abc import Sequence
from itertools import compress

from gaintree.errors import GaintreeError
from gaintree.model.provenance import Notice, Provenance
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table import limits
from gaintree.table.layout.header import are_replaced, has_header, known_names, names_without_header
from gaintree.table.layout.margins import Row, is_blank, subheadings, title_rows, without_footer
from gaintree.table.raw_table import RawTable, default_name, from_text_columns
from gaintree.table.values.numbers import is_number

SAMPLE = 200
"""The rows that the layout is judged by."""


def arrange(
    rows: list[Row], options: ReadOptions, schema: Schema | None, *, row_names: bool = False
) -> RawTable:
    """With `row_names`, a header that is one name short is taken to be R's or pandas', over an index."""
    filled = [row for row in rows if not is_blank(row[1])]
    if not filled:
        raise GaintreeError("The table is empty. It needs a row of names and rows of data.")
    widths = Counter(len(cells) for _, cells in filled[:SAMPLE])
    width = max(widths, key=lambda each: (each > 1, widths[each]))
    limits.check_width(width)
    start = title_rows(filled[:SAMPLE], width, schema)
    notices = [Notice("title", {"count": start})] * bool(start)
    body = without_footer(filled[start:], width, notices)

    first, below = body[0][1], [cells for _, cells in body[1:SAMPLE]]
    if row_names and _lacks_index_name(first, below):
        first = ["", *first]
        notices.append(Notice("row_names"))
    if header := has_header(first, below, options, schema, notices):
        body = _without_repeats(body[1:], first, notices)
        if count := subheadings(body):
            notices.append(Notice("subheadings", {"count": count}))
            body = body[count:]
    heads = first if header else [""] * width
    body = _mind_blank_rows(body, rows, len(heads), notices, keep=schema is not None)

    columns = _columns(body, heads, header)
    if header or not known_names(width, options, schema):
        used = [
            bool(head.strip() or "".join(cells).strip()) for head, cells in zip(heads, columns, strict=True)
        ]
        heads, columns = list(compress(heads, used)), list(compress(columns, used))
    if not header or are_replaced(heads, options, schema):
        names = names_without_header(len(columns), options, schema, default_name)
        if names != heads and (header or not (options.names or schema or options.header is False)):
            notices.append(Notice("renamed" if header else "no_header"))
        heads = names
    provenance = Provenance(header=header, notices=tuple(notices))
    return from_text_columns(
        heads, columns, lines=[line for line, _ in body], provenance=provenance, named=header
    )


def _lacks_index_name(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    if len(below) < 2 or any(len(cells) != len(first) + 1 for cells in below):
        return False
    return len({cells[0] for cells in below}) == len(below) and any(cells[-1].strip() for cells in below)


def _without_repeats(body: list[Row], header: Sequence[str], notices: list[Notice]) -> list[Row]:
    """Files joined end to end repeat their header."""
    kept = [row for row in body if row[1] != header]
    if len(kept) == len(body) or len(header) < 2 or any(map(is_number, header)):
        return body
    notices.append(Notice("repeated_header", {"count": len(body) - len(kept)}))
    return kept


def _mind_blank_rows(
    body: list[Row], rows: Sequence[Row], width: int, notices: list[Notice], *, keep: bool
) -> list[Row]:
    """Count those within the table. With `keep`, a row of empty cells stays, to get its prediction."""
    if not body or len(rows) <= len(body) + 1:
        return body
    blank = [row for row in rows if body[0][0] < row[0] < body[-1][0] and not "".join(row[1]).strip()]
    kept = [row for row in blank if keep and len(row[1]) == width]
    if len(blank) > len(kept):
        notices.append(Notice("blank_rows", {"count": len(blank) - len(kept)}, surprising=False))
    return sorted(body + kept, key=lambda row: row[0]) if kept else body


def _columns(body: Sequence[Row], heads: Sequence[str], header: bool) -> list[Sequence[str]]:
    """Rows may differ only by empty cells past the last name."""
    width = len(heads)
    needed = max((place + 1 for place, head in enumerate(heads) if head.strip()), default=width)
    rows = []
    for line, cells in body:
        if len(cells) != width:
            if len(cells) < needed or "".join(cells[width:]).strip():
                raise _ragged(line, len(cells), width, header)
            cells = [*cells[:width], *[""] * (width - len(cells))]
        rows.append(cells)
    return list(zip(*rows, strict=True)) if rows else [()] * width


def _ragged(line: int, count: int, width: int, header: bool) -> GaintreeError:
    cells = "1 cell" if count == 1 else f"{count} cells"
    other = "the header has" if header else "other rows have"
    remedy = "Put quotes around a cell that holds the separator" if count > width else "Add the missing cells"
    return GaintreeError(f"Line {line} has {cells}, and {other} {width}. {remedy}, or check --separator.")
