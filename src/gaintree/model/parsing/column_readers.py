"""Chooses the reader of a schema's column. Prediction calls it, and exported Python is written from it."""

from collections.abc import Callable
from typing import Any

from gaintree.model.parsing.cell_readers import category_reader, date_reader, number_reader, time_reader
from gaintree.model.schema import Column


def reader_call(column: Column) -> tuple[Callable[..., Callable[[Any], Any]], dict[str, Any]]:
    """The function that makes the column's reader, and its keyword arguments."""
    missing = list(column.missing)
    if column.kind == "category":
        return category_reader, {
            "categories": list(column.categories),
            "missing": missing,
            "labels": dict(column.labels),
            "spellings": dict(column.spellings),
            "verbatim": column.verbatim,
        }
    if column.kind == "number":
        return number_reader, {"decimal": column.notation, "unit": column.unit, "missing": missing}
    if column.kind in ("time", "duration"):
        return time_reader, {"missing": missing}
    return date_reader, {"order": column.notation, "missing": missing, "in_days": column.kind == "date"}


def column_reader(column: Column, **more: Any) -> Callable[[Any], Any]:
    make, arguments = reader_call(column)
    return make(**arguments, **more)
