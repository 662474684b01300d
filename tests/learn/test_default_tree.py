"""The default tree, pruning in bits, the limit on leaves, costs and forced thresholds."""

import itertools
from math import log2

import numpy as np
import polars as pl
import pytest
from random_tables import as_bytes, fit_rows, nodes_of, random_table
from support import table

import gaintree
from gaintree.learn import learner

CREDIT = table("credit-g")


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (name, "small")
        for name in ("lenses", "play-tennis", "watermelon-2.0", "watermelon-2.0a", "watermelon-3.0")
    ]
    + [(name, "clean") for name in ("mushroom", "car", "nursery", "tic-tac-toe", "penguins")],
)
def test_textbook_and_clean_tables_keep_the_whole_tree(name, reason):
    default, whole = gaintree.fit(table(name)).record, gaintree.fit(table(name), algorithm="id3").record
    assert (default.settings.default, default.ledger) == (reason, None)
    assert as_bytes(default) == as_bytes(whole)


@pytest.mark.parametrize(
    ("name", "leaves", "auc"), [("credit-g", 25, 0.70), ("bank", 70, 0.85), ("adult", 300, 0.88)]
)
def test_noisy_tables_are_pruned_and_rank_well(name, leaves, auc):
    tree = gaintree.fit(table(name), resamples=0)
    evaluation = tree.study().evaluation
    assert tree.record.settings.default == "noisy"
    assert tree.record.leaf_count <= leaves
    assert evaluation.auc >= auc
    assert evaluation.accuracy.value > evaluation.baseline
    assert "no_skill" not in [each.kind for each in tree.study().findings]


@pytest.mark.parametrize(
    "option",
    [{"criterion": "gain"}, {"prune": "none"}, {"max_depth": 99}, {"min_rows": 0}, {"min_gain": 0}],
    ids=str,
)
def test_any_option_that_shapes_the_tree_turns_the_default_off(option):
    assert gaintree.fit(CREDIT, **option).record.leaf_count == 332


@pytest.mark.parametrize("columns", [1, 8])
def test_pure_noise_gives_one_leaf(columns):
    chance = np.random.default_rng(0)
    rows = {f"x{at}": chance.choice(list("ab"), 400) for at in range(columns)}
    assert gaintree.fit(rows | {"class": chance.choice(list("pq"), 400)}).record.leaf_count == 1


def cheapest_bits(node):
    """The rule as the manual states it: the bits of the cheaper form of a node, and its leaves."""
    as_leaf = node.rows * node.entropy
    if node.is_leaf:
        return as_leaf, 1
    bits, leaves = map(sum, zip(*map(cheapest_bits, node.children), strict=True))
    bits += log2(len(node.candidates)) + log2(max(node.winner.cuts, 1)) + 2 * (len(node.children) - 1)
    return (bits, leaves) if bits < as_leaf - 1e-9 else (as_leaf, 1)


@pytest.mark.parametrize("name", ["credit-g", "vote", "bank"])
def test_the_winner_has_the_highest_gain_of_the_splits_that_pay(name):
    for node in nodes_of(gaintree.fit(table(name))):
        if not node.is_leaf:
            price = {
                each.name: log2(len(node.candidates) * max(each.cuts, 1)) + 2 * (len(each.branches) - 1)
                for each in node.candidates
            }
            paying = [each for each in node.candidates if node.rows * each.gain > price[each.name]]
            assert node.winner.gain == pytest.approx(max(each.gain for each in paying or node.candidates))


def test_a_column_that_could_not_have_won_does_not_make_the_winner_look_like_chance():
    tree = gaintree.fit(table("titanic"), target="Survived", folds=0)
    men = tree.node(2)
    assert men.candidate("Cabin").gain > men.winner.gain
    assert max(tree.study().splits[id].stability.p_value for id in (1, 2)) < 0.05


def patterned_table(seed):
    """Mostly a function of the first column, so that some splits pay for themselves."""
    rows = random_table(seed, most_rows=150)
    return [
        row | {"class": str(row["x0"])[:3]} if at % 4 and row["x0"] else row for at, row in enumerate(rows)
    ]


@pytest.mark.parametrize("seed", range(25))
def test_pruning_in_bits_follows_the_rule_and_stopping_early_changes_nothing(seed, monkeypatch):
    rows, options = patterned_table(seed), {"categorical": "class"}
    bits, leaves = cheapest_bits(fit_rows(rows, algorithm="id3", **options).node())
    pruned = fit_rows(rows, prune="bits", **options).record
    assert pruned.leaf_count == leaves
    if len(pruned.ledger.node):
        assert min(pruned.ledger.as_leaf[0], pruned.ledger.as_subtree[0]) == pytest.approx(bits)

    monkeypatch.setattr(learner, "early_stop", lambda _: None)
    grown_whole = fit_rows(rows, prune="bits", **options).record
    assert as_bytes(grown_whole) == as_bytes(pruned)
    np.testing.assert_allclose(grown_whole.ledger.as_subtree, pruned.ledger.as_subtree)


def test_a_gappy_survey_gives_a_small_tree_and_a_small_model(tmp_path):
    chance = np.random.default_rng(0)
    answers = chance.integers(5, size=(5000, 100))
    classes = np.where((answers[:, 0] > 2) ^ (chance.random(5000) < 0.2), "yes", "no")
    cells = np.where(chance.random(answers.shape) < 0.4, "", np.array(list("abcde"))[answers])
    tree = gaintree.fit(cells, classes, folds=0, resamples=0)
    assert (tree.node().column.name, tree.record.leaf_count) == ("x0", 5)
    assert tree.save(tmp_path / "model.json").stat().st_size < 300_000


def prunings(node):
    """The leaves and the total entropy of every tree that pruning can make of a subtree."""
    found = {(1, node.rows * node.entropy)}
    if not node.is_leaf:
        for parts in itertools.product(*map(prunings, node.children)):
            found.add(tuple(map(sum, zip(*parts, strict=True))))
    return found


@pytest.mark.parametrize("seed", range(20))
def test_max_leaves_finds_the_best_pruning(seed):
    rows = random_table(seed, gaps=0, most_rows=20)
    every = prunings(fit_rows(rows, algorithm="id3").node())
    for most in (1, 2, 3, 5, 8):
        tree = fit_rows(rows, max_leaves=most)
        assert tree.record.leaf_count <= most
        bits = sum(node.rows * node.entropy for node in nodes_of(tree) if node.is_leaf)
        assert bits == pytest.approx(min(total for leaves, total in every if leaves <= most))


def test_max_leaves_after_pruning_keeps_a_true_ledger_and_forced_splits(tmp_path):
    tree = gaintree.fit(CREDIT, max_leaves=7, folds=3, resamples=0)
    record = tree.record
    assert 1 < record.leaf_count <= 7
    assert (record.nodes.attribute[record.ledger.node] >= 0).tolist() == (~record.ledger.pruned).tolist()
    assert gaintree.verify(tree.save(tmp_path / "model.json"), CREDIT)
    with pytest.raises(gaintree.GaintreeError, match="no room"):
        gaintree.fit(CREDIT, max_leaves=2, force="0=purpose")


@pytest.mark.parametrize("costs", ["bad=5", {"bad": 5}, "good=0.2, bad=1", "bad=5，good=1"])
def test_leaves_predict_the_cheapest_class_and_counts_stay_real(costs):
    plain, costly = gaintree.fit(CREDIT), gaintree.fit(CREDIT, costs=costs)
    np.testing.assert_array_equal(costly.record.class_counts, plain.record.class_counts)
    rows = pl.read_csv(CREDIT).with_columns(
        checking_status=pl.when(pl.col("age") > 30).then("checking_status")
    )
    bad = costly.predict_proba(rows)[:, 0]
    np.testing.assert_array_equal(bad, plain.predict_proba(rows)[:, 0])
    expected = np.where(5 * bad >= 1 - bad - 1e-12, "bad", "good").tolist()
    assert costly.predict(rows) == costly.predictions(rows)["prediction"].to_list() == expected


@pytest.mark.parametrize("algorithm", ["c45", "cart"])
def test_pruning_by_errors_counts_their_costs(algorithm):
    priced = gaintree.fit(CREDIT, algorithm=algorithm, costs="bad=5", resamples=0).study().evaluation
    assert priced.cost < priced.baseline_cost
    assert priced.classes[0].recall > 0.6


def test_balanced_costs_and_classes_with_signs():
    rows = {"x": list("ab") * 4, "class": ["<=50K"] * 6 + [">50K, rich"] * 2}
    assert gaintree.fit(rows, costs="balanced").record.settings.class_costs == pytest.approx((2 / 3, 2))
    assert gaintree.fit(rows, costs="<=50K=2,>50K, rich=3").record.settings.class_costs == (2, 3)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"costs": "bda=5"}, "no class 'bda'. Did you mean 'bad'"),
        ({"costs": "bad=0"}, "number above 0"),
        ({"costs": "bad"}, "number above 0"),
        ({"costs": ["bad=2", "bad=3"]}, "twice"),
        ({"positive": "yes"}, "no class 'yes'"),
        ({"force": "0=duration<=900"}, "all rows lie on one side"),
        ({"force": "0=duration<=long"}, "not a value of 'duration'"),
        ({"force": "0=duration>24"}, "Write a threshold with <="),
        ({"force": "0=purpose<=3"}, "holds categories"),
        ({"by": "purpose"}, "divides a test table"),
    ],
    ids=str,
)
def test_bad_options_are_named(options, message):
    with pytest.raises(gaintree.GaintreeError, match=message):
        gaintree.fit(CREDIT, **options)


def test_the_positive_class_is_the_rarer_unless_named():
    assert gaintree.fit(CREDIT).record.positive_class == 0
    assert gaintree.fit(CREDIT, positive="Good").record.positive_class == 1
    assert gaintree.fit(table("lenses")).record.positive_class is None
    assert gaintree.fit({"x": list("abab"), "y": [0, 1, 1, 1]}, positive=1).record.positive_class == 1


def test_a_forced_threshold_and_the_ids_of_the_default_tree(tmp_path):
    tree = gaintree.fit(CREDIT, force="0=duration<=24", folds=3, resamples=0)
    short = (pl.read_csv(CREDIT)["duration"] <= 24).sum()
    assert (tree.node().threshold, tree.node(1).rows, tree.record.settings.prune) == (24, short, "bits")
    assert gaintree.verify(tree.save(tmp_path / "model.json"), CREDIT)

    leaf = next(node for node in nodes_of(gaintree.fit(CREDIT)) if node.is_leaf and node.entropy > 0.5)
    forced = gaintree.fit(CREDIT, force={leaf.id: "age"}).node(leaf.id)
    assert (forced.column.name, forced.rows) == ("age", leaf.rows)


def test_the_tree_before_pruning():
    tree = gaintree.fit(CREDIT, prune="bits")
    assert tree.record.leaf_count == 15
    whole, ids = tree.context.learner.before_pruning(tree.record)
    assert (whole.leaf_count, ids[ids >= 0].tolist()) == (332, list(range(len(tree.record))))
    np.testing.assert_array_equal(whole.class_counts[ids >= 0], tree.record.class_counts)
