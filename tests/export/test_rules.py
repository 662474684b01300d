"""The exported SQL and Python are run, and must class every row as `predict` does."""

import csv
import random
import re
import sqlite3
from contextlib import closing
from datetime import date, datetime, timedelta

import duckdb
import polars as pl
import pytest
from support import table, write

import gaintree
from gaintree.errors import GaintreeError
from gaintree.export.rules import tree_tables
from gaintree.model.sql_dialects import PORTABLE

ALGORITHMS = ["id3", "c45", "cart"]
NASTY = [
    "08:15",
    "<30",
    "R&D",
    "a|b",
    "*x*",
    'a"b',
    "it's",
    "a\\b",
    "<script>",
    "=1+1",
    "x\ny",
    "--c",
    "$row {a}",
]


def read(path, delimiter=","):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def save(path, rows, delimiter=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path


def in_sqlite(query, rows):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE data ({', '.join(map(PORTABLE.identifier, rows[0]))})")
        database.executemany(f"INSERT INTO data VALUES ({','.join('?' * len(rows[0]))})", map(values, rows))
        return [row[-1] for row in database.execute(query)]


def values(row):
    return [str(cell) if isinstance(cell, date) else cell for cell in row.values()]


def in_duckdb(query, source):
    with duckdb.connect(config={"threads": 1}) as database:
        if isinstance(source, pl.DataFrame):
            database.register("data", source.to_arrow())
        else:
            database.execute(
                "CREATE TABLE data AS FROM read_csv(?, header = true, sample_size = -1)", [str(source)]
            )
        return [row[-1] for row in database.execute(query).fetchall()]


def in_python(code, rows):
    module = {}
    exec(compile(code.encode(), "rules.py", "exec"), module)
    return [module["predict"](row) for row in rows]


def assert_agree(tree, source, delimiter=","):
    """A file is loaded naively: as text in SQLite and Python, and with guessed types in DuckDB."""
    rows = source.to_dicts() if isinstance(source, pl.DataFrame) else read(source, delimiter)
    expected, query = tree.predict(source), tree.rules("sql")
    if tree.record.schema.is_regression:
        expected = pytest.approx(expected, rel=1e-12)
    assert in_python(tree.rules("python"), rows) == expected
    assert in_sqlite(query, rows) == expected
    assert in_duckdb(query, source) == expected
    return expected


def with_gaps(rows, tree, seed=0):
    """The rows, then copies with missing cells and unseen categories."""
    chance, altered = random.Random(seed), [dict(row) for row in rows]
    for row in altered:
        for column in tree.record.schema.attributes:
            if chance.random() < 0.2:
                row[column.name] = chance.choice(["", "?", "NA", "" if column.ordered else "never seen"])
    return rows + altered


@pytest.mark.parametrize("algorithm", ALGORITHMS)
@pytest.mark.parametrize("name", ["vote", "titanic", "lenses", "watermelon-2.0a"])
def test_code_agrees_with_predict(name, algorithm, tmp_path):
    tree = gaintree.fit(table(name), algorithm=algorithm)
    assert_agree(tree, table(name))
    assert_agree(tree, save(tmp_path / "gaps.csv", with_gaps(read(table(name)), tree)))


def test_true_and_false_are_numbers_in_a_column_of_numbers(tmp_path):
    tree = gaintree.fit({"hot": [0, 0, 1, 1, 1], "class": list("aabbb")})
    rows = [{"hot": False, "other": "x"}, {"hot": True, "other": "y"}, {"hot": None, "other": "z"}]
    assert assert_agree(tree, pl.DataFrame(rows)) == ["a", "b", "b"]
    assert assert_agree(tree, save(tmp_path / "one-hot.csv", rows)) == ["a", "b", "b"]


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_code_agrees_on_adult_test(algorithm):
    assert len(set(assert_agree(gaintree.fit(table("adult"), algorithm=algorithm), table("adult-test")))) == 2


def test_a_tree_thousands_of_levels_deep(tmp_path):
    rows = [{"x": f"{each / 7:.3f}", "y": "ab"[each % 2]} for each in range(3000)]
    tree = gaintree.fit(save(tmp_path / "deep.csv", rows), keep="x", algorithm="id3")
    assert tree.record.depth > 2000
    assert_agree(tree, save(tmp_path / "some.csv", [*rows[::101], rows[-1], {"x": "", "y": "a"}]))
    assert tree.rules().count("IF ") == 3000


def test_the_deepest_tree_that_is_nested(tmp_path):
    rows = [{"x": each + 0.25, "y": "ab"[each % 2]} for each in range(tree_tables.MOST_NESTED_LEVELS + 1)]
    tree = gaintree.fit(save(tmp_path / "deep.csv", rows), keep="x")
    assert tree.record.depth == tree_tables.MOST_NESTED_LEVELS and "THEN CASE" in tree.rules("sql")
    assert_agree(tree, tmp_path / "deep.csv")


@pytest.fixture(params=["nested", "walked"])
def either_form(request, monkeypatch):
    if request.param == "walked":
        monkeypatch.setattr(tree_tables, "MOST_NESTED_NODES", 0)


def test_at_the_printed_threshold(either_form):
    chance = random.Random(1)
    numbers = [chance.uniform(-1, 1) * 10 ** chance.randint(-8, 12) for _ in range(40)] + [
        1.0,
        1.0000000000000004,
    ]
    frame = pl.DataFrame({"x": sorted(numbers), "y": ["a", "b", "c"] * 14})
    tree = gaintree.fit(frame, keep="x")
    printed = [float(each) for each in re.findall(r"x ≤ (\S+)", tree.rules())]
    assert len(printed) == 41
    assert assert_agree(tree, pl.DataFrame({"x": printed})) == frame["y"][:-1].to_list()


@pytest.mark.parametrize("order", [["a", "b", "c"], ["c", "b", "a"]])
def test_tied_classes_go_to_the_first(either_form, tmp_path, order):
    path = write(tmp_path, "x,z,y / p,1,a / q,1,b / r,1,c / p,1,a / q,1,b / r,1,c")
    tree = gaintree.fit(path, class_order=order)
    assert assert_agree(tree, write(tmp_path, "x,z / ,1 / new,1", "new.csv")) == [order[0]] * 2


@pytest.mark.parametrize("algorithm", ["id3", "cart"])
def test_nasty_names_and_values_stay_text(either_form, tmp_path, algorithm):
    names = ['it\'s "x"; --', "class", "tree_row", "coding: none"]
    rows = [
        dict(zip(names, (value, "pq"[side], side * 2.5, NASTY[(place + side) % len(NASTY)]), strict=True))
        for place, value in enumerate(NASTY)
        for side in (0, 1, 0, 1)
    ]
    tree = gaintree.fit(
        save(tmp_path / "nasty.csv", rows), target=names[-1], algorithm=algorithm, prune="none"
    )
    assert set(assert_agree(tree, tmp_path / "nasty.csv")) == set(NASTY)
    assert_agree(tree, save(tmp_path / "gaps.csv", with_gaps(rows, tree)))
    assert all(value.replace("\n", " ") in tree.rules() for value in NASTY)


@pytest.mark.parametrize(
    "form", ["{0:%Y-%m-%d}", "{0:%Y-%m-%dT%H:%M:%S}", "{0:%d/%m/%Y}", "{0.month}/{0.day}/{0.year} {0:%H:%M}"]
)
def test_dates_as_text(either_form, tmp_path, form):
    moments = [datetime(2020, 1, 1) + timedelta(days=3 * each, minutes=67 * each) for each in range(60)]
    rows = [{"when": form.format(at), "y": "ab"[each // 9 % 2]} for each, at in enumerate(moments)]
    tree = gaintree.fit(save(tmp_path / "dates.csv", rows), keep="when")
    assert tree.record.schema.attributes[0].kind.startswith("date")
    assert_agree(tree, save(tmp_path / "gaps.csv", with_gaps(rows, tree)))


@pytest.mark.parametrize("step", [timedelta(days=2), timedelta(seconds=2)])
def test_typed_dates_at_the_threshold(either_form, step):
    start = date(2021, 3, 4) if step.days else datetime(2021, 3, 4, 23, 59, 55)
    tree = gaintree.fit(
        pl.DataFrame({"on": [start + step * n for n in range(6)], "y": list("aabbaa")}), keep="on"
    )
    rows = pl.DataFrame({"on": [start + step / 2 * n for n in range(12)] + [None]})
    assert "".join(assert_agree(tree, rows)) == "aaaabbbbaaaaa"


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["0,5", "1,25", "1.200,5", "-3,5"], {}),
        (["$1,200.50", "$3.25", "$14", "$9,000"], {}),
        (["1,200.5", "3.25", "14", "9,000"], {}),
        (["12%", "7.5%", "80%", "3%"], {}),
        (["1.5", "-999", "4", "7"], {"missing": "-999"}),
        (["red", "unknown", "blue", "green"], {"missing": "unknown"}),
        (["yes", "Yes ", "no", "NO"], {}),
        (["1.50", "2.0", "3", "4.25"], {"categorical": "x"}),
        (["NA", "EU", "US", "None"], {}),
    ],
)
def test_cells_as_the_training_table_had_them(tmp_path, cells, options):
    rows = [{"x": cell, "y": "abcd"[place]} for place, cell in enumerate(cells) for _ in range(place + 2)]
    path = save(tmp_path / "cells.csv", rows, ";")
    assert len(set(assert_agree(gaintree.fit(path, **options), path, ";"))) > 1


def test_one_leaf(tmp_path):
    path = write(tmp_path, "x,y / p,a / q,a / r,a")
    tree = gaintree.fit(path)
    assert assert_agree(tree, path) == ["a"] * 3
    assert tree.rules().startswith("ALWAYS y = a")


def test_code_in_chinese():
    assert_agree(gaintree.fit(table("play-tennis-zh"), lang="zh"), table("play-tennis-zh"))


@pytest.mark.parametrize("name", ["c", "s", "t", "node", "marker", "missing", "prediction"])
def test_a_column_named_like_a_part_of_the_query(either_form, tmp_path, name):
    path = write(tmp_path, f"{name},w,y / 0,p,a / 1,p,b / 0,q,b / 1,q,b / 1,p,b / ,p,a / 0,,a / 0,p,a")
    assert_agree(gaintree.fit(path), path)


def test_a_time_of_day_under_a_date_threshold():
    tree = gaintree.fit(pl.DataFrame({"on": [date(2020, 1, day) for day in (1, 1, 5, 5)], "y": list("aabb")}))
    assert assert_agree(tree, pl.DataFrame({"on": [datetime(2020, 1, 3, hour) for hour in (0, 10)]})) == [
        "a",
        "b",
    ]


def test_text_merges_conditions_and_gives_support_and_confidence(tmp_path):
    path = write(tmp_path, "x,y / 1.5,a / 1.5,a / 3.5,b / 3.5,b / 3.5,b / 3.5,a / 5.5,c / 5.5,c")
    lines = gaintree.fit(path).rules().splitlines()
    assert "IF 2.5 < x ≤ 4.5 THEN y = b  [#4: 4 rows, support 50%, confidence 75%]" in lines


def test_text_says_what_an_empty_branch_does():
    text = gaintree.fit(table("watermelon-2.0")).rules()
    assert "纹理 = 清晰 and 根蒂 = 稍蜷 and 色泽 = 浅白 THEN 好瓜 = 是  [empty branch" in text


def test_an_unknown_form_is_refused():
    with pytest.raises(GaintreeError, match="Choose from text, sql, python"):
        gaintree.fit(table("lenses")).rules("java")


@pytest.mark.parametrize("name", ["true", "FALSE", "null"])
def test_columns_named_like_constants(tmp_path, name):
    path = write(tmp_path, f"{name},n,y / p,1.5,a / q,1.5,b / p,2.5,b / q,2.5,b / ,1.5,b / p,1.5,a")
    assert set(assert_agree(gaintree.fit(path), path)) == {"a", "b"}


def test_numbers_with_a_unit(tmp_path):
    path = write(tmp_path, "income,y / 125K,a / 100K,a / 70K,b / 95K,b")
    assert assert_agree(gaintree.fit(path), path) == list("aabb")


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("credit-g", {"costs": "bad=5"}),
        ("penguins", {"costs": "balanced"}),
        ("penguins", {"target": "body_mass_g"}),
        ("penguins", {"target": "bill_depth_mm", "max_depth": 0}),
        ("credit-g", {"target": "credit_amount", "prune": "none"}),
    ],
    ids=str,
)
def test_costs_and_regression(tmp_path, name, options):
    tree = gaintree.fit(table(name), **options)
    assert_agree(tree, save(tmp_path / "rows.csv", with_gaps(read(table(name))[:120], tree)))
