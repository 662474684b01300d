"""verify, diff and dictated splits."""

import pickle

import polars as pl
import pytest
from support import table, write

import gaintree


@pytest.fixture
def credit():
    return pl.read_csv(table("credit-g"))


@pytest.mark.parametrize(
    "options",
    [{}, {"algorithm": "c45"}, {"algorithm": "cart"}, {"prune": "reduced-error"}, {"force": "0=purpose"}],
    ids=str,
)
def test_verify_passes_on_the_same_rows_shuffled(tmp_path, credit, options):
    gaintree.fit(table("credit-g"), folds=0, resamples=0, **options).save(tmp_path / "model.json")
    credit.sample(fraction=1, shuffle=True, seed=1).write_csv(tmp_path / "shuffled.csv")
    result = gaintree.verify(tmp_path / "model.json", tmp_path / "shuffled.csv")
    assert (result.mismatch, result.same_bytes) == (None, False)


@pytest.mark.parametrize(
    ("column", "value", "field"),
    [
        ("class", "bad", "counts"),
        ("housing", "rent", "gain"),
        ("housing", "boat", "unknown values"),
        ("credit_amount", 1169.001, "cuts"),
    ],
)
def test_verify_catches_one_changed_cell(credit, column, value, field):
    tree = gaintree.fit(credit, max_depth=2)
    changed = credit.with_columns(
        pl.when(pl.int_range(pl.len()) == 0).then(pl.lit(value)).otherwise(column).alias(column)
    )
    assert gaintree.verify(tree, changed).mismatch.field == field


def test_verify_catches_a_changed_cell_that_moves_no_score():
    rows = {"x": [2.5, 4.5, 6.5, 8.5], "y": list("aabb")}
    assert (
        gaintree.verify(gaintree.fit(rows), rows | {"x": [2.5, 4.5, 6.5, 9.5]}).mismatch.field
        == "digest of the rows"
    )


@pytest.mark.parametrize(
    ("part", "field"), [("scores", "gain"), ("scores", "threshold"), ("nodes", "threshold")]
)
def test_verify_names_the_node_of_a_changed_number(credit, part, field):
    tree = gaintree.fit(credit)
    node = next(node for id in range(5, 50) if (node := tree.node(id)).threshold)
    at = node.id if part == "nodes" else (tree.record.nodes.scored[node.id], node.attribute)
    getattr(getattr(tree.record, part), field)[at] += 1e-6
    mismatch = gaintree.verify(tree, credit).mismatch
    assert (mismatch.node, mismatch.field) == (node.id, field)


def test_a_dictated_split_is_marked_and_priced():
    tree = gaintree.fit(table("play-tennis"), force={0: "Temperature", 3: "Wind"})
    assert [(id, tree.node(id).column.name) for id in tree.record.nodes.dictated.nonzero()[0]] == [
        (0, "Temperature"),
        (3, "Wind"),
    ]
    assert tree.node().runner_up.name == "Outlook"
    assert (tree.study().what_if.leaves, tree.study().what_if.changed) == (5, 0)


def test_pruning_keeps_a_dictated_split():
    tree = gaintree.fit(table("vote"), algorithm="c45", force="1=immigration")
    assert (tree.node(1).dictated, tree.node(1).column.name) == (True, "immigration")


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ("0=Outlok", "Did you mean 'Outlook'"),
        ("99=Wind", "no node 99"),
        ("1=Wind", "one class"),
        ("2=Outlook", "no candidate"),
        ("Wind", "NODE=ATTRIBUTE"),
        ("0=Wind,0=Outlook", "twice"),
    ],
)
def test_an_impossible_order_is_refused(order, cause):
    with pytest.raises(gaintree.GaintreeError, match=cause):
        gaintree.fit(table("play-tennis"), force=order)


def test_diff_finds_where_trees_differ():
    lenses = table("lenses")
    full, shallow = gaintree.fit(lenses), gaintree.fit(lenses, max_depth=2)
    difference = gaintree.diff(full, shallow, lenses)
    assert [(each.first, each.second, each.reason) for each in difference.partings] == [
        (3, 3, "leaf"),
        (4, 4, "leaf"),
    ]
    assert (difference.changed, difference.rows) == (3, 24)
    assert [each.reason for each in gaintree.diff(full, gaintree.fit(lenses, force="0=age")).partings] == [
        "attribute"
    ]
    assert gaintree.diff(full, lenses).partings == ()


def test_results_print_as_words():
    lenses = table("lenses")
    tree = gaintree.fit(lenses)
    assert "15 nodes" in repr(gaintree.verify(tree, lenses))
    assert "0.549" in repr(gaintree.diff(tree, gaintree.fit(lenses, force="0=age")))
    assert "0.549" in repr(tree.node())
    assert "0.770" in tree.node(1)._repr_html_()
    assert tree.findings()[0].startswith("2 splits were each chosen from fewer than 5 rows")
    assert tree.study_of(6).splits[6] == tree.study().splits[6]


def test_neither_a_model_nor_a_pickle_holds_rows(tmp_path):
    tree = gaintree.fit(table("play-tennis"))
    for content in (tree.save(tmp_path / "model.json").read_bytes(), pickle.dumps(tree)):
        assert b"sunny" in content
        assert b"D14" not in content
        assert bytes(table("play-tennis").parent) not in content


@pytest.mark.parametrize(
    ("part", "field"),
    [("nodes", "depth"), ("nodes", "first_child"), ("ledger", "node"), ("ledger", "leaves")],
)
def test_verify_checks_the_shape_and_the_ledger(credit, part, field):
    tree = gaintree.fit(credit, algorithm="c45", max_depth=3)
    getattr(getattr(tree.record, part), field)[1] += 1
    assert gaintree.verify(tree, credit).mismatch.field.removeprefix("pruning ") == field


def test_verify_reads_the_same_file_the_same_way(tmp_path):
    odd, plain, bare = (tmp_path / f"{name}.csv" for name in ("odd", "plain", "bare"))
    odd.write_text("kind~y\né~a\né~a\nñ~b\nñ~b\n", encoding="cp850")
    plain.write_text("kind,y\né,a\né,a\nñ,b\nñ,b\n", encoding="utf-8")
    bare.write_text("é,a\né,a\nñ,b\nñ,b\n", encoding="utf-8")
    model = gaintree.fit(odd, separator="~", encoding="cp850").save(tmp_path / "model.json")
    assert gaintree.verify(model, odd)
    assert gaintree.verify(model, plain)
    assert gaintree.verify(model, bare, header=False)


def test_options_that_would_do_nothing_are_refused():
    lenses = table("lenses")
    tree = gaintree.fit(lenses, prune="pre")
    with pytest.raises(gaintree.GaintreeError, match="Leave out validation="):
        gaintree.verify(tree, lenses, lenses)
    with pytest.raises(gaintree.GaintreeError, match="already grown"):
        gaintree.diff(tree, tree, max_depth=1)


def test_a_number_against_a_category_is_a_difference_of_branches():
    rows = {"k": [1, 2, 3] * 2, "y": list("abb") * 2}
    difference = gaintree.diff(gaintree.fit(rows), gaintree.fit(rows, categorical="k"))
    assert [each.reason for each in difference.partings] == ["branches"]


def test_verify_leaves_out_a_totals_row_as_training_did(tmp_path):
    path = write(tmp_path, "kind,n,y / p,1,a / p,2,a / q,3,b / q,5,b / Total,11,11")
    tree = gaintree.fit(path, target="y")
    assert tree.record.provenance.rows == 4
    assert gaintree.verify(tree, path)


def test_verify_refuses_a_table_without_the_weights():
    rows = {"k": list("pqq"), "y": list("abb")}
    tree = gaintree.fit(rows | {"n": [1, 2, 3]}, target="y", weight="n")
    assert gaintree.verify(tree, rows | {"count": [1, 2, 3]}, weight="count")
    with pytest.raises(gaintree.GaintreeError, match="no column 'n'"):
        gaintree.verify(tree, rows)
