"""Tells a row of totals below a table from a row of data that happens to start with a word like Average."""

import math
import re
from collections.abc import Sequence

import numpy as np

from gaintree.model.arrays import Ints
from gaintree.model.provenance import Notice
from gaintree.table.cells import Cells, Numbers
from gaintree.table.layout.grid import Grid, Row
from gaintree.table.layout.margins import is_word
from gaintree.table.raw_table import Request
from gaintree.table.values.numbers import is_number, read_number

_TOTAL = r"(grand |sub)?totals?|sum|gesamt|summe|总\s*计|合\s*计|总和|小计|共计|汇总|總計|合計"
_OTHER = r"average|mean|count|平均值?"
"""These are also ordinary categories."""
_LABEL = re.compile(rf"(?:(?P<total>{_TOTAL})|{_OTHER})\s*[:：]?", re.IGNORECASE)
_NEAR = 50
"""The rows that show which columns hold words."""


def is_totals(
    row: Row, grid: Grid, above: Ints, names: Sequence[str], request: Request, notices: list[Notice]
) -> bool:
    """A row that has such a label and is kept as data gets a notice."""
    cells = [cell.strip() for cell in row.cells]
    words = [text for text in row.filled if not is_number(text) and text != "-"]
    if len(words) != 1 or not (label := _LABEL.fullmatch(words[0])):
        return False
    word, place = words[0], cells.index(words[0])
    if _is_category(word, place, grid, above, request):
        return False
    if len(cells) < len(names):
        return bool(label["total"]) or row.after_blank

    target = request.schema.target.name if request.schema else request.options.target
    target_place = names.index(target) if target and target in names else len(names) - 1
    if cells[target_place] in ("", "-") or (label["total"] and "" in cells):
        return True
    if place == target_place:
        return False
    figures = {column: cell for column, cell in enumerate(cells[: len(names)]) if is_number(cell)}
    near = [each for each in map(grid.cells, above[-_NEAR:]) if len(each) == len(cells)]
    if near and any(all(is_word(each[column]) for each in near) for column in figures):
        return True

    columns = grid.columns(above, len(names))
    new_class = cells[target_place] not in columns[target_place].cells().texts().values
    if label["total"] and new_class:
        return True
    if (new_class or len(figures) > 1) and all(
        _summarises(cell, columns[column].cells()) for column, cell in figures.items()
    ):
        return True
    notices.append(Notice("totals_kept", {"line": row.line, "word": word}))
    return False


def _is_category(word: str, place: int, grid: Grid, above: Ints, request: Request) -> bool:
    """Whether the model knows the word, or a row above has it in the same column."""
    if request.schema and any(word in column.categories for column in request.schema.attributes):
        return True
    found = (grid.cells(row) for row in grid.search([word]) if above[0] <= row <= above[-1])
    return any(len(cells) > place and cells[place].strip() == word for cells in found)


def _summarises(figure: str, column: Cells) -> bool:
    """Whether the figure is the column's sum, its count, or its mean to the digits shown."""
    decimals = re.search(r"[.,](\d+)$", figure)
    tolerance = 0.5 * 10 ** -len(decimals[1]) if decimals else 0
    for notation in (0, 1):  # A decimal point, then a decimal comma.
        if isinstance(column, Numbers):
            values = column.floats()
        else:
            values = column.spread(np.array([read_number(text)[notation] for text in column.values]))
        values = values[~np.isnan(values)]
        summaries = (values.sum(), values.mean(), len(values)) if len(values) else ()
        if any(
            math.isclose(read_number(figure)[:2][notation], each, abs_tol=tolerance) for each in summaries
        ):
            return True
    return False
