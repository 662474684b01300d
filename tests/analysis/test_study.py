import numpy as np
import polars as pl
import pytest
from random_tables import fit_rows, random_table
from sklearn import metrics
from support import table

import gaintree


def noise(seed, rows=200):
    chance = np.random.default_rng(seed)
    columns = {f"x{at}": chance.normal(size=rows) for at in range(4)}
    return pl.DataFrame(columns | {"class": chance.choice(["a", "b"], rows)})


@pytest.mark.parametrize("options", [{}, {"prune": "reduced-error"}, {"algorithm": "cart"}], ids=str)
def test_noise_is_not_learnt(options):
    evaluation = gaintree.fit(noise(0), resamples=0, **options).study().evaluation
    assert evaluation.accuracy.low < 0.5
    assert evaluation.rows == 200


def test_weights_do_not_put_a_row_on_both_sides_of_a_fold():
    tree = gaintree.fit(noise(1).with_columns(n=50), target="class", weight="n", resamples=0)
    assert tree.study().evaluation.accuracy.low < 0.5 < tree.study().evaluation.accuracy.high


@pytest.mark.parametrize(
    "weight", [pl.col("class").replace_strict({"a": 1, "b": 9}), 1000 + pl.int_range(200)]
)
def test_class_and_survey_weights_are_not_counts(weight):
    study = gaintree.fit(noise(1).with_columns(n=weight), target="class", weight="n", algorithm="id3").study()
    assert study.evaluation.accuracy.low < study.evaluation.baseline
    assert study.splits[0].stability.p_value > 0.05


@pytest.mark.parametrize("copies", [1, 3])
def test_a_grouped_table_is_evaluated_as_the_full_table(copies):
    full = pl.read_csv(table("credit-g")).select("checking_status", "savings_status", "housing", "class")
    full = pl.concat([full] * copies)
    grouped = gaintree.fit(full.group_by(pl.all()).len(), target="class", weight="len").study()
    assert grouped.evaluation == gaintree.fit(full).study().evaluation
    assert grouped.splits == gaintree.fit(full).study().splits


def test_a_test_table_is_scored_as_scikit_learn_would():
    frame = pl.read_csv(table("credit-g"))
    tree = gaintree.fit(frame[:700], test=frame[700:], resamples=0)
    evaluation, truth, guesses = (
        tree.study().evaluation,
        frame["class"][700:].to_list(),
        tree.predict(frame[700:]),
    )
    assert evaluation.accuracy.value == pytest.approx(metrics.accuracy_score(truth, guesses))
    assert [cell[2] for cell in evaluation.confusion] == metrics.confusion_matrix(
        truth, guesses
    ).ravel().tolist()
    precision, recall, *_ = metrics.precision_recall_fscore_support(truth, guesses)
    assert [each.precision for each in evaluation.classes] == pytest.approx(precision)
    assert [each.recall for each in evaluation.classes] == pytest.approx(recall)
    assert evaluation.baseline == pytest.approx(truth.count("good") / 300)


def test_the_interval_is_wilsons():
    accuracy = gaintree.fit(table("lenses"), test=table("lenses")).study().evaluation.accuracy
    assert (accuracy.value, accuracy.low, accuracy.high) == pytest.approx((1, 0.862024, 1), abs=1e-6)


@pytest.mark.parametrize("seed", range(40))
def test_tiny_tables_and_rare_classes_are_studied_whatever_their_order(seed):
    rows = random_table(seed, most_rows=14)[: 1 + seed // 2]
    options = [{}, {"algorithm": "c45"}, {"algorithm": "cart"}, {"prune": "pre"}][seed % 4]
    study = fit_rows(rows, resamples=10, **options).study()
    assert study == fit_rows(rows[::-1], resamples=10, **options).study()
    assert (study.evaluation is None) == (len(rows) == 1)


def test_chance_allows_for_choosing_the_best_of_many():
    """On pure noise, about one root in twenty may pass at the 5% level."""
    roots = [
        gaintree.fit(noise(seed, 40), max_depth=1, folds=0, resamples=39).study().splits[0]
        for seed in range(40)
    ]
    assert sum(root.stability.p_value <= 0.05 for root in roots) <= 5
    assert all(root.stability.chance_own <= root.stability.chance_best for root in roots)


def test_the_p_value_agrees_with_the_recorded_gain_where_rows_are_divided():
    tree = gaintree.fit(table("vote"), folds=0)
    for id, split in tree.study().splits.items():
        if tree.node(id).winner.gain > split.stability.chance_best + 1e-9:
            assert split.stability.p_value <= 0.05


def test_a_clear_winner_is_stable():
    stability = gaintree.fit(table("vote"), folds=0, max_depth=1).study().splits[0].stability
    assert stability.wins == {"physician-fee-freeze": 1}
    assert stability.p_value == 1 / 101


@pytest.mark.parametrize("criterion", ["gain", "gini"])
def test_a_curve_peaks_at_the_chosen_threshold(criterion):
    tree = gaintree.fit(table("credit-g"), criterion=criterion, folds=0, resamples=0)
    curves = {id: each.curve for id, each in tree.study().splits.items() if each.curve}
    assert curves
    for id, curve in curves.items():
        node = tree.node(id)
        at_cut = curve.gains[curve.thresholds.index(node.threshold)]
        assert at_cut == max(curve.gains) == pytest.approx(node.winner.score, abs=1e-9)
        assert np.sum(curve.histogram.counts, axis=0) == pytest.approx(node.counts)


@pytest.mark.parametrize("scale", [1e-3, 1e-200])
def test_tiny_weights_keep_their_interval_and_histogram(scale):
    rows = {"x": [0.5, 1.5, 2.5, 3.5] * 10, "w": [1.0] * 40, "y": list("aabb") * 10}
    light = rows | {"w": [scale] * 40}
    study = gaintree.fit(light, weight="w").study()
    assert sum(map(sum, study.splits[0].curve.histogram.counts)) / scale == pytest.approx(40)
    tested = gaintree.fit(rows, weight="w", test=light).study()
    for each in study, tested:
        assert each.evaluation.accuracy.low == pytest.approx(0.9124, abs=1e-4)


def test_a_column_of_one_huge_number_has_a_profile():
    study = gaintree.fit({"x": [1e300] * 4, "kind": list("ppqq"), "y": list("aabb")}).study()
    assert sum(map(sum, study.profiles[0].histogram.counts)) == 4
