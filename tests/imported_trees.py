"""Tables and checks for the tests of other libraries' trees."""

import numpy as np
import pandas as pd

import gaintree
from gaintree.wording.import_text import import_sentences
from gaintree.wording.words import Words


def mixed_table(rows=300, seed=0):
    """Numbers and categories, some with gaps, and a noisy score that depends on all of them."""
    random = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "age": random.normal(40, 12, rows).round(1),
            "fare": random.lognormal(2, 1, rows),
            "count": random.integers(-2, 4, rows),
            "sex": random.choice(["female", "male"], rows),
            "town": random.choice(list("abcdefg"), rows),
        }
    )
    X["age"] = X["age"].mask(random.random(rows) < 0.2)
    X["town"] = X["town"].mask(random.random(rows) < 0.1)
    score = (
        (X["age"].fillna(70) - 45) / 15 - np.log(X["fare"]) / 2 + X["count"] / 3 + 1.5 * (X["sex"] == "male")
    )
    return X, (score + 2 * X["town"].isin(["b", "e", np.nan]) + random.normal(0, 0.5, rows)).to_numpy()


def new_rows(X, tree, unseen=True, gaps=True, rows=1500):
    """Mixtures of the table's cells, of values on and beside each threshold, of gaps and new categories."""
    random, record, columns = np.random.default_rng(1), tree.record, {}
    for name in X:
        cells = X[name].dropna().tolist()
        if X[name].dtype.kind in "if":
            tested = [at for at, each in enumerate(record.schema.names) if each == name]
            cuts = record.nodes.threshold[np.isin(record.nodes.attribute, tested)]
            cuts = cuts[np.abs(cuts) < 1e30]
            if any(record.schema.attributes[at].missing for at in tested):
                cuts = cuts[np.abs(cuts) > 1e-30]  # With zero_as_missing, LightGBM takes these for 0 too.
            edges = [*cuts, *np.nextafter(cuts, np.inf), *cuts.round(3)]
            cells = [*cells, *edges * 20, *[min(cells) / 2, max(cells) * 3] * 10]
        elif unseen:
            cells += ["new"] * 40
        cells += [np.nan] * 30 * gaps
        dtype = X[name].dtype if not unseen and X[name].dtype == "category" else None
        columns[name] = pd.Series([cells[at] for at in random.integers(len(cells), size=rows)], dtype=dtype)
        if X[name].dtype == "category":
            columns[name] = columns[name].astype("category")
    return pd.DataFrame(columns)


def assert_same_leaves(ours, theirs):
    """The ids differ, but each of ours must stand for one of theirs."""
    assert len(set(zip(ours, theirs, strict=True))) == len(set(ours)) == len(set(theirs))


def notes_of(tree):
    assert all(map(str, import_sentences(tree.record, Words("zh"))))
    return " ".join(map(str, import_sentences(tree.record, Words())))


def assert_round_trip(tree, folder, X, y, weights=None):
    """It is saved whole, and verifies against its rows in any order, but not against others."""
    loaded, y = gaintree.load(tree.save(folder / "model.json")), np.asarray(y)
    assert loaded.predict(X) == tree.predict(X)
    assert notes_of(loaded) == notes_of(tree)
    backwards = None if weights is None else weights[::-1]
    found = gaintree.verify(loaded, X[::-1], y=y[::-1], weight=backwards)
    assert found, str(found)
    assert not gaintree.verify(loaded, X, y=y[::-1], weight=weights)
    assert not gaintree.verify(loaded, X[:-9], y=y[:-9], weight=None if weights is None else weights[:-9])
