"""Every output of an imported tree says what the tree does."""

import json
import re
import sqlite3

import duckdb
import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from imported_trees import mixed_table, new_rows
from random_tables import nodes_of
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import gaintree
from gaintree.export.audit_data import audit_json
from gaintree.wording.formatting import significant

X, SCORE = mixed_table()
Y = (SCORE > 1).astype(int)


def in_pipeline(model):
    steps = (
        (StandardScaler(), ["age", "fare", "count"]),
        (OneHotEncoder(handle_unknown="ignore"), ["sex", "town"]),
    )
    return make_pipeline(make_column_transformer(*steps, sparse_threshold=0), model)


@pytest.fixture(scope="module", params=["classes", "medians", "boosted"])
def tree(request):
    if request.param == "boosted":
        model = in_pipeline(xgb.XGBClassifier(n_estimators=3, max_depth=4, reg_alpha=0.5, n_jobs=1)).fit(X, Y)
        return gaintree.from_xgboost(model, X, Y, tree=2, resamples=5)
    if request.param == "classes":
        model = in_pipeline(DecisionTreeClassifier(max_depth=6, random_state=0)).fit(X, Y)
        return gaintree.from_sklearn(model, X, Y, resamples=5, folds=2)
    table = X.fillna({"age": 30})
    model = in_pipeline(DecisionTreeRegressor(criterion="absolute_error", max_depth=5, random_state=0))
    return gaintree.from_sklearn(model.fit(table, SCORE), table, SCORE, resamples=5, folds=2)


def test_exported_code_predicts_the_same(tree):
    rows = new_rows(X, tree, rows=400)
    expected = pytest.approx(tree.predict(rows))
    module = {}
    exec(tree.rules("python"), module)
    assert [float(module["predict"](row)) for row in rows.to_dict("records")] == expected
    lite, duck = sqlite3.connect(":memory:"), duckdb.connect()
    rows.to_sql("data", lite, index=False)
    duck.register("data", rows)
    for engine in lite, duck:
        assert [float(row[-1]) for row in engine.execute(tree.rules("sql")).fetchall()] == expected


def test_the_leaves_and_the_audit_have_the_predictions(tree):
    predicted = dict(zip(tree.apply(X).tolist(), tree.predict(X), strict=True))
    assert predicted.items() <= dict(tree.leaves().select("node", "prediction").rows()).items()
    nodes = json.loads(b"".join(audit_json(tree.record)))["nodes"]
    assert all(float(nodes[id]["prediction"]) == value for id, value in predicted.items())


def test_the_curve_of_thresholds_passes_through_each_score(tree):
    field, checked = tree.record.criterion.impurity.decrease_field, 0
    for node in nodes_of(tree)[:5]:
        for each in node.candidates:
            if each.name == "age" and each.threshold < tree.rows(node.id)["age"].max():
                curve = tree.thresholds(node.id, "age")
                assert curve.gains[curve.thresholds.index(each.threshold)] == pytest.approx(
                    getattr(each, field)
                )
                checked += 1
    assert checked


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_no_output_has_a_long_threshold(tree, lang):
    tree = tree.in_language(lang)
    page = re.sub(r"(?s)<(script|style).*?</\1>|<[^>]*>", " ", gaintree.report(tree).html)
    picture = re.sub(r"<[^>]*>", " ", gaintree.diagram(tree).svg)
    for text in tree.rules(), str(tree.node()), page, picture:
        assert not re.findall(r".{30}(?:\.\d{12}|e\+38)", text)


def test_a_round_threshold_that_goes_right_is_written_with_less_than():
    table, y = pd.DataFrame({"x": [1, 2, 3, 4.0]}), [0, 0, 9, 9]
    rules = gaintree.from_xgboost(
        xgb.XGBRegressor(n_estimators=1, max_depth=1).fit(table, y), table, y
    ).rules()
    assert "IF x < 3 THEN" in rules and "IF x ≥ 3 THEN" in rules


def test_a_branch_of_missing_values():
    table, y = pd.DataFrame({"x": [1, 2, np.nan, np.nan, 8, 9, 7, 7]}), list("aabbcccc")
    rules = gaintree.from_sklearn(DecisionTreeClassifier().fit(table, y), table, y).rules()
    assert "IF x = NA THEN class = b" in rules and "IF x ≤ 4.5 THEN class = a" in rules


def test_a_new_category_is_explained_as_it_is_routed(tree, caplog):
    assert "this node decides" not in str(tree.explain(dict(X.iloc[0]) | {"town": "new", "sex": "new"}))
    assert "follow the branches" in caplog.text


@pytest.mark.parametrize("style", ["cards", "plain", "distributions"])
def test_a_diagram_shows_what_each_leaf_predicts(tree, style):
    text = re.sub(r"<[^>]*>", " ", gaintree.diagram(tree, style=style, full=True).svg)
    if tree.record.schema.is_regression:
        spread = np.sqrt(tree.node().variance)
        assert all(significant(each, spread) in text for each in tree.predict(X))
    assert ("variance fall" in text) <= (tree.record.settings.boosting is None)
