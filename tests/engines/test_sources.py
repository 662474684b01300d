"""A table that fits in memory gives the same tree from any source, and bad sources get one clear line."""

import gzip
import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import polars as pl
import pytest
import servers
from cli.running import COMMAND
from engine_tables import ENGINES, assert_same_record, few_values, typed
from support import DATA

import gaintree
from gaintree.errors import split_passwords

PASSWORD = servers.POSTGRES_PASSWORD


def command(*arguments, cwd, **more):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        cwd=cwd,
        capture_output=True,
        text=True,
        **more,
    )


def refusal(source, **options):
    with pytest.raises(gaintree.GaintreeError) as raised:
        gaintree.fit(source, **options)
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("name", ["penguins", "vote"])
def test_the_tree_is_that_of_the_file(stored, engine, name):
    file = DATA / f"{name}.csv"
    source, reading = stored(engine, pl.read_csv(file, null_values=["NA", "?"]))
    tree = gaintree.fit(source, **reading)
    assert tree.record.provenance.counted is None
    assert tree.audit().equals(gaintree.fit(file).audit())


@pytest.mark.parametrize("engine", ENGINES[1:])
def test_typed_columns_keep_their_meaning(stored, engine):
    source, reading = stored(engine, typed(300))
    assert_same_record(gaintree.fit(source, **reading), gaintree.fit(typed(300)))


@pytest.fixture
def shop(tmp_path):
    with closing(sqlite3.connect(path := tmp_path / "shop.db")) as connection:
        servers.to_sqlite(connection, "Orders", few_values(200))
        servers.to_sqlite(connection, "select list", few_values(100))
        connection.execute("CREATE VIEW young AS SELECT * FROM orders WHERE age < 30")
    return path


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("Orders", 200),
        ("orders", 200),
        ('main."Orders"', 200),
        ("select list", 100),
        ("-- Ten\nselect * from orders limit 10; -- only", 10),
    ],
)
def test_a_query_names_a_table_or_selects_rows(shop, query, rows):
    assert gaintree.fit(shop, query=query).record.provenance.rows == rows


def test_a_wrong_or_absent_query_says_what_there_is(shop):
    assert "Orders, select list, young" in refusal(shop)
    assert "Did you mean 'Orders'" in refusal(shop, query="order")
    assert "no such column: nothing" in refusal(shop, query="SELECT nothing_, 1 FROM orders")
    assert "Leave it out" in refusal(DATA / "lenses.csv", query="orders")


@pytest.mark.parametrize("fetch_rows", [None, 0])
def test_sqlite_may_mix_types_in_a_column(tmp_path, fetch_rows):
    frame = few_values(2000, gaps=0.1)
    with closing(sqlite3.connect(path := tmp_path / "imported.sqlite")) as connection:
        connection.execute("CREATE TABLE t (colour TEXT, size TEXT, age INTEGER, price NUMERIC, class TEXT)")
        connection.executemany(
            "INSERT INTO t VALUES (?, ?, ?, ?, ?)",
            [["" if cell is None else cell for cell in row] for row in frame.rows()],
        )
        connection.execute("UPDATE t SET age = 'NA' WHERE age = '' AND rowid % 40 = 0")
        connection.commit()
    found, expected = gaintree.fit(path, fetch_rows=fetch_rows, max_depth=2), gaintree.fit(frame, max_depth=2)
    assert found.audit()["gain"].to_list() == pytest.approx(expected.audit()["gain"].to_list(), abs=1e-12)


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgresql"])
@pytest.mark.parametrize(
    "statement",
    [
        "DROP TABLE {}",
        "SELECT 1) AS x; DROP TABLE {}; SELECT * FROM (SELECT 1",
        "WITH gone AS (DELETE FROM {} RETURNING *) SELECT * FROM gone",
    ],
)
def test_a_query_cannot_change_the_database(stored, engine, statement):
    source, reading = stored(engine, few_values(50))
    refusal(source, query=statement.format(f'"{reading.get("query") or source.stem}"'))
    assert gaintree.fit(source, **reading).record.provenance.rows == 50


def test_postgresql_is_read_only_even_in_a_function(postgres_url):
    import psycopg

    with psycopg.connect(postgres_url) as connection:
        connection.execute("CREATE SEQUENCE tickets")
    assert "read-only" in refusal(postgres_url, query="SELECT nextval('tickets') AS a, 1 AS b")


@pytest.mark.parametrize("fetch_rows", [None, 0])
def test_partition_folders_add_columns_before_the_target(tmp_path, fetch_rows):
    frame = few_values(gaps=0.05).with_columns(pl.col("size").replace("small", "a/b =c"))
    folder = tmp_path / "outer=1" / "orders [2024]"
    for (size,), part in frame.group_by("size"):
        written = (
            "__HIVE_DEFAULT_PARTITION__" if size is None else size.replace("/", "%2F").replace("=", "%3D")
        )
        (folder / f"size={written}").mkdir(parents=True)
        part.drop("size").write_parquet(folder / f"size={written}" / "0.parquet")
    (folder / "_SUCCESS").touch()
    expected = gaintree.fit(frame.select("size", pl.exclude("size")), max_depth=2)
    for source in (folder, folder / "*" / "*.parquet", folder / "**"):
        assert_same_record(gaintree.fit(source, fetch_rows=fetch_rows, max_depth=2), expected)


def test_a_single_parquet_file_is_counted_only_on_request(tmp_path):
    few_values().write_parquet(path := tmp_path / "a.parquet")
    assert gaintree.fit(path, fetch_rows=3000).record.provenance.sha256
    assert gaintree.fit(path, fetch_rows=2999, max_depth=1).record.provenance.counted


@pytest.mark.parametrize("fetch_rows", [None, 0])
@pytest.mark.parametrize("keep", [(), "shop"])
def test_parts_keep_what_pandas_saved_as_one_file_does(tmp_path, fetch_rows, keep):
    frame = few_values(gaps=0.05).to_pandas().astype({"price": "category", "colour": "category"})
    frame["size"] = frame["size"].astype(pd.CategoricalDtype(["small", "medium", "large"], ordered=True))
    frame.index = pd.Index(np.arange(3000) % 7, name="shop")
    frame.to_parquet(whole := tmp_path / "whole.parquet")
    (folder := tmp_path / "parts").mkdir()
    first = (frame["size"] != "medium") & (np.arange(3000) < 500)
    frame[first].assign(size=lambda part: part["size"].cat.remove_unused_categories()).to_parquet(
        folder / "part-0.parquet"
    )
    frame[~first].to_parquet(folder / "part-1.parquet")
    tree = gaintree.fit(folder, fetch_rows=fetch_rows, keep=keep, max_depth=3)
    assert_same_record(tree, gaintree.fit(whole, keep=keep, max_depth=3))
    columns = {column.name: column for column in tree.record.schema.attributes}
    assert (columns["size"].ordinal, columns["size"].categories) == (True, ("small", "medium", "large"))
    assert (columns["price"].ordered, "shop" in columns) == (False, bool(keep))
    assert ("saved_index" in {notice.code for notice in tree.record.provenance.notices}) != bool(keep)


def test_parts_must_have_the_same_columns(tmp_path):
    few_values(50).write_parquet(tmp_path / "part-0.parquet")
    few_values(50).drop("age").write_parquet(tmp_path / "part-1.parquet")
    assert "only one has the column 'age'" in refusal(tmp_path)
    (tmp_path / "part-1.parquet").write_bytes(b"PAR")
    assert "part-1.parquet is damaged" in refusal(tmp_path)


def test_a_folder_is_not_joined_unless_it_is_surely_one_table(tmp_path):
    for name in ("data_2023", "data_2024"):
        few_values(50).write_parquet(tmp_path / f"{name}.parquet")
    assert "give a pattern" in refusal(tmp_path)
    (tmp_path / "more.csv").write_text(few_values(5).write_csv())
    assert "more.csv is damaged, or is not a Parquet file" in refusal(tmp_path / "*")
    (tmp_path / "_delta_log").mkdir()
    assert "Delta table" in refusal(tmp_path)


def test_no_output_overwrites_a_file_that_a_pattern_matches(tmp_path):
    (tmp_path / "a.csv").write_text(text := few_values(20).write_csv())
    assert "is an input" in command("audit", "*.csv", "-o", "a.csv", cwd=tmp_path).stderr
    assert (tmp_path / "a.csv").read_text() == text


def test_a_pattern_joins_text_files(tmp_path):
    first, second = few_values(300).iter_slices(150)
    (tmp_path / "a.csv").write_text(first.write_csv().strip(), "utf-8-sig")
    (tmp_path / "b.csv.gz").write_bytes(gzip.compress(second.write_csv(line_terminator="\r\n").encode()))
    first.write_ndjson(tmp_path / "a.jsonl")
    second.write_ndjson(tmp_path / "b.jsonl")
    for pattern in ("*.csv*", "?.jsonl"):
        assert gaintree.fit(tmp_path / pattern).audit().equals(gaintree.fit(few_values(300)).audit())
    assert "cannot be read as one table" in refusal(tmp_path / "*")
    assert "No file matches" in refusal(tmp_path / "*.tsv")


def test_report_tells_a_partitioned_folder_from_a_folder_of_tables(stored, tmp_path):
    folder, _ = stored("parts", few_values(90))
    assert command("report", folder, "-o", "one.md", cwd=tmp_path).returncode == 0
    assert "90 rows" in (tmp_path / "one.md").read_text()
    for part in folder.iterdir():
        part.rename(part.with_stem(f"shop {part.stem}"))
    assert command("report", folder, "--format", "md", "-j", "1", cwd=tmp_path).returncode == 0
    assert len(list((tmp_path / "reports").glob("*.md"))) == 3


def test_a_password_reaches_no_output_and_a_build_follows_the_table(postgres_url, tmp_path):
    servers.to_postgres(postgres_url, "built", few_values(60))
    settings = {
        "table": postgres_url,
        "test": postgres_url,
        "query": "built",
        "report": "r.html",
        "model": "m.json",
    }
    project = "[datasets.shop]\n" + "".join(
        f"{key} = {json.dumps(value)}\n" for key, value in settings.items()
    )
    (tmp_path / "gaintree.toml").write_text(project)
    runs = [command("build", cwd=tmp_path), command("fit", postgres_url, "--query", "built", cwd=tmp_path)]
    # The lock does not depend on the password, even through a digest.
    (tmp_path / "gaintree.toml").write_text(project.replace(f":{PASSWORD}", ""))
    environment = os.environ | {"PGPASSWORD": PASSWORD}
    runs.append(command("build", "--check", cwd=tmp_path, env=environment))
    servers.to_postgres(postgres_url, "built", few_values(60, seed=1))
    runs.append(command("build", "--check", cwd=tmp_path, env=environment))
    runs += [
        command(*words, cwd=tmp_path)
        for words in ([postgres_url], ["audit", "a", postgres_url], ["verify", postgres_url, "m.json"])
    ]
    assert [run.returncode for run in runs] == [0, 0, 0, 1, 2, 2, 2]
    assert {file.name for file in tmp_path.iterdir()} >= {
        "r.html",
        "m.json",
        "gaintree.lock",
        "postgres.model.json",
    }
    for text in (
        *(file.read_text() for file in tmp_path.iterdir()),
        *(run.stdout + run.stderr for run in runs),
    ):
        assert PASSWORD not in text


@pytest.mark.parametrize("password", ["wrong-horse", "p@ss/w?rd#%zz", "12345", "two words"])
def test_a_refused_login_is_one_line_without_the_password(postgres_url, password):
    message = refusal(postgres_url.replace(PASSWORD, password))
    assert message.endswith('password authentication failed for user "analyst".')
    assert password[-4:] not in message


@pytest.mark.parametrize(
    ("given", "public", "password"),
    [
        ("postgresql://me:a@b@host:5432/db", "postgresql://me@host:5432/db", "a@b"),
        ("postgres://host/db?password=abc&user=me", "postgres://host/db?user=me", "abc"),
        ("postgresql://host:5432/db?user=me@work", "postgresql://host:5432/db?user=me@work", None),
        ("Cannot read postgresql:/me:abc@host/db.", "Cannot read postgresql:/me@host/db.", "abc"),
    ],
)
def test_passwords_are_found_wherever_an_address_may_have_them(given, public, password):
    assert split_passwords(given) == (public, {"password": password} if password else {})


def test_an_address_without_its_scheme_shows_no_password_either():
    assert "analyst@localhost:5432/shop" in refusal("analyst:p@ss@localhost:5432/shop")


def test_a_frame_that_cannot_be_read_is_one_line(tmp_path):
    assert "nope" in refusal(few_values(5).lazy().select("nope"))
    assert "nope.parquet" in refusal(pl.scan_parquet(tmp_path / "nope.parquet"))
    with pytest.importorskip("duckdb").connect() as connection:
        relation = connection.sql("FROM range(9)")
    assert "closed" in refusal(relation)


def test_a_report_is_named_after_the_table_of_a_database(shop):
    for query, title in (("young", "Young"), ("SELECT * FROM young", "Shop")):
        assert f"<title>{title}" in gaintree.report(gaintree.fit(shop, query=query, max_depth=1)).html


def test_a_dropped_connection_and_a_bad_query_are_one_line(postgres_url):
    assert "terminating connection" in refusal(
        postgres_url, query="SELECT pg_terminate_backend(pg_backend_pid()) AS a, 1 AS b"
    )
    assert 'relation "nowhere" does not exist' in refusal(postgres_url, query="SELECT * FROM nowhere")


def test_a_missing_driver_names_the_extra(stored, monkeypatch):
    path, _ = stored("duckdb", few_values(50))
    folder, _ = stored("parts", few_values(50))
    monkeypatch.setitem(sys.modules, "duckdb", None)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    assert "gaintree[duckdb]" in refusal(path)
    assert "gaintree[postgres]" in refusal("postgresql:///shop")
    assert "gaintree[duckdb]" in refusal(folder, fetch_rows=0)
    assert gaintree.fit(folder).record.provenance.rows == 50


def test_a_failure_in_spark_names_its_cause(spark):
    frame = spark.range(100)
    assert "no luck" in refusal(frame.selectExpr("raise_error('no luck') AS a", "id"))
    failing = frame.selectExpr("reflect('java.lang.Integer', 'parseInt', 'x') AS a", "id")
    assert 'For input string: "x"' in refusal(failing)


def test_a_spark_session_that_was_stopped_is_named_as_the_cause(spark, tmp_path):
    """In a session of its own, since the other tests share `spark`."""
    script = (
        "import gaintree, pyspark.sql\n"
        "builder = pyspark.sql.SparkSession.builder.master('local')\n"
        "spark = builder.config('spark.ui.enabled', False).getOrCreate()\n"
        "frame = spark.range(9)\n"
        "spark.stop()\n"
        "gaintree.fit(frame)"
    )
    environment = os.environ | {"SPARK_LOCAL_IP": "127.0.0.1"}
    run = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    assert "GaintreeError: Spark could not read the table: its session has been stopped." in run.stderr


def test_a_documentation_page_cannot_read_other_files_through_duckdb(stored, tmp_path):
    import markdown

    from gaintree.embed.markdown import GaintreeExtension

    path, _ = stored("duckdb", few_values(50))
    query = f"SELECT * FROM read_csv('{DATA / 'lenses.csv'}')"
    assert gaintree.fit(path, query=query).record.provenance.rows == 24
    with pytest.raises(Exception, match="disabled"):
        markdown.markdown(
            f"```gaintree\ntable: {path.name}\nquery: {query}\n```",
            extensions=[GaintreeExtension(root=str(tmp_path))],
        )


def test_reading_leaves_the_users_session_as_it_was(spark):
    frame = servers.to_spark(spark, "kept", few_values(50)).cache()
    views = spark.catalog.listTables()
    gaintree.fit(frame)
    assert (spark.catalog.listTables(), frame.storageLevel.useMemory) == (views, True)
    connection = pytest.importorskip("duckdb").connect()
    gaintree.fit(connection.from_arrow(few_values(50).to_arrow()))
    assert not connection.execute("SHOW TABLES").fetchall()
