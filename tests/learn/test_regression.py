"""Regression trees, against a naive reference and against scikit-learn."""

import itertools
import pickle
import random

import numpy as np
import polars as pl
import pytest
from random_tables import as_bytes, nodes_of, random_table
from sklearn import metrics
from sklearn.datasets import load_diabetes
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.tree import DecisionTreeRegressor
from support import table

import gaintree


def random_regression(seed, offset=0.0):
    chance = random.Random(seed)
    rows = [
        {name: cell for name, cell in row.items() if name != "class"}
        | {
            "y": offset + chance.randrange(4096) / 1024,
            "w": chance.choice([0.5, 1.25, 3]) if seed % 3 == 0 else 1,
        }
        for row in random_table(seed, most_rows=30)
    ]
    frame = pl.DataFrame(rows, infer_schema_length=None)
    keep = [name for name in frame.columns if name.startswith("x")]
    return frame, {"target": "y", "numeric": "y", "weight": "w", "keep": keep, "prune": "none"}


def squared_error(rows):
    """Rows are (value, target, weight)."""
    mean = sum(y * w for _, y, w in rows) / sum(w for *_, w in rows)
    return sum(w * (y - mean) ** 2 for _, y, w in rows)


def best_gain(rows):
    known = [row for row in rows if row[0] is not None]
    values = sorted({value for value, *_ in known})
    if isinstance(values[0], str):
        sides = [each for size in range(1, len(values)) for each in itertools.combinations(values, size)]
    else:
        sides = [values[:size] for size in range(1, len(values))]
    after = min(
        sum(squared_error([row for row in known if (row[0] in side) == left]) for left in (True, False))
        for side in sides
    )
    return (squared_error(known) - after) / sum(w for *_, w in rows)


@pytest.mark.parametrize("offset", [0, 1e9])
def test_every_candidate_equals_the_naive_reference(either_engine, offset):
    checked = 0
    for seed in range(30):
        frame, options = random_regression(seed, offset)
        tree = gaintree.fit(frame, **options)
        for node in nodes_of(tree):
            rows = tree.rows(node.id)
            targets = rows["y"].to_numpy() - offset
            weights = rows["w"].to_numpy() * (rows["fraction"].to_numpy() if "fraction" in rows else 1)
            mean = np.average(targets, weights=weights)
            assert node.rows == pytest.approx(weights.sum())
            assert node.mean - offset == pytest.approx(mean, abs=1e-9 + offset * 3e-16)
            assert node.variance == pytest.approx(
                np.average((targets - mean) ** 2, weights=weights), abs=1e-9
            )
            for candidate in node.candidates:
                naive = best_gain(list(zip(rows[candidate.name], targets, weights, strict=True)))
                assert candidate.gain == pytest.approx(naive, abs=1e-9)
                assert node.is_leaf or candidate.gain <= node.winner.gain + 1e-9
                checked += 1
    assert checked > 500


def test_the_order_of_the_rows_and_the_unit_change_nothing():
    for seed in range(15):
        frame, options = random_regression(seed)
        record = gaintree.fit(frame, **options).record
        assert as_bytes(gaintree.fit(frame.reverse(), **options).record) == as_bytes(record)
        for scale in (2.0**-40, 2.0**40):
            scaled = gaintree.fit(frame.with_columns(pl.col("y") * scale), **options).record
            assert scaled.nodes.attribute.tolist() == record.nodes.attribute.tolist()


def test_the_unpruned_tree_is_scikit_learn_s_wherever_there_is_no_tie():
    X, y = load_diabetes(return_X_y=True)
    X = X.astype(np.float32).astype(float)
    theirs = DecisionTreeRegressor(random_state=0).fit(X, y).tree_
    pairs, agreed = [(gaintree.fit(X, y, prune="none").node(), 0)], 0
    for node, other in pairs:
        assert (node.mean, node.variance) == pytest.approx(
            (theirs.value[other, 0, 0], theirs.impurity[other]), abs=1e-7
        )
        if node.is_leaf or node.tied_with or node.winner.tied_cuts:
            continue
        assert node.attribute == theirs.feature[other]
        pairs += zip(node.children, (theirs.children_left[other], theirs.children_right[other]), strict=True)
        agreed += 1
    assert agreed > 80


def public_table(name):
    if name == "diabetes":
        return load_diabetes(return_X_y=True, as_frame=True)
    import pandas as pd

    source, target = {"wine": ("winequality-red.csv", "alcohol"), "penguins": ("penguins", "body_mass_g")}[
        name
    ]
    frame = pd.read_csv(table(source), na_values="?").dropna(subset=target)
    return frame.drop(columns=target), frame[target]


@pytest.mark.parametrize("name", ["diabetes", "wine", "penguins"])
def test_the_default_is_as_good_as_a_tuned_tree(name):
    import pandas as pd

    X, y = public_table(name)
    grid = {"max_depth": [2, 3, 4, 6, None], "min_samples_leaf": [1, 5, 20]}
    folds = KFold(5, shuffle=True, random_state=0)
    search = GridSearchCV(
        DecisionTreeRegressor(random_state=0), grid, cv=folds, scoring="neg_mean_squared_error"
    )
    tuned, ours = cross_val_predict(search, pd.get_dummies(X), y, cv=folds), np.zeros(len(y))
    for train, test in folds.split(X):
        ours[test] = gaintree.fit(X.iloc[train], y.iloc[train]).predict(X.iloc[test])
    assert metrics.root_mean_squared_error(y, ours) <= 1.03 * metrics.root_mean_squared_error(y, tuned)


def test_a_test_table_is_scored_as_scikit_learn_would():
    X, y = load_diabetes(return_X_y=True, as_frame=True)
    tree, test = gaintree.fit(X[:300], y[:300]), X[300:].assign(target=y[300:])
    found, predicted = tree.evaluate(test, by="sex"), tree.predict(test)
    assert found.rmse == pytest.approx(metrics.root_mean_squared_error(y[300:], predicted))
    assert found.mae == pytest.approx(metrics.mean_absolute_error(y[300:], predicted))
    assert found.r2 == pytest.approx(metrics.r2_score(y[300:], predicted))
    assert sum(each.rows for each in found.groups) == sum(each.rows for each in found.details.bins) == 142
    means = test.groupby(tree.apply(test))["target"].mean().to_dict()
    assert {leaf.node: leaf.mean for leaf in found.leaves if leaf.rows} == pytest.approx(means)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"algorithm": "cart"},
        {"algorithm": "id3"},
        {"prune": "reduced-error"},
        {"prune": "pre"},
        {"max_leaves": 4},
        {"force": "0=sex"},
    ],
    ids=str,
)
def test_a_regression_tree_is_saved_and_verified(tmp_path, options):
    source = table("penguins")
    tree = gaintree.fit(source, target="body_mass_g", folds=3, resamples=10, **options)
    assert tree.study().evaluation.r2 > 0.6
    loaded = gaintree.load(tree.save(tmp_path / "model.json"))
    assert loaded.predict(source) == tree.predict(source) == pickle.loads(pickle.dumps(tree)).predict(source)
    assert loaded.study() == tree.study()
    assert gaintree.verify(loaded, source)
    changed = pl.read_csv(source, infer_schema=False).with_columns(
        pl.col("body_mass_g").replace("3750", "3751")
    )
    assert not gaintree.verify(loaded, changed)


def test_a_row_with_a_gap_gets_the_average_of_its_branches():
    tree = gaintree.fit({"x": list("aaab"), "y": [1.0, 1.0, 1.0, 5.0]}, numeric="y", prune="none")
    assert tree.predict({"x": ["a", "b", None, "new"]}) == [1, 5, 2, 2]


def test_findings_of_a_regression_tree():
    chance = np.random.default_rng(0)
    y, noise = chance.normal(size=400), chance.normal(size=400)

    def kinds(rows):
        return [each.kind for each in gaintree.fit(rows).study().findings]

    assert "leak" in kinds({"noise": noise, "in_cents": y * 100, "y": y})
    assert kinds({"noise": noise, "y": y}) == ["no_better_than_mean"]


@pytest.mark.parametrize(
    "option",
    [{"algorithm": "c45"}, {"criterion": "gini"}, {"prune": "error-based"}, {"costs": "a=2"}],
    ids=str,
)
def test_options_for_classes_are_refused(option):
    with pytest.raises(gaintree.GaintreeError, match="is for classes"):
        gaintree.fit(table("penguins"), target="body_mass_g", **option)
