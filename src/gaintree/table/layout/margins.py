"""Recognises the text that stands around a table: titles, notes, comments and ruled lines."""

import re
from collections import Counter
from collections.abc import Sequence

from gaintree.model.parsing.missing_text import is_marker
from gaintree.table.layout.grid import Row
from gaintree.table.layout.header import vote
from gaintree.table.raw_table import Request
from gaintree.table.values.dates import is_date
from gaintree.table.values.numbers import is_number
from gaintree.table.values.spelling import name_key

_PROSE = re.compile(r"\w[:：] ?\D|\w \w+ \w|^[#(*]")
_MOST_TITLES = 50


def is_ruled_line(cells: Sequence[str]) -> bool:
    """For a row that holds only the characters that rules are drawn with."""
    return all(re.search("[-=]{3}", cell) for cell in cells if cell)


def is_comment(cells: Sequence[str], width: int) -> bool:
    return len(cells) != width and cells[0].startswith("#" if len(cells) == 1 else "# ")


def is_word(cell: str) -> bool:
    """Whether the cell could not stand in a column of numbers or dates."""
    cell = cell.strip()
    is_value = is_marker(cell) or is_number(cell) or is_date(cell) or cell.lower() in ("true", "false")
    return not is_value and bool(re.match(r"[#*(]? ?[^\W\d]{2}|[^\W\d]$", cell))


def is_note(row: Row, width: int) -> bool:
    """Whether a last row is a remark, such as a line that names the source."""
    prose = bool(_PROSE.search(row.cells[0]))
    if len(row.cells) >= width:
        return width > 2 and len(row.filled) == 1 and prose and row.after_blank
    if len(row.cells) == 1:
        return prose or row.after_blank
    return prose and row.after_blank


def title_rows(rows: Sequence[Row], width: int, request: Request) -> int:
    """How many rows stand above the table. A row with few cells may also be data, or the header."""
    fills = Counter(len(row.filled) for row in rows)
    usual = max(fills, key=lambda count: (count > 1 and fills[count] > 1, fills[count]))
    schema = request.schema
    names = set(map(name_key, [*schema.names, schema.target.name])) if schema else set()
    titles = 0
    for place, row in enumerate(rows[:-1][:_MOST_TITLES]):
        texts, following = row.filled, rows[place + 1]
        if not names.isdisjoint(map(name_key, texts)):
            return place
        alone = len(texts) == 1 and (usual > 2 or (following.after_blank and usual == 2))
        if is_comment(row.cells, width) or (len(row.cells) == 1 and width > 1) or (alone and not schema):
            titles = place + 1
            continue
        sparse = 2 * len(texts) <= usual or len(row.cells) < width - 1
        apart = following.after_blank and (len(row.cells) != width or len(texts) < usual)
        if not (sparse or apart or texts[0].startswith("#")):
            break
        if len(following.filled) >= max(2, usual - 1) and _is_title_above(row, rows[place + 1 :], names):
            return place + 1
    return titles


def _is_title_above(row: Row, below: Sequence[Row], names: set[str]) -> bool:
    """Whether the next row is the header. `names` are those of the model, if there is one."""
    if names:
        return not names.isdisjoint(map(name_key, below[0].filled))
    votes = vote(below[0].cells, [each.cells for each in below[1:]])
    return votes.header > votes.data or (not votes.data and row.filled == [row.cells[0].strip()])
