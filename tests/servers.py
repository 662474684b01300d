"""Real SQL engines for the tests.

`postgres_url` and `spark` each start a server on 127.0.0.1, once for the whole run. `to_sqlite`,
`to_duckdb`, `to_postgres` and `to_spark` load a polars or pandas frame, with typed columns and real NULLs.
A test that asks for `engine` runs once in each of the four.

Where an engine or its driver is not installed, a test is skipped, or fails if GAINTREE_NEEDS_ENGINES is set.
"""

import importlib
import os
import shutil
import socket
import sqlite3
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

import polars as pl
import pytest

DIALECTS = ("sqlite", "duckdb", "postgresql", "spark")
POSTGRES_PASSWORD = "correct-horse-7"
POSTGRES_TYPES = {
    pl.Boolean: "boolean",
    pl.Int8: "smallint",
    pl.Int16: "smallint",
    pl.Int32: "integer",
    pl.Int64: "bigint",
    pl.UInt32: "bigint",
    pl.Float32: "real",
    pl.Float64: "double precision",
    pl.Decimal: "numeric",
    pl.Date: "date",
    pl.Datetime: "timestamp",
    pl.Time: "time",
    pl.Duration: "interval",
}


def _absent(name):
    stop = pytest.fail if os.environ.get("GAINTREE_NEEDS_ENGINES") else pytest.skip
    stop(f"{name} is not installed")


def _driver(module):
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError:
        return _absent(module)


@pytest.fixture(scope="session")
def postgres_url():
    """The URL, with its password, of an empty database in a new PostgreSQL server."""
    _driver("psycopg")
    # Debian keeps these programs off PATH.
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if not initdb:
        _absent("PostgreSQL")
    # PostgreSQL refuses to run as root, and another user cannot enter pytest's own temporary folders.
    user = "nobody" if os.name == "posix" and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="gaintree-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def run(program, arguments):
            command = [Path(initdb).with_name(program), "--pgdata=data", *arguments.split()]
            subprocess.run(command, cwd=folder, user=user, check=True)

        Path(folder, "password").write_text(POSTGRES_PASSWORD)
        Path(folder, "password").chmod(0o644)
        run("initdb", "-U analyst --pwfile=password --auth=scram-sha-256 -E UTF8 --locale=C --no-sync")
        port = _free_port()
        with Path(folder, "data", "postgresql.conf").open("a") as settings:
            settings.write(
                f"listen_addresses = '127.0.0.1'\nport = {port}\nunix_socket_directories = ''\nfsync = off\n"
            )
        run("pg_ctl", "start --wait --log=log")
        try:
            yield f"postgresql://analyst:{POSTGRES_PASSWORD}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "stop --wait --mode=immediate")


def _free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    """A local Spark session."""
    sql = _driver("pyspark.sql")
    if not (os.environ.get("JAVA_HOME") or shutil.which("java")):
        _absent("Java")
    folder = tmp_path_factory.mktemp("spark")
    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.local.dir": str(folder / "scratch"),
        "spark.log.level": "OFF",
        "spark.sql.shuffle.partitions": "2",
        "spark.sql.warehouse.dir": str(folder / "warehouse"),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
        patch.setenv("PYSPARK_PYTHON", sys.executable)
        session = sql.SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    yield session
    session.stop()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One worker runs all the tests that need Spark, so that only one JVM starts."""
    for item in items:
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        names = [*getattr(item, "fixturenames", ()), *(each for each in parameters if isinstance(each, str))]
        if "spark" in names:
            item.add_marker(pytest.mark.xdist_group("spark"))


def to_sqlite(connection, name, frame):
    """SQLite has no dates, times, decimals or NaN. They become ISO text, floats and NULL."""
    frame = pl.DataFrame(frame).with_columns(
        pl.selectors.temporal().cast(pl.String), pl.selectors.decimal().cast(pl.String).cast(pl.Float64)
    )
    types = [
        "REAL" if each.is_float() else "INTEGER" if each.is_integer() or each == pl.Boolean else "TEXT"
        for each in frame.dtypes
    ]
    _create(connection, name, frame.columns, types)
    connection.executemany(
        f"INSERT INTO {_quoted(name)} VALUES ({','.join('?' * frame.width)})", frame.rows()
    )
    connection.commit()


def to_duckdb(connection, name, frame):
    connection.execute(f"DROP TABLE IF EXISTS {_quoted(name)}")
    connection.from_arrow(pl.DataFrame(frame).to_arrow()).create(_quoted(name))


def to_postgres(url, name, frame):
    import psycopg

    frame = pl.DataFrame(frame)
    types = [
        "timestamptz" if getattr(each, "time_zone", None) else POSTGRES_TYPES.get(each.base_type(), "text")
        for each in frame.dtypes
    ]
    with psycopg.connect(url) as connection:
        _create(connection, name, frame.columns, types)
        with connection.cursor().copy(f"COPY {_quoted(name)} FROM STDIN") as copy:
            for row in frame.iter_rows():
                copy.write_row(row)


def to_spark(session, name, frame):
    """Makes a temporary view, and returns its DataFrame. A time stamp without a zone stays without one."""
    from pyspark.sql.pandas.types import from_arrow_schema

    table = pl.DataFrame(frame).cast({pl.Categorical: pl.String, pl.Enum: pl.String}).to_arrow()
    loaded = session.createDataFrame(table, from_arrow_schema(table.schema, prefer_timestamp_ntz=True))
    loaded.createOrReplaceTempView(_quoted(name, "`"))
    return loaded


def _create(connection, name, columns, types):
    declared = ", ".join(f"{_quoted(column)} {kind}" for column, kind in zip(columns, types, strict=True))
    connection.execute(f"DROP TABLE IF EXISTS {_quoted(name)}")
    connection.execute(f"CREATE TABLE {_quoted(name)} ({declared})")


def _quoted(name, mark='"'):
    return mark + name.replace(mark, mark * 2) + mark


class Engine(NamedTuple):
    dialect: str
    load: Callable
    """load(name, frame) makes or replaces a table."""
    run: Callable
    """run(sql) returns the rows of the result, each as a dict."""


@pytest.fixture(params=DIALECTS)
def engine(request):
    dialect = request.param
    if dialect == "spark":
        session = request.getfixturevalue("spark")
        yield Engine(
            dialect,
            lambda name, frame: to_spark(session, name, frame),
            lambda sql: [row.asDict() for row in session.sql(sql).collect()],
        )
        return
    if dialect == "postgresql":
        place, load = request.getfixturevalue("postgres_url"), to_postgres
        connection = _driver("psycopg").connect(place, autocommit=True)
    elif dialect == "duckdb":
        place = connection = _driver("duckdb").connect()
        load = to_duckdb
    else:
        place = connection = sqlite3.connect(":memory:")
        load = to_sqlite
    with closing(connection):
        yield Engine(
            dialect, lambda name, frame: load(place, name, frame), lambda sql: _rows(connection.execute(sql))
        )


def _rows(cursor):
    if not cursor.description:
        return []
    names = [column[0] for column in cursor.description]
    return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
