"""Traces a pipeline's features back to the columns of X, by trying the pipeline on made-up rows.

Nothing here knows any kind of transformer. It is enough that each feature depends on one column, and that it
either rises with that column or treats it as categories.
"""

import warnings
from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from gaintree.api.importers.arguments import Arguments, cells_of, dense, feature_matrix
from gaintree.api.importers.attributes import Attribute, Attributes, categories_of, numbers_of
from gaintree.api.importers.source_tree import SourceTree
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.bounds import LARGEST_THRESHOLD
from gaintree.model.provenance import Notice
from gaintree.options.declarations import ReadOptions
from gaintree.table.formats.sources import open_table

TRIED_ROWS = 50
FAR = 1000
"""Numbers are also tried this many times further out than the column's own."""


class Untraceable(Exception):
    """The tree cannot be written in terms of the columns of X."""


class Tracer:
    def __init__(self, given: Arguments, source: SourceTree) -> None:
        self.given, self.source, self.X = given, source, dense(given.X)
        self.matrix = feature_matrix(given.inputs, source.features)
        self.reach: dict[int, NDArray[Any]] = {}
        """By column of numbers: the lowest and highest value that the pipeline was seen to take."""

    def attributes(self) -> Attributes:
        table = open_table(self.X, ReadOptions(), keep_every_row=True)
        traced = {place: self._attribute(place, name) for place, name in enumerate(table.names)}
        used = {place: each for place, each in traced.items() if len(each.features)}
        owner = {feature: place for place, each in used.items() for feature in each.features}
        nodes = self.source.nodes
        if len(owner) < sum(len(each.features) for each in used.values()):
            raise Untraceable
        if not used or not owner.keys() >= set(nodes.feature[nodes.left >= 0].tolist()):
            raise Untraceable
        is_imputed = any(_has_gaps(each) and not np.isnan(each.when_missing).any() for each in used.values())
        limits = (
            [Notice("encoding")]
            if is_imputed or any(not each.column.ordered for each in used.values())
            else []
        )
        return Attributes(table, list(used.values()), self._thresholds(owner), [Notice("pipeline")], limits)

    def _attribute(self, place: int, name: str) -> Attribute:
        cells = cells_of(self.X, place)
        numbers = _as_numbers(cells)
        if numbers is not None and (found := self._as_number(place, name, numbers)):
            return found
        return self._as_categories(place, name, cells, numbers)

    def _as_number(self, place: int, name: str, numbers: NDArray[Any]) -> Attribute | None:
        tried = _numbers_to_try(numbers)
        seen, gaps = self._try({place: tried}), self._try({place: np.full(TRIED_ROWS, np.nan, tried.dtype)})
        if seen is None:
            return None
        features = self._changed(seen, gaps)
        rises = (np.diff(seen[:, features], axis=0) >= 0).all()
        if not rises or set(features) & set(self.source.features.categorical):
            return None
        far_below = (tried[0] - (tried[-1] - tried[0]))[None]
        below = self._try({place: far_below})
        takes_lower = below is not None and (below[0, features] <= seen[0, features]).all()
        self.reach[place] = np.append(far_below if takes_lower else tried[0], tried[-1])

        when_missing, missing = self._one_answer(gaps, features), self.source.features.missing
        is_unchanged = bool(features) and (seen[:, features[0]] == tried).all()
        if (
            is_unchanged
            and not np.isnan(missing)
            and when_missing is not None
            and not np.isnan(when_missing[0])
        ):
            raise Untraceable  # The column would have two kinds of missing value, which go different ways.
        column, values = numbers_of(name, numbers.astype(float), missing if is_unchanged else np.nan)
        return Attribute(
            column=column, values=values, features=features, when_missing=_or_missing(when_missing, features)
        )

    def _as_categories(
        self, place: int, name: str, cells: NDArray[Any], numbers: NDArray[Any] | None
    ) -> Attribute:
        column, codes, examples = categories_of(name, cells)
        gap = (
            cells[codes < 0][:1]
            if (codes < 0).any()
            else np.array([np.nan], object if numbers is None else float)
        )
        gaps = self._try({place: gap.repeat(TRIED_ROWS)})
        seen = self._try({place: np.resize(cells[examples], max(TRIED_ROWS, len(examples)))})
        if seen is None:
            raise Untraceable
        features = self._changed(seen, gaps)
        if features and cells.dtype.kind in "mM":
            raise Untraceable
        if numbers is None:  # With known words in them, in case the pipeline reads words.
            new = np.array([f"{cell} and more" for cell in cells[examples[:TRIED_ROWS]]], object)
        else:
            new = np.setdiff1d(_numbers_to_try(numbers), numbers)
        found = Attribute(
            column=column,
            values=codes,
            features=features,
            when_missing=_or_missing(self._one_answer(gaps, features), features),
            by_category=seen[: len(examples), features],
            when_unseen=self._one_answer(
                self._try({place: new}) if features else None, features, self.source.features.categorical
            ),
        )
        is_one_number = len(features) == 1 and features[0] not in self.source.features.categorical
        return _in_order_of_feature(found) if is_one_number else found

    def _changed(self, *trials: Floats | None) -> list[int]:
        """The features that differ from those of the real rows."""
        changed = np.zeros(self.matrix.shape[1], bool)
        for trial in trials:
            if trial is not None:
                real = self.matrix[self._rows(len(trial))]
                changed |= ~np.isclose(trial, real, rtol=1e-5, atol=0, equal_nan=True).all(axis=0)
        return np.flatnonzero(changed).tolist()

    def _one_answer(self, trial: Floats | None, features: list[int], coded: Any = ()) -> Floats | None:
        """The features' values, which must be the same in every row. `coded` features are the model's own."""
        if trial is None:
            return None
        answers = np.where(
            np.isin(features, list(coded)) & (np.ptp(trial[:, features], axis=0) > 0),
            self.source.features.unseen,
            trial[:, features],
        )
        if not np.allclose(answers, answers[0], rtol=1e-12, atol=0, equal_nan=True):
            raise Untraceable
        first: Floats = answers[0]
        return first

    def _thresholds(self, owner: Mapping[int, int]) -> Floats:
        """Bisects, for all splits at once, down to the last float64 that goes left."""
        nodes = self.source.nodes
        splits = [
            node for node in np.flatnonzero(nodes.left >= 0) if owner[nodes.feature[node]] in self.reach
        ]
        thresholds = np.zeros(len(nodes.left))
        if not splits:
            return thresholds
        places = np.array([owner[feature] for feature in nodes.feature[splits]])

        def go_left(values: Floats) -> Flags:
            columns = {
                place: np.where(places == place, values, self.reach[place][0]).astype(self.reach[place].dtype)
                for place in set(places.tolist())
            }
            if (trial := self._try(columns)) is None:
                raise Untraceable
            left: Flags = trial[np.arange(len(splits)), nodes.feature[splits]] <= nodes.threshold[splits]
            return left

        lowest, highest = np.array([self.reach[place] for place in places], float).T
        low, high = _in_order(lowest.copy().view(np.int64)), _in_order(highest.copy().view(np.int64))
        for _ in range(64):
            middle = (low >> 1) + (high >> 1) + (low & high & 1)
            left = go_left(_in_order(middle).view(float))
            low, high = np.where(left, middle, low), np.where(left, high, middle)
        inside = np.where(go_left(lowest), _in_order(low).view(float), -LARGEST_THRESHOLD)
        thresholds[splits] = np.where(go_left(highest), LARGEST_THRESHOLD, inside)
        return thresholds

    def _rows(self, count: int) -> Ints:
        return np.linspace(0, len(self.matrix) - 1, count).astype(np.int64)

    def _try(self, columns: Mapping[int, NDArray[Any]]) -> Floats | None:
        """The features of real rows in which some columns are replaced. None if the pipeline refuses them."""
        rows = _with_columns(self.X, self._rows(len(next(iter(columns.values())))), columns)
        try:
            with warnings.catch_warnings(action="ignore"):
                return feature_matrix(self.given.transformed(rows), self.source.features)
        except Exception:  # A step may be the user's own code.
            return None


def _with_columns(X: Any, rows: Ints, columns: Mapping[int, NDArray[Any]]) -> Any:
    if hasattr(X, "iloc"):
        frame = X.iloc[rows].reset_index(drop=True)
        for place, values in columns.items():
            frame.isetitem(place, values)
        return frame
    if hasattr(X, "with_columns"):
        import polars as pl

        frame = X[rows]
        for place, values in columns.items():
            series = pl.Series(
                values if values.dtype != object else [cell if cell == cell else None for cell in values]
            )
            series = series.cast(pl.String) if series.dtype == pl.Null else series
            frame = frame.with_columns(series.alias(X.columns[place]))
        return frame
    array = X[rows].astype(X.dtype if X.dtype.kind == "f" else float if X.dtype.kind in "biu" else object)
    for place, values in columns.items():
        array[:, place] = values
    return array


def _as_numbers(cells: NDArray[Any]) -> NDArray[Any] | None:
    """A float32 column stays so, because the pipeline then computes in float32."""
    if cells.dtype.kind in "iu" or (cells.dtype == object and all(isinstance(cell, Real) for cell in cells)):
        return cells.astype(float)
    return cells if cells.dtype.kind == "f" else None


def _numbers_to_try(numbers: NDArray[Any]) -> NDArray[Any]:
    """In order: some of the column's own, some between those, and one far above them."""
    own = np.unique(numbers[np.isfinite(numbers)]) if np.isfinite(numbers).any() else np.zeros(1)
    own = own[np.linspace(0, len(own) - 1, TRIED_ROWS).astype(int)]
    far = own[-1] + FAR * (np.abs(own).max() + 1)
    return np.sort(np.concatenate([own, (own[:-1] + own[1:]) / 2, [far]])).astype(numbers.dtype)


def _in_order(bits: Ints) -> Ints:
    """Turns the bits of floats into integers that are in the same order as the floats, and back."""
    return np.where(bits < 0, bits ^ np.iinfo(np.int64).max, bits)


def _in_order_of_feature(attribute: Attribute) -> Attribute:
    """The model can divide these categories only at a threshold of their feature."""
    assert attribute.by_category is not None
    order = attribute.by_category[:, 0].argsort(kind="stable")
    categories = tuple(attribute.column.categories[code] for code in order)
    return replace(
        attribute,
        column=structs.replace(attribute.column, categories=categories, ordinal=True),
        values=np.append(order.argsort(), -1)[attribute.values],
        by_category=attribute.by_category[order],
    )


def _or_missing(values: Floats | None, features: list[int]) -> Floats:
    return np.full(len(features), np.nan) if values is None else values


def _has_gaps(attribute: Attribute) -> bool:
    return bool((np.isnan(attribute.values) if attribute.column.ordered else attribute.values < 0).any())
