"""A figure says what it is: weighted or not, unseen or not, and by which criterion."""

import polars as pl
import pytest
from support import table

import gaintree

CREDIT = pl.read_csv(table("credit-g"))
COSTLY = CREDIT.with_columns(w=pl.when(pl.col("class") == "bad").then(5).otherwise(1))
QUICK = {"target": "class", "max_depth": 2, "resamples": 0}


def test_a_weighted_evaluation_gives_the_real_rows_too():
    evaluation = gaintree.fit(COSTLY, weight="w", **QUICK).study().evaluation
    assert (evaluation.rows, evaluation.unweighted_rows) == (2200, 1000)
    assert [(each.rows, each.unweighted_rows) for each in evaluation.classes] == [(1500, 300), (700, 700)]
    right = sum(
        weight / (5 if true == 0 else 1) for true, guess, weight in evaluation.confusion if true == guess
    )
    assert evaluation.unweighted_accuracy == pytest.approx(right / 1000)


def test_a_weighted_tree_is_tested_with_weights_only_if_the_test_table_has_them():
    plain = gaintree.fit(COSTLY[:700], weight="w", test=CREDIT[700:], **QUICK).study().evaluation
    assert (plain.rows, plain.unweighted_rows) == (300, None)
    weighted = gaintree.fit(COSTLY[:700], weight="w", test=COSTLY[700:], **QUICK).study().evaluation
    assert (weighted.rows, weighted.unweighted_rows) == (COSTLY[700:]["w"].sum(), 300)


@pytest.mark.parametrize(
    ("test", "method"),
    [(CREDIT[700:].reverse(), "validation"), (CREDIT[400:700], "test"), (CREDIT[:400], "training")],
)
def test_rows_that_pruned_the_tree_are_not_called_a_test(test, method):
    tree = gaintree.fit(CREDIT[:400], validation=CREDIT[700:], test=test, prune="reduced-error", **QUICK)
    assert tree.study().evaluation.method == method


def test_findings_count_real_rows():
    rare = pl.concat([COSTLY.filter(pl.col("class") == "good"), COSTLY.filter(pl.col("class") == "bad")[:30]])
    found = {each.kind: each.fields for each in gaintree.fit(rare, weight="w", **QUICK).study().findings}
    assert found["imbalance"] == {"label": "bad", "rows": 30, "share": 30 / 730}


def test_chance_is_tested_by_the_criterion_in_use():
    by = {
        name: gaintree.fit(CREDIT, criterion=name, max_depth=1, folds=0).study().splits[0].stability
        for name in ("gain", "gini", "gain-ratio")
    }
    assert [each.criterion for each in by.values()] == list(by)
    # Both are nearly chi-squared: gain × 2 ln 2 and the fall in Gini ÷ Gini, which is 0.42 here.
    assert by["gini"].chance_own / 0.42 == pytest.approx(by["gain"].chance_own * 1.386, rel=0.1)
    assert by["gain-ratio"].chance_own == pytest.approx(by["gain"].chance_own / 1.802, rel=0.01)
