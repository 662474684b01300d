"""Makes a training set of a raw table: the target, the usable rows, the attributes, what is set aside."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.dataset import MISSING, Dataset
from gaintree.model.provenance import Notice, Provenance, SetAside
from gaintree.model.schema import Column, Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table import limits
from gaintree.table.cells import Numbers, code_type, value_type
from gaintree.table.identifiers import Identifiers
from gaintree.table.infer import Inference
from gaintree.table.raw_table import RawTable, default_name
from gaintree.table.roles import assign_roles, choose_target
from gaintree.table.target import order_classes, refuse_measurement
from gaintree.table.usable_rows import usable_rows
from gaintree.table.weights import weight_type, with_weights


def training_set(table: RawTable, options: ReadOptions) -> Dataset:
    _check_shape(table, options)
    roles = assign_roles(table.names, options)
    target = choose_target(table.names, roles, options)
    unused = {target, roles.weight, *roles.ignored}
    names = [name for name in table.names if name not in unused]

    whole = inference = Inference(table, table.columns([*names, target]), roles, options)
    table, rows, weights = usable_rows(table, _has_class(whole, target), roles.weight, options)
    kind = options.weight_type or "counts"
    if weights is not None and options.weight_type is None:
        kept = {name: each if rows is None else each.take(rows) for name, each in whole.cells.items()}
        codes = (
            cells.values if isinstance(cells, Numbers) else cells.index
            for cells in map(kept.__getitem__, names)
        )
        kind = weight_type(weights, kept[target].texts().index, codes)
    repeats = weights if kind == "counts" else None
    if rows is not None or repeats is not None:
        inference = whole.of_rows(table, rows, repeats)
    count = table.height if repeats is None else float(repeats.sum())

    classes, labels = _read_target(inference, target, count)
    empty = {name for name in names if _is_empty(inference, name)}
    judge = Identifiers(
        inference.cells.values, count, len(names) - len(empty), whole.table.height - table.height
    )
    found = ((name, _identifier_codes(inference, judge, name)) for name in names if name not in empty)
    identifiers = {name: codes for name, codes in found if codes is not None}
    attributes = [
        inference.attribute(name) for name in names if name not in empty and name not in identifiers
    ]
    set_aside = _set_aside(table.names, roles.ignored, empty, identifiers)
    if not attributes:
        raise _no_attributes(target, identifiers)

    notices = [Notice("target", {"column": target}, surprising=len(classes.categories) == 1)] * (
        options.target is None
    )
    notices += [Notice(each.reason, {"column": each.column}, each.reason != "ignored") for each in set_aside]
    schema = Schema(
        attributes=tuple(column for column, _ in attributes),
        target=classes,
        weight=roles.weight,
        positions=tuple(table.names),
        header=table.named,
    )
    return Dataset(
        schema=with_weights(schema, weights, kind),
        columns=tuple(values for _, values in attributes),
        labels=labels,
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


def _check_shape(table: RawTable, options: ReadOptions) -> None:
    what = table.provenance.name or "The table"
    if not table.names:
        raise GaintreeError(f"{what} is empty. It needs a row of names and rows of data.")
    if table.height == 0:
        raise GaintreeError(f"{what} has a header and no rows. Add rows of data below the names.")
    if len(table.names) == 1:
        hint = " If it should have more, give --separator." if table.provenance.format == "csv" else ""
        raise GaintreeError(f"{what} has only one column, and a tree needs an attribute and a target.{hint}")
    last = len(table.names) - 1
    if (
        options.target is None
        and table.named
        and table.names[last] == default_name(last) not in options.ignore
    ):
        raise GaintreeError(
            f"The last column of {what} has no name in the header, so a row may have a cell too many. "
            "Name or remove the column, or choose the target with --target."
        )


def _has_class(inference: Inference, target: str) -> Flags:
    cells = inference.cells[target]
    if isinstance(cells, Numbers) and not inference.roles.missing:
        return np.asarray(~np.isnan(cells.values))
    texts = cells.texts()
    absent = inference.absent(target, texts)
    inference.markers_met |= absent
    return texts.spread(np.array([value not in absent for value in texts.values]))


def _read_target(inference: Inference, name: str, rows: float) -> tuple[Column, Ints]:
    roles, wanted = inference.roles, inference.options.class_order
    if name in roles.numeric:
        raise GaintreeError(f"The target {name!r} is always read as classes. Take it out of --numeric.")
    declared = name in roles.categorical or name in roles.labels
    if not declared and (numbers := inference.rough_numbers(name)) is not None:
        refuse_measurement(name, numbers, rows)
    cells = inference.cells[name].texts()
    remedy = "Choose another with --target, or group the classes."
    limits.check(len(set(cells.values)), limits.CLASSES, f"The target {name!r} has {{}} classes", remedy)
    column, codes = inference.as_categories(name, cells)
    if "NA" in column.categories and not (declared or cells.categorical or column.verbatim):
        inference.notices.append(Notice("na_kept", {"column": name}))
    if len(column.categories) >= max(8, 0.9 * rows):
        inference.notices.append(Notice("target_distinct", {"column": name}))
    if not column.labels:
        column = structs.replace(column, value_type=value_type(inference.cells[name]))
    return order_classes(column, codes, cells.order, wanted)


def _is_empty(inference: Inference, name: str) -> bool:
    cells = inference.cells[name]
    if isinstance(cells, Numbers):
        return bool(np.isnan(cells.values[0]) and np.isnan(cells.values).all())
    return len(cells.values) < 50 and inference.absent(name, cells).issuperset(cells.values)


def _identifier_codes(inference: Inference, judge: Identifiers, name: str) -> Ints | None:
    """The column as categories if it identifies rows, and otherwise None."""
    roles, cells = inference.roles, inference.cells[name]
    if name in roles.kept or name in roles.numeric or name in roles.labels:
        return None
    if (numbers := inference.rough_numbers(name)) is not None:
        if not judge.in_numbers("index" if _is_saved_index(inference.table, name) else name, numbers):
            return None
        distinct, index = np.unique(numbers, return_inverse=True)
        return np.where(np.isnan(numbers), MISSING, index).astype(code_type(len(distinct)))
    if isinstance(cells, Numbers) or inference.ordered[name]:
        return None
    absent = inference.absent(name, cells)
    values = sorted(set(cells.values) - absent)
    if not judge.in_text(name, values, cells):
        return None
    places = {value: place for place, value in enumerate(values)}
    codes = [places.get(value, MISSING) for value in cells.values]
    return cells.spread(np.array(codes, dtype=code_type(len(values))))


def _is_saved_index(table: RawTable, name: str) -> bool:
    """pandas and R write their row numbers first, under no name."""
    return name == default_name(0) and table.names[1] != default_name(1)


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
        missing_markers=tuple(sorted(inference.markers_met - {""})),
        notices=(*table.provenance.notices, *notices, *inference.marker_notices(), *inference.notices),
    )
