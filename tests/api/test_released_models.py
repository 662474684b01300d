"""A model saved by a released version opens, whole, in every later one. Never remake these files."""

import json
from pathlib import Path

import polars as pl
import pytest
from support import table

import gaintree
from gaintree.storage.model_file import VERSION

MODELS = Path(__file__).parent / "models"


def holds(new, old):
    """Later versions may add members."""
    if isinstance(old, dict):
        return all(key in new and holds(new[key], item) for key, item in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(holds, new, old))
    return new == old


def test_the_current_format_has_a_model_here():
    assert list(MODELS.glob(f"version-{VERSION}-*.json"))


@pytest.mark.parametrize(
    ("name", "splits", "root"), [("vote", 5, "physician-fee-freeze"), ("credit-g", 4, "duration")]
)
def test_version_1(tmp_path, name, splits, root):
    path = MODELS / f"version-1-{name}.json"
    tree, old = gaintree.load(path), json.loads(path.read_bytes())
    assert (tree.record.split_count, tree.node().column.name) == (splits, root)
    assert gaintree.verify(tree, table(name))
    assert root in gaintree.report(tree).html
    again = json.loads(tree.save(tmp_path / "again.json").read_bytes())
    assert holds(again, {key: old[key] for key in ("options", "rows_digest", "record", "study")})


@pytest.mark.parametrize(("name", "root"), [("credit-g", "checking_status"), ("penguins", "species")])
def test_version_2(tmp_path, name, root):
    path = MODELS / f"version-2-{name}.json"
    tree, old = gaintree.load(path), json.loads(path.read_bytes())
    assert tree.node().column.name == root
    assert gaintree.verify(tree, table(name))
    assert root in gaintree.report(tree).html
    again = json.loads(tree.save(tmp_path / "again.json").read_bytes())
    assert holds(again, {key: old[key] for key in ("options", "rows_digest", "record", "study")})


def test_version_1_did_not_say_what_its_weights_were():
    tree = gaintree.load(MODELS / "version-1-grouped.json")
    assert (tree.record.schema.weight_type, tree.node().rows) == ("unknown", 1000)
    columns = ["checking_status", "savings_status", "class"]
    assert gaintree.verify(tree, pl.read_csv(table("credit-g")).group_by(columns).len("n"))


def test_version_1_of_an_imported_tree():
    tree = gaintree.load(MODELS / "version-1-iris.json")
    assert (tree.record.settings.imported, tree.record.settings.share_missing) == (True, False)
    assert not tree.record.schema.weighted
    assert tree.predict([[5.1, 3.5, 1.4, 0.2], [6.3, 3.3, 6.0, 2.5]]) == ["0", "2"]
    assert "scikit-learn" in gaintree.report(tree).html
