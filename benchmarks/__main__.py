"""Times gaintree and its peers side by side, and prints Markdown tables.

adult, letter, connect-4, bank and mushroom are public tables; put them, as CSV with a header and the class
last, anywhere under the folder that GAINTREE_TABLES names. Cases whose table is absent are skipped.
"""

import argparse
import json
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from benchmarks import places, survey
from benchmarks.measuring import GAINTREE, heading, once, process, ratio, row, seconds, shown

HERE = Path(__file__).parent
PEERS = ("scikit-learn", "ydf")
WITH_WEKA = (*PEERS, "weka") if Path(places.WEKA).exists() else PEERS
MILLION = 1_000_000

# job, table, its rows if it is made up, peers
CALLS = [
    *(("fit", kind, MILLION, PEERS) for kind in ("categorical", "numeric", "regression")),
    *(("fit", name, None, WITH_WEKA) for name in ("adult", "letter", "connect-4")),
    ("fit", "gappy", 100_000, WITH_WEKA),
    ("default", "gappy", 100_000, PEERS),
    *(("predict", kind, MILLION, PEERS[:1]) for kind in ("categorical", "numeric")),
]
PICTURED = ("lenses", "mushroom", "credit-g")
REPORTED = ("lenses", "credit-g", "bank", "adult")


def calls(wanted, scale):
    heading("Call", "gaintree", "First call", "Peers", "Faster by")
    for job, kind, rows, peers in CALLS:
        name = f"{kind}:{round(rows * scale)}" if rows else kind
        if wanted(f"{job} {name}") and (rows or places.path_of(name)):
            ours, theirs = call(job, "gaintree", name), {peer: call(job, peer, name) for peer in peers}
            others = "; ".join(f"{peer} {shown(result)}" for peer, result in theirs.items())
            row(f"{job} {name}", shown(ours), f"{ours['first']:.2g} s", others, ratio(fastest(theirs), ours))


def commands(wanted, scale):
    """The peers grow and draw the whole tree, so gaintree does too."""
    heading("Whole process", "First run", "Later runs", "Peers", "Faster by, first run", "Later")

    def race(name, command, peers):
        first, later = process(*command, first_run=True), process(*command)
        theirs = {peer: process(*words) for peer, words in peers.items()}
        others, best = "; ".join(f"{peer} {shown(each)}" for peer, each in theirs.items()), fastest(theirs)
        row(name, seconds(first), shown(later), others, ratio(best, first), ratio(best, later))

    for verb, output, peer in (("diagram", "out.svg", "scikit-learn"), ("report", "out.pdf", "dtreeviz")):
        for name in PICTURED:
            if wanted(f"{verb} {name}") and (path := places.path_of(name)):
                ours = GAINTREE, verb, path, "--algorithm", "id3", "-o", output
                race(
                    f"{verb} {name}",
                    ours,
                    {peer: (sys.executable, HERE / "peer_picture.py", peer, path, "out.svg")},
                )
    if wanted("fit adult") and (path := places.path_of("adult")):
        target = path.read_text().partition("\n")[0].rpartition(",")[2]
        scripts = {
            who: (sys.executable, HERE / "one_fit.py", who, path, target) for who in ("gaintree", *PEERS)
        }
        race("one fit of adult", scripts.pop("gaintree"), scripts)
    if wanted("help"):
        race("--help", (GAINTREE, "--help"), {"import numpy": (sys.executable, "-c", "import numpy")})


def reports(wanted, scale):
    heading("Default PDF", "First run", "Later runs", "Times that of lenses")
    words = {name: (GAINTREE, "report", places.path_of(name), "-o", "out.pdf") for name in REPORTED}
    for name, command in words.items():
        if wanted(name) and places.path_of(name):
            first, later = process(*command, first_run=True), process(*command)
            row(name, seconds(first), shown(later), ratio(later, process(*words["lenses"])))


def scaling(wanted, scale):
    heading("Parquet to PDF", "gaintree", "Time", "Memory")
    results = []
    for rows in (round(MILLION * scale), round(10 * MILLION * scale)):
        if not wanted(name := f"categorical:{rows}"):
            continue
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "table.parquet")
            python("-c", f"from benchmarks import tables; tables.frame({name!r}).to_parquet({str(path)!r})")
            results.append(once([GAINTREE, "report", path, "-o", "out.pdf"], folder))
        row(name, shown(results[-1]), *(ratio(results[-1], results[0], key) for key in ("seconds", "bytes")))


def everything(wanted, scale):
    with tempfile.TemporaryDirectory() as folder:
        python("-m", "benchmarks.awkward", folder, str(scale))
        heading("Table", "`diagram`", "`report`", "Times as long")
        for table in filter(wanted, survey.TABLES):
            diagram, report = (
                once([GAINTREE, verb, *table.split()], folder) for verb in ("diagram", "report")
            )
            row(f"`{table}`", shown(diagram), shown(report), ratio(report, diagram))
        heading("gaintree …", "One run")
        for line in filter(wanted, survey.RUNS):
            row(f"`{line}`", shown(once([GAINTREE, *line.split()], folder)))


def python(*arguments):
    return subprocess.check_output([sys.executable, *arguments], cwd=places.ROOT)


def call(*arguments):
    return json.loads(python("-m", "benchmarks.contenders", *arguments).splitlines()[-1])


def fastest(results):
    return min(results.values(), key=lambda result: result["seconds"])


PARTS = {"calls": calls, "commands": commands, "reports": reports, "scaling": scaling, "survey": everything}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of {', '.join(PARTS)}; by default, all")
    parser.add_argument("--only", default="", metavar="TEXT", help="run only the cases whose name holds this")
    parser.add_argument(
        "--scale", type=float, default=1, help="multiply the size of the made-up tables by this"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"There is no part called {min(unknown)}.")
    for folder in (sysconfig.get_path("purelib"), places.ROOT / "src", places.ROOT / "templates"):
        subprocess.run([sys.executable, "-m", "compileall", "-qq", "-j0", folder], check=False)
    python("-c", "from gaintree.learn.loops.code_cache import *; saved_code() or compile_now()")
    for part in options.parts or PARTS:
        PARTS[part](lambda name: options.only in name, options.scale)
