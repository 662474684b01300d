"""A column means the same when it is fetched, when it is counted in place, and in the exported SQL."""

from datetime import datetime

import numpy as np
import pandas as pd
import polars as pl
import pytest
from engine_tables import assert_same_record, few_values

import gaintree

CLASS = "CASE WHEN i % 4 < 2 THEN 'p' ELSE 'q' END AS y"
LETTER = "(ARRAY['a', 'b', 'A', 'B'])[i % 4 + 1]"
DAYS = pd.to_datetime(["2024-01-01", "2024-02-01", "2024-03-01", "2024-04-01"] * 25)


def assert_one_meaning(source, dialect, run, **reading):
    tree = gaintree.fit(source, **reading)
    assert tree.evaluate(source, **reading).accuracy == 1
    assert_same_record(gaintree.fit(source, fetch_rows=0, **reading), tree)
    rows = run(tree.rules("sql", dialect=dialect, sql_table="typed"))
    assert [row[-1] for row in rows] == tree.predict(source, **reading)


@pytest.mark.parametrize(
    "cell",
    [
        *(
            f"CAST(TIMESTAMP '2024-01-01 08:00' + TO_HOURS(i % 4) AS TIMESTAMP_{unit})"
            for unit in ("NS", "MS", "S")
        ),
        f"{LETTER} COLLATE NOCASE",
        "(ARRAY[INTERVAL 361 DAY, INTERVAL 362 DAY, INTERVAL 1 YEAR, INTERVAL 2 YEAR])[i % 4 + 1]",
    ],
)
def test_in_duckdb(cell):
    connection = pytest.importorskip("duckdb").connect()
    connection.execute(f"CREATE TABLE typed AS SELECT {cell} AS x, {CLASS} FROM range(400) AS r(i)")
    assert_one_meaning(connection.table("typed"), "duckdb", lambda sql: connection.execute(sql).fetchall())


@pytest.mark.parametrize(
    "cell",
    [
        "CAST('10.0.0.' || i % 4 AS inet)",
        "int4range(i % 4, 9)",
        "ARRAY[i % 4, 1]",
        f"CAST({LETTER} AS char(3))",
        f"{LETTER} COLLATE any_case",
        "AGE(DATE '2024-01-01', DATE '2020-01-01' - 200 * (i % 4))",
    ],
)
def test_in_postgresql(postgres_url, cell):
    import psycopg

    with psycopg.connect(postgres_url, autocommit=True) as connection:
        connection.execute(
            "CREATE COLLATION IF NOT EXISTS any_case "
            "(provider = icu, locale = 'und-u-ks-level2', deterministic = false); "
            "DROP TABLE IF EXISTS typed; "
            f"CREATE TABLE typed AS SELECT {cell} AS x, {CLASS} FROM generate_series(1, 400) AS i"
        )
        assert_one_meaning(
            postgres_url, "postgresql", lambda sql: connection.execute(sql).fetchall(), query="typed"
        )


@pytest.mark.parametrize("cell", ["PARSE_JSON(STRING(ARRAY(i % 4)))", "MAKE_YM_INTERVAL(1, INT(i % 4))"])
def test_in_spark(spark, cell):
    # The gaps are all in class p, which a row with a gap is predicted to have.
    frame = spark.range(401).toDF("i").selectExpr(f"IF(i % 36 = 0, NULL, {cell}) AS x", CLASS)
    frame.createOrReplaceTempView("typed")
    assert_one_meaning(frame, "spark", lambda sql: spark.sql(sql).drop("x").collect())


@pytest.mark.parametrize("fetch_rows", [None, 0])
@pytest.mark.parametrize("kind", ["DATE", "TIMESTAMP"])
def test_an_infinite_date_is_refused_even_outside_the_sample(kind, fetch_rows):
    day = f"CAST(IF(i = 7, 'infinity', '2024-01-0' || (1 + i % 4)) AS {kind})"
    relation = (
        pytest.importorskip("duckdb").connect().sql(f"SELECT {day} AS day, {CLASS} FROM range(50000) AS r(i)")
    )
    place = "Column" if fetch_rows == 0 else "Row 8, column"
    with pytest.raises(gaintree.GaintreeError, match=f"^{place} 'day': the date is infinite"):
        gaintree.fit(relation, fetch_rows=fetch_rows)


@pytest.mark.parametrize("engine", ["sqlite", "lazy"])
def test_a_column_is_empty_only_if_it_is_so_in_the_whole_table(stored, engine):
    frame = few_values(50_000)
    nothing = pl.Series([None] * len(frame), dtype=pl.String)
    rare = {
        "flag": nothing.clone().scatter([5, 6], ["on", "off"]),
        "marked": nothing.clone().scatter(7, "N/A"),
    }
    frame = frame.with_columns(**rare).select(pl.exclude("class"), "class")
    tree = gaintree.fit(stored(engine, frame)[0], fetch_rows=0, max_depth=1)
    assert_same_record(tree, gaintree.fit(frame, max_depth=1))
    assert [each.column for each in tree.record.set_aside] == ["marked"]


def table_of(cells):
    return pd.DataFrame({"x": cells, "y": list("ppqq") * 25})


def parts_of(folder, *frames):
    for number, frame in enumerate(frames):
        frame.to_parquet(folder / f"part-{number}.parquet")
    return folder


WAITS, SWITCHES = pd.to_timedelta([1, 2, 3, 4] * 25, "h"), [True, True, False, False] * 25
SIZES = pd.Categorical(["S", "M", "L", "XL"] * 25, ["S", "M", "L", "XL"], ordered=True)
UNLIKE_PARTS = {
    "seconds": ([table_of(WAITS.astype("m8[s]"))], table_of(WAITS)),
    "units": (
        [table_of(WAITS.astype(f"m8[{unit}]")) for unit in ("ns", "us")],
        pd.concat([table_of(WAITS)] * 2),
    ),
    "no dates": ([table_of(np.nan), table_of(DAYS)], pd.concat([table_of(pd.NaT), table_of(DAYS)])),
    "no truths": ([table_of(SWITCHES), table_of(np.nan)], pd.concat([table_of(SWITCHES), table_of(None)])),
    "no sizes": (
        [table_of(None), table_of(SIZES)],
        table_of(SIZES).reindex(range(-100, 100)).assign(y=list("ppqq") * 50),
    ),
    "no rows": ([pd.DataFrame(), table_of(DAYS)], table_of(DAYS)),
    "an index": (
        [table_of(DAYS), table_of(DAYS).iloc[[0, 1, 5, 7]]],
        table_of(DAYS).iloc[[*range(100), 0, 1, 5, 7]],
    ),
}


@pytest.mark.parametrize("fetch_rows", [None, 0])
@pytest.mark.parametrize("name", UNLIKE_PARTS)
def test_parts_that_pandas_typed_differently_are_one_table(tmp_path, name, fetch_rows):
    parts, whole = UNLIKE_PARTS[name]
    assert_same_record(gaintree.fit(parts_of(tmp_path, *parts), fetch_rows=fetch_rows), gaintree.fit(whole))


@pytest.mark.parametrize("other", [DAYS.tz_localize("UTC"), range(100)])
def test_parts_whose_types_cannot_be_joined_are_refused(tmp_path, other):
    with pytest.raises(gaintree.GaintreeError, match=r"Column 'x' is Datetime.*part-0.parquet, but .*part-1"):
        gaintree.fit(parts_of(tmp_path, table_of(DAYS), table_of(other)))


STEP = pl.int_range(1200, eager=True) % 4
POLARS_PARTS = {
    "NaN": [{"x": (STEP * 1.5).scatter(range(0, 1200, 9), np.nan)}] * 2,
    "letter case": [{"a": STEP % 2, "A": STEP}] * 2,
    "no type": [{"n": [None] * 1200, "*": STEP}, {"n": [None] * 1200, "*": STEP * 1.0}],
    "wide numbers": [{"x": STEP.cast(pl.UInt64)}, {"x": STEP}],
    "enums": [{"x": STEP.cast(pl.String).cast(pl.Enum([*"0123", last]))} for last in "ab"],
    "far dates": [{"x": (STEP + 2_900_000).cast(pl.Date)}, {"x": (STEP * 10**15).cast(pl.Datetime("ns"))}],
}


@pytest.mark.parametrize("name", POLARS_PARTS)
def test_parts_that_polars_wrote_are_counted_as_they_are_fetched(tmp_path, name):
    for number, columns in enumerate(POLARS_PARTS[name]):
        pl.DataFrame({**columns, "y": STEP > 1}).write_parquet(tmp_path / f"part-{number}.parquet")
    tree = gaintree.fit(tmp_path)
    assert tree.evaluate(tmp_path).accuracy > (0.9 if name == "NaN" else 0.999)
    assert_same_record(gaintree.fit(tmp_path, fetch_rows=0), tree)


@pytest.mark.parametrize("dialect", [None, "duckdb"])
def test_nan_in_parquet_is_missing_in_a_relation_and_in_the_exported_sql(tmp_path, dialect):
    frame = pl.DataFrame({**POLARS_PARTS["NaN"][0], "y": STEP > 1})
    frame.write_parquet(path := tmp_path / "nan.parquet")
    connection, tree = pytest.importorskip("duckdb").connect(), gaintree.fit(frame)
    assert_same_record(gaintree.fit(connection.read_parquet(str(path)), fetch_rows=0), tree)
    connection.read_parquet(str(path)).create_view("data")
    rows = connection.execute(tree.rules("sql", dialect=dialect)).fetchall()
    assert [row[-2] for row in rows] == pytest.approx(np.asarray(tree.predict_proba(frame))[:, 1])


def test_a_date_after_9999_is_refused_even_outside_the_sample():
    days = (pl.int_range(50_000, eager=True) % 400).scatter(7, 3_000_000)
    with pytest.raises(gaintree.GaintreeError, match="not in the years 1 to 9999"):
        gaintree.fit(pl.LazyFrame({"x": days.cast(pl.Date), "y": days > 99}), fetch_rows=0)


@pytest.mark.parametrize("fetch_rows", [None, 0])
def test_the_ends_of_the_calendar_are_dates_like_any_other(fetch_rows):
    frame = pl.LazyFrame(
        {"x": [datetime.min, datetime(2024, 1, 1, 8), datetime.max] * 50, "y": list("ppq") * 50}
    )
    assert "9999-12-31" in gaintree.report(gaintree.fit(frame, fetch_rows=fetch_rows)).html
