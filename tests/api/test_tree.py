"""Fitting with the target apart, typed predictions, notices, pickles and printing."""

import pickle
import pickletools

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import table, write

import gaintree
from gaintree.sklearn import GainTreeClassifier


@pytest.fixture
def lenses():
    frame = pd.read_csv(table("lenses"))
    return frame.drop(columns="lenses"), frame["lenses"]


@pytest.mark.parametrize(
    "form",
    [
        pd.Series,
        pd.Series.tolist,
        pd.Series.to_numpy,
        pd.Series.to_frame,
        pa.array,
        pd.Categorical,
        pd.Index,
        lambda y: pl.Series(y.tolist()),
        lambda y: y.to_numpy()[:, None],
        lambda y: pl.DataFrame({"y": y.tolist()}),
    ],
)
def test_any_form_of_y_gives_the_tables_tree(lenses, form):
    X, y = lenses
    tree = gaintree.fit(X, form(y), target="lenses")
    assert tree.rules() == gaintree.fit(table("lenses")).rules()
    assert gaintree.verify(tree, X, y=form(y))


@pytest.mark.parametrize("form", [pd.DataFrame.to_numpy, lambda X: X.to_numpy().tolist(), pl.from_pandas])
def test_any_form_of_x(lenses, form):
    X, y = form(lenses[0]), lenses[1]
    tree = gaintree.fit(X, y, weight=np.linspace(1, 2, 24))
    assert (tree.record.schema.target.name, tree.record.schema.weighted) == ("lenses", True)
    assert tree.predict(X) == y.tolist()
    assert gaintree.verify(tree, X, y=y, weight=np.linspace(1, 2, 24))


def test_rows_without_a_class_are_left_out(caplog):
    tree = gaintree.fit({"class": list("aabb")}, [1, None, 2, 2])
    assert (tree.record.provenance.rows, tree.classes) == (3, (1, 2))
    assert len(caplog.messages) == 1


@pytest.mark.parametrize(
    ("y", "cause"),
    [
        ([1, 2], "2 values, and the table has 3 rows"),
        ("a", "target"),
        (np.ones((3, 1, 1)), "a value for each row"),
        (np.ones((3, 2)), "2 columns"),
        (pd.Series([1, 2, 2], name="a"), "Drop that column"),
    ],
)
def test_a_bad_y_is_refused(y, cause):
    with pytest.raises(gaintree.GaintreeError, match=cause):
        gaintree.fit({"a": list("xyy")}, y)


@pytest.mark.parametrize("classes", [(-1, 10), (-3.0, 2.0), (False, True), ("0", "1")], ids=str)
@pytest.mark.parametrize("route", ["frame", "apart", "estimator", "saved", "pickled"])
def test_predictions_have_the_targets_type(tmp_path, classes, route):
    X, y = pd.DataFrame({"a": list("ppqq")}), pd.Series(np.repeat(classes, 2), name="y")
    tree = {
        "frame": lambda: gaintree.fit(X.join(y)),
        "apart": lambda: gaintree.fit(X, y),
        "estimator": lambda: GainTreeClassifier().fit(X, y).tree_,
        "saved": lambda: gaintree.load(gaintree.fit(X, y).save(tmp_path / "model.json")),
        "pickled": lambda: pickle.loads(pickle.dumps(gaintree.fit(X, y))),
    }[route]()
    path = tree.explain({"a": "q"})
    assert (tree.predict(X) == y).mean() == 1
    for found in (
        tree.predict(X)[-1],
        tree.predictions(X)["prediction"][-1],
        path.prediction,
        tree.classes[1],
    ):
        assert (found, type(found)) == (classes[1], type(classes[1]))
    assert path.probabilities[path.prediction] == 1


@pytest.mark.parametrize("first", [0.5, 1e20])
def test_classes_that_mix_floats_and_integers(first):
    tree, rows = gaintree.fit(pd.Series(list("ppqq"), name="a"), [first, first, 2, 2]), {"a": ["p", "q"]}
    assert tree.predict(rows) == tree.predictions(rows)["prediction"].to_list() == [first, 2]


def test_importances_by_name():
    tree = gaintree.fit(table("lenses"))
    shares = tree.importances()
    assert next(iter(shares)) == "tear rate"
    assert shares["tear rate"] == pytest.approx(0.5488 / 1.3261, abs=1e-4)
    assert [shares[name] for name in tree.record.schema.names] == list(tree.study().importance)


@pytest.mark.parametrize("use", ["predict", "test", "validation", "verify", "diff"])
def test_a_notice_about_any_table_is_logged_once(tmp_path, caplog, use):
    train = write(tmp_path, "a,y / p,u / p,u / q,v / q,v")
    new = write(tmp_path, "a,y / p,u / q,v / strange,v", "new.csv")
    tree = gaintree.fit(train, target="y")
    {
        "predict": lambda: tree.predict(new),
        "test": lambda: gaintree.fit(train, target="y", test=new),
        "validation": lambda: gaintree.fit(train, target="y", prune="pre", validation=new, test=new),
        "verify": lambda: gaintree.verify(tree, new),
        "diff": lambda: gaintree.diff(tree, tree, new),
    }[use]()
    assert ["strange" in message for message in caplog.messages] == [True]
    assert caplog.messages[0].startswith("new.csv: ") == (use in ("test", "validation"))


def test_a_pickle_is_the_model_file_under_the_public_name(tmp_path):
    tree = gaintree.fit(table("lenses"), lang="zh")
    assert pickle.loads(pickle.dumps(tree)).study().evaluation is None
    saved = tree.save(tmp_path / "model.json").read_bytes()
    parts = [argument for _, argument, _ in pickletools.genops(pickle.dumps(tree))]
    assert [part for part in parts if isinstance(part, str | bytes)] == [
        "gaintree",
        "Tree",
        "model",
        saved,
        "lang",
        "zh",
    ]
    assert pickle.loads(pickle.dumps(tree)).rules() == tree.rules()


def test_nothing_that_prints_passes_a_control_character(caplog):
    bad = "\x1b[2J\x9b\x07"
    rows = {
        f"a{bad}a": [f"p{bad}p", "q"] * 4,
        f"id{bad}d": [f"r{n}" for n in range(8)],
        f"y{bad}y": [f"u{bad}u", "v"] * 4,
    }
    tree, stump = gaintree.fit(rows), gaintree.fit(rows, max_depth=0)
    unseen = rows | {f"a{bad}a": [f"z{bad}z"] * 8}
    shown = [tree, tree.node(), gaintree.diagram(tree), gaintree.report(tree), tree.rules(), *tree.findings()]
    shown += [tree.row_path("1"), tree.explain({f"a{bad}a": f"z{bad}z"})]
    shown += [gaintree.verify(tree, unseen), gaintree.diff(tree, stump), *caplog.messages]
    assert [text for text in map(str, shown) if set(text) & set("\x1b\x9b\x07")] == []
    assert "[2J" in str(tree.row_path("1"))


def test_a_markdown_report_spares_the_users_pictures(tmp_path):
    report = gaintree.report(table("penguins"), folds=2, resamples=0)
    page, *pictures = report.save(tmp_path / "x.md")
    assert report.save(page) == [page, *pictures]
    page.unlink()
    pictures[-1].write_text("<svg>mine</svg>")
    with pytest.raises(gaintree.GaintreeError, match="not made by gaintree"):
        report.save(page)
    assert (pictures[-1].read_text(), page.exists()) == ("<svg>mine</svg>", False)
