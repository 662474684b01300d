"""Figures from textbooks and from other implementations."""

import numpy as np
import pytest
from random_tables import nodes_of
from sklearn import datasets
from sklearn.tree import DecisionTreeClassifier
from support import table

import gaintree
from gaintree.learn.prune.cost_complexity import critical_prices
from gaintree.learn.prune.subtrees import bottom_up
from gaintree.sklearn import GainTreeClassifier


def six_places(value):
    return pytest.approx(value, abs=5.01e-7)


def gains(node):
    return {candidate.name: candidate.gain for candidate in node.candidates}


def child(node, category):
    return next(each for each in node.children if each.condition.categories == [category])


@pytest.mark.parametrize(
    ("name", "entropy", "attribute", "gain", "splits", "leaves", "ties"),
    [
        ("play-tennis", 0.940286, "Outlook", 0.246750, 3, 5, 0),
        ("lenses", 1.326088, "tear rate", 0.548795, 6, 9, 0),
        ("watermelon-2.0", 0.997503, "纹理", 0.380592, 5, 8, 2),
        ("watermelon-3.0", 0.997503, "纹理", 0.380592, 3, 5, 1),
        ("watermelon-2.0a", 0.997503, "纹理", 0.423560, 7, 12, 1),
        ("mushroom", 0.999068, "odor", 0.906075, 5, 24, 2),
        ("car", 1.205741, "safety", 0.262184, 112, 296, 1),
        ("nursery", 1.716496, "health", 0.958775, 320, 839, 37),
        ("tic-tac-toe", 0.930954, "middle-middle-square", 0.087187, 125, 218, 63),
        ("vote", 0.962308, "physician-fee-freeze", 0.738967, 68, 69, 26),
        ("credit-g", 0.881291, "checking_status", 0.094739, 168, 332, 82),
        ("penguins", 1.513611, "flipper_length_mm", 0.806606, 22, 26, 12),
    ],
)
def test_id3(name, entropy, attribute, gain, splits, leaves, ties):
    tree = gaintree.fit(table(name), algorithm="id3")
    root = tree.node()
    assert (root.entropy, root.winner.name, root.winner.gain) == (
        six_places(entropy),
        attribute,
        six_places(gain),
    )
    assert root.threshold == (206.5 if name == "penguins" else None)
    assert (tree.record.split_count, tree.record.leaf_count) == (splits, leaves)
    assert sum(bool(node.tied_with) for node in nodes_of(tree)) == ties


def test_play_tennis():
    root = gaintree.fit(table("play-tennis")).node()
    assert gains(root) == six_places(
        {"Outlook": 0.246750, "Humidity": 0.151836, "Wind": 0.048127, "Temperature": 0.029223}
    )
    assert gains(child(root, "sunny")) == six_places(
        {"Humidity": 0.970951, "Temperature": 0.570951, "Wind": 0.019973}
    )


def test_lenses():
    assert gains(gaintree.fit(table("lenses")).node()) == six_places(
        {"tear rate": 0.548795, "astigmatic": 0.377005, "prescription": 0.039511, "age": 0.039397}
    )


def test_watermelon():
    tree = gaintree.fit(table("watermelon-2.0"))
    root = tree.node()
    assert gains(root) == six_places(
        {
            "色泽": 0.108125,
            "根蒂": 0.142675,
            "敲声": 0.140781,
            "纹理": 0.380592,
            "脐部": 0.289159,
            "触感": 0.006046,
        }
    )
    assert [(each.column, each.gain) for each in tree.record.set_aside] == [("编号", six_places(0.997503))]
    assert [root.candidate(name).split_info for name in ("色泽", "触感")] == six_places([1.579863, 0.873981])
    clear = child(root, "清晰")
    assert (clear.winner.name, clear.winner.gain) == ("根蒂", six_places(0.458106))
    assert [each.name for each in clear.tied_with] == ["脐部", "触感"]
    empty = [(node.column.name, node.empty, node.prediction) for node in nodes_of(tree) if node.empty]
    assert empty == [("色泽", ["浅白"], "是")]


def test_watermelon_with_numbers():
    root = gaintree.fit(table("watermelon-3.0")).node()
    found = [(root.candidate(name).gain, root.candidate(name).threshold) for name in ("密度", "含糖率")]
    assert found == [(six_places(0.262439), 0.3815), (six_places(0.349294), 0.126)]


def test_watermelon_with_missing_values():
    tree = gaintree.fit(table("watermelon-2.0a"))
    root = tree.node()
    assert gains(root) == six_places(
        {
            "色泽": 0.251966,
            "根蒂": 0.171178,
            "敲声": 0.144803,
            "纹理": 0.423560,
            "脐部": 0.288825,
            "触感": 0.005713,
        }
    )
    colour = root.candidate("色泽")
    assert (colour.known, colour.before.entropy - colour.entropy_after) == six_places((14 / 17, 0.305958))
    for category, share in {"清晰": 7 / 15, "稍糊": 5 / 15, "模糊": 3 / 15}.items():
        rows = tree.rows(child(root, category).id).select("编号", "fraction").rows()
        assert {row: part for row, part in rows if part < 1} == six_places({"8": share, "10": share})
    assert sum(len(node.empty) for node in nodes_of(tree)) == 2


@pytest.mark.parametrize(
    ("prune", "right", "splits"), [("none", 3, 5), ("pre", 5, 1), ("reduced-error", 5, 3)]
)
def test_the_books_pruning(prune, right, splits):
    validation = table("watermelon-2.0-validation")
    tree = gaintree.fit(
        table("watermelon-2.0-train"),
        tie_order="脐部,色泽,根蒂,敲声,纹理,触感",
        class_order="是,否",
        prune=prune,
        validation=None if prune == "none" else validation,
        test=validation,
    )
    assert tree.study().evaluation.accuracy.value == pytest.approx(right / 7)
    assert tree.record.split_count == splits
    if prune == "pre":
        ledger = tree.record.ledger
        assert (ledger.as_leaf[0], ledger.as_subtree[0]) == (4, 2)
        assert ledger.pruned.tolist() == [False, True, True]


# Weka 3.6.14, J48 -S: splits, and accuracy on the training rows.
@pytest.mark.parametrize(
    ("name", "splits", "accuracy"),
    [
        ("vote", 5, 97.24),
        ("soybean.arff", 39, 96.34),
        ("credit-g", 37, 85.50),
        ("iris.arff", 4, 98.00),
        ("diabetes.arff", 19, 84.11),
        ("car", 51, 96.30),
        ("nursery", 152, 98.13),
        ("tic-tac-toe", 55, 94.15),
        ("mushroom", 5, 100),
        ("bank", 41, 92.94),
        ("penguins", 6, 98.55),
        ("adult", 168, 87.95),
    ],
)
def test_c45_agrees_with_j48(name, splits, accuracy):
    tree = gaintree.fit(table(name), algorithm="c45", test=table(name), resamples=0)
    assert tree.record.split_count == splits
    assert 100 * tree.study().evaluation.training_accuracy == pytest.approx(accuracy, abs=0.005)


@pytest.mark.parametrize("load", [datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer])
def test_unpruned_cart_agrees_with_scikit_learn_down_to_the_first_tie(load):
    X, y = load(return_X_y=True)
    theirs = DecisionTreeClassifier(random_state=0).fit(X, y).tree_
    pairs, agreed = [(GainTreeClassifier("cart", prune="none").fit(X, y).tree_.node(), 0)], 0
    for node, other in pairs:
        assert node.counts == pytest.approx(theirs.value[other, 0] * theirs.n_node_samples[other])
        assert node.is_leaf == (theirs.feature[other] < 0)
        if node.is_leaf:
            continue
        tied = node.tied_with or node.winner.tied_cuts
        if not tied:
            assert (node.attribute, node.threshold) == (
                theirs.feature[other],
                pytest.approx(theirs.threshold[other], rel=1e-5),
            )
            agreed += 1
        if not tied or node.children[0].rows == theirs.n_node_samples[theirs.children_left[other]] > 40:
            pairs += zip(
                node.children, (theirs.children_left[other], theirs.children_right[other]), strict=True
            )
    assert agreed >= 3


def test_weakest_link_prices_give_the_cheapest_subtrees():

    X, y = datasets.load_digits(return_X_y=True)
    record = GainTreeClassifier("cart", prune="none").fit(X[:400], y[:400]).tree_.record
    nodes, prices = record.nodes, critical_prices(record)
    for price in np.unique(prices[nodes.attribute >= 0]):
        optimal = bottom_up(
            nodes, record.statistics.errors(nodes.counts) + price * 400, np.zeros(len(prices)), 1e-9
        )
        leaves = 1 if optimal.pruned[0] else optimal.leaves[0]
        assert leaves == 1 + ((nodes.attribute >= 0) & (prices > price + 1e-12)).sum()
