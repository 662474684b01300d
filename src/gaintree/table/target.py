"""Chooses the target column, refuses one that cannot be meant, and reads its classes or numbers."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec import structs

from gaintree.errors import GaintreeError, suggestion
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.parsing.category_text import matcher
from gaintree.model.provenance import Notice
from gaintree.model.schema import Column
from gaintree.options.declarations import ReadOptions
from gaintree.table import limits
from gaintree.table.cells import Numbers, value_type
from gaintree.table.identifiers import IdentifierFinder, is_named_as_measurement, name_words
from gaintree.table.infer import Inference
from gaintree.table.raw_table import RawTable, default_name
from gaintree.table.roles import Roles, find_column
from gaintree.table.values.parsed_column import ParsedColumn
from gaintree.table.values.spelling import list_items

_TARGET_NAME = re.compile(r"(class|target|label)( (class|label|variable))?|类别(标记|标签)?|類別|标签|標籤")
_REMARKS_NAME = re.compile("remarks?|comments?|notes|备注|備註")
_MOST_LIKELY_CLASSES = 10
_MOST_NUMBERS_AS_CLASSES = 20
LARGEST_TARGET = 1e100
"""Sums of its squares must not overflow."""


def choose_target(table: RawTable, roles: Roles, options: ReadOptions) -> str:
    """The column of --target; else the only one named like a target; else the last."""
    free = [name for name in table.names if name != roles.weight and name not in roles.ignored]
    if options.target is not None:
        target = find_column(options.target, table.names, "target")
        if target not in free:
            other = "--weight" if target == roles.weight else "--ignore"
            raise GaintreeError(f"Column {target!r} is in both --target and {other}. Choose one.")
        return target
    if not free:
        raise GaintreeError("No column is left to predict. Leave fewer out with --ignore.")
    if table.named and free[-1] == default_name(len(table.names) - 1):
        raise GaintreeError(
            f"The last column of {table.provenance.name or 'the table'} has no name in the header, so a row "
            "may have a cell too many. Name or remove the column, or choose the target with --target."
        )
    named = [name for name in free if _is_named_as_target(name)]
    return named[0] if len(named) == 1 else free[-1]


def _is_named_as_target(name: str) -> bool:
    return bool(_TARGET_NAME.fullmatch(name_words(name)))


def has_value(inference: Inference, name: str, *, numeric: bool = False) -> Flags:
    """For each row, whether the column has a class or, if it is `numeric`, a number.

    They differ in words such as "none", which may be a class but cannot be a number.
    """
    cells, ordered = inference.cells[name], inference.ordered[name]
    if numeric and isinstance(ordered, ParsedColumn):
        return ordered.cells.spread(~ordered.missing)
    if numeric and (numbers := inference.rough_numbers(name)) is not None:
        return np.asarray(~np.isnan(numbers))
    if isinstance(cells, Numbers) and not inference.roles.missing and not cells.markers:
        return np.asarray(~np.isnan(cells.values))
    texts = cells.texts()
    missing = inference.missing_values(name, texts)
    return texts.spread(np.array([value not in missing for value in texts.values]))


def is_guess(inference: Inference, target: str) -> bool:
    """Whether nothing but its place speaks for the column as the target."""
    return inference.options.target is None and not _is_named_as_target(target) and target.lower() != "y"


def refuse_mostly_empty(inference: Inference, target: str, filled: Flags) -> None:
    """A column of remarks is as good as empty if only one text, such as "none" or a dash, recurs in it."""
    rows, empty = len(filled), int(np.count_nonzero(~filled))
    if 2 * empty > rows:
        raise _unlikely(target, f"is empty in {empty:,} of {rows:,} rows", inference)
    if (
        _REMARKS_NAME.fullmatch(name_words(target))
        and (inference.cells[target].texts().counts > 1).sum() == 1
    ):
        raise _unlikely(target, "seems to hold remarks", inference)


def refuse_identifier(inference: Inference, target: str, finder: IdentifierFinder) -> None:
    """A short table with no likelier target is let through: it may give each row its own class on purpose."""
    if target in inference.roles.categorical:
        return
    rows, identifies = inference.table.height, finder.codes(target) is not None
    if inference.ordered[target] and inference.rough_numbers(target) is None:  # Dates or times.
        identifies = _nearly_one_per_row(len(inference.cells[target].texts().values), rows)
    if identifies and (rows >= 30 or _likely_targets(inference, target)):
        raise _unlikely(target, "differs in nearly every row, as an identifier or free text does", inference)


def _nearly_one_per_row(values: int, rows: float) -> bool:
    return values >= max(8, 0.9 * rows)


def _unlikely(target: str, problem: str, inference: Inference) -> GaintreeError:
    likely = ", ".join(map(repr, _likely_targets(inference, target)[:5]))
    return GaintreeError(
        f"The last column, {target!r}, {problem}, so it was not taken as the target. "
        f"Name the column to predict with --target.{f' Likely targets: {likely}.' if likely else ''}"
    )


def _likely_targets(inference: Inference, refused: str) -> list[str]:
    """The well-filled columns with a few values that recur, the last first."""
    likely = []
    for name in reversed(list(inference.cells)):
        cells, filled = inference.cells[name], has_value(inference, name)
        if name == refused or filled.mean() < 0.9:
            continue
        held = (cells.values if isinstance(cells, Numbers) else cells.index)[filled]
        if 2 <= len(np.unique(held[:10_000])) <= min(_MOST_LIKELY_CLASSES, len(held) / 2):
            likely.append(name)
    return likely


def is_measurement(inference: Inference, name: str) -> bool:
    """Whether the tree is to predict the column as a number. docs/columns.md has these rules as a table."""
    roles, ordered = inference.roles, inference.ordered[name]
    if name in roles.numeric:
        return True
    if roles.names_as_categories(name) or (values := inference.rough_numbers(name)) is None:
        return False
    known = ~np.isnan(values)
    rows = np.count_nonzero(known) if inference.repeats is None else inference.repeats[known].sum()
    numbers = np.unique(values[known])
    distinct = len(numbers)
    if (numbers % 1 > 0).any():
        return bool(distinct > _MOST_NUMBERS_AS_CLASSES or (distinct >= 5 and 2 * distinct > rows))
    is_quantity = is_named_as_measurement(name) or (isinstance(ordered, ParsedColumn) and any(ordered.units))
    if distinct > _MOST_NUMBERS_AS_CLASSES:
        run_like_codes = numbers[0] in (0, 1) and distinct >= 0.8 * numbers[-1]
        if is_quantity or not run_like_codes:
            return True
    return bool(distinct >= (6 if is_quantity else 10) and distinct >= 0.8 * rows)


def read_numbers(inference: Inference, name: str) -> tuple[Column, Floats]:
    column, values = inference.as_ordered(name)
    if column.kind != "number":
        raise GaintreeError(
            f"The target {name!r} holds dates or times, which a tree cannot predict as numbers. "
            "Convert them to numbers, such as days or minutes."
        )
    if inference.options.class_order:
        raise GaintreeError(
            f"--class-order is for classes. If {name!r} holds classes, name it in --categorical."
        )
    check_size(name, values)
    return column, values


def check_size(name: str, targets: Floats) -> None:
    if np.nanmax(np.abs(targets), initial=0) > LARGEST_TARGET:
        raise GaintreeError(
            f"The target {name!r} has a value beyond {LARGEST_TARGET:g}. Divide it by a constant."
        )


def read_classes(inference: Inference, name: str) -> tuple[Column, Ints]:
    cells = inference.cells[name].texts()
    remedy = "Choose another with --target, or group the classes."
    limits.check(len(set(cells.values)), limits.CLASSES, f"The target {name!r} has {{}} classes", remedy)
    column, codes = inference.as_categories(name, cells)
    if not column.labels:
        column = structs.replace(column, value_type=value_type(inference.cells[name]))
    return _order_classes(column, codes, cells.order, inference.options.class_order)


def target_notices(inference: Inference, target: Column, rows: float) -> list[Notice]:
    """What was decided about the target without an option: which column it is, and how it is read."""
    name, roles, codes = target.name, inference.roles, []
    if _nearly_one_per_row(len(target.categories), rows):
        codes.append("target_distinct")
    elif inference.options.target is None:
        codes.append("target_named" if _is_named_as_target(name) else "target")
    if name not in roles.numeric and not roles.names_as_categories(name):
        if target.ordered:
            codes.append("regression")
        elif len(target.categories) > _MOST_LIKELY_CLASSES and inference.rough_numbers(name) is not None:
            codes.append("numbers_as_classes")
    return [Notice(code, {"column": name}) for code in codes]


def _order_classes(
    column: Column, codes: Ints, declared: Sequence[str], wanted: Sequence[str]
) -> tuple[Column, Ints]:
    """First those that --class-order lists, then those that the source declares, then the rest."""
    match, labels = matcher(column.categories), dict(column.labels)
    first = []
    for item in wanted:
        for part in [item] if match(item) else list_items(item):
            if (found := match(part)) is None and part not in declared:
                hint = suggestion(part, column.categories)
                raise GaintreeError(f"--class-order: there is no class {part!r}. {hint}")
            first.append(found)
    first += [match(labels.get(value, value)) for value in declared]
    classes = tuple(dict.fromkeys([*filter(None, first), *column.categories]))
    if classes == column.categories:
        return column, codes
    places = {name: place for place, name in enumerate(classes)}
    recoded = np.array([places[name] for name in column.categories], dtype=codes.dtype).take(codes)
    return structs.replace(column, categories=classes), recoded
