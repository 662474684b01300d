"""Uses each dependency of an installed gaintree once: every file format, a report, a diagram, predictions."""

import gzip
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat

import gaintree
from gaintree.sklearn import GainTreeClassifier

ROOT = Path(__file__).resolve().parent.parent
LENSES = ROOT / "data" / "lenses.csv"


def command(*arguments, **variables):
    program = [sys.executable, "-m", "gaintree", *arguments]
    return subprocess.check_output(program, env=os.environ | variables, text=True)


def read_each_format():
    frame = pl.read_csv(LENSES).rename(lambda name: name.replace(" ", "_"))
    pandas_frame = pd.DataFrame(frame.to_dict(as_series=False))
    frame.write_csv("t.tsv", separator="\t")
    frame.write_json("t.json")
    frame.write_ndjson("t.jsonl")
    frame.write_parquet("t.parquet")
    pandas_frame.to_parquet("pandas.parquet")
    pyreadstat.write_sav(pandas_frame, "t.sav")
    Path("t.csv.gz").write_bytes(gzip.compress(frame.write_csv().encode()))
    expected = gaintree.fit(frame).rules()
    for source in [*sorted(Path().iterdir()), pandas_frame]:
        assert gaintree.fit(source).rules() == expected, source
    Path("gbk.csv").write_text((ROOT / "data" / "play-tennis-zh.csv").read_text("utf-8"), "gbk")
    assert "天气" in gaintree.fit("gbk.csv").rules()
    for name in ("declared-values.arff", "merged-cells.xlsx"):
        assert gaintree.fit(ROOT / "tests" / "cases" / name).record.split_count, name


def write_each_output():
    Path("notes.md").write_text("A **remark** with a [link](https://example.org).")
    command("report", LENSES, "--notes", "notes.md", "-o", "report.pdf")
    text = subprocess.check_output(["pdftotext", "report.pdf", "-"], text=True)
    assert "0.549" in text and "remark" in text
    assert "0.549" in command("audit", LENSES)
    # With no dot on PATH, the Graphviz in the pygraphviz wheel must draw.
    command("diagram", LENSES, "--colors", "hard=teal", "-o", "tree.png", PATH="")
    assert Path("tree.png").read_bytes().startswith(b"\x89PNG")


def fit_and_predict():
    gaintree.fit(LENSES).save("model.json")
    assert list(gaintree.load("model.json").predict(LENSES)) == pl.read_csv(LENSES)["lenses"].to_list()
    # A table this large goes through the loops that Numba compiles.
    values = np.random.default_rng(0).random((210_000, 10))
    classes = values[:, 0] + values[:, 1] > 1
    assert GainTreeClassifier().fit(values, classes).score(values, classes) == 1
    assert "llvmlite" in sys.modules


with TemporaryDirectory() as folder:
    os.chdir(folder)
    read_each_format()
    write_each_output()
    fit_and_predict()
