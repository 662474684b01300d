"""Times gaintree and its peers side by side, and prints Markdown tables.

adult, letter, connect-4 and mushroom are public tables; put them, as CSV with a header and the class
last, anywhere under the folder that GAINTREE_TABLES names. Cases whose table or peer is absent are skipped.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from functools import cache
from pathlib import Path

from benchmarks import places, survey

# A child inherits its parent's peak memory, so this process imports nothing heavy and holds no table.
GAINTREE = Path(sysconfig.get_path("scripts"), "gaintree")
PEERS = ("scikit-learn", "ydf")
WITH_WEKA = (*PEERS, "weka") if Path(places.WEKA).exists() else PEERS
MILLION = 1_000_000

# job, table, peers, how many times faster gaintree aims to be
CALLS = [
    ("fit", f"categorical:{MILLION}", PEERS, 10),
    ("fit", f"numeric:{MILLION}", PEERS, 4),
    *(("fit", name, WITH_WEKA, 2) for name in ("adult", "letter", "connect-4", "gappy:100000")),
    *(("predict", f"{kind}:{MILLION}", PEERS[:1], 2) for kind in ("categorical", "numeric")),
]
# command, table, peer, the peer's table, aim
COMMANDS = [
    ("diagram", "lenses", "scikit-learn", "lenses", 3),
    ("diagram", "mushroom", "scikit-learn", "mushroom", 2),
    ("diagram", "credit-g", "scikit-learn", "credit-g", 2),
    ("report", "lenses", "dtreeviz", "lenses", 1.5),
    ("report", "mushroom", "dtreeviz", "mushroom", 1.5),
    ("report", "credit-g", "dtreeviz", "credit-g", 4),
    ("report", "adult", "dtreeviz", "credit-g", 1),
]


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def heading(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))


def shown(result):
    memory = f", {result['bytes'] / 1e6:,.0f} MB" if "bytes" in result else ""
    return f"{result['seconds']:.3g} s{memory}"


def verdict(ours, theirs, aim):
    ratio = theirs["seconds"] / ours["seconds"]
    return f"{ratio:.1f}×", f"{aim}×{'' if ratio >= aim else ', missed'}"


def call(*arguments):
    command = [sys.executable, "-m", "benchmarks.contenders", *arguments]
    return json.loads(subprocess.check_output(command, cwd=places.ROOT).splitlines()[-1])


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
def process(*command, cold=False):
    """The median of up to seven runs."""
    runs = []
    while len(runs) < 7 and sum(run["seconds"] for run in runs) < 25:
        with tempfile.TemporaryDirectory() as folder:
            runs.append(once(command, folder, os.environ | ({"NUMBA_CACHE_DIR": folder} if cold else {})))
    return {key: statistics.median(run[key] for run in runs) for key in runs[0]}


def calls(wanted):
    heading("Call", "gaintree", "First call", "Peers", "Faster by", "Aim")
    for job, name, peers, aim in CALLS:
        if wanted(f"{job} {name}") and (":" in name or places.path_of(name)):
            ours, theirs = call(job, "gaintree", name), {peer: call(job, peer, name) for peer in peers}
            others = "; ".join(f"{peer} {shown(result)}" for peer, result in theirs.items())
            fastest = min(theirs.values(), key=lambda result: result["seconds"])
            row(f"{job} {name}", shown(ours), f"{ours['first']:.2g} s", others, *verdict(ours, fastest, aim))


def commands(wanted):
    heading("Command", "gaintree", "Nothing compiled yet", "Peer", "Faster by", "Aim")
    script = Path(__file__).with_name("peer_picture.py")
    for command, name, peer, peers_table, aim in COMMANDS:
        if wanted(f"{command} {name}") and places.path_of(name):
            words = (
                GAINTREE,
                command,
                places.path_of(name),
                "-o",
                "out.svg" if command == "diagram" else "out.pdf",
            )
            ours, cold = process(*words), process(*words, cold=True)
            theirs = process(sys.executable, script, peer, places.path_of(peers_table), "out.svg")
            other = f"{peer} on {peers_table} {shown(theirs)}"
            row(
                f"{command} {name}",
                shown(ours),
                f"{cold['seconds']:.3g} s",
                other,
                *verdict(ours, theirs, aim),
            )
    if wanted("help"):
        ours, theirs = process(GAINTREE, "--help"), process(sys.executable, "-c", "import numpy")
        row("--help", shown(ours), "", f"import numpy {shown(theirs)}", *verdict(ours, theirs, 0.5))


def scaling(wanted):
    if not wanted("scaling"):
        return
    heading("Parquet to PDF", "gaintree", "Time", "Memory")
    results = []
    for rows in (MILLION, 10 * MILLION):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.parquet")
            write = (
                f"from benchmarks import tables; tables.frame('categorical:{rows}').to_parquet({str(path)!r})"
            )
            subprocess.run([sys.executable, "-c", write], cwd=places.ROOT, check=True)
            results.append(process(GAINTREE, "report", path, "-o", "out.pdf"))
        growth = (f"{results[-1][key] / results[0][key]:.1f}×" for key in ("seconds", "bytes"))
        row(f"categorical:{rows}", shown(results[-1]), *growth)


def everything(wanted):
    if not wanted("survey"):
        return
    heading("gaintree …", "One run")
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "benchmarks.awkward", folder], cwd=places.ROOT, check=True)
        for line in survey.RUNS:
            row(f"`{line}`", shown(once([GAINTREE, *line.split()], folder)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases whose name holds one of these")
    words = parser.parse_args().words
    for folder in (sysconfig.get_path("purelib"), places.ROOT / "src", places.ROOT / "templates"):
        subprocess.run([sys.executable, "-m", "compileall", "-qq", "-j0", folder], check=False)
    call("predict", "gaintree", "numeric:100000")  # compiles the loops, as any large table does once
    for part in (calls, commands, scaling, everything):
        part(lambda name: not words or any(word in name for word in words))
