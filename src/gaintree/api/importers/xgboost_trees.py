"""Reads one tree of an XGBoost model."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np

from gaintree.api.boundary import public
from gaintree.api.importers.arguments import (
    Arguments,
    arguments,
    feature_matrix,
    pandas_categories,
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
from gaintree.model.arrays import Floats
from gaintree.model.provenance import Notice
from gaintree.model.record import Residuals
from gaintree.model.settings import Boosting, Settings
from gaintree.options.declarations import LanguageOptions, StudyOptions, WeightType

LOSSES = {
    "reg:squarederror": "squared",
    "binary:logistic": "logistic",
    "reg:logistic": "logistic",
    "multi:softprob": "softmax",
    "multi:softmax": "softmax",
}
OTHER_CAUSES = (
    "If you did, the model may have been fitted with a base_margin, or loaded from a file, which does not "
    "hold parameters such as reg_lambda and subsample. Set those on its booster again with set_param."
)


@public(StudyOptions, LanguageOptions, unlisted=("test", "by", "folds"))
def from_xgboost(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    tree: int = 0,
    weight_type: WeightType = "relative",
    **options: Any,
) -> Tree:
    """Audit one tree of an XGBoost model, given the rows that the model was fitted on.

    `model` is a Booster, an XGBRegressor or an XGBClassifier, or a Pipeline or a fitted search that ends in
    one. `tree` counts from 0, as in `get_dump`. Gains are on XGBoost's own scale.
    """
    given = arguments(model, X, y, sample_weight)
    booster = _booster(given.model)
    given = given.for_features(booster.num_features(), booster.feature_names)
    return imported_tree(given, _read(given, booster, tree), weight_type, options)


def _booster(model: Any) -> Any:
    booster = (
        model.get_booster() if hasattr(model, "get_booster") and model.__sklearn_is_fitted__() else model
    )
    if not hasattr(booster, "save_raw"):
        raise GaintreeError(
            f"from_xgboost needs a fitted XGBoost model, and this {type(model).__name__} is not one."
        )
    return booster


def _read(given: Arguments, booster: Any, index: int) -> SourceTree:
    config = json.loads(booster.save_config())["learner"]
    loss = _loss(config)
    parameters, shape = config["gradient_booster"]["tree_train_param"], config["learner_model_param"]
    side_by_side = int(config["gradient_booster"]["gbtree_model_param"]["num_parallel_tree"])
    a_round = max(int(shape["num_class"]), 1) * side_by_side
    count = booster.num_boosted_rounds() * a_round
    round_, place = divmod(checked_index(index, count), a_round)
    dumped = json.loads(booster[round_ : round_ + 1].save_raw("json"))["learner"]["gradient_booster"]["model"]

    def number(name: str) -> float:
        return float(str(np.float32(parameters[name])))  # As it was typed, not as float32 holds it.

    classes, label = None, None
    if loss == "softmax":
        classes, label = np.arange(int(shape["num_class"])), dumped["tree_info"][place]
    elif loss == "logistic" and np.isin(given.y, (0, 1)).all():
        classes, label = np.array([0, 1], given.y.dtype if given.y.dtype == bool else int), 1
    positive_weight = float(config["objective"].get("reg_loss_param", {}).get("scale_pos_weight", 1))
    features = _features(given, booster, number("max_cat_to_onehot"))
    margins = _margins(given, booster, round_) if round_ else _base_margins(shape, loss, len(given.y))
    is_monotonic = "1" in parameters["monotone_constraints"]
    is_exact = config["gradient_booster"]["gbtree_train_param"]["tree_method"] == "exact"
    sampled = ("colsample_bytree", "colsample_bylevel", "colsample_bynode")
    return SourceTree(
        origin="XGBoost",
        nodes=_nodes(dumped["trees"][place]),
        features=features,
        settings=Settings(
            criterion="variance",
            max_depth=int(parameters["max_depth"]) or None,
            boosting=Boosting(l2=number("lambda"), l1=number("alpha")),
        ),
        classes=classes,
        weights=given.weights,
        by_class=None if classes is None or positive_weight == 1 else np.array([1, positive_weight]),
        residuals=Residuals(
            target=target_column("", classes),
            label=label,
            curvature="constant" if loss == "squared" else "logistic",
            hessian_scale=2.0 if loss == "softmax" else 1.0,
            earlier=_predictions(loss, margins, label),
        ),
        min_weight=number("min_child_weight"),
        has_own_outputs=True,
        notes=[
            *boosting_notes(index, count, classes, label if loss == "softmax" else None),
            Notice("leaf_values", {"origin": "XGBoost"}),
        ],
        limits=[
            *limits_named("bins", {"max_bin": not is_exact}),
            *limits_named("columns", {name: number(name) < 1 for name in sampled}),
            *limits_named(
                "constraint",
                {
                    "monotone_constraints": is_monotonic,
                    "interaction_constraints": parameters["interaction_constraints"],
                    "max_delta_step": number("max_delta_step"),
                },
            ),
            *([Notice("categories")] if features.categorical else []),
        ],
        unknown_rows=named({"subsample": number("subsample") < 1}),
        other_gains=named({"monotone_constraints": is_monotonic, "max_delta_step": number("max_delta_step")}),
        other_causes=OTHER_CAUSES,
    )


def _loss(config: Mapping[str, Any]) -> str:
    kind, objective = config["gradient_booster"]["name"], config["objective"]["name"]
    if kind != "gbtree":
        raise GaintreeError(f"gaintree audits XGBoost's booster gbtree, not {kind}.")
    if objective not in LOSSES:
        raise GaintreeError(f"gaintree audits the objectives {', '.join(LOSSES)}, not {objective}.")
    strategy = config["learner_train_param"].get("multi_strategy")
    if int(config["learner_model_param"]["num_target"]) > 1 or strategy == "multi_output_tree":
        raise GaintreeError(
            "gaintree cannot audit an XGBoost model with several targets, or several outputs in a leaf."
        )
    return LOSSES[objective]


def _features(given: Arguments, booster: Any, most_alone: float) -> Features:
    categorical = [place for place, kind in enumerate(booster.feature_types or ()) if kind == "c"]
    categories = pandas_categories(given.inputs)
    matrix = (
        feature_matrix(given.inputs, Features(categories=categories)) if categorical else np.empty((0, 0))
    )
    return Features(
        categories=categories,
        categorical=categorical,
        one_against_rest=[
            place for place in categorical if np.nanmax(matrix[:, place], initial=0) + 1 < most_alone
        ],
        unseen=-1,
        # What a sparse matrix leaves out is missing for XGBoost.
        missing=0.0 if hasattr(given.inputs, "toarray") else _missing_marker(given.model),
    )


def _missing_marker(model: Any) -> float:
    marker = getattr(model, "missing", None)
    return np.nan if marker is None else float(marker)


def _nodes(tree: Mapping[str, Any]) -> SourceNodes:
    values = np.array(tree["split_conditions"], np.float32)  # A split's threshold, or a leaf's value.
    spans = zip(tree["categories_nodes"], tree["categories_segments"], tree["categories_sizes"], strict=True)
    codes_right = {node: tree["categories"][start : start + size] for node, start, size in spans}
    return SourceNodes(
        left=np.array(tree["left_children"]),
        right=np.array(tree["right_children"]),
        feature=np.array(tree["split_indices"]),
        # Values go left if they are less than the threshold.
        threshold=float32_boundaries(np.nextafter(np.nan_to_num(values), -np.inf).astype(float)),
        missing_left=np.array(tree["default_left"], bool),
        codes_left=lambda node, codes: ~np.isin(codes, codes_right[node]),
        outputs=values.astype(float)[:, None],
        weight=np.array(tree["sum_hessian"], float),
        gain=np.array(tree["loss_changes"], float),
    )


def _margins(given: Arguments, booster: Any, rounds: int) -> Floats:
    """[row, output]: the sum of the base score and the first `rounds` rounds. To XGBoost, 0 means all."""
    margins = booster.inplace_predict(
        given.inputs,
        iteration_range=(0, rounds),
        predict_type="margin",
        missing=_missing_marker(given.model),
        validate_features=False,
    )
    return np.asarray(margins, float).reshape(len(given.y), -1)


def _base_margins(shape: Mapping[str, Any], loss: str, rows: int) -> Floats:
    """[row, output]: what the first round starts from."""
    base = np.atleast_1d(np.array(json.loads(shape["base_score"]), np.float32)).astype(float)
    if loss == "softmax" and len(base) == 1:  # Before version 3.1, the classes shared one.
        base = base.repeat(int(shape["num_class"]))
    return np.tile(np.log(base / (1 - base)) if loss == "logistic" else base, (rows, 1))


def _predictions(loss: str, margins: Floats, label: int | None) -> Floats:
    if loss == "squared":
        return margins[:, 0]
    if loss == "logistic":
        margins, label = np.column_stack([0 * margins, margins]), 1
    odds = np.exp(margins - margins.max(axis=1, keepdims=True))
    probabilities: Floats = odds[:, label] / odds.sum(axis=1)
    return probabilities
