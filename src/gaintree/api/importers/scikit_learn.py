"""Audits a tree that scikit-learn grew: our grower repeats its splits, and records the other candidates."""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np
from msgspec import structs

from gaintree.api.boundary import public
from gaintree.api.context import FitContext
from gaintree.api.tables import absolute_paths, read_second_table, with_notices_logged
from gaintree.api.tree import Tree
from gaintree.errors import GaintreeError
from gaintree.learn.grow.dictated import DictatedSplit
from gaintree.learn.learner import Learner
from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.schema import ValueType
from gaintree.model.settings import Settings
from gaintree.options.conversion import pick
from gaintree.options.declarations import LanguageOptions, ReadOptions, StudyOptions, WeightType
from gaintree.table.joining import name_of
from gaintree.table.reading import encode_frame

VALUE_TYPES: dict[str, ValueType] = {"i": "integer", "u": "integer", "f": "float", "b": "boolean"}
"""By the kind of a NumPy dtype."""
NOT_ITS_ROWS = "Pass the X, y and sample_weight that the model was fitted on."


@public(StudyOptions, LanguageOptions)
def from_sklearn(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    weight_type: WeightType = "relative",
    **options: Any,
) -> Tree:
    """Audit a fitted DecisionTreeClassifier, given the rows that it was fitted on.

    Pass `weight_type="counts"` if `sample_weight` counts rows. Class weights are always relative.
    """
    from sklearn.tree import DecisionTreeClassifier

    studying, lang = pick(StudyOptions, options | {"test": None}), pick(LanguageOptions, options).lang
    if not isinstance(model, DecisionTreeClassifier) or getattr(model, "n_outputs_", 0) != 1:
        raise GaintreeError("from_sklearn needs a fitted DecisionTreeClassifier with one target.")
    if model.monotonic_cst is not None and np.any(model.monotonic_cst):
        raise GaintreeError(
            "With monotonic_cst a leaf need not predict what its rows say. Fit the model without it."
        )
    dataset, weighting = _encode(model, X, y, sample_weight, weight_type)
    training = TrainingData(dataset)
    settings = Settings(
        algorithm="cart",
        criterion="gini" if model.criterion == "gini" else "gain",
        max_depth=model.max_depth,
        min_rows=_min_rows(model, training),
        share_missing=False,
        imported=True,
    )
    dictated_split, order = _script(model.tree_)
    learner = Learner(training, settings, dictated_split)
    record = replace(learner.fit(), origin="scikit-learn")
    expected = model.tree_.value[order, 0] * model.tree_.weighted_n_node_samples[order, None]
    if len(record) != len(order) or not np.allclose(record.class_counts, expected):
        raise GaintreeError(f"These rows do not give the model's node counts. {NOT_ITS_ROWS}")

    def refit(weights: Floats, rows: Ints) -> Floats:
        """scikit-learn must grow each fold's tree, because the model's splits were chosen on all rows."""
        cells, kept = np.column_stack(dataset.columns), weights > 0
        classes = model.classes_[dataset.labels]
        fresh = DecisionTreeClassifier(**model.get_params() | {"random_state": 0, "class_weight": None})
        fresh.fit(cells[kept], classes[kept], weights[kept])
        probabilities = np.zeros((len(rows), len(model.classes_)))
        probabilities[:, model.classes_.searchsorted(fresh.classes_)] = fresh.predict_proba(cells[rows])
        return probabilities

    test = read_second_table(options.get("test"), "test", dataset.schema, ReadOptions(), lang)
    context = FitContext(learner, studying, test, refit)
    return Tree(record, context, weighting, absolute_paths(options.get("test")), lang)


def _min_rows(model: Any, training: TrainingData) -> float:
    """The model's `min_samples_leaf`, so that a cut which it could not make is not shown as a better one.

    scikit-learn counts whole rows, so we cannot apply its limit with weights or missing values.
    """
    least = model.min_samples_leaf
    if least == 1 or training.dataset.weights is not None or training.has_missing:
        return 0.0
    return float(ceil(least * len(training.labels)) if least < 1 else least)


def _encode(
    model: Any, X: Any, y: Any, sample_weight: Any, weight_type: WeightType
) -> tuple[Dataset, dict[str, Any]]:
    """The rows with a positive weight, and what `verify` must know in order to weight them again."""
    from sklearn.utils import check_array
    from sklearn.utils.class_weight import compute_sample_weight

    names = getattr(model, "feature_names_in_", getattr(X, "columns", ()))
    try:
        cells = X[list(names)] if len(names) and hasattr(X, "columns") else X
        cells = cells.toarray() if hasattr(cells, "toarray") else cells
        cells = check_array(cells, dtype=np.float64, ensure_all_finite="allow-nan")
    except (KeyError, ValueError, TypeError) as error:
        raise GaintreeError(
            f"X is not the table of numbers that the model expects. {NOT_ITS_ROWS}"
        ) from error
    classes = np.ravel(y)
    if cells.shape != (len(classes), model.n_features_in_) or not np.isin(classes, model.classes_).all():
        raise GaintreeError(f"X and y do not have the model's columns and classes. {NOT_ITS_ROWS}")
    given = np.asarray(1 if sample_weight is None else sample_weight, dtype=np.float64)
    if given.shape not in ((), classes.shape) or not (given > 0).any():
        raise GaintreeError(f"sample_weight does not give each row a weight. {NOT_ITS_ROWS}")
    labels = np.searchsorted(model.classes_, classes)
    by_class = np.ones(len(model.classes_))
    by_class[labels] = compute_sample_weight(model.class_weight, classes)
    weighting: dict[str, Any] = {}
    if (given != 1).any():
        weighting["sample_weight"] = True
    if (by_class != 1).any():
        weighting["class_weight"], weight_type = by_class.tolist(), "relative"
    weights = by_class[labels] * given
    kept = weights > 0
    reading = pick(ReadOptions, {"target": name_of(y), "names": list(names), "weight_type": weight_type})
    used = weights[kept] if weighting else None
    return encode(cells[kept], labels[kept], model.classes_, used, reading), weighting


def encode(X: Any, labels: Ints, classes: Any, weights: Floats | None, options: ReadOptions) -> Dataset:
    """A table in scikit-learn's form, where `labels` index `classes`. No row or column is left out."""
    dataset = encode_frame(X, labels, [str(each) for each in classes], weights, options)
    target = structs.replace(dataset.schema.target, value_type=VALUE_TYPES.get(classes.dtype.kind, "text"))
    return with_notices_logged(replace(dataset, schema=structs.replace(dataset.schema, target=target)), "en")


def _script(tree: Any) -> tuple[DictatedSplit, list[int]]:
    """The splits to dictate to the grower, and scikit-learn's id for each of our nodes."""
    left, right, features = tree.children_left.tolist(), tree.children_right.tolist(), tree.feature.tolist()
    thresholds = _float64_thresholds(tree.threshold).tolist()
    dictated_splits, order = [DictatedSplit(-1)], [0]
    for dictated_split, node in zip(dictated_splits, order, strict=True):  # The loop appends to both lists.
        if left[node] < 0:
            continue
        at = dictated_split.attribute = features[node]
        dictated_split.threshold = thresholds[node]
        dictated_split.missing_to = 0 if tree.missing_go_to_left[node] else 1
        dictated_split.children = {(at, 0): DictatedSplit(-1), (at, 1): DictatedSplit(-1)}
        dictated_splits += dictated_split.children.values()
        order += left[node], right[node]
    return dictated_splits[0], order


def _float64_thresholds(thresholds: Floats) -> Floats:
    """The largest float64 that goes left at each split.

    scikit-learn rounds a value to float32 and then compares it with the threshold. So the real boundary lies
    halfway between the last float32 that goes left and the first that goes right.
    """
    largest = np.finfo(np.float32).max
    nearest = np.minimum(thresholds, largest).astype(np.float32)
    last_left = np.where(nearest > thresholds, np.nextafter(nearest, -largest), nearest)
    halfway: Floats = (last_left.astype(float) + np.nextafter(last_left, largest).astype(float)) / 2
    rounds_right = halfway.astype(np.float32) != last_left
    halfway[rounds_right] = np.nextafter(halfway[rounds_right], -np.inf)
    return halfway
