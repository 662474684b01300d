"""Ctrl-C ends the query in the engine, and not only in Python."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import pytest
from engine_tables import few_values

import gaintree

pytestmark = pytest.mark.skipif(os.name == "nt", reason="They send a POSIX signal.")
ENDLESS = (
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 2000000000) SELECT i, i % "
    "2 AS y FROM n"
)


@pytest.mark.parametrize("engine", ["sqlite", "duckdb", "postgresql"])
def test_ctrl_c_cancels_the_query(stored, engine):
    source, _ = stored(engine, few_values(10))
    # The signal is sent once the long query has begun, however slow the machine is.
    script = (
        "import os, signal, threading, gaintree.cli, gaintree.table.engines.sql_engine as engines\n"
        "fetch = engines.Engine.fetch\n"
        "def interrupted(*given):\n"
        "    threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()\n"
        "    return fetch(*given)\n"
        "engines.Engine.fetch = interrupted\n"
        "signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "gaintree.cli.main()"
    )
    run = subprocess.run(
        [sys.executable, "-c", script, "audit", source, "--query", ENDLESS],
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert (run.returncode, run.stderr.strip()) == (130, "gaintree: interrupted.")
    if engine == "postgresql":
        import psycopg

        with psycopg.connect(source, autocommit=True) as connection:
            running = (
                "SELECT 1 FROM pg_stat_activity WHERE state = 'active' AND query LIKE 'WITH "
                "gaintree%RECURSIVE%'"
            )
            assert any(not connection.execute(running).fetchall() or time.sleep(0.1) for _ in range(50))


@contextmanager
def ctrl_c_when(has_begun):
    """With Python's own handler, as in a notebook."""

    def press():
        while not has_begun():
            time.sleep(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=press, daemon=True).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            yield
    finally:
        signal.signal(signal.SIGINT, before)


def test_ctrl_c_cancels_the_query_in_spark(spark):
    jobs = spark.sparkContext.statusTracker().getActiveJobsIds
    with ctrl_c_when(jobs):
        gaintree.fit(spark.range(10**13).where("xxhash64(id) % 3 = 0").selectExpr("id", "id % 2 AS y"))
    assert any(not jobs() or time.sleep(0.1) for _ in range(300))


def test_ctrl_c_cancels_the_query_of_a_relation():
    connection, began = pytest.importorskip("duckdb").connect(), threading.Event()
    connection.create_function("begin_query", lambda: began.set() or 3, [], "BIGINT")
    endless = "SELECT i, i % 2 AS y FROM range(10000000000000) AS t(i) WHERE hash(i) % {} = 0"
    relation = connection.sql(endless.format("(SELECT begin_query())"))
    with ctrl_c_when(lambda: began.is_set() and not time.sleep(0.5)):
        gaintree.fit(relation)
    assert connection.sql("SELECT 1").fetchall() == [(1,)]
