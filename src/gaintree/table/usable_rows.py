"""Leaves out the rows that have no target or no weight."""

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.provenance import Notice
from gaintree.options.declarations import ReadOptions
from gaintree.table.cells import Numbers, text_of
from gaintree.table.raw_table import RawTable
from gaintree.table.values.notation import choose_notation
from gaintree.table.values.parsed_column import parse_column
from gaintree.table.values.typed_numbers import in_notation


def usable_rows(
    table: RawTable, has_target: Flags, weight: str | None, options: ReadOptions, *, numeric: bool
) -> tuple[RawTable, Ints | None, Floats | None]:
    """The table of usable rows, which rows those are (None for all), and their weights."""
    if not has_target.any():
        raise GaintreeError(
            "No row of the table has a class or a number to predict. "
            "Fill in the target, or choose it with --target."
        )
    rows = None
    if lacking := table.height - int(np.count_nonzero(has_target)):
        rows = np.flatnonzero(has_target)
        notice = Notice("no_number" if numeric else "no_class", {"count": lacking})
        table = table.take(rows).noting(notice, rows_without_class=lacking)
    if weight is None:
        return table, rows, None
    weights = _read_weights(table, weight, options)
    if len(positive := np.flatnonzero(weights)) == 0:
        raise GaintreeError(f"Every weight in {weight!r} is 0. Choose another column with --weight.")
    if weightless := table.height - len(positive):
        notice = Notice("no_weight", {"count": weightless}, surprising=False)
        table = table.take(positive).noting(notice, rows_without_weight=weightless)
        rows, weights = positive if rows is None else rows[positive], weights[positive]
    return table, rows, weights


def _read_weights(table: RawTable, name: str, options: ReadOptions) -> Floats:
    cells = in_notation(table.columns([name])[name], options.decimal)
    remedy = "Give every row a weight of 0 or more."
    if isinstance(cells, Numbers) and cells.kind == "number":
        weights = cells.floats()
    else:
        parsed = parse_column(name, cells.texts(), (), "number")
        notation, _ = choose_notation(parsed, table, options, {})
        weights = parsed.row_values(notation, table, remedy)
    if not (sound := (weights >= 0) & (weights < 1e100)).all():
        row = int(sound.argmin())
        problem = "is a missing weight" if np.isnan(weights[row]) else "cannot be a weight"
        raise table.fault(row, name, text_of(weights[row]), f"{problem}. {remedy}")
    return weights
