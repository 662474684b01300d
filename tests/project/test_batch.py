import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import pytest
from cli.running import COMMAND, gaintree, refusal, succeed, wait_for
from support import DATA, table, write

from gaintree.project.batch import find_tables, report_names
from gaintree.project.pool import run_jobs


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_every_public_table_and_a_broken_one(tmp_path):
    tables = shutil.copytree(table("adult").parent, tmp_path / "tables", copy_function=shutil.copyfile)
    tables.chmod(0o755)
    good = [path.stem for path in tables.iterdir()]
    write(tables, "a,b / 1,x / 1,2,3,4 / 2,y", "broken.csv")
    out = tmp_path / "out"
    status, _, err = gaintree("report", tables, "-o", out, "--format", "html", "--folds", 2, "--resamples", 5)
    assert status == 2
    assert "broken.csv: " in err
    assert names_in(out) == sorted(f"{stem}.html" for stem in [*good, "index"])
    index = (out / "index.html").read_text("utf-8")
    assert [stem for stem in good if f'href="./{stem}.html"' not in index] == []
    assert "odor" in index
    assert "broken" in index


def test_reports_link_to_an_index_that_has_auc_and_regression_errors(tmp_path):
    write(
        tmp_path,
        "x,size / " + " / ".join(f"{at % 2},{at % 2 * 10 + at / 64}" for at in range(60)),
        "sizes.csv",
    )
    out = tmp_path / "out"
    succeed(
        "report", tmp_path / "sizes.csv", DATA / "vote.csv", "-o", out, "--format", "html", "--resamples", 0
    )
    assert all(
        '<a href="./index.html">' in (out / name).read_text("utf-8") for name in ("sizes.html", "vote.html")
    )
    index = (out / "index.html").read_text("utf-8")
    assert re.search(r'"AUC">0\.9\d<', index) and re.search(r'"RMSE"><b>0\.2\d+<', index)
    assert 'href="./index.html"' not in index


def test_named_tables_with_one_missing(tmp_path):
    awkward = shutil.copy(DATA / "lenses.csv", tmp_path / "a #1 <b>.csv")
    out = tmp_path / "out"
    status, _, err = gaintree("report", awkward, DATA / "play-tennis.csv", tmp_path / "absent.csv", "-o", out)
    assert status == 2
    assert "absent.csv" in err
    assert any("play-tennis.csv" in line and "Day" in line for line in err.splitlines())
    assert names_in(out) == ["a #1 <b>.pdf", "index.html", "play-tennis.pdf"]
    index = (out / "index.html").read_text("utf-8")
    assert 'href="./a%20%231%20%3Cb%3E.pdf"' in index
    assert "#1 &lt;b&gt;" in index
    assert "Cannot read absent.csv" in index
    assert tmp_path.name not in index


def test_equal_stems_keep_their_own_reports(tmp_path):
    shutil.copy(DATA / "lenses.csv", tmp_path / "a.csv")
    shutil.copy(DATA / "play-tennis.csv", tmp_path / "a.txt")
    succeed("report", tmp_path, "-o", tmp_path, "--format", "md")
    assert "astigmatic" in (tmp_path / "a-csv.md").read_text("utf-8")
    assert "Outlook" in (tmp_path / "a-txt.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("tables", "names"),
    [
        ("a.csv b-2.0.csv.gz", "a b-2.0"),
        ("a.csv a.xlsx a.csv.gz", "a-csv a-xlsx a-csv-gz"),
        ("2025/a.csv 2026/a.csv", "2025-a 2026-a"),
        ("x/a.csv x/A.csv x/a-1.csv", "a-2 A-3 a-1"),
        ("Index.csv", "Index-csv"),
    ],
)
def test_report_names(tables, names):
    assert list(report_names([Path(each) for each in tables.split()]).values()) == names.split()


def test_what_counts_as_a_table(tmp_path):
    for name in ("a.CSV", "b.tsv.gz", "held.csv", ".hidden.csv", "~$c.xlsx", "README.txt", "a.pdf"):
        (tmp_path / name).touch()
    found = find_tables([str(tmp_path), str(tmp_path / "a.CSV")], [tmp_path / "held.csv"])
    assert [path.name for path in found] == ["a.CSV", "b.tsv.gz"]


def test_only_our_own_index_is_replaced(tmp_path):
    shutil.copy(DATA / "lenses.csv", tmp_path)
    arguments = ["report", tmp_path, "-o", tmp_path, "--format", "html"]
    succeed(*arguments)
    succeed(*arguments)
    (tmp_path / "index.html").write_text("My home page")
    assert "index.html" in refusal(*arguments)
    assert (tmp_path / "index.html").read_text() == "My home page"


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a file's name is always text")
def test_a_name_in_another_encoding(tmp_path):
    shutil.copy(DATA / "lenses.csv", tmp_path / os.fsdecode("测.csv".encode("gbk")))
    succeed("report", tmp_path, "-o", tmp_path, "--format", "html")
    assert "%B2%E2.html" in (tmp_path / "index.html").read_text("utf-8")


def test_an_empty_folder(tmp_path):
    assert "no table" in refusal("report", tmp_path, "-o", tmp_path / "out")


def test_a_worker_that_dies_takes_only_its_own_job():
    outcomes = {}
    jobs = {"dies": partial(os._exit, 1), "prints": partial(print, "noise"), "sums": partial(sum, [1, 2])}
    listener = Mock()
    run_jobs(jobs, 1, listener, outcomes.__setitem__)
    assert [name for name, outcome in outcomes.items() if outcome.failure] == ["dies"]
    assert outcomes["sums"].value == 3
    listener.show_count.assert_called_with(3, 3)


def processes_in(folder):
    """Every process that the command starts inherits its working folder."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            found += [process] if (process / "cwd").readlink() == folder else []
    return found


@pytest.mark.skipif(not Path("/proc/self/cwd").exists(), reason="needs /proc")
def test_ctrl_c_leaves_whole_files_and_no_process(tmp_path):
    for number in range(30):
        shutil.copy(DATA / "lenses.csv", tmp_path / f"{number}.csv")
    out = tmp_path / "out"
    command = [*COMMAND, "report", ".", "-o", "out", "--jobs", "2"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, start_new_session=True) as process:
        wait_for(lambda: any(out.glob("*.pdf")) or process.poll() is not None)
        assert len(processes_in(tmp_path)) >= 3
        os.killpg(process.pid, signal.SIGINT)
        _, err = process.communicate()
    assert (process.returncode, err.strip()) == (130, b"gaintree: interrupted.")
    wait_for(lambda: not processes_in(tmp_path))
    assert 0 < len(names_in(out)) < 30
    assert all(path.suffix == ".pdf" and b"%%EOF" in path.read_bytes()[-10:] for path in out.iterdir())
