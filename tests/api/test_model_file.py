import json
import random
import subprocess
import sys
from contextlib import suppress
from dataclasses import is_dataclass

import numpy as np
import polars as pl
import pytest
from support import table, write

import gaintree
from gaintree.errors import GaintreeError
from gaintree.export.audit_data import audit_frame, audit_json
from gaintree.export.terminal import audit_view
from gaintree.runtime.files import is_model
from gaintree.storage.json_codec import members
from gaintree.storage.model_file import VERSION, dump_model, load_model
from gaintree.wording.words import Words


def saved(tree, folder):
    tree.save(folder / "model.json")
    return (folder / "model.json").read_bytes()


def assert_same(one, other):
    if is_dataclass(one):
        for name, value in members(one).items():
            assert_same(value, getattr(other, name))
    elif isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other, strict=True)
    else:
        assert one == other


@pytest.mark.parametrize(
    "options", [{}, {"algorithm": "c45"}, {"algorithm": "cart"}, {"prune": "pre"}, {"max_depth": 0}]
)
@pytest.mark.parametrize("name", ["vote", "credit-g", "play-tennis-zh"])
def test_a_model_comes_back_bit_for_bit(name, options, tmp_path):
    tree = gaintree.fit(table(name), folds=2, resamples=5, **options)
    content = saved(tree, tmp_path)
    model = load_model(content, "model.json")
    assert_same(tree.record, model.record)
    assert (model.study, model.rows_digest) == (tree.study(), tree.rows_digest)
    assert dump_model(model) == content
    assert json.loads(content)["version"] == VERSION
    assert max(map(len, content.splitlines())) < 600


def test_one_leaf_and_someone_else_s_tree_come_back(tmp_path):
    from sklearn.tree import DecisionTreeClassifier

    random = np.random.default_rng(0)
    x, y = np.where(random.random((80, 3)) < 0.2, np.nan, random.random((80, 3))), random.integers(0, 3, 80)
    foreign = gaintree.from_sklearn(DecisionTreeClassifier(random_state=0).fit(x, y), x, y)
    for tree in foreign, gaintree.fit(write(tmp_path, "x,y / p,a / q,a / p,a"), algorithm="c45"):
        assert_same(tree.record, load_model(saved(tree, tmp_path), "m").record)


@pytest.fixture(scope="module", params=["id3", "cart"])
def sample(request, tmp_path_factory):
    """A table with every kind of column, and its model."""
    random, folder = np.random.default_rng(1), tmp_path_factory.mktemp("sample")
    columns = {
        "c": ["p", "q", "r", ""],
        "n": ["1.5", "2.5", "7", ""],
        "d": ["2020-01-01", "2021-03-04"],
        "y": list("ab"),
    }
    pl.DataFrame({name: random.choice(values, 40) for name, values in columns.items()}).write_csv(
        folder / "t.csv"
    )
    tree = gaintree.fit(folder / "t.csv", algorithm=request.param, prune="none", max_depth=3, resamples=5)
    return folder / "t.csv", saved(tree, folder)


def edited(content, path, change):
    data = place = json.loads(content)
    for key in path[:-1]:
        place = place[key]
    place[path[-1]] = change(place[path[-1]])
    return json.dumps(data).encode()


@pytest.mark.parametrize(
    ("path", "change", "message"),
    [
        (["version"], lambda _: 99, "has model format 99.*Upgrade"),
        (["version"], lambda _: "1", "damaged: version"),
        (["format"], lambda _: "other", "not a gaintree model"),
        (["record"], lambda _: {}, r"record\.schema is missing"),
        (["record", "nodes", "depth"], lambda old: old[:-1], "wrong length"),
        (["record", "nodes", "counts", 1], lambda old: old[:-1], "differ in length"),
        (["record", "nodes", "first_child", 0], lambda _: 0, "do not form a tree"),
        (["record", "nodes", "parent", 1], lambda _: 1, "do not form a tree"),
        (["record", "nodes", "attribute", 0], lambda _: 99, "out of range"),
        (["record", "nodes", "share"], lambda old: [0] * len(old), "nowhere to go"),
        (["record", "cells", "label", 0], lambda _: 2**20, "too large"),
        (["record", "scores", "gain", 0, 0], lambda _: None, r"scores\.gain cannot be read"),
        (["study", "importance"], lambda _: [], "study does not fit"),
    ],
)
def test_damage_is_named(sample, path, change, message):
    with pytest.raises(GaintreeError, match=f"^m.json .*{message}"):
        load_model(edited(sample[1], path, change), "m.json")


def test_a_file_cut_short_or_garbled(sample):
    content = sample[1]
    garbled = content.replace(b'"p"', b'"\xff"'), content[:60] + b"[" * 100_000
    for broken in (*(content[:end] for end in range(0, len(content) - 2, 997)), *garbled):
        with pytest.raises(GaintreeError, match=r"damaged|not a gaintree model"):
            load_model(broken, "m.json")


def test_any_edit_is_refused_or_harmless(sample, tmp_path):
    source, content = sample
    chance, outcomes = random.Random(0), set()
    for _ in range(600):
        place, path = json.loads(content)["record"], ["record"]
        while isinstance(place, dict | list) and place and (len(path) < 3 or chance.random() < 0.9):
            path.append(chance.choice(list(place) if isinstance(place, dict) else range(len(place))))
            place = place[path[-1]]
        value = chance.choice([-1, 0, 1, 2, 3, 7, 10**6, 2**62, 1e300, None, [], "x", True])
        (model := tmp_path / "edited.json").write_bytes(edited(content, path, lambda _, value=value: value))
        try:
            tree = gaintree.load(model)
        except GaintreeError:
            outcomes.add("refused")
            continue
        outcomes.add("loaded")
        with suppress(GaintreeError), np.errstate(all="ignore"):
            assert len(tree.predict(source)) == 40
            list(audit_json(tree.record)), audit_frame(tree.record), tree.rules(), tree.rules("sql")
            audit_view(tree.record, Words(), 0, study=tree.study())
    assert outcomes == {"refused", "loaded"}


@pytest.mark.parametrize(
    ("part", "field"), [("scores", "gain"), ("scores", "threshold"), ("nodes", "threshold")]
)
def test_an_edited_number_loads_so_that_verify_can_name_it(tmp_path, part, field):
    path = write(tmp_path, "x,y / 2,low / 4,low / 6,high / 8,high")
    place = ["record", part, field, 0] + [0] * (part == "scores")
    content = edited(saved(gaintree.fit(path), tmp_path), place, lambda old: old + 0.01)
    (tmp_path / "model.json").write_bytes(content)
    mismatch = gaintree.verify(tmp_path / "model.json", path).mismatch
    assert (mismatch.node, mismatch.field) == (0, field)


def test_a_model_is_known_by_its_head(sample):
    resaved = b"\xef\xbb\xbf" + json.dumps(json.loads(sample[1]), sort_keys=True, indent=1).encode()
    assert is_model(sample[1][:100]) and is_model(resaved[:100])
    assert len(load_model(resaved, "m").record) > 1
    assert not any(map(is_model, [b"", b"a,b\n1,2", b'[{"format": "gaintree-model"}]', b'{"format": ["x"]}']))
    probe = "import sys, gaintree.runtime.files; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", probe], check=False).returncode == 0
