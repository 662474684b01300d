"""Every measure equals scikit-learn's on the same predictions."""

import json

import numpy as np
import polars as pl
import pytest
from sklearn import calibration, metrics
from support import table

import gaintree
from gaintree.api.exports import json_file

CREDIT = pl.read_csv(table("credit-g"))
TRAIN, TEST = CREDIT[:700], CREDIT[700:]


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    tree = gaintree.fit(TRAIN, target="class", costs="bad=5", resamples=0)
    return gaintree.load(tree.save(tmp_path_factory.mktemp("model") / "model.json"))


def test_two_classes(saved):
    found, guesses, bad = saved.evaluate(TEST), saved.predict(TEST), saved.predict_proba(TEST)[:, 0]
    truth = TEST["class"].to_numpy()
    assert found.accuracy == pytest.approx(metrics.accuracy_score(truth, guesses))
    assert found.balanced_accuracy == pytest.approx(metrics.balanced_accuracy_score(truth, guesses))
    assert found.auc == pytest.approx(metrics.roc_auc_score(truth == "bad", bad))
    (_, missed), (false_alarms, _) = metrics.confusion_matrix(truth, guesses)
    assert found.cost == pytest.approx((5 * missed + false_alarms) / 300)
    assert found.baseline_cost == pytest.approx((truth == "good").mean())
    assert saved.evaluate(TEST, costs="bad=2").cost == pytest.approx((2 * missed + false_alarms) / 300)

    score = found.details.classes[0]
    observed, predicted = calibration.calibration_curve(truth == "bad", bad, n_bins=10)
    assert [each.observed for each in score.calibration] == pytest.approx(observed)
    assert [each.predicted for each in score.calibration] == pytest.approx(predicted)
    false_rate, true_rate, _ = metrics.roc_curve(truth == "bad", bad, drop_intermediate=False)
    share = (truth == "bad").mean()
    taken, captured = np.transpose(score.gains)
    np.testing.assert_allclose(
        captured, np.interp(taken, true_rate * share + false_rate * (1 - share), true_rate)
    )


def test_three_weighted_classes_with_gaps():
    rows = pl.read_csv(table("penguins"), null_values="?").with_columns(w=0.5 + pl.int_range(pl.len()) % 3)
    tree, test = gaintree.fit(rows[::2], target="species", weight="w", max_depth=2), rows[1::2]
    found, truth, weights = (
        tree.evaluate(test),
        test["species"].to_list(),
        {"sample_weight": test["w"].to_numpy()},
    )
    assert found.auc == pytest.approx(
        metrics.roc_auc_score(truth, tree.predict_proba(test), multi_class="ovr", **weights)
    )
    assert found.balanced_accuracy == pytest.approx(
        metrics.balanced_accuracy_score(truth, tree.predict(test), **weights)
    )


def test_the_auc_of_folds_is_not_lowered_by_pooling_them():
    rows = {"x": list("ab") * 51, "class": ["p"] * 17 + ["q"] * 85}
    assert gaintree.fit(rows, resamples=0).study().evaluation.auc == 0.5


def test_leaves_and_their_shift(saved):
    found, ends = saved.evaluate(TEST), saved.apply(TEST)
    assert ends.tolist() == saved.predictions(TEST)["leaf"].to_list()
    for leaf in found.leaves:
        classes = TEST["class"].to_numpy()[ends == leaf.node]
        assert (leaf.rows, leaf.counts) == (
            len(classes),
            ((classes == "bad").sum(), (classes == "good").sum()),
        )
    assert sum(leaf.rows for leaf in found.leaves) == 300

    stump = gaintree.fit(TRAIN, max_depth=1)
    then, now = (np.bincount(stump.apply(rows))[1:] / len(rows) for rows in (TRAIN, TEST))
    assert stump.evaluate(TEST).psi == pytest.approx(((now - then) * np.log(now / then)).sum())


def test_the_training_rows_are_recognised(saved):
    found = saved.evaluate(TRAIN.reverse())
    assert (found.details.method, found.psi) == ("training", pytest.approx(0))
    votes = gaintree.fit(table("vote"))
    assert votes.evaluate(table("vote")).psi == pytest.approx(0)


def test_unseen_categories_and_new_gaps(saved):
    place = pl.int_range(pl.len())
    shifted = TEST.with_columns(
        purpose=pl.when(place < 12).then(pl.lit("boat")).otherwise("purpose"),
        age=pl.when(place >= 30).then("age"),
    )
    found = json.loads(json_file(saved.evaluate(shifted)))
    assert (found["unseen"], found["missing"]) == ({"purpose": 12}, {"age": [0, 0.1]})
    assert {"node", "rows", "counts"} <= found["leaves"][0].keys()


def test_groups(saved):
    test = TEST.with_columns(office=pl.when(pl.col("age") < 60).then(pl.col("age") // 20).cast(pl.Int64))
    for by in ("foreign_worker", "office"):
        for group in saved.evaluate(test, by=by).groups:
            alone = saved.evaluate(test.filter(pl.col(by).cast(pl.String).eq_missing(group.value)))
            assert (group.rows, group.accuracy, group.auc, group.cost) == (
                alone.rows,
                alone.accuracy,
                alone.auc,
                alone.cost,
            )
    assert [each.value for each in saved.evaluate(test, by="office").groups] == ["1", "2", None]
    with pytest.raises(gaintree.GaintreeError, match="Did you mean 'housing'"):
        saved.evaluate(test, by="housin")


def test_a_saved_model_is_reported_on_a_test_table(saved):
    tested = gaintree.report(saved, test=TEST, by="housing", positive="good").tree
    assert tested.study().evaluation == saved.evaluate(TEST, by="housing").details
    assert tested.record.positive_class == 1
    assert saved.study().evaluation.method == "cross-validation"


def test_a_divided_row_is_in_its_heaviest_leaf():
    tree = gaintree.fit({"x": list("abbb"), "class": list("pqqq")})
    assert tree.apply({"x": ["a", "b", None, "new"]}).tolist() == [1, 2, 2, 0]


def test_every_threshold_of_a_loser():
    found = gaintree.fit(table("watermelon-3.0")).thresholds(0, "密度")
    assert len(found.thresholds) == 16
    assert (found.thresholds[3], found.gains[3]) == (0.3815, pytest.approx(0.262439, abs=1e-6))
    assert max(found.gains) == found.gains[3]
