"""Finds the table among rows of text: below the title, above the totals, without the blank rows."""

import re
from collections import Counter
from collections.abc import Sequence

from gaintree.errors import GaintreeError
from gaintree.model.options import ReadOptions
from gaintree.model.provenance import Notice, Provenance
from gaintree.model.schema import Schema
from gaintree.table import limits
from gaintree.table.header import has_header, known_names, looks_like_header, names_without_header
from gaintree.table.numbers import is_number
from gaintree.table.raw import RawTable, default_name, from_text_columns

Row = tuple[int, Sequence[str]]
"""A line number and its cells."""

TOTALS = re.compile(
    r"((grand |sub)?totals?|sum|average|mean|count|gesamt|summe|总\s*计|合\s*计|总和|小计|共计|汇总|平均值?|總計|合計)\s*[:：]?",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=:+ ]*[-=]{3}[-=:+ ]*")
_SAMPLE = 200


def arrange(
    rows: list[Row], options: ReadOptions, schema: Schema | None, *, row_names: bool = False
) -> RawTable:
    """With `row_names`, a header that is one name short is taken to be R's or pandas', over an index."""
    filled = [row for row in rows if not _is_blank(row[1])]
    if not filled:
        raise GaintreeError("The table is empty. It needs a row of names and rows of data.")
    widths = Counter(len(cells) for _, cells in filled[:_SAMPLE])
    width = max(widths, key=lambda each: (each > 1, widths[each]))
    limits.check_width(width)
    start = _title_rows(filled[:_SAMPLE], width, schema)
    notices = [Notice("title", {"count": start})] * bool(start)
    body = _without_footer(filled[start:], width, notices)

    first = list(body[0][1])
    below = [cells for _, cells in body[1:_SAMPLE]]
    if row_names and _lacks_index_name(first, below):
        first.insert(0, "")
    header = has_header(first, below, options, schema)
    if header:
        body = _without_repeats(body[1:], body[0][1], notices)
    names = first if header else [""] * width
    if schema and body:
        body = _with_empty_rows(body, rows, len(names))
    elif body and (blank := sum(body[0][0] < line < body[-1][0] for line, _ in rows) + 2 - len(body)) > 0:
        notices.append(Notice("blank_rows", {"count": blank}, surprising=False))

    columns = _columns(body, names, header)
    places = [place for place, name in enumerate(names) if name.strip() or "".join(columns[place]).strip()]
    if not header and known_names(len(names), options, schema):
        places = list(range(len(names)))
    if header and not options.names:
        names = [names[place].strip() or default_name(at) for at, place in enumerate(places)]
    elif header and schema:
        names = [names[place] for place in places]
    else:
        names = names_without_header(len(places), options, schema, default_name)
        if header or not (options.names or schema or options.header is False):
            notices.append(Notice("renamed" if header else "no_header"))
    return from_text_columns(
        names,
        [columns[place] for place in places],
        lines=[line for line, _ in body],
        provenance=Provenance(header=header, notices=tuple(notices)),
        named=header,
    )


def _is_blank(cells: Sequence[str]) -> bool:
    """Empty, or a ruled line."""
    if cells and cells[0][:1].isalnum():
        return False
    text = "".join(cells).strip()
    return not text or (not text.strip("-=:+ ") and all(_RULE.fullmatch(cell) for cell in cells if cell))


def _filled(cells: Sequence[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def _title_rows(rows: Sequence[Row], width: int, schema: Schema | None) -> int:
    """How many rows stand above the table."""
    usual = Counter(len(_filled(cells)) for _, cells in rows).most_common(1)[0][0]
    known = {*schema.names, schema.target.name} if schema else set()
    start = 0
    for place, (line, cells) in enumerate(rows[:-1][:30]):
        texts = _filled(cells)
        if known.intersection(texts):
            return place
        rest = [cells for _, cells in rows[place + 1 :]]
        apart = rows[place + 1][0] > line + 1 + "".join(cells).count("\n")
        comment = texts[0].startswith("#") and len(cells) != width
        if comment or (
            len(cells) == 1 < width and (width > 2 or apart or looks_like_header(rest[0], rest[1:]))
        ):
            start = place + 1
        elif (
            len(texts) < usual
            and cells[0].strip()
            and (apart or 2 * len(texts) <= usual or len(cells) < width - 1)
        ):
            # A sparse row is a title only if a header follows; otherwise it is data, or the header itself.
            if len(_filled(rest[0])) >= usual and looks_like_header(rest[0], rest[1:]):
                start = place + 1
        elif len(texts) == 1 and usual > 2:
            if looks_like_header(rest[0], rest[1:]):
                start = place + 1
        elif apart and len(rest) > 2 and len(cells) != width and looks_like_header(rest[0], rest[1:]):
            start = place + 1
        else:
            break
    return start


def _without_footer(rows: list[Row], width: int, notices: list[Notice]) -> list[Row]:
    """Without totals and notes at the end, and without comment lines."""
    end = len(rows)
    while end > max(2, len(rows) - 10):
        line, cells = rows[end - 1]
        if _is_totals(cells, rows, end - 1):
            notices.append(Notice("totals", {"line": line}))
        elif _is_note(rows, end - 1, width):
            notices.append(Notice("note", {"line": line}))
        else:
            break
        end -= 1
    kept = [row for row in rows[:end] if len(row[1]) == width or not row[1][0].startswith("#")]
    if len(kept) < end:
        notices.append(Notice("comments", {"count": end - len(kept)}))
    return kept or rows


def _is_totals(cells: Sequence[str], rows: Sequence[Row], place: int) -> bool:
    words = [text for text in _filled(cells) if not is_number(text) and text != "-"]
    if len(words) != 1 or not TOTALS.fullmatch(words[0]):
        return False
    column = [cell.strip() for cell in cells].index(words[0])
    above = [row for _, row in rows[1:place] if len(row) == len(cells)]
    if any(row[column].strip() == words[0] for row in above):
        return False
    # A complete row that ends in a class seen before is data, whatever it is called.
    complete = len(_filled(cells)) == len(cells)
    return not (complete and (column > 0 or any(row[-1] == cells[-1] for row in above)))


def _is_note(rows: Sequence[Row], place: int, width: int) -> bool:
    """Prose in the first cell of a row of its own, such as a source line."""
    line, cells = rows[place]
    texts = _filled(cells)
    apart = line > rows[place - 1][0] + 1
    prose = bool(re.search(r"\w[:：] ?\D|\w \w+ \w|^[#(*]", texts[0])) and bool(cells[0].strip())
    if len(cells) < width:
        return apart or (prose and len(cells) == 1)
    return width > 2 and len(texts) == 1 and prose and apart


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


def _with_empty_rows(body: list[Row], rows: Sequence[Row], width: int) -> list[Row]:
    """A row of empty cells between others still gets its prediction."""
    inside = (row for row in rows if body[0][0] < row[0] < body[-1][0] and len(row[1]) == width)
    empty = [row for row in inside if not "".join(row[1]).strip()]
    return sorted(body + empty) if empty else body


def _columns(body: Sequence[Row], names: Sequence[str], header: bool) -> list[Sequence[str]]:
    width = len(names)
    needed = max((place + 1 for place, name in enumerate(names) if name.strip()), default=width)
    rows = []
    for line, cells in body:
        if len(cells) != width:
            if len(cells) < needed or "".join(cells[width:]).strip():
                other = "the header has" if header else "other rows have"
                remedy = (
                    "Put quotes around a cell that holds the separator"
                    if len(cells) > width
                    else "Add the missing cells"
                )
                count = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
                raise GaintreeError(
                    f"Line {line} has {count}, and {other} {width}. {remedy}, or check --separator."
                )
            cells = [*cells[:width], *[""] * (width - len(cells))]
        rows.append(cells)
    return list(zip(*rows, strict=True)) if rows else [()] * width
