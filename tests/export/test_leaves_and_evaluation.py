"""`tree.leaves()`, `evaluate` in print, and the audits of trees with costs or a numeric target."""

import json
import re

import numpy as np
import polars as pl
import pytest
from rich.cells import cell_len
from support import table

import gaintree
from gaintree.api.exports import audit_file

CREDIT = pl.read_csv(table("credit-g"))
PENGUINS = pl.read_csv(table("penguins"), null_values="?").drop_nulls()


def audit(tree, **options):
    return " ".join(audit_file(tree, ".txt", options).decode().split())


def test_leaves_agree_with_the_rows_that_reach_them():
    tree = gaintree.fit(CREDIT, costs="bad=5")
    reached = CREDIT.with_columns(node=tree.apply(CREDIT), predicted=pl.Series(tree.predict(CREDIT)))
    is_bad = pl.col("class") == "bad"
    expected = reached.group_by("node").agg(pl.len(), is_bad.sum(), pl.col("predicted").first()).sort("node")
    leaves = tree.leaves()
    assert leaves.select("node", "rows", "n(bad)", "prediction").rows() == expected.rows()
    rates = (expected["class"] / expected["len"]).to_numpy()
    assert np.allclose(leaves.select("p(bad)", "rate", pl.col("lift") * 0.3).to_numpy().T, rates)
    assert leaves["rule"][0] == "checking_status = >=200"


def test_leaves_keep_real_rows_apart_from_weights_and_classes_typed():
    frame = pl.DataFrame({"x": list("aabb"), "w": [0.5, 1.5, 2.5, 0.25], "y": [1, 1, 0, 0]})
    leaves = gaintree.fit(frame, weight="w").leaves()
    assert leaves.select("rows", "weight", "prediction", "n(0)", "weight(0)").rows() == [
        (2, 2.0, 1, 0, 0),
        (2, 2.75, 0, 2, 2.75),
    ]


def test_a_regression_tree_as_leaves_json_and_csv():
    tree = gaintree.fit(PENGUINS, target="body_mass_g")
    mass = pl.col("body_mass_g")
    by_leaf = PENGUINS.with_columns(node=tree.apply(PENGUINS)).group_by("node")
    expected = by_leaf.agg(pl.len(), mean=mass.mean(), std=mass.std(ddof=0)).sort("node")
    assert np.allclose(tree.leaves().select("node", "rows", "prediction", "std"), expected)

    document = json.loads(b"".join(audit_file(tree, ".json", {})))
    root, values = document["nodes"][0], PENGUINS["body_mass_g"].to_numpy()
    assert document["classes"] == []
    assert (root["rows"], root["mean"], root["variance"]) == pytest.approx((333, values.mean(), values.var()))
    sex = next(each for each in root["candidates"] if each["attribute"] == "sex")
    groups = [values[PENGUINS["sex"] == each["branch"]] for each in sex["branches"]]
    assert sex["gain"] == pytest.approx(values.var() - sum(len(each) * each.var() for each in groups) / 333)
    assert np.allclose(
        [(each["rows"], each["mean"]) for each in sex["branches"]], [(len(g), g.mean()) for g in groups]
    )
    row = tree.audit(0).filter(attribute="sex").row(0, named=True)
    assert (row["variance"], row["gain"]) == (root["variance"], sex["gain"]) and "entropy" not in row


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("prune", [None, "pre", "reduced-error", "cost-complexity"])
def test_a_regression_tree_never_speaks_of_classes(lang, prune):
    options = {"target": "body_mass_g", "lang": lang, "folds": 2, "resamples": 20, "prune": prune}
    tree, forced = (gaintree.fit(PENGUINS, force=force, **options) for force in (None, "0=island"))
    texts = [audit(forced), audit(tree, node=0, attribute="year"), audit(tree, node=len(tree.record) - 1)]
    results = gaintree.diff(tree, forced, PENGUINS, lang=lang), tree.evaluate(PENGUINS, by="island")
    text = " ".join(
        [
            *texts,
            tree.rules(),
            *map(repr, results),
            repr(tree.explain(PENGUINS.row(0, named=True) | {"sex": None})),
        ]
    )
    assert not re.findall(r".{0,30}(?:class|ccuracy|entropy|None|nan\b|类别|精度|信息熵).{0,30}", text)


def test_with_costs_the_cheapest_class_is_not_called_the_commonest():
    tree = gaintree.fit(CREDIT, costs="bad=5", resamples=0)
    evaluation, text = tree.study().evaluation, audit(tree)
    assert "Always naming the commonest class scores 70%." in text
    assert f"AUC: {evaluation.auc:.3f}." in text and f"average row: {evaluation.cost:.3g}." in text
    assert "--algorithm id3 gives the whole tree" in text and "Bits as leaf" in text
    leaf = tree.leaves().filter(pl.col("rate") < 0.5, prediction="bad")["node"][0]
    assert "predicts bad, the class that costs least here" in audit(tree, node=leaf)
    assert "gets the class that costs least" in tree.rules()
    assert "costs least to predict" in repr(tree.explain(CREDIT.row(0, named=True)))


def test_evaluate_shows_each_leaf_each_group_and_what_changed():
    tree, test = gaintree.fit(CREDIT[:700]), CREDIT[700:].clone()
    test[0, "checking_status"], test[1, "purpose"] = "frozen", None
    result = tree.evaluate(test, by="housing")
    text = repr(result)
    assert "\n\nRecall is the share" in text
    assert f"test table: {100 * result.accuracy:.3g}% " in text and f"(PSI) is {result.psi:.3f}" in " ".join(
        text.split()
    )
    for leaf in result.leaves:
        assert re.search(
            rf"^#{leaf.node} .* {leaf.rows:g} +[\d.]+% +{leaf.rows / 300:.1%} ", text, re.MULTILINE
        )
    for group in result.groups:
        assert re.search(rf"^{group.value} +{group.rows:g} +{group.accuracy:.1%}", text, re.MULTILINE)
    assert "checking_status is anything else" in text
    assert re.search(r"checking_status +1 +0\.0% +0\.0%\npurpose +0 +0\.0% +0\.3%", text)
    assert max(map(cell_len, repr(tree.in_language("zh").evaluate(test, by="housing")).splitlines())) <= 110


@pytest.mark.parametrize(
    ("rows", "reading"),
    [
        (CREDIT, "much as the training rows did"),
        (CREDIT[:12], "could be chance"),
        (CREDIT.filter(checking_status="<0"), "very differently"),
    ],
)
def test_the_shift_is_put_in_plain_words(rows, reading):
    assert reading in " ".join(repr(gaintree.fit(CREDIT).evaluate(rows)).split())


def test_the_rules_that_tell_most_come_first():
    tree = gaintree.fit(CREDIT)
    by_telling = tree.leaves().sort(-pl.col("rows") * (pl.col("rate") - 0.3) ** 2)
    listed = re.findall(r"\[#(\d+): .*; bad: [\d.]+%, lift ([\d.]+)\]", tree.rules())
    assert listed == [(str(node), f"{lift:.2f}") for node, lift in by_telling["node", "lift"].rows()]
    textbook = gaintree.fit(table("play-tennis")).rules()
    assert re.findall(r"#(\d+)", textbook) == list("14567") and "lift" not in textbook
