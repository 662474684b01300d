"""A sum of weights is never printed as a number of rows, and the real rows stand beside it."""

import json
import re
from dataclasses import replace

import polars as pl
import pytest
from msgspec import structs
from reporting.page_text import plain
from sklearn.tree import DecisionTreeClassifier

import gaintree
from gaintree.export.audit_data import audit_json
from gaintree.export.terminal import audit_view, plain_text
from gaintree.reporting.fragments import gains_fragment, rules_fragment
from gaintree.reporting.index import Entry, index_html
from gaintree.wording.words import Words

QUICK = {"folds": 2, "resamples": 5}
COUNTS = {("p", "bad"): 20, ("p", "good"): 30, ("q", "bad"): 2, ("q", "good"): 48}
"""With a weight of 50 for "bad", p weighs 1,030 and q 148. No real number of rows is over 100."""
TABLE = pl.DataFrame(
    [(a, at % 5, 50 if y == "bad" else 1, y) for (a, y), count in COUNTS.items() for at in range(count)],
    ["a", "b", "w", "y"],
    orient="row",
)


def fitted(**options):
    return gaintree.fit(TABLE, weight="w", **{"max_depth": 1, **QUICK, **options})


def page(tree, **options):
    return plain(gaintree.report(tree, **options).html)


def everything(tree):
    record, words = tree.record, Words(tree.lang)
    views = [audit_view(record, words, study=tree.study()), audit_view(record, words, 0, "a")]
    stump = gaintree.fit(TABLE, weight="w", max_depth=0, **QUICK)
    parts = [page(tree), *map(plain_text, views), tree.rules(), repr(tree.explain({"a": "p", "b": 1}))]
    parts += [plain(gains_fragment(record, 0, tree.lang).html() + rules_fragment(record, tree.lang).html())]
    return " ".join(" ".join([*parts, repr(gaintree.diff(tree, stump))]).split())


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "c45"}, {"algorithm": "cart"}, {"prune": "reduced-error"}, {"force": "0=b"}]
)
def test_no_output_has_more_rows_than_the_table(options, lang):
    text = everything(fitted(lang=lang, **options))
    counts = [float(each.replace(",", "")) for each in re.findall(r"(\d[\d,.]*) (?:rows|个样本)", text)]
    assert max(counts) == len(TABLE)


def test_the_report_gives_both_from_page_one():
    text = page(fitted())
    assert "The rows are weighted by w." in text[:300]
    for sentence in (
        "Of the 100 rows (total weight 1,178), 93.4% by weight have y = bad.",
        "has a weighted accuracy of 93.4%",
        "Counting every row once, the tree is right 22% of the time.",
        "bad (22 rows, weight 1,100)",
        "Branch Rows Weight bad good Entropy Node p 50 1,030 1,000 30 ",
        "Rows Weight Rows with bad Weighted rate Unweighted rate",
        "a = p bad 50 1,030 20 97.1% 40.0%",
        "Rows Weight Weighted precision Weighted recall bad 1,100 0 22 1,100 ",
        "so --min-rows and pruning count the average weight, 11.78, as one row",
        "--weight-type overrules this",
    ):
        assert sentence in text


def test_a_small_weighted_table_gives_both_in_its_opening():
    text = page(gaintree.fit(TABLE.head(99), weight="w", max_depth=1, **QUICK))
    assert (
        "Of the 50 rows (total weight 1,030) with a = p, 40% have the class bad; they carry 97% of that"
        in text
    )
    assert "a = p bad 50 1,030 87.5% 97.1% 40.0%" in text


def test_counts_are_rows_and_the_report_says_who_decided():
    text = page(fitted(weight_type="counts"))
    assert "all 1,178 rows" in text and "Weighted" not in text
    assert "a weight of 3 stands for three rows. This was chosen with --weight-type." in text


def test_rules_explanations_and_the_audit_give_both():
    tree = fitted()
    assert "50 rows (total weight 1,030), weighted support 87.4%, weighted confidence 97.1%" in tree.rules()
    assert "(#1: weight 1,000 of 1,030; 20 of 50 rows)" in repr(tree.explain({"a": "p", "b": 1}))
    assert "100 rows (bad: 22, good: 78) · weight 1,178 (bad: 1,100, good: 78)" in repr(tree.node(0))
    audit = json.loads(b"".join(audit_json(tree.record)))
    assert (audit["rows"], audit["unweighted_rows"], audit["weight_type"]) == (1178, 100, "relative")
    assert [node["unweighted_counts"] for node in audit["nodes"]] == [[22, 78], [20, 30], [2, 48]]
    assert tree.audit(node=0).select("rows", "unweighted_rows").row(0) == (1178, 100)


def test_a_model_without_real_rows_calls_its_sums_weights():
    record = fitted().record
    old = replace(
        record, schema=structs.replace(record.schema, weight_type="unknown"), unweighted_counts=None
    )
    text = plain_text(audit_view(old, Words())) + plain(rules_fragment(old).html())
    assert "weight 1,178 (bad: 1,100, good: 78)" in text and "a = p bad 1,030 2.9%" in text
    assert not re.search(r"\d rows|Rows", text)


def test_class_weights_of_scikit_learn_are_weights():
    x, y = TABLE.select((pl.col("a") == "q").cast(float)).to_pandas(), TABLE["y"].to_list()
    model = DecisionTreeClassifier(class_weight={"bad": 50, "good": 1}).fit(x, y)
    text = page(gaintree.from_sklearn(model, x, y))
    assert "The rows are weighted." in text and "all 100 rows (total weight 1,178)" in text


def test_an_unweighted_test_of_a_weighted_tree_is_not_called_weighted():
    text = page(fitted(test=TABLE.drop("w")))
    assert "is right 22% of the time" in text and "The tested rows have no weights" in text
    assert "weighted accuracy" not in text.lower() and "--algorithm c45" not in text


def test_the_index_marks_a_weighted_accuracy():
    entry = Entry(name="t", link="t.pdf", summary=gaintree.report(fitted()).summary)
    assert "<small>weighted</small>" in index_html([entry])
