"""When the loops are compiled, and that compiling changes nothing."""

import os
import subprocess
import sys
import time

import numpy as np
import pytest
from random_tables import fit_rows, random_table
from support import table

from gaintree.learn.loops import code_cache, engine
from gaintree.learn.loops.routing import advance
from gaintree.learn.loops.structs import Splits


@pytest.fixture
def cache_file(tmp_path, monkeypatch):
    """Where a new installation, with an empty cache, keeps its machine code."""
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setattr(code_cache, "cache_file", code_cache.cache_file.__wrapped__)
    return code_cache.cache_file()


@pytest.fixture
def started(monkeypatch):
    """The compilers that are started in the background. Each call stands for a new process."""
    commands = []
    monkeypatch.setattr(code_cache, "start_detached", lambda command, _: commands.append(command))
    monkeypatch.setattr(code_cache, "compile_in_background", code_cache.compile_in_background.__wrapped__)
    return commands


def run(script, **options):
    command = [sys.executable, "-c", script]
    return subprocess.check_output(command, text=True, **options).strip()


def test_a_small_table_never_waits_for_the_compiler(cache_file):
    script = f"import gaintree, sys; gaintree.fit({str(table('lenses'))!r}).study()"
    assert run(script + "; print({'numba', 'llvmlite'} & set(sys.modules))") == "set()"


@pytest.mark.parametrize(
    ("cached", "cells", "compiled", "compilers"),
    [
        (True, 5_000, False, 0),
        (True, 7_000, True, 0),
        (True, 50_000, True, 0),
        (False, 30_000, False, 0),
        (False, 50_000, False, 1),
        (False, 1_900_000, False, 1),
        (False, 2_100_000, True, 0),
    ],
)
def test_the_rule_for_compiling(monkeypatch, cache_file, started, cached, cells, compiled, compilers):
    if cached:
        code_cache.save(cache_file, b"code")
    monkeypatch.setattr(engine, "compiled", False)
    engine.expect_cells(cells)
    assert (engine.compiled, len(started)) == (compiled, compilers)


def test_only_very_large_work_starts_a_second_compiler(monkeypatch, cache_file, started):
    monkeypatch.setattr(engine, "compiled", False)
    code_cache.compile_in_background()
    engine.expect_cells(5_000_000)
    assert not engine.compiled
    engine.expect_cells(7_000_000)
    assert engine.compiled


def test_one_compiler_runs_at_a_time_and_one_that_died_is_replaced(cache_file, started):
    code_cache.compile_in_background()
    code_cache.compile_in_background()
    assert len(started) == 1
    (claim,) = cache_file.parent.iterdir()
    os.utime(claim, (0, time.time() - code_cache.MOST_SECONDS - 1))
    code_cache.compile_in_background()
    assert len(started) == 2


def test_the_first_run_leaves_machine_code_for_the_second(cache_file, tmp_path):
    script = """
import sys, gaintree, numpy
cells = numpy.random.default_rng(0).integers(3, size=(5000, 10))
print(gaintree.fit(cells, cells[:, 0] > cells[:, 1]).rules())
print(sorted({"numba", "llvmlite"} & set(sys.modules)))
"""
    # `run` returns when the pipes close, so the compiler holds none of them.
    *first, loaded = run(script, cwd=tmp_path).splitlines()
    assert loaded == "[]"
    assert not cache_file.exists()
    give_up = time.monotonic() + code_cache.MOST_SECONDS
    while list(cache_file.parent.iterdir()) != [cache_file] and time.monotonic() < give_up:
        time.sleep(0.1)
    assert run(script).splitlines() == [*first, "['llvmlite']"]


def test_compiled_prediction_gives_the_same_bits(monkeypatch):
    monkeypatch.setattr(engine, "_switch_if_over", lambda *_: None)
    for seed in range(30):
        rows = random_table(seed, gaps=0.2)
        monkeypatch.setattr(engine, "compiled", False)
        tree = fit_rows(rows[: len(rows) // 2 + 2], algorithm=["id3", "cart"][seed % 2], prune="none")
        # More rows than one chunk holds, with gaps and with categories that the tree has not seen.
        many = rows * (1 + 17_000 // len(rows) * (seed == 0))
        probabilities, classes = tree.predict_proba(many), tree.predict(many)
        monkeypatch.setattr(engine, "compiled", True)
        np.testing.assert_array_equal(tree.predict_proba(many), probabilities)
        assert tree.predict(many) == classes


def test_compiled_code_refuses_an_array_of_another_type(monkeypatch):
    monkeypatch.setattr(engine, "compiled", True)
    splits = Splits(np.array([-1]), np.ones(1), *np.zeros((5, 1), np.int64))
    rows = np.zeros(2, np.int32)
    engine.run(advance, splits, np.zeros((2, 2)), rows, rows)
    for values in (np.zeros((2, 2), np.float32), np.zeros(2), np.zeros((2, 4))[:, ::2], [[0.0]]):
        with pytest.raises(TypeError, match="C order"):
            engine.run(advance, splits, values, rows, rows)


def test_a_damaged_cache_is_not_used(cache_file):
    code_cache.save(cache_file, b"code")
    assert code_cache.saved_code() == b"code"
    whole = cache_file.read_bytes()
    for damaged in (b"", bytes(4), whole[:-1], whole.replace(b"code", b"cods")):
        cache_file.write_bytes(damaged)
        assert code_cache.saved_code() is None


def test_a_cache_that_cannot_be_written_is_done_without(cache_file, started):
    cache_file.parent.touch()
    code_cache.compile_in_background()
    assert not started
    lenses = str(table("lenses"))
    script = f"""
import gaintree
from gaintree.learn.loops import engine
engine.compiled = True
print(*gaintree.fit({lenses!r}).predict({lenses!r})[:2])
"""
    assert run(script) == "none soft"


def test_jobs_on_threads_keep_their_order_may_nest_and_pass_on_errors(monkeypatch):
    monkeypatch.setattr(engine, "compiled", True)

    def multiples(number):
        return engine.each(lambda times: times * number, range(20), large=True)

    expected = [[times * number for times in range(20)] for number in range(200)]
    assert engine.each(multiples, (number for number in range(200)), large=True) == expected
    for failing in (0, 1, 199):
        with pytest.raises(ZeroDivisionError):
            engine.each(lambda number: 1 / number, range(-failing, 200 - failing), large=True)
