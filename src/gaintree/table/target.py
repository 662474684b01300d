"""The target column: refuses a measurement, and puts the classes in order."""

from collections.abc import Sequence

import numpy as np
from msgspec import structs

from gaintree.errors import GaintreeError, suggestion
from gaintree.model.arrays import Floats, Ints
from gaintree.model.schema import Column
from gaintree.table.values.categories import matcher
from gaintree.table.values.spelling import tidy


def refuse_measurement(name: str, values: Floats, rows: float) -> None:
    """Many whole numbers pass only if they run from 0 or 1 with few gaps, as class codes do."""
    known = np.unique(values[~np.isnan(values)])
    distinct = len(known)
    if (known % 1 > 0).any():
        measured = distinct > 20 or (distinct >= 5 and 2 * distinct > rows)
    else:
        coded = distinct > 0 and known[0] in (0, 1) and distinct >= 0.8 * known[-1]
        measured = (distinct > 20 and not coded) or (distinct >= 10 and distinct >= 0.8 * rows)
    if measured:
        raise GaintreeError(
            f"The target {name!r} is a numeric measurement, with {distinct:,} different numbers, "
            "and gaintree predicts classes. Choose another with --target, group the numbers into classes, "
            f"or give --categorical {name!r} if they are class codes."
        )


def order_classes(
    column: Column, codes: Ints, declared: Sequence[str], wanted: Sequence[str]
) -> tuple[Column, Ints]:
    """First those that --class-order lists, then those that the source declares, then the rest."""
    match, labels = matcher(column.categories), dict(column.labels)
    first = []
    for item in wanted:
        for part in [item] if match(item) else map(tidy, item.split(",")):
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
