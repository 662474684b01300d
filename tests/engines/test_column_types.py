"""A column means the same when it is fetched, when it is counted in place, and in the exported SQL."""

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
    frame = (
        spark.range(400)
        .toDF("i")
        .selectExpr(f"IF(i % 37 = 0, NULL, {cell}) AS x", CLASS)
        .where("x IS NOT NULL")
    )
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
UNLIKE_PARTS = {
    "seconds": ([table_of(WAITS.astype("m8[s]"))], table_of(WAITS)),
    "units": (
        [table_of(WAITS.astype(f"m8[{unit}]")) for unit in ("ns", "us")],
        pd.concat([table_of(WAITS)] * 2),
    ),
    "no dates": ([table_of(np.nan), table_of(DAYS)], pd.concat([table_of(pd.NaT), table_of(DAYS)])),
    "no truths": ([table_of(SWITCHES), table_of(np.nan)], pd.concat([table_of(SWITCHES), table_of(None)])),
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
