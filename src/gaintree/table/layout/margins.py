"""Recognises what stands around a table: titles, totals, notes, comments and blank rows."""

import math
import re
from collections import Counter
from collections.abc import Sequence

from gaintree.model.provenance import Notice
from gaintree.model.schema import Schema
from gaintree.table.layout.header import vote
from gaintree.table.values.numbers import is_number, read_number

Row = tuple[int, Sequence[str]]
"""A line number and its cells."""

TOTALS = re.compile(
    r"((grand |sub)?totals?|sum|average|mean|count|gesamt|summe"
    r"|总\s*计|合\s*计|总和|小计|共计|汇总|平均值?|總計|合計)\s*[:：]?",
    re.IGNORECASE,
)
_RULE = re.compile(r"[-=:+ ]*[-=]{3}[-=:+ ]*")
_PROSE = re.compile(r"\w[:：] ?\D|\w \w+ \w|^[#(*]")
_SURVEY_HEADINGS = {"Response", "Open-Ended Response"}
_MOST_TITLES, MOST_FOOTERS = 50, 10


def is_blank(cells: Sequence[str]) -> bool:
    """Empty, or a ruled line."""
    if cells and cells[0][:1].isalnum():
        return False
    text = "".join(cells).strip()
    return not text or (not text.strip("-=:+ ") and all(_RULE.fullmatch(cell) for cell in cells if cell))


def _filled(cells: Sequence[str]) -> list[str]:
    return [text for cell in cells if (text := cell.strip())]


def _is_comment(cells: Sequence[str], width: int) -> bool:
    return len(cells) != width and cells[0].startswith("#" if len(cells) == 1 else "# ")


def _stands_apart(upper: Row, lower: Row) -> bool:
    """Whether a blank line comes between."""
    return lower[0] > upper[0] + 1 + "".join(upper[1]).count("\n")


def title_rows(rows: Sequence[Row], width: int, schema: Schema | None) -> int:
    """How many rows stand above the table. A sparse row may be data, or the header, so it needs proof."""
    fills = Counter(len(_filled(cells)) for _, cells in rows)
    usual = max(fills, key=lambda count: (count > 1 and fills[count] > 1, fills[count]))
    names = {*schema.names, schema.target.name} if schema else set()
    start = 0
    for place, (_, cells) in enumerate(rows[:-1][:_MOST_TITLES]):
        texts = _filled(cells)
        if names.intersection(texts):
            return place
        apart = _stands_apart(rows[place], rows[place + 1])
        alone = len(texts) == 1 and (usual > 2 or (apart and usual == 2))
        if _is_comment(cells, width) or len(cells) == 1 < width or (alone and not schema):
            start = place + 1
            continue
        sparse = 2 * len(texts) <= usual or len(cells) < width - 1
        odd = apart and (len(cells) != width or len(texts) < usual)
        if not (sparse or odd or texts[0].startswith("#")):
            break
        following, *rest = (cells for _, cells in rows[place + 1 :])
        if len(_filled(following)) >= max(2, usual - 1):
            votes = vote(following, rest)
            if votes.header > votes.data or (not votes.data and not schema and texts == [cells[0].strip()]):
                return place + 1
    return start


def subheadings(rows: Sequence[Row]) -> int:
    """How many of the rows below the header are more headings, as Qualtrics and SurveyMonkey write."""
    for count, (_, cells) in enumerate(rows[:2], 1):
        if cells[0].startswith('{"ImportId"'):
            return count
    if len(rows) > 1 and not rows[0][1][0] and rows[1][1][0] and not _SURVEY_HEADINGS.isdisjoint(rows[0][1]):
        return 1
    return 0


def without_footer(rows: list[Row], width: int, notices: list[Notice]) -> list[Row]:
    """Without totals and notes at the end, and without comment lines."""
    end = len(rows)
    while end > max(2, len(rows) - MOST_FOOTERS):
        if _is_totals(rows, end - 1):
            notices.append(Notice("totals", {"line": rows[end - 1][0]}))
        elif _is_note(rows, end - 1, width):
            notices.append(Notice("note", {"line": rows[end - 1][0]}))
        else:
            break
        end -= 1
    kept = [rows[0], *(row for row in rows[1:end] if not _is_comment(row[1], width))]
    if len(kept) < end:
        notices.append(Notice("comments", {"count": end - len(kept)}))
    return kept


def _is_totals(rows: Sequence[Row], place: int) -> bool:
    cells = rows[place][1]
    words = [text for text in _filled(cells) if not is_number(text) and text != "-"]
    if len(words) != 1 or not TOTALS.fullmatch(words[0]):
        return False
    column = [cell.strip() for cell in cells].index(words[0])
    above = [row for _, row in rows[1:place] if len(row) == len(cells)]
    if any(row[column].strip() == words[0] for row in above):
        return False
    if len(_filled(cells)) < len(cells):
        return True
    # A complete row that ends in a class seen before is data, unless it adds up.
    sums = (sum(read_number(row[place])[0] for row in above) for place in range(1, len(cells)))
    adds_up = len(cells) > 2 and all(map(math.isclose, sums, (read_number(cell)[0] for cell in cells[1:])))
    return column == 0 and (adds_up or all(row[-1] != cells[-1] for row in above))


def _is_note(rows: Sequence[Row], place: int, width: int) -> bool:
    """Prose in a row of its own, such as a source line."""
    cells = rows[place][1]
    apart, prose = _stands_apart(rows[place - 1], rows[place]), bool(_PROSE.search(cells[0]))
    if len(cells) < width:
        return apart if len(cells) == 1 and not prose else prose and (apart or len(cells) == 1)
    return width > 2 and len(_filled(cells)) == 1 and prose and apart
