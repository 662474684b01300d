"""The tables that Zhou's Machine Learning (2016) prints in chapter 4."""

import pytest
from support import table

import gaintree
from gaintree.views.gain_table import gain_table
from gaintree.views.pruning_table import pruning_table, validation_accuracy
from gaintree.views.threshold_table import threshold_table
from gaintree.wording import verdicts
from gaintree.wording.words import Words

EN = Words("en")


def cells(view, *keys):
    places = [[column.key for column in view.columns].index(key) for key in keys]
    return [tuple(str(row.cells[place]) for place in places) for row in view.rows]


def pruned_watermelons(method):
    return gaintree.fit(
        table("watermelon-2.0-train"),
        validation=table("watermelon-2.0-validation"),
        prune=method,
        class_order="是,否",
        tie_order="脐部,色泽,根蒂,敲声,纹理,触感",
    )


@pytest.mark.parametrize(
    ("method", "decisions"),
    [
        (
            "pre",
            [
                ("脐部", "42.9%", "71.4%", "kept"),
                ("色泽", "71.4%", "57.1%", "pruned"),
                ("根蒂", "71.4%", "71.4%", "pruned"),
            ],
        ),
        (
            "reduced-error",
            [
                ("纹理", "42.9%", "57.1%", "pruned"),
                ("色泽", "57.1%", "57.1%", "kept"),
                ("色泽", "57.1%", "71.4%", "pruned"),
                ("根蒂", "71.4%", "71.4%", "kept"),
                ("脐部", "71.4%", "42.9%", "kept"),
            ],
        ),
    ],
)
def test_validation_accuracy_at_each_decision(method, decisions):
    view = pruning_table(pruned_watermelons(method).record, EN)
    assert cells(view, "split_on", "accuracy_before", "accuracy_after", "decision") == decisions
    assert "Errors as leaf" in [column.title for column in view.columns]


def test_the_accuracies_run_from_the_whole_tree_to_the_pruned_one(tmp_path):
    header, *rows = table("credit-g").read_text().splitlines()
    train, held = tmp_path / "train.csv", tmp_path / "held.csv"
    train.write_text("\n".join([header, *rows[:700]]))
    held.write_text("\n".join([header, *rows[700:]]))
    pruned = gaintree.fit(train, validation=held, prune="reduced-error")
    ledger, accuracy = pruned.record.ledger, validation_accuracy(pruned.record)
    assert ledger.removed.any()
    whole = gaintree.fit(train, algorithm="id3")
    assert accuracy[ledger.depth.argmax(), 0] == pytest.approx(whole.evaluate(held).accuracy)
    assert accuracy[0, int(ledger.pruned[0])] == pytest.approx(pruned.evaluate(held).accuracy)
    assert len(pruning_table(pruned.record, EN).rows) == len(ledger.node)


@pytest.mark.parametrize(("name", "best"), [("密度", ("0.3815", "0.262")), ("含糖率", ("0.126", "0.349"))])
def test_every_threshold_of_a_loser(name, best):
    tree = gaintree.fit(table("watermelon-3.0"))
    view = threshold_table(tree.node().candidate(name), tree.thresholds(0, name), EN)
    assert len(view.rows) == 16
    assert [row[1:] for row in cells(view, "mark", "threshold", "gain") if row[0] == "▸"] == [best]


def test_the_gini_index_gives_way_to_the_fall_where_values_are_missing():
    whole, gappy = (
        gaintree.fit(table(name), criterion="gini").node() for name in ("watermelon-2.0", "watermelon-2.0a")
    )
    assert str(verdicts.verdict(whole, EN)).startswith("纹理 has the lowest Gini index, 0.277.")
    assert cells(gain_table(whole, EN, ["candidate", "score"]), "candidate", "gini_index")[0] == (
        "纹理",
        "0.277",
    )
    assert "highest fall in Gini" in str(verdicts.verdict(gappy, EN))
    assert "Some values are missing" in gain_table(gappy, EN, ["candidate", "score"]).notes[0]
