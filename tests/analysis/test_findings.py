"""Planted faults are found, and clean tables are left alone."""

import numpy as np
import polars as pl
import pytest
from support import table

import gaintree

SEEDS = range(5)


def signal(seed, rows=300, agreement=0.85):
    """A class that one column mostly decides, beside three columns of noise."""
    chance = np.random.default_rng(seed)
    good = chance.random(rows) < 0.5
    columns = {f"noise{at}": chance.choice(list("abc"), rows) for at in range(2)}
    columns["size"] = chance.normal(size=rows).round(2)
    columns["signal"] = np.where(good ^ (chance.random(rows) > agreement), "up", "down")
    return chance, good, columns


def findings(columns, good, **options):
    options = {"algorithm": "id3"} | options
    frame = pl.DataFrame(columns | {"class": np.where(good, "yes", "no")})
    return {each.kind: each for each in gaintree.fit(frame, folds=0, **options).study().findings}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("form", ["category", "number", "present only for one class"])
def test_a_leak(seed, form):
    chance, good, columns = signal(seed)
    columns["refund"] = {
        "category": np.where(good, "paid", "none"),
        "number": good * 50 + chance.random(len(good)),
        "present only for one class": np.where(good, chance.random(len(good)), np.nan),
    }[form]
    assert findings(columns, good)["leak"].fields["attribute"] == "refund"


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize(("rows", "agreement"), [(100, 0.65), (300, 0.6), (300, 0.85), (1000, 0.8)])
def test_a_noise_column_with_many_values(seed, rows, agreement):
    chance, good, columns = signal(seed, rows, agreement)
    columns["branch"] = [f"b{code}" for code in chance.integers(30, size=rows)]
    assert findings(columns, good)["many_values"].fields["attribute"] == "branch"


@pytest.mark.parametrize("seed", SEEDS)
def test_a_noise_column_with_many_values_does_not_win_in_the_default_tree(seed):
    chance, good, columns = signal(seed, 300, 0.7)
    columns["branch"] = [f"b{code}" for code in chance.integers(50, size=300)]
    root = gaintree.fit(columns | {"class": np.where(good, "yes", "no")}).node()
    assert root.winner.name == "signal"
    beaten = root.candidate("branch").gain > root.winner.gain
    assert ("too small to justify" in " ".join(repr(root).split())) == beaten


@pytest.mark.parametrize("seed", SEEDS)
def test_a_near_copy(seed):
    chance, good, columns = signal(seed)
    columns["echo"] = np.where((columns["signal"] == "up") ^ (chance.random(len(good)) < 0.03), "u", "d")
    fields = findings(columns, good)["near_copy"].fields
    assert {fields["attribute"], fields["rival"]} == {"signal", "echo"}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("agreement", [0.9, 0.95])
def test_one_strong_clean_signal_gets_none(seed, agreement):
    _, good, columns = signal(seed, 500, agreement)
    assert findings(columns, good) == {}


def test_a_number_that_gives_away_three_classes():
    score = np.random.default_rng(0).random(90)
    frame = pl.DataFrame({"score": score, "grade": np.array(list("cba"))[(score * 3).astype(int)]})
    assert [each.kind for each in gaintree.fit(frame).study().findings] == ["leak"]


def test_noise_among_few_patterns_is_no_contradiction_but_flipped_copies_are():
    _, good, columns = signal(0, 500, 0.9)
    assert findings({name: cells for name, cells in columns.items() if name != "size"}, good) == {}
    doubled = {name: np.append(cells, cells[:40]) for name, cells in columns.items()}
    assert "contradiction" in findings(doubled, np.append(good, ~good[:40]))


@pytest.mark.parametrize("name", ["lenses", "mushroom"])
def test_textbook_tables_get_few(name):
    assert len(gaintree.fit(table(name), folds=0).study().findings) <= 3


def test_faults_of_the_table():
    good = np.arange(200) < 10
    gappy = np.where(np.arange(200) % 2, np.arange(200) % 5, np.nan)
    found = findings({"gappy": gappy}, good)
    assert found["imbalance"].fields == {"label": "yes", "share": 0.05, "rows": 10}
    assert found["missing"].fields["share"] == 0.5
    assert found["contradiction"].fields["rows"] == 10


def test_telling_gaps_do_not_excuse_many_values():
    study = gaintree.fit(table("titanic"), folds=0, max_depth=2).study()
    assert (study.findings[0].kind, study.findings[0].fields["attribute"]) == ("many_values", "Cabin")
    assert study.splits[2].stability.p_value > 0.05


def test_trees_of_noise():
    kinds = []
    for seed in SEEDS:
        chance, _, columns = signal(seed)
        frame = pl.DataFrame(columns | {"class": np.where(chance.random(300) < 0.25, "yes", "no")})
        kinds += [each.kind for each in gaintree.fit(frame, algorithm="id3").study().findings]
    assert kinds.count("no_skill") == len(SEEDS)
    assert kinds.count("chance") >= len(SEEDS) - 1


def test_a_tie_at_the_root():
    found = findings({"a": list("ppqq"), "b": list("uvuv")}, np.array([1, 0, 0, 1]) == 1)
    assert (found["tie"].nodes, found["tie"].fields["rival"]) == ((0,), "b")


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("numeric", [False, True])
@pytest.mark.parametrize(("wrong", "gaps"), [(5, 0), (15, 0), (0, 0.4), (5, 0.1)])
def test_a_leak_with_slips_or_gaps(seed, numeric, wrong, gaps):
    chance, good, columns = signal(seed, 500, 0.75)
    told = good ^ (np.arange(500) < wrong)
    cells = (told * 50 + chance.random(500) if numeric else np.where(told, "paid", "none")).tolist()
    columns["refund"] = [None if chance.random() < gaps else cell for cell in cells]
    found = findings(columns, good)
    assert found["leak"].fields["attribute"] == "refund"
    assert found.keys() <= {"leak", "missing"}


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("distance", [2, 3])
def test_one_strong_measurement_gets_none(seed, distance):
    chance, good, columns = signal(seed, 400)
    columns["signal"] = (good * distance + chance.normal(size=400)).round(2)
    assert findings(columns, good) == {}


def test_a_few_heavy_rows_are_no_leak():
    chance, good, columns = signal(0, 200, 0.5)
    columns["w"] = 10 ** chance.uniform(-6, 6, 200)
    assert "leak" not in findings(columns, good, weight="w")


def test_a_strong_root_hides_nothing_where_other_columns_matter():
    tree = gaintree.fit(table("titanic"), target="Survived", algorithm="id3", folds=0)
    assert "few_rows" in [each.kind for each in tree.study().findings]


def test_faults_of_the_table_are_counted_in_all_its_rows():
    good = np.arange(200) < 12
    assert findings({"x": np.arange(200) % 7}, good, prune="pre")["imbalance"].fields["rows"] == 12
    grouped = {"x": ["a", "b", None], "n": [1, 19, 80]}
    assert findings(grouped, np.array([1, 0, 0]) == 1, weight="n")["missing"].fields["share"] == 0.8
