"""One tree as its library holds it, in a form that is the same for all libraries."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from math import isnan
from numbers import Integral
from typing import Any

import numpy as np

from gaintree.analysis.evaluation import Refit
from gaintree.errors import GaintreeError
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.bounds import LARGEST_THRESHOLD
from gaintree.model.provenance import Notice
from gaintree.model.record import Residuals
from gaintree.model.settings import Settings


@dataclass(frozen=True, kw_only=True)
class Features:
    """The numbers that a model sees, which are made from its input's columns one for one."""

    categories: Mapping[int, Sequence[Any]] = field(default_factory=dict)
    """By feature, the values that the codes 0, 1, 2… stand for."""
    categorical: Collection[int] = ()
    one_against_rest: Collection[int] = ()
    unseen: float = np.nan
    """The code of a new category."""
    missing: float = np.nan
    """A number that the model treats as it does NaN."""


@dataclass(frozen=True, kw_only=True, eq=False)
class SourceNodes:
    """One item per node, by the library's own ids. The root is 0."""

    left: Ints
    """−1 at a leaf."""
    right: Ints
    feature: Ints
    threshold: Floats
    """The largest float64 that goes left."""
    missing_left: Flags
    codes_left: Callable[[int, Floats], Flags]
    """Which of some codes go left at a split on categories."""
    outputs: Floats
    """[node, output]: what each leaf predicts."""
    weight: Floats
    """This and the rest are what the library recorded. They show whether we were given the right rows."""
    impurity: Floats | None = None
    gain: Floats | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class SourceTree:
    origin: str
    nodes: SourceNodes
    features: Features
    settings: Settings
    classes: Any = None
    """An array, or None if the target is a number."""
    weights: Floats
    """Of each row, before `by_class`, `draws` and `residuals` have their effect."""
    by_class: Floats | None = None
    draws: Floats | None = None
    residuals: Residuals | None = None
    """As in a record, but like `draws` in the order of the rows of X."""
    min_rows: Mapping[str, int] = field(default_factory=dict)
    """The parameter that asks for so many rows in each branch, with that number."""
    min_weight: float = 0.0
    has_own_outputs: bool = False
    """The leaves need not predict what their rows say."""
    notes: Sequence[Notice] = ()
    limits: Sequence[Notice] = ()
    """What may have kept the library from the best split."""
    unknown_rows: Sequence[str] = ()
    """The parameters by which the tree was grown on a part of the rows that the model does not record."""
    other_gains: Sequence[str] = ()
    """The parameters by which the library's gain may differ from the usual formula."""
    other_causes: str = ""
    """What to tell a user whose rows do not give the recorded figures, though they are the right ones."""
    refit: Refit | None = None

    def child_for(self, node: int, value: float) -> int:
        """0 for left and 1 for right."""
        goes_left = (
            self.nodes.missing_left[node] if isnan(value) else self.goes_left(node, np.array([value]))[0]
        )
        return 0 if goes_left else 1

    def goes_left(self, node: int, values: Floats) -> Flags:
        """For some values of the split's feature."""
        nodes = self.nodes
        is_missing = np.isnan(values) | (values == self.features.missing)
        if nodes.feature[node] in self.features.categorical:
            known = nodes.codes_left(node, np.where(is_missing, 0, values))
        else:
            known = values <= nodes.threshold[node]
        return np.where(is_missing, nodes.missing_left[node], known)


def checked_index(tree: Any, count: int) -> int:
    if not isinstance(tree, Integral) or not 0 <= int(tree) < count:
        raise GaintreeError(f"Choose one of the model's trees with tree=N, where N is from 0 to {count - 1}.")
    return int(tree)


def float32_boundaries(thresholds: Floats) -> Floats:
    """The largest float64 that is at most each threshold once it has been rounded to float32.

    It lies halfway between the last float32 that goes left and the first that goes right.
    """
    largest = np.float32(LARGEST_THRESHOLD)
    nearest = thresholds.clip(-largest, largest).astype(np.float32)
    last_left = np.where(nearest > thresholds, np.nextafter(nearest, -largest), nearest)
    halfway: Floats = (last_left.astype(float) + np.nextafter(last_left, largest).astype(float)) / 2
    rounds_right = halfway.astype(np.float32) != last_left
    halfway[rounds_right] = np.nextafter(halfway[rounds_right], -np.inf)
    return halfway


def boosting_notes(index: int, count: int, classes: Any, label: int | None) -> list[Notice]:
    """`label` is the class that the tree is for, if each round has a tree for each class."""
    notes = [Notice("boosted", {"tree": index, "count": count})]
    return notes if label is None else [*notes, Notice("for_class", {"label": str(classes[label])})]


def limits_named(code: str, in_force: Mapping[str, Any]) -> list[Notice]:
    """One note that names the parameters which are in force, if any is."""
    return [Notice(code, {"parameter": ", ".join(names)})] if (names := named(in_force)) else []


def named(in_force: Mapping[str, Any]) -> list[str]:
    return [name for name, applies in in_force.items() if applies]
