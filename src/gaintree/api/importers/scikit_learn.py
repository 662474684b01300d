"""Reads a tree that scikit-learn grew: on its own, in a forest or in gradient boosting."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import islice
from math import ceil
from typing import Any

import numpy as np

from gaintree.api.boundary import public
from gaintree.api.importers.arguments import (
    NOT_ITS_ROWS,
    Arguments,
    arguments,
    cells_of,
    dense,
    feature_matrix,
    target_column,
)
from gaintree.api.importers.regrowing import imported_tree
from gaintree.api.importers.source_tree import (
    Features,
    SourceNodes,
    SourceTree,
    boosting_notes,
    checked_index,
    float32_boundaries,
    limits_named,
    named,
)
from gaintree.api.tree import Tree
from gaintree.errors import GaintreeError
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.provenance import Notice
from gaintree.model.record import Residuals
from gaintree.model.settings import Settings
from gaintree.options.declarations import CriterionName, LanguageOptions, StudyOptions, WeightType

CRITERIA: dict[str, CriterionName] = {
    "gini": "gini",
    "entropy": "gain",
    "log_loss": "gain",
    "squared_error": "variance",
    "friedman_mse": "variance",
}


@public(StudyOptions, LanguageOptions)
def from_sklearn(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    tree: int | None = None,
    weight_type: WeightType = "relative",
    **options: Any,
) -> Tree:
    """Audit a tree that scikit-learn grew, given the rows that the model was fitted on.

    `model` is a decision tree, a random forest, extra trees or gradient boosting, or a Pipeline or a fitted
    search that ends in one. `tree` chooses one of several trees, counting from 0.
    Pass `weight_type="counts"` if `sample_weight` counts rows. Class weights are always relative.
    """
    given = arguments(model, X, y, sample_weight)
    read = _reader(given.model)
    given = given.for_features(given.model.n_features_in_, getattr(given.model, "feature_names_in_", None))
    return imported_tree(given, read(given, tree), weight_type, options)


def _reader(model: Any) -> Callable[[Arguments, int | None], SourceTree]:
    from sklearn import ensemble, tree

    readers = {
        (tree.DecisionTreeClassifier, tree.DecisionTreeRegressor): _single_tree,
        (ensemble.RandomForestClassifier, ensemble.RandomForestRegressor): _forest_tree,
        (ensemble.ExtraTreesClassifier, ensemble.ExtraTreesRegressor): _forest_tree,
        (ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor): _boosted_tree,
    }
    name = type(model).__name__
    read = next((read for kinds, read in readers.items() if isinstance(model, kinds)), None)
    if read is None:
        library = type(model).__module__.partition(".")[0]
        hint = f" Use from_{library}." if library in ("xgboost", "lightgbm") else ""
        raise GaintreeError(
            "from_sklearn needs a fitted decision tree, random forest, extra trees, "
            f"GradientBoostingClassifier or GradientBoostingRegressor, not a {name}.{hint}"
        )
    if not hasattr(model, "n_features_in_") or getattr(model, "n_outputs_", 1) != 1:
        raise GaintreeError(f"from_sklearn needs a fitted {name} with one target.")
    return read


def _single_tree(given: Arguments, index: int | None) -> SourceTree:
    checked_index(index or 0, 1)
    return _with_class_weights(given, _read(given, given.model))


def _forest_tree(given: Arguments, index: int | None) -> SourceTree:
    forest = given.model
    index = checked_index(index, len(forest.estimators_))
    source = _read(given, forest.estimators_[index])
    notes = [Notice("forest", {"tree": index, "count": len(forest.estimators_)})]
    if forest.bootstrap:
        draws = np.bincount(forest.estimators_samples_[index], minlength=len(given.y)).astype(float)
        if len(draws) > len(given.y):
            raise GaintreeError(f"X has fewer rows than the forest was fitted on. {NOT_ITS_ROWS}")
        # Newer versions draw the rows in proportion to their weights, and then leave the weights out.
        is_unweighted = np.isclose(source.nodes.weight[0], draws.sum(), rtol=1e-12)
        source = replace(
            source,
            draws=draws,
            weights=np.ones(len(draws)) if is_unweighted else given.weights,
            other_causes="The rows must be in the same order, too.",
        )
        notes.append(Notice("bootstrap", {"drawn": int(np.count_nonzero(draws)), "rows": len(draws)}))
    return _with_class_weights(given, replace(source, notes=[*notes, *source.notes]))


def _boosted_tree(given: Arguments, index: int | None) -> SourceTree:
    model = given.model
    if model.loss not in ("squared_error", "log_loss"):
        raise GaintreeError(
            f"gaintree audits boosting with the loss squared_error or log_loss, not {model.loss}."
        )
    index = checked_index(index, model.estimators_.size)
    stage, place = divmod(index, model.estimators_.shape[1])
    source = _read(given, model.estimators_[stage, place])
    classes = source.classes
    label = place if model.estimators_.shape[1] > 1 else None
    method = "predict" if classes is None else "predict_proba"
    if stage:
        earlier = next(islice(getattr(model, f"staged_{method}")(given.inputs), stage - 1, None))
    elif model.init_ == "zero":
        earlier = (
            np.zeros(len(given.y))
            if classes is None
            else np.full((len(given.y), len(classes)), 1 / len(classes))
        )
    else:
        earlier = getattr(model.init_, method)(given.inputs)
    column = None if classes is None else 1 if label is None else label
    return replace(
        source,
        residuals=Residuals(
            target=target_column("", classes),
            label=column,
            earlier=np.asarray(earlier if column is None else earlier[:, column], float),
        ),
        has_own_outputs=classes is not None or model.subsample < 1 or model.n_iter_no_change is not None,
        notes=[
            *boosting_notes(index, model.estimators_.size, classes, label),
            Notice("learning_rate", {"rate": float(model.learning_rate)}),
        ],
        unknown_rows=named({"subsample": model.subsample < 1, "n_iter_no_change": model.n_iter_no_change}),
        refit=None,
    )


def _with_class_weights(given: Arguments, source: SourceTree) -> SourceTree:
    """They are read off the root, because how a forest applies `class_weight` depends on the version."""
    if getattr(given.model, "class_weight", None) is None:
        return source
    weights = source.weights * (1 if source.draws is None else source.draws)
    unweighted = np.bincount(given.labels(source.classes), weights, len(source.classes))
    weighted = source.nodes.outputs[0] * source.nodes.weight[0]
    by_class = np.divide(weighted, unweighted, out=np.ones(len(weighted)), where=unweighted > 0)
    by_class = np.array([float(f"{each:.14g}") for each in by_class])
    return source if np.allclose(by_class, 1, rtol=1e-10) else replace(source, by_class=by_class)


def _read(given: Arguments, estimator: Any) -> SourceTree:
    """`estimator` is the one tree, and `given.model` what it is part of."""
    from sklearn.base import clone, is_classifier

    tree, classes, features = (
        estimator.tree_,
        getattr(given.model, "classes_", None),
        _features(given, estimator),
    )
    matrix = feature_matrix(given.inputs, features)
    is_monotonic = estimator.monotonic_cst is not None and bool(np.any(estimator.monotonic_cst))
    criterion = CRITERIA.get(estimator.criterion)

    def refit(weights: Floats, rows: Ints) -> Floats:
        """scikit-learn must grow each fold's tree, because the model's splits were chosen on all rows."""
        kept, fresh = weights > 0, clone(estimator).set_params(random_state=0)
        if features.categorical:
            fresh.set_params(categorical_features=list(features.categorical))
        if not is_classifier(estimator):
            return np.asarray(
                fresh.fit(matrix[kept], given.numbers()[kept], weights[kept]).predict(matrix[rows])
            )[:, None]
        fresh.set_params(class_weight=None).fit(matrix[kept], given.labels(classes)[kept], weights[kept])
        probabilities = np.zeros((len(rows), len(source.classes)))
        probabilities[:, fresh.classes_] = fresh.predict_proba(matrix[rows])
        return probabilities

    least = estimator.min_samples_leaf
    source = SourceTree(
        origin="scikit-learn",
        nodes=SourceNodes(
            left=tree.children_left,
            right=tree.children_right,
            feature=tree.feature,
            threshold=float32_boundaries(np.nan_to_num(tree.threshold)),
            missing_left=tree.missing_go_to_left.astype(bool),
            codes_left=_codes_left(tree, matrix),
            outputs=tree.value[:, 0],
            weight=tree.weighted_n_node_samples,
            impurity=tree.impurity if criterion else None,
        ),
        features=features,
        settings=Settings(criterion=criterion or "variance", max_depth=estimator.max_depth),
        classes=classes,
        weights=given.weights,
        min_rows={"min_samples_leaf": ceil(least * len(given.y)) if least < 1 else least},
        min_weight=estimator.min_weight_fraction_leaf * float(tree.weighted_n_node_samples[0]),
        has_own_outputs=is_monotonic or estimator.criterion == "absolute_error",
        notes=[
            Notice(code)
            for code in named({"monotonic": is_monotonic, "medians": estimator.criterion == "absolute_error"})
        ],
        limits=[
            *limits_named("columns", {"max_features": estimator.max_features_ < matrix.shape[1]}),
            *([Notice("random")] if estimator.splitter == "random" else []),
            *limits_named("constraint", {"monotonic_cst": is_monotonic}),
            *([] if criterion else [Notice("criterion", {"criterion": estimator.criterion})]),
            *([Notice("categories")] if features.categorical else []),
        ],
        refit=refit,
    )
    return source


def _features(given: Arguments, estimator: Any) -> Features:
    """From version 1.10 a tree may split on categories, which it numbers as an OrdinalEncoder does."""
    from sklearn.preprocessing import OrdinalEncoder

    if getattr(estimator, "is_categorical_", None) is None:
        return Features()
    categories = {
        place: list(OrdinalEncoder().fit(cells_of(dense(given.inputs), place)[:, None]).categories_[0])
        for place in np.flatnonzero(estimator.is_categorical_).tolist()
    }
    return Features(categories=categories, categorical=categories.keys())


def _codes_left(tree: Any, matrix: Floats) -> Callable[[int, Floats], Flags]:
    """The tree does not publish its groups, so each code is tried in a row that reaches the split."""

    def paths(rows: Floats) -> Any:
        return tree.decision_path(np.ascontiguousarray(rows, np.float32)).tocsc()

    reached = cache(lambda: paths(matrix))

    def codes_left(node: int, codes: Floats) -> Flags:
        if not len(rows := reached()[:, node].indices):
            return np.zeros(len(codes), bool)  # These are not the model's rows, as the counts will show.
        tried = matrix[rows[:1]].repeat(len(codes), axis=0)
        tried[:, tree.feature[node]] = codes
        left: Flags = paths(tried)[:, tree.children_left[node]].toarray()[:, 0] > 0
        return left

    return codes_left
