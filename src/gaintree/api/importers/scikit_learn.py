"""Replays a table through a tree that scikit-learn grew, to record the candidates that it threw away."""

from dataclasses import replace
from math import ceil
from typing import Any

import numpy as np

from gaintree.api.tree import Tree, Workshop
from gaintree.errors import GaintreeError
from gaintree.learn.grow.dictated import Script
from gaintree.learn.learner import Learner
from gaintree.learn.training import Training
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.settings import Settings
from gaintree.options.declarations import LanguageOptions, ReadOptions, StudyOptions, pick, reject_unknown
from gaintree.table.reading import encode_frame

NOT_ITS_ROWS = "Pass the X, y and sample_weight that the model was fitted on."


def from_sklearn(model: Any, X: Any, y: Any, sample_weight: Any = None, **options: Any) -> Tree:
    """Audit a fitted DecisionTreeClassifier on its training rows. Options: test, folds, resamples, lang."""
    from sklearn.tree import DecisionTreeClassifier

    from gaintree.api.fitting import path_of, read_labelled

    reject_unknown(options, StudyOptions, LanguageOptions)
    if not isinstance(model, DecisionTreeClassifier) or getattr(model, "n_outputs_", 0) != 1:
        raise GaintreeError("from_sklearn needs a fitted DecisionTreeClassifier with one target.")
    if model.monotonic_cst is not None and np.any(model.monotonic_cst):
        raise GaintreeError(
            "With monotonic_cst a leaf need not predict what its rows say. Fit the model without it."
        )
    dataset = _encode(model, X, y, sample_weight)
    training = Training(dataset)
    settings = Settings(
        algorithm="cart",
        criterion="gini" if model.criterion == "gini" else "gain",
        max_depth=model.max_depth,
        min_rows=_min_rows(model, training),
        share_missing=False,
        imported=True,
    )
    script, order = _script(model.tree_, training)
    learner = Learner(training, settings, script)
    record = replace(learner.fit(), origin="scikit-learn")
    expected = model.tree_.value[order, 0] * model.tree_.weighted_n_node_samples[order, None]
    if len(record) != len(order) or not np.allclose(record.class_counts, expected):
        raise GaintreeError(f"These rows do not give the model's node counts. {NOT_ITS_ROWS}")

    def refit(weights: Floats, rows: Ints) -> Ints:
        """A fold's tree must be scikit-learn's own: the dictated one has seen every row."""
        cells, kept = np.column_stack(dataset.columns), weights > 0
        classes = model.classes_[dataset.labels]
        fresh = DecisionTreeClassifier(**model.get_params() | {"random_state": 0, "class_weight": None})
        fresh.fit(cells[kept], classes[kept], weights[kept])
        return np.searchsorted(model.classes_, fresh.predict(cells[rows]))  # type: ignore[no-any-return]

    test = read_labelled(options.get("test"), dataset.schema, ReadOptions())
    workshop = Workshop(learner, pick(StudyOptions, options | {"test": None}), test, refit)
    inputs = (path.absolute(),) if (path := path_of(options.get("test"))) else ()
    return Tree(record, workshop, {}, inputs, pick(LanguageOptions, options).lang)


def _min_rows(model: Any, training: Training) -> float:
    """So that no cut which the model had to pass over is shown as a better one. It counts whole rows."""
    least = model.min_samples_leaf
    if least == 1 or training.dataset.weights is not None or training.has_missing:
        return 0.0
    return float(ceil(least * len(training.labels)) if least < 1 else least)


def _encode(model: Any, X: Any, y: Any, sample_weight: Any) -> Dataset:
    """The rows that weigh something, with class weights multiplied in."""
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
    weights = compute_sample_weight(model.class_weight, classes) * given
    kept = weights > 0
    reading = ReadOptions(target=target_name(y), names=tuple(map(str, names)))
    return encode_frame(
        cells[kept],
        np.searchsorted(model.classes_, classes[kept]),
        [str(each) for each in model.classes_],
        None if (weights == 1).all() else weights[kept],
        reading,
    )


def target_name(y: Any) -> str | None:
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else None


def _script(tree: Any, training: Training) -> tuple[Script, list[int]]:
    """Also scikit-learn's id for each of ours."""
    left, right, features = tree.children_left.tolist(), tree.children_right.tolist(), tree.feature.tolist()
    singles = [values.astype(np.float32) for values in training.values]
    scripts, order = [Script(-1)], [0]
    for script, node in zip(scripts, order, strict=True):  # both grow as they are read
        if left[node] < 0:
            continue
        at = script.attribute = features[node]
        script.threshold = _same_cut(tree.threshold[node], training.values[at], singles[at])
        script.missing_to = 0 if tree.missing_go_to_left[node] else 1
        script.children = {(at, 0): Script(-1), (at, 1): Script(-1)}
        scripts += script.children.values()
        order += left[node], right[node]
    return scripts[0], order


def _same_cut(threshold: float, values: Floats, singles: Any) -> float:
    """scikit-learn rounds values to float32 before it compares. This is the short decimal that cuts alike."""
    below = np.float32(min(threshold, float(np.finfo(np.float32).max)))
    if float(below) > threshold:
        below = np.nextafter(below, np.float32(-np.inf))
    going_left = singles.searchsorted(below, "right")
    return max([float(str(below)), *values[max(going_left - 1, 0) : going_left].tolist()])
