"""The words for trees that other libraries grew."""

import json
import re
from decimal import Decimal

import numpy as np
import pytest
import xgboost as xgb
from imported_trees import mixed_table
from random_tables import nodes_of
from sklearn.tree import DecisionTreeRegressor

import gaintree
from gaintree.api.exports import audit_file
from gaintree.wording.arithmetic import working
from gaintree.wording.words import Words

X, Y = mixed_table()
X = X[["age", "fare", "count"]]


def audit(tree, suffix=".txt", **options):
    content = audit_file(tree, suffix, options)
    return " ".join((content if isinstance(content, bytes) else b"".join(content)).decode().split())


def boosted(scale=1, **parameters):
    model = xgb.XGBRegressor(n_estimators=3, max_depth=3, n_jobs=1, **parameters).fit(X, Y * scale)
    return model, gaintree.from_xgboost(model, X, Y * scale, tree=2)


@pytest.mark.parametrize(
    ("scale", "parameters"),
    [(1, {}), (1, {"reg_lambda": 7.3, "reg_alpha": 0.8}), (1e3, {"reg_lambda": 0}), (1e-3, {})],
)
def test_a_boosted_gain_checks_out_on_a_calculator(scale, parameters):
    candidates = [each for node in nodes_of(boosted(scale, **parameters)[1]) for each in node.candidates]
    assert len(candidates) > 5
    for candidate in candidates:
        lines = working(candidate, Words())
        assert Decimal(candidate.gain).quantize(Decimal(lines[-1].result)) == Decimal(lines[-1].result)
        for line in lines:
            python = line.expression.replace("−", "-").replace("²", "**2")
            assert Decimal(eval(python)).quantize(Decimal(line.result)) == Decimal(line.result)


def test_a_boosted_audit_is_on_the_library_s_scale():
    model, tree = boosted()
    recorded = model.get_booster().trees_to_dataframe().query("Tree == 2").iloc[0]
    text = audit(tree)
    assert float(re.search(r"XGBoost chose .*? gain(?:,| of) ([\d.]+\d)", text)[1]) == pytest.approx(
        recorded["Gain"], rel=1e-4
    )
    assert "in variance" not in text and "This is tree 2 of 3" in text
    assert "This is tree 2 of 3" in json.loads(audit(tree, ".json"))["import_notes"][0]["text"]
    listed = audit(tree, node=0, attribute="fare")
    assert "possible thresholds" in listed and "in variance" not in listed
    leaves = tree.leaves()
    assert dict(zip(tree.apply(X), tree.predict(X), strict=True)) == dict(leaves["node", "prediction"].rows())


def test_a_value_on_the_threshold_is_shown_on_the_side_that_it_takes():
    counts, y = X[["count"]], (X["count"] >= 1) * 1.0
    tree = gaintree.from_xgboost(
        xgb.XGBRegressor(n_estimators=1, max_depth=1).fit(counts, y), counts, y, tree=0
    )
    assert tree.leaves()["rule"].to_list() == ["count < 1", "count ≥ 1"]


@pytest.mark.parametrize("name", ["count", "age"])
def test_thresholds_are_scored_as_the_library_scores(name):
    tree = gaintree.from_sklearn(DecisionTreeRegressor(max_depth=2, random_state=0).fit(X, Y), X, Y)
    document = json.loads(audit(tree, ".json", node=0, attribute=name))
    (candidate,) = document["nodes"][0]["candidates"]
    assert np.isclose(max(each["gain"] for each in document["thresholds"]), candidate["gain"])


def test_a_split_of_the_missing_values_from_the_rest_says_so():
    ages, y = X[["age"]], X["age"].isna() * 1.0
    tree = gaintree.from_sklearn(DecisionTreeRegressor().fit(ages, y), ages, y)
    assert tree.leaves()["rule", "prediction"].rows() == [("age ≠ NA", 0), ("age = NA", 1)]
    assert "scikit-learn chose age ≠ NA" in audit(tree, node=0)
