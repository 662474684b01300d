"""Trees of XGBoost and LightGBM, against what those libraries record and against a naive search."""

import lightgbm as lgb
import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from imported_trees import assert_round_trip, assert_same_leaves, mixed_table, new_rows, notes_of
from random_tables import nodes_of
from scipy import sparse
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import gaintree
from gaintree.learn.loops import engine

NUMBERS = ["age", "fare", "count"]
WEIGHTS = np.random.default_rng(5).uniform(0.2, 3, 300)
LOSSES = ["squared", "logistic", "softmax"]


def table_for(loss, categories=False):
    X, score = mixed_table()
    X = X.astype({"sex": "category", "town": "category"}) if categories else X[NUMBERS]
    y = {"squared": score + 2, "logistic": score > 0.5, "softmax": np.digitize(score, [0, 1.5])}[loss]
    return X, pd.Series(y if loss == "squared" else y.astype(int), name="y")


def xgboost_for(loss, **parameters):
    kind = xgb.XGBRegressor if loss == "squared" else xgb.XGBClassifier
    return kind(**{"n_estimators": 5, "max_depth": 4, "n_jobs": 1} | parameters)


def lightgbm_for(loss, **parameters):
    kind = lgb.LGBMRegressor if loss == "squared" else lgb.LGBMClassifier
    fixed = {"n_estimators": 5, "num_leaves": 9, "n_jobs": 1, "verbose": -1, "min_data_per_group": 5}
    return kind(**fixed | parameters)


def winners(tree):
    return sorted(node.winner.gain for node in nodes_of(tree) if not node.is_leaf)


def assert_as_xgboost(tree, booster, index, rows, missing=np.nan):
    recorded = booster.trees_to_dataframe().query(f"Tree == {index}").set_index("Node")
    assert winners(tree) == pytest.approx(sorted(recorded.query("Feature != 'Leaf'")["Gain"]), rel=1e-4)
    leaves = booster.predict(xgb.DMatrix(rows, missing=missing, enable_categorical=True), pred_leaf=True)[
        :, index
    ]
    assert_same_leaves(tree.apply(rows), leaves)
    assert tree.predict(rows) == pytest.approx(recorded["Gain"][leaves.astype(int)].tolist(), rel=1e-6)


def assert_as_lightgbm(tree, booster, index, rows):
    recorded = booster.trees_to_dataframe().query(f"tree_index == {index}")
    assert winners(tree) == pytest.approx(sorted(recorded["split_gain"].dropna()), rel=1e-4)
    leaves = booster.predict(rows, pred_leaf=True)[:, index]
    assert_same_leaves(tree.apply(rows), leaves)
    assert tree.predict(rows) == [booster.get_leaf_output(index, int(leaf)) for leaf in leaves]


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    ("parameters", "weights", "categories"),
    [
        ({}, None, False),
        ({"reg_lambda": 7.3, "reg_alpha": 0.8, "gamma": 0.3}, WEIGHTS, False),
        ({"tree_method": "exact", "base_score": 0.3, "reg_lambda": 0, "gamma": 1}, None, False),
        ({"num_parallel_tree": 2, "colsample_bynode": 0.6}, np.arange(300) % 3, False),
        ({}, WEIGHTS, True),
    ],
)
def test_xgboost(tmp_path, loss, parameters, weights, categories):
    X, y = table_for(loss, categories)
    model = xgboost_for(loss, enable_categorical=categories, **parameters).fit(X, y, sample_weight=weights)
    for index in (0, 1, 4):
        tree = gaintree.from_xgboost(model, X, y, weights, tree=index, resamples=2)
        assert_as_xgboost(tree, model.get_booster(), index, new_rows(X, tree, unseen=False))
    assert_round_trip(tree, tmp_path, X, y, weights)


@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize(
    ("parameters", "weights", "categories"),
    [
        ({}, None, False),
        ({"reg_lambda": 7.3, "reg_alpha": 0.8}, WEIGHTS, False),
        ({"boost_from_average": False, "sigmoid": 0.7, "use_missing": False}, None, False),
        ({"zero_as_missing": True, "colsample_bytree": 0.7}, None, False),
        ({"reg_lambda": 1}, WEIGHTS, True),
    ],
)
def test_lightgbm(tmp_path, loss, parameters, weights, categories):
    X, y = table_for(loss, categories)
    model = lightgbm_for(loss, **parameters).fit(X, y, sample_weight=weights)
    for index in (0, 1, 4):
        tree = gaintree.from_lightgbm(model, X, y, weights, tree=index, resamples=2)
        assert_as_lightgbm(tree, model.booster_, index, new_rows(X, tree))
    assert_round_trip(tree, tmp_path, X, y, weights)


@pytest.mark.parametrize("index", [0, 3])
@pytest.mark.parametrize(
    "parameters",
    [
        {"scale_pos_weight": 3},
        {"is_unbalance": True},
        {"class_weight": "balanced"},
        {"class_weight": {"no": 2.5}},
    ],
)
def test_lightgbm_with_named_and_weighted_classes(tmp_path, parameters, index):
    X, y = table_for("logistic")
    y = y.map({0: "no", 1: "yes"})
    model = lightgbm_for("logistic", **parameters).fit(X, y)
    tree = gaintree.from_lightgbm(model, X, y, tree=index, resamples=0)
    assert_as_lightgbm(tree, model.booster_, index, X)
    assert_round_trip(tree, tmp_path, X, y)


@pytest.mark.parametrize("index", [0, 2])
def test_native_boosters(index):
    X, y = (each.to_numpy() for each in table_for("logistic", True))
    X = np.column_stack([X[:, :3].astype(float), pd.factorize(X[:, 4])[0] + 1])
    new = np.vstack([X, X + np.array([0, 0, 0, 20])])
    parameters = {"objective": "binary:logistic", "scale_pos_weight": 2, "nthread": 1}
    booster = xgb.train(parameters, xgb.DMatrix(X, y), 3)
    assert_as_xgboost(gaintree.from_xgboost(booster, X, y, tree=index), booster, index, new)
    parameters = {"objective": "binary", "verbose": -1, "num_threads": 1, "min_data_per_group": 5}
    booster = lgb.train(parameters, lgb.Dataset(X, y, categorical_feature=[3]), 3)
    tree = gaintree.from_lightgbm(lgb.Booster(model_str=booster.model_to_string()), X, y, tree=index)
    assert tree.record.tested[3]
    assert_as_lightgbm(tree, booster, index, new)


def test_what_xgboost_takes_as_missing():
    X, y = table_for("squared")
    marked, thin = X.fillna(-999), sparse.csr_matrix(X.fillna(0).to_numpy())
    model = xgboost_for("squared", missing=-999).fit(marked, y)
    assert_as_xgboost(gaintree.from_xgboost(model, marked, y, tree=2), model.get_booster(), 2, marked, -999)
    model = xgboost_for("squared").fit(thin, y)
    assert_as_xgboost(gaintree.from_xgboost(model, thin, y, tree=2), model.get_booster(), 2, thin)


@pytest.mark.parametrize("threshold", [0, 1], ids=["dense", "sparse"])
def test_xgboost_in_a_pipeline_takes_raw_rows(threshold):
    X, y = mixed_table()
    steps = (StandardScaler(), NUMBERS), (OneHotEncoder(handle_unknown="ignore"), ["sex", "town"])
    model = make_pipeline(make_column_transformer(*steps, sparse_threshold=threshold), xgboost_for("squared"))
    tree = gaintree.from_xgboost(model.fit(X, y), X, y, tree=1)
    assert tree.record.schema.names == list(X)
    rows = new_rows(X, tree)
    assert_same_leaves(tree.apply(rows), model[-1].apply(model[0].transform(rows))[:, 1])


@pytest.mark.parametrize("compiled", [False, True])
def test_every_rival_has_the_gain_of_a_naive_search(monkeypatch, compiled):
    monkeypatch.setattr(engine, "compiled", compiled)
    X, y = table_for("logistic")
    model = xgboost_for("logistic", reg_lambda=2, reg_alpha=0.5, min_child_weight=1.5).fit(X, y)
    tree = gaintree.from_xgboost(model, X, y, tree=3)
    p = model.predict_proba(X, iteration_range=(0, 3))[:, 1].astype(float)
    g, h = p - y.to_numpy(), p * (1 - p)

    def term(rows):
        return max(abs(g[rows].sum()) - 0.5, 0) ** 2 / (h[rows].sum() + 2)

    lineages = [tree.node(leaf).lineage for leaf in tree.apply(X)]
    checked = 0
    for node in nodes_of(tree):
        here = np.array([node.id in each for each in lineages])
        for rival in (each for each in node.candidates if not each.chosen and each.standing == 0):
            cells = X[rival.name].to_numpy()
            sides = [
                (cells <= cut) | (np.isnan(cells) & gaps) for cut in cells[here] for gaps in (False, True)
            ]
            allowed = [left for left in sides if min(h[here & left].sum(), h[here & ~left].sum()) >= 1.5]
            best = max(term(here & left) + term(here & ~left) - term(here) for left in allowed)
            assert rival.gain == pytest.approx(max(best, 0), rel=1e-4, abs=1e-6)
            checked += 1
    assert checked > 15


@pytest.mark.parametrize(
    ("read", "model", "words"),
    [
        (gaintree.from_xgboost, xgboost_for("squared", max_bin=3), "max_bin"),
        (gaintree.from_xgboost, xgboost_for("squared", colsample_bytree=0.4), "colsample_bytree"),
        (
            gaintree.from_xgboost,
            xgboost_for("squared", monotone_constraints=(-1, 1, 1)),
            "monotone_constraints",
        ),
        (
            gaintree.from_xgboost,
            xgboost_for("squared", max_delta_step=0.1),
            "leave out the effect of max_delta_step",
        ),
        (gaintree.from_xgboost, xgboost_for("squared", subsample=0.5), "random part of the rows (subsample)"),
        (gaintree.from_lightgbm, lightgbm_for("squared", extra_trees=True), "drawn at random"),
        (
            gaintree.from_lightgbm,
            lightgbm_for("squared", path_smooth=9),
            "leave out the effect of path_smooth",
        ),
        (
            gaintree.from_lightgbm,
            lightgbm_for("squared", subsample=0.5, subsample_freq=1),
            "(bagging_fraction)",
        ),
    ],
)
def test_the_notes_say_why_figures_differ(tmp_path, read, model, words):
    X, y = table_for("squared")
    tree = read(model.fit(X, y), X, y, tree=2, resamples=0)
    assert words in notes_of(tree)
    assert_round_trip(tree, tmp_path, X, y)


@pytest.mark.parametrize(
    ("read", "model", "words"),
    [
        (
            gaintree.from_xgboost,
            xgboost_for("squared", objective="reg:absoluteerror"),
            "not reg:absoluteerror",
        ),
        (gaintree.from_xgboost, xgboost_for("squared", booster="dart"), "not dart"),
        (gaintree.from_xgboost, lightgbm_for("squared"), "needs a fitted XGBoost"),
        (gaintree.from_sklearn, lightgbm_for("squared"), "Use from_lightgbm"),
        (gaintree.from_lightgbm, lightgbm_for("squared", objective="huber"), "not huber"),
        (gaintree.from_lightgbm, lightgbm_for("squared", linear_tree=True), "linear_tree"),
    ],
)
def test_other_models_are_refused(read, model, words):
    X, y = table_for("squared")
    with pytest.raises(gaintree.GaintreeError, match=words):
        read(model.fit(X, y), X, y)


@pytest.mark.parametrize(
    ("read", "make"), [(gaintree.from_xgboost, xgboost_for), (gaintree.from_lightgbm, lightgbm_for)]
)
def test_wrong_arguments_are_refused(read, make):
    X, y = table_for("squared")
    model = make("squared").fit(X, y)
    for words, arguments, options in [
        ("do not give the figures", (model, X[:200], y[:200]), {}),
        ("do not give the figures", (model, X, y[::-1]), {}),
        ("from 0 to 4", (model, X, y), {"tree": 5}),
        ("cannot be tested", (model, X, y), {"test": X.join(y)}),
        ("needs a fitted", (make("squared"), X, y), {}),
        ("data frame or a matrix", (model, xgb.DMatrix(X), y), {}),
    ]:
        with pytest.raises(gaintree.GaintreeError, match=words):
            read(*arguments, **options)


@pytest.mark.parametrize(
    ("read", "make"), [(gaintree.from_xgboost, xgboost_for), (gaintree.from_lightgbm, lightgbm_for)]
)
def test_a_tree_without_a_split(tmp_path, read, make):
    X, y = table_for("squared")
    tree = read(make("squared", min_child_weight=1000).fit(X, y), X, y)
    assert tree.record.split_count == 0
    assert_round_trip(tree, tmp_path, X, y)
