"""Small tables that trip tree builders up."""

import pickle
from dataclasses import replace
from math import copysign

import pytest
from msgspec import structs
from random_tables import nodes_of
from support import table, write

import gaintree
from gaintree.learn.learner import Learner
from gaintree.learn.training import TrainingData
from gaintree.model.nodes import Node
from gaintree.model.record import Standing, Stop
from gaintree.model.settings import PRESETS
from gaintree.options.declarations import ReadOptions
from gaintree.table.reading import read_training

XOR = "c,a,b,y / k,p,p,no / k,p,q,yes / k,q,p,yes / k,q,q,no"
COLOURS = "colour,y / red,keep / red,keep / red,keep / blue,drop / blue,drop"


@pytest.fixture
def fit(tmp_path):
    return lambda rows, **options: gaintree.fit(write(tmp_path, rows), **options)


def stops(tree):
    return [node.stop for node in nodes_of(tree) if node.is_leaf]


def test_one_class_is_one_leaf(fit):
    tree = fit("a,y / p,yes / q,yes / p,yes")
    assert stops(tree) == [Stop.PURE]
    assert copysign(1, tree.node().entropy) == 1
    assert tree.study().evaluation.accuracy.value == 1


def test_xor_is_learnt_at_zero_gain(fit):
    tree = fit(XOR)
    assert stops(tree) == [Stop.PURE] * 4
    assert tree.node().winner.gain == 0
    assert [(each.column.name, each.standing, each.used_at) for each in tree.node(1).excluded] == [
        ("c", Standing.SINGLE_VALUE, None),
        ("a", Standing.SINGLE_VALUE, 0),
    ]


def test_contradictory_rows_end_in_a_mixed_leaf(fit):
    assert sorted(stops(fit(XOR + " / k,q,q,yes"))) == [Stop.PURE] * 3 + [Stop.NO_CANDIDATE]


def test_a_missing_value_is_shared_out(fit):
    root = fit("a,y / p,yes / p,yes / p,yes / q,no / q,no / ,yes").node()
    assert root.winner.gain == pytest.approx(0.809, abs=5e-4)
    assert [child.rows for child in root.children] == pytest.approx([3.6, 2.4])


def test_an_identifier_is_set_aside(fit):
    rows = zip("abcdefgh", "pppppqqq", ["yes"] * 4 + ["no"] * 4, strict=True)
    tree = fit(" / ".join(["id,B,y", *(f"u{id},{b},{y}" for id, b, y in rows)]))
    assert [(each.column, each.gain) for each in tree.record.set_aside] == [("id", 1)]
    assert (tree.node().winner.name, tree.node().winner.gain) == ("B", pytest.approx(0.549, abs=5e-4))


def test_the_first_of_two_identical_columns_wins_unless_told(fit):
    rows = "a,b,y / p,p,yes / p,p,yes / q,q,no / q,q,no"
    root = fit(rows).node()
    assert (root.winner.name, [each.name for each in root.tied_with]) == ("a", ["b"])
    assert fit(rows, tie_order="b").node().winner.name == "b"


def test_the_lowest_of_tied_thresholds_wins(fit):
    winner = fit("x,y / 1.5,a / 2.5,b / 3.5,b / 4.5,a").node().winner
    assert (winner.threshold, winner.tied_cuts) == (2, 1)


def test_an_unseen_value_gets_the_nodes_class(fit):
    path = fit(COLOURS).explain({"colour": "green"})
    assert (path.prediction, path.probabilities["keep"]) == ("keep", 0.6)
    assert [(step.how, step.value) for step in path.trails[0].steps] == [("unseen", "green")]
    assert "green" in str(path)


def test_an_empty_branch_gets_the_nodes_class(fit):
    tree = fit("a,b,y / p,u,yes / p,u,yes / p,v,no / q,w,no / q,u,no / q,u,no / q,u,no / q,v,no")
    path = tree.explain({"a": "p", "b": "w"})
    assert (path.prediction, path.trails[0].steps[-1].how) == ("yes", "empty")


def test_a_missing_value_takes_every_branch(fit):
    path = fit(COLOURS).explain({"colour": None})
    assert [(trail.end, trail.weight) for trail in path.trails] == [(2, 0.6), (1, 0.4)]
    assert path.probabilities == {"drop": 0.4, "keep": 0.6}


def test_the_printed_threshold_goes_left(fit):
    tree = fit("x,y / 2,low / 4,low / 6,high / 8,high")
    assert tree.node().threshold == 5
    assert tree.predict([{"x": 5}, {"x": 5.000000001}]) == ["low", "high"]
    assert tree.row_path("x=5").trails[0].end == 1


def test_a_very_deep_tree_needs_no_recursion(fit, tmp_path):
    tree = fit(
        " / ".join(["x,y", *(f"{row + 0.25},{'ab'[row % 2]}" for row in range(3000))]),
        folds=0,
        algorithm="id3",
    )
    assert tree.record.depth == 2999
    assert tree.predict(tmp_path / "table.csv") == ["a", "b"] * 1500
    assert len(tree.explain({"x": 1e9}).trails[0].steps) == 2999
    assert gaintree.verify(pickle.loads(pickle.dumps(tree)), tmp_path / "table.csv")
    assert not gaintree.diff(tree, tree).partings


def test_choices_may_be_spelled_as_outputs_spell_them():
    settings = gaintree.fit(table("lenses"), algorithm="C4.5", criterion="Gain ratio").record.settings
    assert (settings.algorithm, settings.criterion) == ("c45", "gain-ratio")


def test_limits():
    credit = table("credit-g")
    stump = gaintree.fit(credit, max_depth=1)
    assert (stump.record.split_count, set(stops(stump))) == (1, {Stop.MAX_DEPTH})
    assert stops(gaintree.fit(credit, max_depth=0)) == [Stop.MAX_DEPTH]
    for node in nodes_of(gaintree.fit(credit, min_rows=30)):
        assert node.is_leaf or sum(child.rows >= 30 for child in node.children) >= 2
    limited = nodes_of(gaintree.fit(credit, min_gain=0.06))
    assert all(node.winner.gain >= 0.06 for node in limited if not node.is_leaf)
    assert all(node.ranked[0].gain < 0.06 for node in limited if node.stop == Stop.MIN_GAIN)
    assert Stop.MIN_GAIN in [node.stop for node in limited]


def test_c45_says_which_rule_disqualified_a_candidate():
    nodes = nodes_of(gaintree.fit(table("credit-g"), algorithm="c45"))
    standings = {candidate.standing for node in nodes for candidate in node.candidates}
    assert standings == {Standing.ELIGIBLE, Standing.TOO_FEW_ROWS, Standing.NO_GAIN, Standing.BELOW_AVERAGE}


@pytest.mark.parametrize("prune", ["pre", "reduced-error", "error-based", "cost-complexity"])
def test_the_ledger_accounts_for_every_pruned_leaf(prune):
    tree = gaintree.fit(table("vote"), prune=prune)
    ledger = tree.record.ledger
    pruned = [node.id for node in nodes_of(tree) if node.stop == Stop.PRUNED]
    assert pruned == ledger.node[ledger.pruned & ~ledger.removed].tolist() != []
    assert (ledger.as_leaf[~ledger.pruned] >= ledger.as_subtree[~ledger.pruned] - 1e-9).all()
    assert all(tree.node(id).candidates for id in pruned)


def test_two_groups_of_an_ordinal_column_keep_its_order(either_engine):
    dataset = read_training({"size": list("abcd") * 5, "class": list("pqqp") * 5}, ReadOptions())
    assert Node(cart_stump(dataset), 1).condition.categories == ["a", "d"]

    ordinal = structs.replace(dataset.schema.attributes[0], ordinal=True)
    stump = cart_stump(replace(dataset, schema=structs.replace(dataset.schema, attributes=(ordinal,))))
    assert [child.condition.categories for child in Node(stump, 0).children] == [["a"], ["b", "c", "d"]]


def cart_stump(dataset):
    return Learner(TrainingData(dataset), structs.replace(PRESETS["cart"], prune="none", max_depth=1)).fit()
