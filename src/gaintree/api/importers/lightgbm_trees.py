"""Reads one tree of a LightGBM model."""

import re
from collections.abc import Mapping
from typing import Any

import numpy as np

from gaintree.api.boundary import public
from gaintree.api.importers.arguments import (
    NOT_ITS_ROWS,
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

OBJECTIVES = ("regression", "binary", "cross_entropy", "multiclass")
ZERO = float(np.float32(1e-35))
"""LightGBM reads a value this close to 0 as 0."""


@public(StudyOptions, LanguageOptions, unlisted=("test", "by", "folds"))
def from_lightgbm(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    tree: int = 0,
    weight_type: WeightType = "relative",
    **options: Any,
) -> Tree:
    """Audit one tree of a LightGBM model, given the rows that the model was fitted on.

    `model` is a Booster, an LGBMRegressor or an LGBMClassifier, or a Pipeline or a fitted search that ends in
    one. `tree` counts from 0, as in `dump_model`. Gains are on LightGBM's own scale.
    """
    given = arguments(model, X, y, sample_weight)
    booster = getattr(given.model, "booster_", given.model)
    if not hasattr(booster, "model_to_string"):
        raise GaintreeError(
            f"from_lightgbm needs a fitted LightGBM model, and this {type(given.model).__name__} is not one."
        )
    given = given.for_features(booster.num_feature(), booster.feature_name())
    return imported_tree(given, _read(given, booster, tree), weight_type, options)


def _read(given: Arguments, booster: Any, index: int) -> SourceTree:
    # The model's text has every parameter under its main name, whichever the user gave it by.
    parameters = dict(
        re.findall(r"^\[(\w+): (.*)\]$", booster.model_to_string(num_iteration=1), re.MULTILINE)
    )
    _check_supported(parameters)
    objective, count = parameters["objective"], booster.num_trees()
    round_, place = divmod(checked_index(index, count), booster.num_model_per_iteration())
    dumped = booster.dump_model(start_iteration=round_, num_iteration=1)

    def number(name: str) -> float:
        return float(parameters.get(name, 0))

    classes, label, curvature, slope = None, None, 1.0, 1.0
    if objective == "multiclass":
        classes, label = getattr(given.model, "classes_", np.arange(dumped["num_class"])), place
        curvature = len(classes) / (len(classes) - 1)
    elif objective == "binary":
        classes, label = getattr(given.model, "classes_", np.unique(given.y)), 1
        curvature, slope = number("sigmoid") ** 2, number("sigmoid")
    class_weights = _class_weights(given, classes)
    by_class = class_weights
    if objective == "binary":
        by_class = class_weights * _label_weights(given, classes, parameters)
    features = _features(given, booster, dumped, parameters)

    if round_:
        predicted = booster.predict(feature_matrix(given.inputs, features), num_iteration=round_)
        earlier = predicted[:, place] if objective == "multiclass" else predicted
    elif number("boost_from_average"):
        truth = given.numbers() if classes is None else given.labels(classes) == label
        weights = given.weights * (1 if classes is None else class_weights[given.labels(classes)])
        earlier = np.full(len(truth), np.average(truth, weights=weights))
    else:
        earlier = np.full(len(given.y), 0 if objective == "regression" else 1 / max(dumped["num_class"], 2))

    is_monotonic = "1" in parameters.get("monotone_constraints", "")
    changed_gain = {
        name: number(name) > 0 for name in ("max_delta_step", "path_smooth", "cegb_penalty_split")
    }
    changed_gain |= {
        name: bool(parameters.get(name))
        for name in ("feature_contri", "cegb_penalty_feature_lazy", "cegb_penalty_feature_coupled")
    }
    bagging = ("bagging_fraction", "pos_bagging_fraction", "neg_bagging_fraction")
    is_goss = "goss" in (parameters["boosting"], parameters.get("data_sample_strategy"))
    return SourceTree(
        origin="LightGBM",
        nodes=_nodes(dumped["tree_info"][place]["tree_structure"]),
        features=features,
        settings=Settings(
            criterion="variance",
            max_depth=int(number("max_depth")) if number("max_depth") > 0 else None,
            boosting=Boosting(l2=number("lambda_l2"), l1=number("lambda_l1"), category_l2=number("cat_l2")),
        ),
        classes=classes,
        weights=given.weights,
        by_class=by_class if (by_class != 1).any() else None,
        residuals=Residuals(
            target=target_column("", classes),
            label=label,
            curvature="constant" if objective == "regression" else "logistic",
            hessian_scale=curvature,
            gradient_scale=slope,
            earlier=earlier.astype(float),
        ),
        min_rows={"min_data_in_leaf": int(number("min_data_in_leaf"))},
        min_weight=number("min_sum_hessian_in_leaf"),
        has_own_outputs=True,
        notes=[
            *boosting_notes(index, count, classes, label if objective == "multiclass" else None),
            Notice("leaf_values", {"origin": "LightGBM"}),
            *([Notice("with_average")] if not round_ and number("boost_from_average") else []),
        ],
        limits=[
            *limits_named("bins", {"max_bin": True, "min_data_in_bin": True}),
            *limits_named(
                "columns",
                {name: number(name) < 1 for name in ("feature_fraction", "feature_fraction_bynode")},
            ),
            *([Notice("random")] if number("extra_trees") else []),
            *limits_named(
                "constraint",
                {"monotone_constraints": is_monotonic, **changed_gain}
                | {
                    name: parameters.get(name)
                    for name in ("interaction_constraints", "forcedsplits_filename")
                },
            ),
            *([Notice("categories")] if features.categorical else []),
        ],
        # GOSS uses every row in its first rounds.
        unknown_rows=named(
            {name: number("bagging_freq") > 0 and number(name) < 1 for name in bagging}
            | {"goss": is_goss and round_ >= int(1 / number("learning_rate"))}
        ),
        other_gains=named({"monotone_constraints": is_monotonic, **changed_gain}),
        other_causes="If you did, the model may have had an init_score, which it does not record.",
    )


def _check_supported(parameters: Mapping[str, str]) -> None:
    if (objective := parameters.get("objective")) not in OBJECTIVES:
        raise GaintreeError(f"gaintree audits the objectives {', '.join(OBJECTIVES)}, not {objective}.")
    unsupported = {f"boosting={kind}": parameters["boosting"] == kind for kind in ("dart", "rf")}
    unsupported |= {
        name: parameters.get(name) == "1" for name in ("linear_tree", "reg_sqrt", "use_quantized_grad")
    }
    if found := named(unsupported):
        raise GaintreeError(f"gaintree cannot audit a LightGBM model that was fitted with {found[0]}.")


def _class_weights(given: Arguments, classes: Any) -> Floats:
    by_class = np.ones(0 if classes is None else len(classes))
    if classes is not None and getattr(given.model, "class_weight", None) is not None:
        from sklearn.utils.class_weight import compute_sample_weight

        by_class[given.labels(classes)] = compute_sample_weight(given.model.class_weight, given.y)
    return by_class


def _label_weights(given: Arguments, classes: Any, parameters: Mapping[str, str]) -> Floats:
    """Unlike class weights, these play no part in the average that boosting starts from."""
    if len(classes) != 2:
        raise GaintreeError(f"y does not have two classes. {NOT_ITS_ROWS}")
    counts = np.bincount(given.labels(classes), minlength=2).clip(1)
    balance = counts.max() / counts if parameters["is_unbalance"] == "1" else 1
    weights: Floats = np.array([1, float(parameters["scale_pos_weight"])]) * balance
    return weights


def _features(
    given: Arguments, booster: Any, dumped: Mapping[str, Any], parameters: Mapping[str, str]
) -> Features:
    described = (dumped["feature_infos"].get(name, {}) for name in dumped["feature_names"])
    bins = {place: len(each["values"]) for place, each in enumerate(described) if each.get("values")}
    categories = pandas_categories(given.inputs)
    return Features(
        categories=categories | dict(zip(categories, booster.pandas_categorical or (), strict=False)),
        categorical=bins.keys(),
        one_against_rest=[
            place for place, count in bins.items() if count <= int(parameters["max_cat_to_onehot"])
        ],
        missing=0.0 if parameters["zero_as_missing"] == "1" else np.nan,
    )


def _nodes(root: Mapping[str, Any]) -> SourceNodes:
    nodes, left = [root], []
    for node in nodes:  # The loop appends to the list.
        left.append(len(nodes) if "left_child" in node else -1)
        nodes += [node[side] for side in ("left_child", "right_child") if side in node]

    def field(name: str) -> Floats:
        return np.array([node.get(name, 0) for node in nodes], float)

    thresholds = np.array([node["threshold"] if node.get("decision_type") == "<=" else 0.0 for node in nodes])
    return SourceNodes(
        left=np.array(left),
        right=np.array(left) + 1,
        feature=field("split_feature").astype(np.int64),
        threshold=np.where(thresholds == -ZERO, np.nextafter(-ZERO, -1), thresholds),
        missing_left=np.array([_is_missing_left(node) for node in nodes]),
        codes_left=lambda node, codes: np.isin(
            codes.astype(np.int64), [int(code) for code in nodes[node]["threshold"].split("||")]
        ),
        outputs=field("leaf_value")[:, None],
        weight=field("leaf_weight") + field("internal_weight"),  # 0 if the tree has no split
        gain=field("split_gain"),
    )


def _is_missing_left(node: Mapping[str, Any]) -> bool:
    if node.get("decision_type") != "<=":
        return False
    # If the column had no missing values in training, one is read as 0.
    return bool(node["threshold"] >= 0 if node["missing_type"] == "None" else node["default_left"])
