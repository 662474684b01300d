"""When the loops are compiled, and that compiling changes nothing."""

import subprocess
import sys

import numpy as np
import pytest
from random_tables import fit_rows, random_table
from support import table

from gaintree.learn.loops import compiler, engine

PREDICT_COMPILED = f"""
import gaintree
from gaintree.learn.loops import engine
tree = gaintree.fit({str(table("lenses"))!r})
engine.compiled = True
print(*tree.predict({str(table("lenses"))!r})[:2])
"""


def run(script):
    return subprocess.check_output([sys.executable, "-c", script], text=True).strip()


def test_a_small_table_never_waits_for_the_compiler():
    script = f"import gaintree, sys; gaintree.fit({str(table('lenses'))!r}).study()"
    assert run(script + "; print('numba' in sys.modules)") == "False"


@pytest.mark.parametrize(
    ("cached", "cells", "seconds", "compiles"),
    [
        (True, 199_999, 0.2, False),
        (True, 200_000, 0, True),
        (True, 0, 0.3, True),
        (False, 999_999, 7, False),
        (False, 1_000_000, 0, True),
        (False, 0, 8, True),
    ],
)
def test_the_rule_for_compiling(monkeypatch, cached, cells, seconds, compiles):
    monkeypatch.setattr(compiler, "is_cached", lambda: cached)
    monkeypatch.setattr(engine, "compiled", False)
    monkeypatch.setattr(engine, "_interpreted_seconds", seconds)
    engine.expect_cells(cells)
    assert engine.compiled == compiles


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


def test_a_damaged_cache_is_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    assert run(PREDICT_COMPILED) == "none soft"
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert files
    for path in files:
        path.write_bytes(path.read_bytes()[:40])
    assert run(PREDICT_COMPILED) == "none soft"
    assert all(path.stat().st_size > 40 for path in files if path.exists())


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "a file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "a file" / "cache"))
    assert run(PREDICT_COMPILED) == "none soft"
