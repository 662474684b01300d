"""Times whole processes, and prints Markdown tables.

A child inherits its parent's peak memory, so this process must import nothing heavy and hold no table.
"""

import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from functools import cache
from pathlib import Path

GAINTREE = Path(sysconfig.get_path("scripts"), "gaintree")
MOST_RUNS, MOST_FIRST_RUNS, SECONDS_OF_RUNS = 5, 3, 10
SECONDS_TO_COMPILE = 120


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def seconds(result):
    return f"{result['seconds']:.3g} s"


def shown(result):
    memory = f", {result['bytes'] / 1e6:,.0f} MB" if result.get("bytes", 0) >= 1e6 else ""
    return seconds(result) + memory


def ratio(result, base, key="seconds"):
    return f"{result[key] / base[key]:.1f}×"


def once(command, folder, environment=None):
    """The time of a whole run, and the peak memory of its largest process."""
    began = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    child = subprocess.Popen(command, cwd=folder, env=environment, **quiet)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(map(str, command))}")
    unit = 1 if sys.platform == "darwin" else 1024
    return {"seconds": time.perf_counter() - began, "bytes": usage.ru_maxrss * unit}


@cache
def process(*command, first_run=False):
    """The median of several runs. Each `first_run` starts with an empty cache, as after installing."""
    runs, most = [], MOST_FIRST_RUNS if first_run else MOST_RUNS
    while len(runs) < most and sum(run["seconds"] for run in runs) < SECONDS_OF_RUNS:
        with tempfile.TemporaryDirectory() as folder:
            runs.append(
                once(command, folder, os.environ | ({"NUMBA_CACHE_DIR": folder} if first_run else {}))
            )
            # A compiler that is still at work in the background would slow the next run.
            give_up = time.monotonic() + SECONDS_TO_COMPILE
            while any(Path(folder).glob("*.compiling")) and time.monotonic() < give_up:
                time.sleep(0.1)
    return {key: statistics.median(run[key] for run in runs) for key in runs[0]}
