"""`verify` checks every saved figure, or says that it did not."""

import json

import polars as pl
import pytest
from support import table

import gaintree

VOTE = table("vote")
QUICK = {"max_depth": 2, "resamples": 10, "folds": 3}


def edited(tmp_path, tree, path, change):
    model = json.loads(tree.save(tmp_path / "model.json").read_bytes())
    holder = model
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = change(holder[path[-1]])
    (tmp_path / "edited.json").write_text(json.dumps(model))
    return tmp_path / "edited.json"


@pytest.mark.parametrize(
    ("path", "field"),
    [
        (("study", "evaluation", "accuracy", "value"), "study.evaluation.accuracy.value"),
        (("study", "evaluation", "training_accuracy"), "study.evaluation.training_accuracy"),
        (("study", "evaluation", "classes", 1, "recall"), "study.evaluation.classes.1.recall"),
        (("study", "splits", "0", "stability", "p_value"), "study.splits.0.stability.p_value"),
        (("study", "importance", 3), "study.importance.3"),
        (("study", "profiles", 0, "missing"), "study.profiles.0.missing"),
        (("record", "provenance", "rows"), "rows of the table"),
    ],
)
def test_an_edited_figure_is_named(tmp_path, path, field):
    tree = gaintree.fit(VOTE, **QUICK)
    model = edited(tmp_path, tree, path, lambda old: old + 1 if isinstance(old, int) else old * 0.999)
    assert gaintree.verify(model, VOTE).mismatch.field == field


def test_a_finding_cannot_be_removed(tmp_path):
    tree = gaintree.fit(table("lenses"))
    assert tree.study().findings
    model = edited(tmp_path, tree, ("study", "findings"), lambda old: old[1:])
    assert gaintree.verify(model, table("lenses")).mismatch.field == "study.findings.length"


def test_a_test_table_is_checked_if_it_is_given_and_listed_if_not(tmp_path):
    rows = pl.read_csv(VOTE)
    tree = gaintree.fit(rows[:300], test=rows[300:], **QUICK)
    honest = gaintree.verify(tree.save(tmp_path / "honest.json"), rows[:300], test=rows[300:])
    assert (bool(honest), honest.unchecked) == (True, ())
    model = edited(tmp_path, tree, ("study", "evaluation", "accuracy", "value"), lambda _: 0.999)
    assert not gaintree.verify(model, rows[:300], test=rows[300:])
    without = gaintree.verify(model, rows[:300])
    assert without.unchecked == ("evaluation",)
    assert "Not checked: the evaluation." in repr(without)
