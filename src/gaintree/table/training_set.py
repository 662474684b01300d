"""Makes a training set of a raw table: the target, the usable rows, the attributes, what is set aside."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.provenance import Notice, Provenance, SetAside
from gaintree.model.schema import Column, Schema
from gaintree.options.declarations import ReadOptions, WeightType
from gaintree.table import target as targets
from gaintree.table.cells import Numbers, code_type
from gaintree.table.identifiers import IdentifierFinder, is_named_as_identifier
from gaintree.table.infer import Inference
from gaintree.table.raw_table import RawTable
from gaintree.table.roles import assign_roles
from gaintree.table.usable_rows import usable_rows
from gaintree.table.weights import weight_type, with_weights


def training_set(table: RawTable, options: ReadOptions) -> Dataset:
    _check_shape(table)
    roles = assign_roles(table.names, options)
    target = targets.choose_target(table, roles, options)
    unused = {target, roles.weight, *roles.ignored}
    names = [name for name in table.names if name not in unused]

    whole = inference = Inference(table, table.columns([*names, target]), roles, options)
    numeric = targets.is_measurement(whole, target)
    has_target = targets.has_value(whole, target, numeric=numeric)
    if guessed := targets.is_guess(whole, target):
        targets.refuse_mostly_empty(whole, target, has_target)
    if not numeric and not has_target.all():
        whole.note_markers(target, whole.missing_values(target, whole.cells[target].texts()))
    table, rows, weights = usable_rows(table, has_target, roles.weight, options, numeric=numeric)
    kind = options.weight_type or _detect_weight_type(whole, target, rows, weights, numeric=numeric)
    repeats = weights if kind == "counts" else None
    if rows is not None or repeats is not None:
        inference = whole.of_rows(table, rows, repeats)
    row_count = table.height if repeats is None else float(repeats.sum())

    empty = {name for name in names if _is_empty(inference, name)}
    filled = [name for name in names if name not in empty]
    finder = IdentifierFinder(inference, row_count, len(filled), whole.table.height - table.height)
    if guessed:
        targets.refuse_identifier(inference, target, finder)
    # Once each row is counted as often as its weight says, the numbers may turn out to be a few classes.
    if numeric and (repeats is None or targets.is_measurement(inference, target)):
        column, target_values = targets.read_numbers(inference, target)
        labels: Ints = np.zeros(table.height, np.int8)
    else:
        (column, labels), target_values = targets.read_classes(inference, target), None

    identifiers = _identifiers(finder, filled, len(column.categories))
    attributes = [inference.attribute(name) for name in filled if name not in identifiers]
    if not attributes:
        raise _no_attributes(target, identifiers)
    set_aside = _set_aside(table.names, roles.ignored, empty, identifiers)

    notices = targets.target_notices(inference, column, row_count)
    notices += [Notice(each.reason, {"column": each.column}, each.reason != "ignored") for each in set_aside]
    schema = Schema(
        attributes=tuple(column for column, _ in attributes),
        target=column,
        weight=roles.weight,
        positions=tuple(table.names),
        headings=table.headings,
        header=table.named,
    )
    return Dataset(
        schema=with_weights(schema, weights, kind),
        columns=tuple(values for _, values in attributes),
        labels=labels,
        targets=target_values,
        weights=weights,
        provenance=_provenance(inference, table, notices),
        set_aside=set_aside,
        identifiers=identifiers,
        cells=table.frame,
    )


def with_given_classes(
    table: RawTable, labels: Ints, classes: Sequence[str], weights: Floats | None, options: ReadOptions
) -> Dataset:
    """Every row and every column that is not ignored, as they stand."""
    if table.height != len(labels):
        raise GaintreeError(f"The table has {table.height} rows and there are {len(labels)} class labels.")
    roles = assign_roles(table.names, options)
    names = [name for name in table.names if name not in roles.ignored]
    inference = Inference(table, table.columns(names), roles, options)
    attributes = [inference.attribute(name) for name in names]
    target = options.target or "class"
    while target in table.names:
        target += "_"
    schema = Schema(
        attributes=tuple(column for column, _ in attributes),
        target=Column(name=target, kind="category", categories=tuple(classes)),
        positions=tuple(table.names),
        header=table.named,
    )
    if weights is not None:
        kind = options.weight_type or weight_type(weights, labels, (values for _, values in attributes))
        schema = with_weights(schema, weights, kind)
    return Dataset(
        schema=schema,
        columns=tuple(values for _, values in attributes),
        labels=np.asarray(labels).astype(code_type(len(classes))),
        weights=weights,
        provenance=_provenance(inference, table, []),
        set_aside=_set_aside(table.names, roles.ignored, set(), {}),
        cells=table.frame,
    )


def _check_shape(table: RawTable) -> None:
    what = table.provenance.name or "The table"
    if not table.names:
        raise GaintreeError(f"{what} is empty. It needs a row of names and rows of data.")
    if table.height == 0:
        raise GaintreeError(f"{what} has a header and no rows. Add rows of data below the names.")
    if len(table.names) == 1:
        hint = " If it should have more, give --separator." if table.provenance.format == "csv" else ""
        raise GaintreeError(f"{what} has only one column, and a tree needs an attribute and a target.{hint}")


def _detect_weight_type(
    whole: Inference, target: str, rows: Ints | None, weights: Floats | None, *, numeric: bool
) -> WeightType:
    if weights is None:
        return "counts"
    used = {name: cells if rows is None else cells.take(rows) for name, cells in whole.cells.items()}
    target_cells = used.pop(target)
    labels = np.zeros(len(weights), np.int8) if numeric else target_cells.texts().index
    attributes = (cells.values if isinstance(cells, Numbers) else cells.index for cells in used.values())
    return weight_type(weights, labels, attributes)


def _is_empty(inference: Inference, name: str) -> bool:
    cells = inference.cells[name]
    if isinstance(cells, Numbers):
        return bool(np.isnan(cells.values[0]) and np.isnan(cells.values).all())
    return len(cells.values) < 50 and inference.missing_values(name, cells).issuperset(cells.values)


def _identifiers(finder: IdentifierFinder, names: Sequence[str], classes: int) -> dict[str, Ints]:
    """The codes of the columns to set aside.

    If that would leave nothing, the table may be a list of things and their classes. So a column that is not
    named as an identifier stays, provided that it is short or the classes are nearly as many as its values.
    """
    found = {name: codes for name in names if (codes := finder.codes(name)) is not None}
    if len(found) < len(names):
        return found
    unnamed = [name for name in found if not is_named_as_identifier(name)]
    if unnamed and found[unnamed[-1]].max() < max(29, classes / 0.9):
        del found[unnamed[-1]]
    return found


def _set_aside(
    names: Sequence[str], ignored: Sequence[str], empty: set[str], identifiers: dict[str, Ints]
) -> tuple[SetAside, ...]:
    entries = {name: SetAside(column=name, reason="ignored") for name in ignored}
    entries |= {name: SetAside(column=name, reason="empty") for name in empty}
    for name, codes in identifiers.items():
        entries[name] = SetAside(column=name, reason="identifier", distinct=int(codes.max()) + 1)
    return tuple(entries[name] for name in names if name in entries)


def _no_attributes(target: str, identifiers: dict[str, Ints]) -> GaintreeError:
    if name := next(iter(identifiers), None):
        return GaintreeError(
            f"No column is left to split on: {name!r} differs in nearly every row, as an identifier or "
            f"free text does. Add columns that describe the rows, or give --keep {name!r}."
        )
    return GaintreeError(
        f"No column is left to split on: all but the target {target!r} are empty or left out. Add one."
    )


def _provenance(inference: Inference, table: RawTable, notices: list[Notice]) -> Provenance:
    return structs.replace(
        table.provenance,
        rows=table.height,
        missing_markers=tuple(sorted(set[str]().union(*inference.markers_met.values()))),
        notices=(*table.provenance.notices, *notices, *inference.marker_notices(), *inference.notices),
    )
