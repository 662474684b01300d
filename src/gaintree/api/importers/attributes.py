"""The columns that an imported tree is shown in, and how each gives the model's features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from gaintree.api.importers.arguments import Arguments, cells_of, dense, feature_matrix
from gaintree.api.importers.source_tree import SourceTree
from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats, Ints
from gaintree.model.provenance import Notice
from gaintree.model.schema import Column
from gaintree.options.declarations import ReadOptions
from gaintree.table.formats.sources import open_table
from gaintree.table.raw_table import RawTable
from gaintree.table.reading import encode_frame
from gaintree.wording.formatting import exact


@dataclass(frozen=True, kw_only=True, eq=False)
class Attribute:
    column: Column
    values: NDArray[Any]
    """As in a dataset."""
    features: Sequence[int]
    when_missing: Floats
    """The value of each of `features`."""
    by_category: Floats | None = None
    """[category, feature]"""
    when_unseen: Floats | None = None
    """None if the model refuses new categories."""


@dataclass(frozen=True, eq=False)
class Attributes:
    table: RawTable
    items: Sequence[Attribute]
    thresholds: Floats
    """By the library's node ids: the largest value of the attribute that goes left."""
    notes: Sequence[Notice] = ()
    limits: Sequence[Notice] = ()


def feature_attributes(given: Arguments, source: SourceTree) -> Attributes:
    """One for each of the model's features."""
    inputs, features = dense(given.inputs), source.features
    matrix = feature_matrix(inputs, features)
    cells = inputs if hasattr(inputs, "columns") and not given.steps else matrix
    table = open_table(cells, ReadOptions(names=_transformed_names(given)), keep_every_row=True)
    items = []
    for place, name in enumerate(table.names):
        if place in features.categorical:
            column, codes, examples = categories_of(name, cells_of(inputs, place))
            by_category, unseen = matrix[examples, place, None], np.array([features.unseen])
            parts: Mapping[str, Any] = {"by_category": by_category, "when_unseen": unseen}
            values: NDArray[Any] = codes
        else:
            (column, values), parts = numbers_of(name, matrix[:, place], features.missing), {}
        items.append(
            Attribute(
                column=column, values=values, features=[place], when_missing=np.array([np.nan]), **parts
            )
        )
    return Attributes(table, items, source.nodes.threshold, [Notice("transformed")] if given.steps else [])


def _transformed_names(given: Arguments) -> tuple[str, ...]:
    """None is the name of a column of X, so that rows which were not transformed are refused."""
    if not given.steps:
        return ()
    names = raw = open_table(given.X, ReadOptions(), keep_every_row=True).names
    try:
        for step in given.steps:
            names = step.get_feature_names_out(names)
    except (AttributeError, ValueError):
        names = [f"feature {place}" for place in range(given.inputs.shape[1])]
    return tuple(f"{name} (transformed)" if name in raw else str(name) for name in names)


def numbers_of(name: str, values: Floats, missing: float) -> tuple[Column, Floats]:
    if np.isinf(values).any():
        raise GaintreeError(f"Column {name!r} of X has an infinite value, which gaintree cannot audit.")
    column = Column(name=name, kind="number", missing=() if np.isnan(missing) else (exact(missing),))
    return column, np.where(values == missing, np.nan, values)


def categories_of(name: str, cells: NDArray[Any]) -> tuple[Column, Ints, Ints]:
    """The column, its codes, and a row of each category. As in the libraries, every spelling is its own."""
    reading = ReadOptions(categorical=("cells",), verbatim=("cells",))
    dataset = encode_frame({"cells": cells}, np.zeros(len(cells), np.int8), [""], None, reading)
    (column,), (codes,) = dataset.schema.attributes, dataset.columns
    present, examples = np.unique(codes, return_index=True)
    missing = () if "NA" in column.categories else ("NA",)  # pandas read it so from the same file.
    return structs.replace(column, name=name, missing=missing), codes, examples[present >= 0]
