"""Reads a table the way a model's training table was read."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from gaintree.errors import GaintreeError, suggestion
from gaintree.model.arrays import Floats
from gaintree.model.dataset import MISSING, Dataset
from gaintree.model.schema import Column, Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.cells import DAY, Cells, Numbers
from gaintree.table.raw_table import RawTable
from gaintree.table.usable_rows import usable_rows
from gaintree.table.values import categories, markers, notation
from gaintree.table.values.notation import Parsed
from gaintree.table.values.numbers import MEASURES
from gaintree.table.values.spelling import name_key, truth_as_digit


def match_table(
    table: RawTable, schema: Schema, options: ReadOptions, *, need_target: bool, optional: Collection[str]
) -> Dataset:
    target = schema.target
    found = _find_columns([*schema.names, target.name, *filter(None, [schema.weight])], table.names)
    excused = set(optional)
    required = [name for name in schema.names if name not in excused] + [target.name] * need_target
    _require([name for name in required if name not in found], table, set(found.values()))
    missing = markers.listed(options.missing)

    labels = _all_missing(target, table.height)
    if source := found.get(target.name):
        labels = categories.follow(target, table.columns([source])[source].texts(), missing)
    weights = None
    if need_target:
        table, rows, weights = usable_rows(table, labels != MISSING, found.get(schema.weight or ""), options)
        labels = labels if rows is None else labels[rows]

    loaded = table.columns(found[name] for name in schema.names if name in found)
    present = {
        column.name: _prepared(column, loaded[found[column.name]], missing)
        for column in schema.attributes
        if column.name in found
    }
    habits = notation.habits(present.values())

    def encoded(column: Column) -> NDArray[Any]:
        if (cells := present.get(column.name)) is None:
            return _all_missing(column, table.height)
        if isinstance(cells, Parsed):
            return _from_text(column, cells, table, options, habits)
        if column.ordered and isinstance(cells, Numbers):
            values = notation.typed_values(column.name, cells, (*column.missing, *missing), table)
            if "date" not in (cells.kind, column.kind) or cells.kind == column.kind:
                _refuse_shares(column, values, table)
                return values
            return values * DAY if cells.kind == "date" else values / DAY
        return categories.follow(column, cells.texts(), missing)

    return Dataset(
        schema=schema,
        columns=tuple(map(encoded, schema.attributes)),
        labels=labels,
        weights=weights,
        provenance=structs.replace(table.provenance, rows=table.height),
        cells=table.frame,
    )


def _find_columns(wanted: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """The table's name for each wanted column: the same, or the only one that differs just in case."""
    exact = set(wanted).intersection(names)
    spare: dict[str, list[str]] = {}
    for name in names:
        if name not in exact:
            spare.setdefault(name_key(name), []).append(name)
    near = {name: spare.pop(name_key(name), []) for name in wanted if name not in exact}
    return {name: name for name in exact} | {
        name: found[0] for name, found in near.items() if len(found) == 1
    }


def _require(lacking: Sequence[str], table: RawTable, used: Collection[str]) -> None:
    if not lacking:
        return
    more = f" (nor {len(lacking) - 1} more of its columns)" if len(lacking) > 1 else ""
    hint = suggestion(lacking[0], [name for name in table.names if name not in used])
    if not table.named:
        hint = "The table has no header; name its columns with --names."
    elif len(table.names) == 1:
        hint = "It was read as one column; if it has more, give --separator."
    elif not hint.startswith("Did") and len(lacking) > max(len(used), 1):
        hint = "Check that it is the right table, or give --separator."
    elif not hint.startswith("Did"):
        hint = "Add it; its cells may be empty."
    raise GaintreeError(f"The table has no column {lacking[0]!r}, which the model needs{more}. {hint}")


def _all_missing(column: Column, height: int) -> NDArray[Any]:
    return np.full(height, np.nan) if column.ordered else np.full(height, MISSING, dtype=np.int8)


def _prepared(column: Column, cells: Cells, missing: Sequence[str]) -> Cells | Parsed:
    dated = column.kind != "number"
    if not column.ordered or (
        isinstance(cells, Numbers) and ("date" in cells.kind) == ("date" in column.kind)
    ):
        return cells
    texts, absent = cells.texts(), (*column.missing, *missing)
    if not dated:
        # One-hot columns are saved as true and false, and fitted as 1 and 0.
        texts = replace(
            texts, values=[each if each in absent else truth_as_digit(each) for each in texts.values]
        )
    return notation.parse(column.name, texts, absent, dated=dated)


def _from_text(
    column: Column, parsed: Parsed, table: RawTable, options: ReadOptions, habits: Collection[str]
) -> Floats:
    style, _ = notation.settle(parsed, table, options, habits, column.notation)
    remedy = "Correct it, or list it under --missing."
    if parsed.dated and style:
        remedy = f"Dates are read as {style}; correct it, or give --date-order."
    values = notation.values_of(parsed, style, table, remedy)
    unit = notation.unit_of(parsed, table)
    if unit and unit != column.unit and (column.unit or unit == "%" or unit in MEASURES):
        problem = f"is in {unit}, and the model's numbers are not. Write it as the training table did."
        raise parsed.fault(table, np.array(parsed.units) == unit, problem)
    if not unit:
        _refuse_shares(column, values, table)
    return values / DAY if column.kind == "date" else values


def _refuse_shares(column: Column, values: Floats, table: RawTable) -> None:
    """A workbook holds 70% as 0.7, which a model trained on the text would take for 0.7%."""
    if column.unit == "%" and not (np.abs(values) > 1).any() and (fractions := values % 1 > 0).any():
        row = int(fractions.argmax())
        problem = "could be a share or a percentage. Write it with %, as the training table did."
        raise table.fault(row, column.name, f"{values[row]:g}", problem)
