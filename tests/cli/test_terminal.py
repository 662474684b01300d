import os
import subprocess
import sys

from cli.running import COMMAND, on_terminal, succeed
from support import write


def with_delay(seconds):
    script = f"from gaintree.cli import main, status; status.DELAY = {seconds}; main()"
    return [sys.executable, "-c", script, "rules", "data/lenses.csv", "--target=lenses"]


def test_slow_work_shows_progress_and_clears_it():
    status, screen = on_terminal(with_delay(0))
    progress, _, results = screen.rpartition(b"\r\x1b[K")
    assert status == 0
    assert b" s  " in progress
    assert results.decode().splitlines() == succeed("rules", "data/lenses.csv").out.splitlines()


def test_quick_work_and_pipes_show_none():
    status, screen = on_terminal(with_delay(1000))
    assert status == 0
    assert b"\x1b" not in screen
    assert subprocess.run(with_delay(0), capture_output=True, check=True).stderr == b""


def test_a_terminal_that_is_not_utf8():
    audit = [*COMMAND, "audit", "data/play-tennis-zh.csv", "--node", "0"]
    status, screen = on_terminal(audit, PYTHONIOENCODING="gbk")
    assert status == 0
    assert "天气" in screen.decode("gbk")
    status, screen = on_terminal(audit, PYTHONIOENCODING="ascii")
    assert status == 0
    assert "log2" in screen.decode("ascii")


def test_a_pipe_always_gets_utf8():
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    done = subprocess.run(
        [*COMMAND, "rules", "data/play-tennis-zh.csv"], capture_output=True, env=environment
    )
    assert "天气" in done.stdout.decode()


def test_cells_cannot_steer_the_terminal(folder):
    table = write(folder, "a,class / x\x1b[2Jx,yes / x\x1b[2Jx,yes / y,no / y,no")
    status, screen = on_terminal([*COMMAND, "audit", table, "--node", "0", "--rows"])
    assert status == 0
    assert b"[2Jx" in screen
    assert b"\x1b[2J" not in screen
