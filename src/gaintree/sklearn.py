"""gaintree as a scikit-learn classifier. It needs the `sklearn` extra."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import _safe_indexing, check_consistent_length, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import _check_sample_weight, check_is_fitted, validate_data

from gaintree.analysis.importance import importance
from gaintree.api.fitting import fit_columns
from gaintree.api.importers.scikit_learn import target_name
from gaintree.api.predicting import router_for
from gaintree.learn.predict import Router
from gaintree.model.arrays import Floats
from gaintree.options.declarations import Algorithm, CriterionName, Pruning


class GainTreeClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A decision tree that takes text columns and missing values as they are.

    The parameters are the options of `gaintree.fit`; `random_state` is its `seed`. After fitting,
    `tree_` is a `gaintree.Tree`, for `gaintree.report`, `gaintree.diagram` and `tree_.audit()`.
    Sample weights that average under 1, as a booster's do, are scaled to average 1.
    """

    def __init__(
        self,
        algorithm: Algorithm = "id3",
        *,
        criterion: CriterionName | None = None,
        prune: Pruning | None = None,
        max_depth: int | None = None,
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
        self.criterion = criterion
        self.prune = prune
        self.max_depth = max_depth
        self.min_rows = min_rows
        self.min_gain = min_gain
        self.tie_order = tie_order
        self.force = force
        self.categorical = categorical
        self.numeric = numeric
        self.missing = missing
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        options = self.get_params() | {"target": target_name(y)}
        seed = options.pop("random_state")
        options["seed"] = seed if isinstance(seed, Integral) else check_random_state(seed).randint(2**31)
        y = validate_data(self, y=y)
        X = self._checked(X, reset=True)
        check_consistent_length(X, y)
        check_classification_targets(y)
        self.classes_, labels = np.unique(y, return_inverse=True)
        weights = None
        if sample_weight is not None:
            weights = _check_sample_weight(sample_weight, labels, dtype=np.float64, ensure_non_negative=True)
            kept = np.flatnonzero(weights)
            X, labels, weights = _safe_indexing(X, kept), labels[kept], weights[kept]
            weights = weights / min(weights.mean(), 1)
        if hasattr(X, "set_axis") and not hasattr(self, "feature_names_in_"):
            X = X.set_axis([f"x{at}" for at in range(X.shape[1])], axis=1)
        self.tree_ = fit_columns(X, labels, [str(each) for each in self.classes_], weights, options)
        return self

    def predict(self, X: Any) -> Any:
        labels = self._router(X).classes()
        return self.classes_[labels]

    def predict_proba(self, X: Any) -> Floats:
        return self._router(X).probabilities()

    @property
    def feature_importances_(self) -> Floats:
        check_is_fitted(self)
        return importance(self.tree_.record)

    def _router(self, X: Any) -> Router:
        check_is_fitted(self)
        X = self._checked(X, reset=False)
        return router_for(self.tree_.record, X if hasattr(self, "feature_names_in_") else np.asarray(X), {})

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
