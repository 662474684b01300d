"""Checks what an importer was given, and finds the model inside a search or a pipeline."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaintree.api.importers.source_tree import Features
from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats, Ints
from gaintree.model.schema import Column, ValueType
from gaintree.table.joining import name_of
from gaintree.table.target import check_size

VALUE_TYPES: dict[str, ValueType] = {"i": "integer", "u": "integer", "f": "float", "b": "boolean"}
"""By the kind of a NumPy dtype."""
NOT_ITS_ROWS = "Pass the X, y and sample_weight that the model was fitted on."


@dataclass(frozen=True, eq=False)
class Arguments:
    model: Any
    steps: tuple[Any, ...]
    """The transformers that X goes through first."""
    X: Any
    inputs: Any
    """What the last of them gives, or else X."""
    y: NDArray[Any]
    target: str | None
    weights: Floats

    def transformed(self, rows: Any) -> Any:
        for step in self.steps:
            rows = step.transform(rows)
        return rows

    def for_features(self, count: int, names: Sequence[str] | None) -> "Arguments":
        """With the model's columns in the model's order."""
        inputs = self.inputs
        if names is not None and len(names) and set(names) <= set(getattr(inputs, "columns", ())):
            inputs = inputs[list(names)]
        if inputs.shape != (len(self.y), count):
            raise GaintreeError(f"X and y do not have the model's columns and rows. {NOT_ITS_ROWS}")
        return replace(self, inputs=inputs)

    def labels(self, classes: Any) -> Ints:
        if not np.isin(self.y, classes).all():
            raise GaintreeError(f"y does not have the model's classes. {NOT_ITS_ROWS}")
        return np.searchsorted(classes, self.y)

    def numbers(self) -> Floats:
        try:
            numbers = self.y.astype(float)
        except (ValueError, TypeError):
            numbers = np.array([np.nan])
        if not np.isfinite(numbers).all():
            raise GaintreeError(f"y does not have a number for each row. {NOT_ITS_ROWS}")
        check_size(self.target or "y", numbers)
        return numbers


def arguments(model: Any, X: Any, y: Any, sample_weight: Any) -> Arguments:
    steps: list[Any] = []
    while hasattr(model, "best_estimator_") or hasattr(model, "steps"):
        if hasattr(model, "steps"):
            *earlier, model = (step for _, step in model.steps)
            steps += [step for step in earlier if step not in (None, "passthrough")]
        else:
            model = model.best_estimator_
    if isinstance(X, list | tuple):
        X = np.array(X, dtype=object)
    if len(getattr(X, "shape", ())) != 2:
        raise GaintreeError(f"X must be a data frame or a matrix, not a {type(X).__name__}. {NOT_ITS_ROWS}")
    values = np.ravel(y)
    try:
        weights = np.broadcast_to(
            np.asarray(1 if sample_weight is None else sample_weight, float), len(values)
        )
    except (ValueError, TypeError):
        weights = np.zeros(1)
    if not (np.isfinite(weights).all() and weights.any() and weights.min() >= 0):
        raise GaintreeError(f"sample_weight does not give each row a weight. {NOT_ITS_ROWS}")
    given = Arguments(model, tuple(steps), X, X, values, name_of(y), weights)
    try:
        return replace(given, inputs=given.transformed(X))
    except Exception as error:  # A step may be the user's own code.
        raise GaintreeError(f"The pipeline cannot transform X ({error}). {NOT_ITS_ROWS}") from error


def target_column(name: str, classes: Any) -> Column:
    """`classes` is an array, or None for a target that is a number."""
    if classes is None:
        return Column(name=name, kind="number")
    value_type = VALUE_TYPES.get(classes.dtype.kind, "text")
    return Column(name=name, kind="category", categories=tuple(map(str, classes)), value_type=value_type)


def dense(table: Any) -> Any:
    return table.toarray() if hasattr(table, "toarray") else table


def cells_of(table: Any, place: int) -> NDArray[Any]:
    """A column of a pandas frame, a polars frame or an array."""
    return np.asarray(table.iloc[:, place].to_numpy() if hasattr(table, "iloc") else table[:, place])


def feature_matrix(inputs: Any, features: Features) -> Floats:
    inputs = dense(inputs)
    if isinstance(inputs, np.ndarray) and inputs.dtype.kind in "biuf" and not features.categories:
        return np.asarray(inputs, float)
    matrix = np.empty(inputs.shape, order="F")
    for place in range(matrix.shape[1]):
        cells = cells_of(inputs, place)
        if cells.dtype == object:
            cells = np.array([np.nan if type(cell).__name__ == "NAType" else cell for cell in cells], object)
        try:
            if place in features.categories:
                codes = {
                    value: code for code, value in enumerate(features.categories[place]) if value == value
                }
                matrix[:, place] = [codes.get(cell, np.nan) for cell in cells.tolist()]
            else:
                matrix[:, place] = cells
        except (ValueError, TypeError) as error:
            raise GaintreeError(
                f"X is not the table of numbers that the model expects. {NOT_ITS_ROWS}"
            ) from error
    return matrix


def pandas_categories(inputs: Any) -> dict[int, list[Any]]:
    """By place, for the columns whose dtype is category."""
    types = enumerate(inputs.dtypes if hasattr(inputs, "iloc") else ())
    return {place: list(dtype.categories) for place, dtype in types if dtype.name == "category"}
