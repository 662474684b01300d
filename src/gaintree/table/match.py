"""Reads a table by a model's schema. Nothing is inferred, so no row affects how another is read."""

import math
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from gaintree.errors import GaintreeError, suggestion
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import MISSING, UNSEEN, Dataset
from gaintree.model.parsing.cell_readers import AMBIGUOUS_SHARE, UnreadableCell
from gaintree.model.parsing.column_readers import column_reader
from gaintree.model.parsing.date_text import DAY
from gaintree.model.provenance import Notice
from gaintree.model.schema import Column, Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.cells import Cells, Numbers, Texts, code_type
from gaintree.table.raw_table import RawTable
from gaintree.table.target import check_size
from gaintree.table.usable_rows import usable_rows
from gaintree.table.values import markers
from gaintree.table.values.categories import examples
from gaintree.table.values.spelling import in_order, name_key
from gaintree.table.values.typed_numbers import in_notation, typed_values

_CONVERTIBLE = {
    ("date", "datetime"),
    ("datetime", "date"),
    ("time", "duration"),
    ("duration", "time"),
    ("duration", "number"),  # Model format 1 held durations as numbers of seconds.
}
"""The kind of a typed column, and another kind of the model's column that can take its values."""


def match_table(
    table: RawTable, schema: Schema, options: ReadOptions, *, need_target: bool, optional: Collection[str]
) -> Dataset:
    target = schema.target
    found = find_columns([*schema.names, target.name, *filter(None, [schema.weight])], table.names)
    excused = set(optional)
    required = [name for name in schema.names if name not in excused]
    if need_target:
        required.append(target.name)
    _require([name for name in required if name not in found], table, set(found.values()))

    labels: Ints = np.full(table.height, MISSING, np.int8)
    targets, source = None, found.get(target.name)
    if source and schema.is_regression and need_target:
        targets = _ordered_values(_with_options(target, options), table.columns([source])[source], table)
        check_size(target.name, targets)
        labels[~np.isnan(targets)] = 0
    elif source and not schema.is_regression:
        labels, _ = _category_codes(_with_options(target, options), table.columns([source])[source].texts())
    weights = None
    if need_target:
        weight = found.get(schema.weight or "")
        table, rows, weights = usable_rows(
            table, labels != MISSING, weight, options, numeric=schema.is_regression
        )
        if rows is not None:
            labels, targets = labels[rows], None if targets is None else targets[rows]

    loaded = table.columns(found[name] for name in schema.names if name in found)
    columns: list[NDArray[Any]] = []
    notices = list(table.provenance.notices)
    for column in (_with_options(each, options) for each in schema.attributes):
        if column.name not in found:
            columns.append(_all_missing(column, table.height))
        elif column.ordered:
            columns.append(_ordered_values(column, loaded[found[column.name]], table))
        else:
            codes, unseen = _category_codes(column, loaded[found[column.name]].texts())
            columns.append(codes)
            if unseen:
                count = int(np.count_nonzero(codes == UNSEEN))
                fields = {"column": column.name, "values": examples(in_order(unseen), 5)}
                notices.append(Notice("unseen", {**fields, "count": count}))

    return Dataset(
        schema=schema,
        columns=tuple(columns),
        labels=labels,
        targets=targets,
        weights=weights,
        provenance=structs.replace(table.provenance, rows=table.height, notices=tuple(notices)),
        cells=table.frame,
    )


def find_columns(wanted: Sequence[str], names: Sequence[str]) -> dict[str, str]:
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


def _with_options(column: Column, options: ReadOptions) -> Column:
    """--missing adds to what the model recorded, and --decimal and --date-order overrule it."""
    given = options.decimal if column.kind == "number" else options.date_order
    missing = (*column.missing, *markers.listed(options.missing))
    return structs.replace(column, missing=missing, notation=given or column.notation)


def _category_codes(column: Column, cells: Texts) -> tuple[Ints, set[str]]:
    """Each row's code, and the values that training never saw."""
    places: dict[str | None, int] = {category: place for place, category in enumerate(column.categories)}
    places[None] = MISSING
    read = list(map(column_reader(column), cells.values))
    codes = np.array([places.get(each, UNSEEN) for each in read], dtype=code_type(len(column.categories)))
    return cells.spread(codes), {each for each in read if each not in places}


def _ordered_values(column: Column, cells: Cells, table: RawTable) -> Floats:
    cells = in_notation(cells, column.notation)
    if isinstance(cells, Numbers) and (
        cells.kind == column.kind or (cells.kind, column.kind) in _CONVERTIBLE
    ):
        return _typed_values(column, cells, table)
    texts = cells.texts()
    values: list[str | float] = list(texts.values)
    if column.kind == "number":
        read = column_reader(column, separator=table.provenance.separator)
        if texts.typed is not None:
            pairs = zip(values, texts.typed.tolist(), strict=True)
            values = [text if math.isnan(number) else number for text, number in pairs]
    else:
        read = column_reader(column)

    numbers, problems = [], {}
    for place, value in enumerate(values):
        try:
            numbers.append(read(value))
        except UnreadableCell as problem:
            problems[place] = str(problem)
    if problems:
        row = texts.first_row(list(problems))
        place = int(texts.index[row])
        raise table.fault(row, column.name, texts.values[place], problems[place])
    return texts.spread(np.array(numbers, dtype=np.float64))


def _typed_values(column: Column, cells: Numbers, table: RawTable) -> Floats:
    values = typed_values(column.name, cells, column.missing, table)
    if column.unit == "%" and (shares := (np.abs(values) < 1) & (values != 0)).any():
        row = int(shares.argmax())
        raise table.fault(row, column.name, f"{values[row]:g}", AMBIGUOUS_SHARE)
    if cells.kind == column.kind:
        return values
    if (cells.kind, column.kind) == ("date", "datetime"):
        return values * DAY
    return values / DAY if column.kind == "date" else values
