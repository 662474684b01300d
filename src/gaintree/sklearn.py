"""gaintree as a scikit-learn classifier and regressor. It needs the `sklearn` extra."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from typing import Any, Literal, Self

import numpy as np
from msgspec import structs

from gaintree.api.boundary import public
from gaintree.api.fitting import fit_dataset
from gaintree.api.importers.arguments import target_column
from gaintree.api.predicting import route_table
from gaintree.api.tables import with_notices_logged
from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats
from gaintree.model.dataset import Dataset
from gaintree.options.conversion import pick
from gaintree.options.declarations import Algorithm, CriterionName, Pruning, ReadOptions
from gaintree.table.joining import name_of
from gaintree.table.reading import encode_frame
from gaintree.table.target import check_size

try:
    from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
    from sklearn.utils import _safe_indexing, check_array, check_consistent_length, check_random_state
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    advice = "gaintree.sklearn needs scikit-learn. Run pip install 'gaintree[sklearn]'."
    raise type(error)(advice, name=error.name) from error


class _GainTree(BaseEstimator):  # type: ignore[misc]
    """What the classifier and the regressor share."""

    def _fit(self, X: Any, y: Any, sample_weight: Any) -> None:
        options = self.get_params() | {"target": name_of(y)}
        seed = options.pop("random_state")
        options["seed"] = seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31)
        y = validate_data(self, y=y)
        X = self._checked(X, reset=True)
        check_consistent_length(X, y)
        classes, y = self._encoded_target(y)
        weights = None
        if sample_weight is not None:
            weights = _checked_weights(sample_weight, len(y))
            kept = np.flatnonzero(weights)
            X, y, weights = _safe_indexing(X, kept), y[kept], weights[kept]
        if hasattr(X, "set_axis") and not hasattr(self, "feature_names_in_"):
            X = X.set_axis([f"x{at}" for at in range(X.shape[1])], axis=1)
        self.tree_ = fit_dataset(_dataset(X, y, classes, weights, pick(ReadOptions, options)), options)

    def _encoded_target(self, y: Any) -> tuple[Any, Any]:
        """The classes and each row's index among them, or None and each row's number."""
        raise NotImplementedError

    @property
    def feature_importances_(self) -> Floats:
        check_is_fitted(self)
        shares = self.tree_.importances()
        return np.array([shares[name] for name in self.tree_.record.schema.names])

    def _router(self, X: Any) -> Any:
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        rows = X if hasattr(self, "feature_names_in_") else np.asarray(X)
        return route_table(self.tree_.record, rows, {}, "en")

    def _checked(self, X: Any, reset: bool) -> Any:
        """A frame is left as it is, so that each column keeps its type."""
        if isinstance(X, list):
            X = np.array(X, dtype=object) if np.asarray(X).dtype.kind == "U" else X
        return validate_data(
            self,
            X,
            reset=reset,
            skip_check_array=hasattr(X, "columns"),
            dtype=None,
            ensure_all_finite="allow-nan",
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags


class GainTreeClassifier(ClassifierMixin, _GainTree):  # type: ignore[misc]
    """A decision tree that takes text columns and missing values as they are.

    The parameters are the options of `gaintree.fit`; `random_state` is its `seed`. After fitting,
    `tree_` is a `gaintree.Tree`, for `gaintree.report`, `gaintree.diagram` and `tree_.audit()`.
    """

    def __init__(
        self,
        algorithm: Algorithm | None = "id3",
        *,
        criterion: CriterionName | Literal["entropy"] | None = None,
        prune: Pruning | None = None,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        min_rows: float | None = None,
        min_gain: float | None = None,
        tie_order: Sequence[str] | None = None,
        force: Sequence[str] | None = None,
        costs: str | Mapping[Any, float] | None = None,
        positive: Any = None,
        categorical: Sequence[str] | None = None,
        numeric: Sequence[str] | None = None,
        missing: Sequence[str] | None = None,
        random_state: Any = 0,
    ) -> None:
        self.algorithm = algorithm
        self.criterion = criterion
        self.prune = prune
        self.max_depth = max_depth
        self.max_leaves = max_leaves
        self.min_rows = min_rows
        self.min_gain = min_gain
        self.tie_order = tie_order
        self.force = force
        self.costs = costs
        self.positive = positive
        self.categorical = categorical
        self.numeric = numeric
        self.missing = missing
        self.random_state = random_state

    @public()
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._fit(X, y, sample_weight)
        return self

    @public()
    def predict(self, X: Any) -> Any:
        labels = self._router(X).classes()
        return self.classes_[labels]

    @public()
    def predict_proba(self, X: Any) -> Any:
        return self._router(X).probabilities()

    def _encoded_target(self, y: Any) -> tuple[Any, Any]:
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        return self.classes_, labels


class GainTreeRegressor(RegressorMixin, _GainTree):  # type: ignore[misc]
    """A regression tree that takes text columns and missing values as they are. It is pruned by default.

    The parameters are the options of `gaintree.fit`; `random_state` is its `seed`. After fitting,
    `tree_` is a `gaintree.Tree`, for `gaintree.report`, `gaintree.diagram` and `tree_.audit()`.
    """

    def __init__(
        self,
        algorithm: Algorithm | None = None,
        *,
        prune: Pruning | None = None,
        max_depth: int | None = None,
        max_leaves: int | None = None,
        min_rows: float | None = None,
        min_gain: float | None = None,
        tie_order: Sequence[str] | None = None,
        force: Sequence[str] | None = None,
        categorical: Sequence[str] | None = None,
        numeric: Sequence[str] | None = None,
        missing: Sequence[str] | None = None,
        random_state: Any = 0,
    ) -> None:
        self.algorithm = algorithm
        self.prune = prune
        self.max_depth = max_depth
        self.max_leaves = max_leaves
        self.min_rows = min_rows
        self.min_gain = min_gain
        self.tie_order = tie_order
        self.force = force
        self.categorical = categorical
        self.numeric = numeric
        self.missing = missing
        self.random_state = random_state

    @public()
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self._fit(X, y, sample_weight)
        return self

    @public()
    def predict(self, X: Any) -> Any:
        return self._router(X).numbers()

    def _encoded_target(self, y: Any) -> tuple[Any, Any]:
        numbers = check_array(y, ensure_2d=False, dtype=np.float64, input_name="y")
        check_size("y", numbers)
        return None, numbers


def _dataset(X: Any, y: Any, classes: Any, weights: Floats | None, options: ReadOptions) -> Dataset:
    """No row or column is left out."""
    if classes is None:
        options = structs.replace(options, target=options.target or "target")
        dataset = replace(encode_frame(X, np.zeros(len(y), np.int8), (), weights, options), targets=y)
    else:
        dataset = encode_frame(X, y, list(map(str, classes)), weights, options)
    schema = structs.replace(dataset.schema, target=target_column(dataset.schema.target.name, classes))
    return with_notices_logged(replace(dataset, schema=schema), "en")


def _checked_weights(sample_weight: Any, rows: int) -> Floats:
    given = np.full(rows, sample_weight) if np.isscalar(sample_weight) else sample_weight
    weights: Floats = check_array(
        given, ensure_2d=False, dtype=np.float64, ensure_non_negative=True, input_name="sample_weight"
    )
    if weights.shape != (rows,) or not weights.any():
        raise GaintreeError("sample_weight must have one weight for each row, and they cannot all be zero.")
    return weights
