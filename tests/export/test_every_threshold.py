"""`audit --node N --attribute COL` lists every threshold, in every format."""

import io
import json
import re
from datetime import date

import numpy as np
import polars as pl
import pytest
from support import table

import gaintree
from gaintree.api.exports import audit_file


def audit(tree, suffix, attribute, node=0):
    content = audit_file(tree, suffix, {"node": node, "attribute": attribute})
    return (content if isinstance(content, bytes) else b"".join(content)).decode()


def entropy(classes):
    shares = np.unique(classes, return_counts=True)[1] / len(classes)
    return -(shares * np.log2(shares)).sum()


def gini(classes):
    return 1 - ((np.unique(classes, return_counts=True)[1] / len(classes)) ** 2).sum()


@pytest.mark.parametrize(
    ("options", "impurity", "column"),
    [({}, entropy, "gain"), ({"criterion": "gini"}, gini, "score"), ({"target": "含糖率"}, np.var, "gain")],
)
def test_json_and_csv_agree_with_the_rows(options, impurity, column):
    rows = pl.read_csv(table("watermelon-3.0"))
    tree = gaintree.fit(rows, numeric="含糖率", ignore="编号", prune="none", **options)
    x, y = rows["密度"].to_numpy(), rows[tree.record.schema.target.name].to_numpy()
    document = json.loads(audit(tree, ".json", "密度"))
    (candidate,) = document["nodes"][0]["candidates"]
    assert candidate["thresholds"] == document["thresholds"] and len(document["thresholds"]) == 16
    for each in document["thresholds"]:
        left = x <= each["threshold"]
        after = left.mean() * impurity(y[left]) + (~left).mean() * impurity(y[~left])
        assert each["gain"] == pytest.approx(impurity(y) - after, abs=1e-12)
        assert each.get("gini") == (pytest.approx(after) if impurity is gini else None)
    frame = pl.read_csv(io.StringIO(audit(tree, ".csv", "密度")))
    assert frame.columns == [*tree.audit().columns, "best"]
    assert frame["threshold"].to_list() == [each["threshold"] for each in document["thresholds"]]
    assert frame[column].to_list() == pytest.approx([each["gain"] for each in document["thresholds"]])
    assert frame.filter("best")["threshold"].to_list() == [candidate["threshold"]]


def test_a_long_list_is_whole_in_the_terminal():
    tree = gaintree.fit(table("credit-g"), resamples=0)
    curve, text = tree.thresholds(0, "credit_amount"), audit(tree, ".txt", "credit_amount")
    listing = text[text.index("possible thresholds") : text.index("The arithmetic")]
    printed = {float(at): float(gain) for at, gain in re.findall(r"([\d.]+) +(0\.\d+)", listing)}
    assert printed == pytest.approx(dict(zip(curve.thresholds, curve.gains, strict=True)), abs=5e-4)
    assert len(printed) == 920 and len(listing.splitlines()) < 200 and listing.count("▸") == 1


def test_dates_are_dates():
    days = [date(2020, 1, day) for day in (1, 3, 5, 7)]
    tree = gaintree.fit(pl.DataFrame({"on": days * 2, "y": list("aabb") * 2}))
    listed = [each["threshold"] for each in json.loads(audit(tree, ".json", "on"))["thresholds"]]
    assert listed == ["2020-01-02", "2020-01-04", "2020-01-06"]
    assert pl.read_csv(io.StringIO(audit(tree, ".csv", "on")))["threshold_date"].to_list() == listed


def test_a_forced_threshold_is_marked_and_the_better_one_is_named():
    text = audit(gaintree.fit(table("watermelon-3.0"), force="0=密度<=0.5"), ".txt", "密度")
    assert re.search(r"▸ +0\.5 ", text) and "the marked one was dictated" in text


@pytest.mark.parametrize("suffix", [".txt", ".json", ".csv", ".md"])
def test_a_saved_model_says_why_it_lists_none(tmp_path, caplog, suffix):
    tree = gaintree.load(gaintree.fit(table("watermelon-3.0")).save(tmp_path / "model.json"))
    text = audit(tree, suffix, "密度")
    assert "0.3815" in text and "0.7465" not in text
    assert "a saved model holds no rows" in caplog.text
