"""Each dialect runs in its engine, and gives the leaf, probabilities and prediction of `predict`."""

import random
import subprocess
import sys
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal

import numpy as np
import polars as pl
import pytest
import xgboost as xgb
from imported_trees import mixed_table, new_rows
from sklearn.compose import make_column_transformer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier
from support import table

import gaintree
from gaintree.errors import GaintreeError
from gaintree.export.rules import sql_routing

# Spark takes seconds for any query, so it runs only the tests of what could differ in it.
QUICK = ["sqlite", "duckdb", "postgresql"]
in_quick_engines = pytest.mark.parametrize("engine", QUICK, indirect=True)
NASTY = [
    "it's",
    'a"b',
    "a\\",
    "\\n",
    "a`b",
    "${x}",
    "100%",
    "%s",
    "--c",
    "/*",
    "x\ny",
    "Aa",
    "aa",
    "晴",
    "$row {a}",
]


def sql(tree, dialect, sql_table=None):
    return tree.rules("sql", dialect=dialect, sql_table=sql_table)


def scored(engine, tree, rows, name="data"):
    engine.load(name, rows)
    return engine.run(sql(tree, engine.dialect, name))


def assert_agree(engine, tree, rows, name="data"):
    rows = pl.DataFrame(rows)
    found, expected = scored(engine, tree, rows, name), tree.predictions(rows)
    prediction, *probabilities, leaf = expected.columns[rows.width :]
    names = list(found[0])
    assert names[: rows.width + 2] == ["tree_row", *rows.columns, leaf]
    assert names[-1] == prediction
    assert [row[leaf] for row in found] == expected[leaf].to_list()
    for ours, theirs in zip(names[rows.width + 2 : -1], probabilities, strict=True):
        assert ours.rstrip("_") == theirs
        assert [row[ours] for row in found] == pytest.approx(expected[theirs].to_list(), abs=1e-12)
    if tree.record.schema.is_regression:
        assert [row[prediction] for row in found] == pytest.approx(expected[prediction].to_list(), rel=1e-12)
    else:
        assert [row[prediction] for row in found] == expected[prediction].cast(pl.String).to_list()


def shuffled_with_gaps(frame, odd_text=(), rows=300):
    """Each column is drawn apart from the others. Some cells are NULL, NaN or one of `odd_text`."""
    chance, columns = random.Random(0), []
    for column in frame:
        odd = [
            None,
            *(odd_text if column.dtype == pl.String else [np.nan] if column.dtype.is_float() else []),
        ]
        cells = [chance.choice(odd if chance.random() < 0.15 else column.to_list()) for _ in range(rows)]
        columns.append(pl.Series(column.name, cells, column.dtype))
    return pl.DataFrame(columns)


@pytest.fixture(params=["multiplied", "walked"])
def either_form(request, monkeypatch):
    monkeypatch.setattr(sql_routing, "MOST_MULTIPLIED_NODES", 1 if request.param == "walked" else 1000)


@in_quick_engines
@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("play-tennis", {}),
        ("watermelon-2.0", {"lang": "zh"}),
        ("vote", {"algorithm": "c45", "costs": "republican=5"}),
        ("penguins", {"algorithm": "cart", "costs": "balanced"}),
        ("penguins", {"target": "body_mass_g"}),
        ("penguins", {"target": "body_mass_g", "max_depth": 0}),
    ],
    ids=str,
)
def test_missing_values_and_unseen_categories(engine, either_form, name, options):
    tree, frame = gaintree.fit(table(name), **options), pl.read_csv(table(name), null_values=["NA", "?"])
    odd = ["", "?", "NA", "never seen", "...", " Sunny ", "RAIN."]
    assert_agree(engine, tree, pl.concat([frame, shuffled_with_gaps(frame, odd)]))


def use_a_distant_time_zone(engine):
    if engine.dialect != "sqlite":
        engine.run("SET TIME ZONE 'Asia/Shanghai'")


def test_every_type_of_column(engine, request):
    """Training has the even steps, so the odd ones lie on thresholds."""
    start = datetime(2021, 3, 4, 23, 59, 58)
    steps = range(5)
    frame = pl.DataFrame(
        {
            "single": pl.Series([0.1 * step for step in steps], dtype=pl.Float32),
            "double": [0.1 * step for step in steps],
            "money": [Decimal("1.10") * step for step in steps],
            "count": [10**12 + step for step in steps],
            "day": [date(1969, 12, 30) + timedelta(days=step) for step in steps],
            "moment": [start + timedelta(seconds=0.75 * step) for step in steps],
            "instant": [start.replace(tzinfo=UTC) + timedelta(hours=step) for step in steps],
            "span": [timedelta(hours=20 * step - 30) for step in steps],
            "clock": [time(8 + step, 15) for step in steps],
            "flag": [True, True, False, False, True],
            "code": [1, 20, 300, 4, 5],
            "key": [1e7, 2.0, 12345678.0, 4.0, 0.0005],
            "size": [Decimal(each) for each in ("1.00", "1.25", "1.50", "0.00", "20.00")],
        }
    )
    if engine.dialect == "sqlite":
        frame = frame.drop("span")
    if engine.dialect == "spark":
        frame = frame.cast({"clock": pl.String})
        request.addfinalizer(lambda: engine.run("RESET spark.sql.session.timeZone"))
    use_a_distant_time_zone(engine)
    training = shuffled_with_gaps(frame[::2], rows=400)
    target = random.Random(1).choices("abc", k=400)
    options = {"categorical": "code,key,size", "numeric": "count", "keep": frame.columns}
    tree = gaintree.fit(training, target, algorithm="cart", prune="none", max_depth=7, **options)
    assert tree.record.tested.all() and len(tree.record) > sql_routing.MOST_MULTIPLIED_NODES
    assert_agree(engine, tree, shuffled_with_gaps(frame))


def test_names_and_values_stay_text(engine, either_form):
    names = ["order", 'it\'s "x"; -- `${y}` \\ 100%', "Mixed Case\n天气", "null", "leaf", "node"]
    frame = shuffled_with_gaps(pl.DataFrame(dict.fromkeys(names, NASTY)), rows=60)
    training = frame.with_columns(pl.Series("${class}\\", NASTY * 4))
    force = dict(enumerate(names))
    tree = gaintree.fit(
        training, target="${class}\\", algorithm="cart", prune="none", max_depth=4, force=force, keep=names
    )
    assert tree.record.tested.all()
    assert_agree(engine, tree, frame, "Select 'my' -- 表%")


def test_a_table_in_a_schema(engine):
    tree, frame = gaintree.fit(table("play-tennis")), pl.read_csv(table("play-tennis"))
    engine.load("data", frame)
    mark = "`" if engine.dialect == "spark" else '"'
    schema, name = f"{mark}Sales{mark}", f"{mark}tree_leaves{mark}"
    engine.run(f"ATTACH ':memory:' AS {schema}" if engine.dialect == "sqlite" else f"CREATE SCHEMA {schema}")
    engine.run(f"CREATE TABLE {schema}.{name} AS SELECT * FROM data")
    found = engine.run(sql(tree, engine.dialect, "Sales.tree_leaves"))
    assert len(found) == 14 and all(row["prediction"] == row["Play"] for row in found)


@in_quick_engines
@pytest.mark.parametrize("library", ["scikit-learn", "xgboost"])
def test_imported_trees(engine, either_form, library):
    X, score = mixed_table()
    y = (score > 1).astype(int)
    if library == "xgboost":
        X = X.astype({"sex": "category", "town": "category"})
        model = xgb.XGBClassifier(n_estimators=2, max_depth=4, enable_categorical=True, n_jobs=1).fit(X, y)
        tree = gaintree.from_xgboost(model, X, y, tree=1)
    else:
        encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False), ["sex", "town"]
        columns = make_column_transformer(encoder, remainder="passthrough")
        model = make_pipeline(columns, DecisionTreeClassifier(max_depth=6, random_state=0)).fit(X, y)
        tree = gaintree.from_sklearn(model, X, y)
    assert_agree(engine, tree, new_rows(X, tree, rows=300))


@in_quick_engines
def test_a_tree_thousands_of_levels_deep(engine):
    frame = pl.DataFrame({"x": np.arange(2100) / 7, "y": ["a", "b"] * 1050})
    tree = gaintree.fit(frame, keep="x", algorithm="id3")
    assert tree.record.depth > 2000
    assert_agree(engine, tree, {"x": [*frame["x"][::301], 300.0, None]})


@in_quick_engines
def test_numbers_that_stand_for_missing(engine):
    frame = pl.DataFrame({"x": [1.5, 1.5, 7.5, -999, np.inf], "y": list("aabab")})
    assert_agree(engine, gaintree.fit(frame, missing="-999,inf"), frame)


@in_quick_engines
@pytest.mark.parametrize(
    ("training", "cells", "expected"),
    [
        (["5%", "70%"], [0.7, 70, 0, None], [None, "b", "a", "a"]),
        (["1,5", "2.000,5"], ["1.200", None], [None, "a"]),
        (["1,5", "2.000,5"], [1200.0, None], ["b", "a"]),
        ([1.5, 20.5], ["9.5", "100", None], ["a", "b", "a"]),
    ],
)
def test_a_number_that_could_be_misread_gets_no_results(engine, training, cells, expected):
    tree = gaintree.fit({"x": training, "y": ["a", "b"]})
    found = scored(engine, tree, pl.DataFrame({"x": cells}, strict=False))
    assert [row["prediction"] for row in found] == expected


@pytest.mark.parametrize("engine", ["sqlite"], indirect=True)
def test_sqlite_does_not_take_text_for_zero(engine):
    tree = gaintree.fit({"x": [1.5, 20.5, 20.5], "y": list("abb")})
    found = scored(engine, tree, pl.DataFrame({"x": ["big", "1,200", "NA", "", "3"]}))
    assert [row["prediction"] for row in found] == [None, None, "b", "b", "a"]


@in_quick_engines
def test_too_many_classes_for_a_column_each(engine):
    frame = pl.DataFrame(
        {"x": [f"v{each}" for each in range(2100)], "y": [f"c{each}" for each in range(2100)]}
    )
    found = scored(engine, gaintree.fit(frame, target="y", keep="x", algorithm="id3"), frame[::100])
    assert list(found[0]) == ["tree_row", "x", "y", "leaf", "prediction"]
    assert all(row["prediction"] == row["y"] for row in found)


def test_a_small_tree_is_a_case_without_recursion():
    query = sql(gaintree.fit(table("play-tennis")), "postgresql")
    assert "RECURSIVE" not in query
    assert """WHEN c."Wind" = 'strong' THEN 4  -- no (#4: 100% of 2 rows)""" in query


@pytest.mark.parametrize(
    ("name", "advice"), [("", "such as"), ("a..b", "such as"), ('"a', "such as"), ("Tree_Leaves", "SCHEMA")]
)
def test_a_bad_table_name_is_refused(name, advice):
    with pytest.raises(GaintreeError, match=advice):
        sql(gaintree.fit(table("lenses")), "duckdb", name)


def test_a_dot_within_a_name():
    assert 'FROM "my db"."v1.2")' in sql(gaintree.fit(table("lenses")), None, 'my db."v1.2"')


def test_the_options_are_refused_for_other_forms():
    with pytest.raises(GaintreeError, match="are for SQL"):
        gaintree.fit(table("lenses")).rules("python", dialect="spark")


def test_only_sql_imports_sqlglot():
    code = (
        "import sys, gaintree; gaintree.fit(sys.argv[1]).rules('python'); assert 'sqlglot' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code, table("lenses")], check=True)
