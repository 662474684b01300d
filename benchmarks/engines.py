"""Times tables that are counted in place: `python -m benchmarks.engines [spark] [duckdb] [--scale 0.01]`."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

import gaintree
from benchmarks import tables
from benchmarks.measuring import GAINTREE, heading, once, ratio, row, shown

PART, DEPTH, ROUNDS = 1_250_000, 6, 3
TABLES = {"numeric": tables.numeric, "mixed": tables.mixed}


def write_parts(folder, make, rows, seed=0):
    folder.mkdir(exist_ok=True)
    for number, first in enumerate(range(0, rows, PART)):
        if not (path := folder / f"part-{number}.parquet").exists():
            make(min(PART, rows - first), np.random.default_rng([seed, number])).to_parquet(
                path, row_group_size=PART // 10
            )
    return folder


def with_mllib(frame):
    from pyspark.ml import Pipeline
    from pyspark.ml.classification import DecisionTreeClassifier
    from pyspark.ml.feature import StringIndexer, VectorAssembler

    texts = [name for name, kind in frame.dtypes if kind == "string"]
    inputs = [f"{name} code" if name in texts else name for name in frame.columns[:-1]]
    model = Pipeline(
        stages=[
            StringIndexer(inputCols=texts, outputCols=[f"{name} code" for name in texts]),
            VectorAssembler(inputCols=inputs, outputCol="features"),
            DecisionTreeClassifier(labelCol="y code", maxDepth=DEPTH, impurity="entropy"),
        ]
    ).fit(frame)
    return lambda test: model.transform(test).selectExpr("avg(int(prediction = `y code`))").first()[0]


def with_gaintree(frame):
    """Two branches at every split, as MLlib has."""
    options = {"algorithm": "cart", "criterion": "gain", "prune": "none", "max_depth": DEPTH}
    tree = gaintree.fit(frame, target="y", fetch_rows=100_000, **options)
    return lambda test: tree.evaluate(test).accuracy


def race_in_spark(scratch, scale):
    from pyspark.sql import SparkSession

    settings = {
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "4g",
        "spark.log.level": "OFF",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    rows = int(5_000_000 * scale)
    heading("Table", "gaintree", "MLlib", "Faster by", "In each round")
    for name, make in TABLES.items():
        make(rows // 25, np.random.default_rng(1000)).to_parquet(unseen := scratch / f"{name}.parquet")
        test, runs = spark.read.parquet(str(unseen)), {with_gaintree: [], with_mllib: []}
        for fit in runs:
            fit(test)  # So that neither pays for starting up the Java machine.
        # It keeps getting faster, so they take turns to go first. New rows keep Spark from reusing our code.
        for turn in range(ROUNDS):
            frame = spark.read.parquet(str(write_parts(scratch / f"{name} {turn}", make, rows, turn)))
            for fit in reversed(runs) if turn % 2 else runs:
                began = time.perf_counter()
                accuracy = fit(frame)
                runs[fit].append((time.perf_counter() - began, accuracy(test)))
        (ours, our_accuracy), (theirs, their_accuracy) = (np.array(each).T for each in runs.values())
        row(
            f"{name}:{rows}",
            f"{median(ours):.1f} s, {median(our_accuracy):.2%} right",
            f"{median(theirs):.1f} s, {median(their_accuracy):.2%} right",
            f"{median(theirs) / median(ours):.1f}×",
            ", ".join(f"{each:.1f}×" for each in theirs / ours),
        )
    spark.stop()


def scale_in_duckdb(scratch, scale):
    heading("Parquet to PDF", "gaintree", "Times as long")
    results = []
    for rows in (int(10_000_000 * scale), int(100_000_000 * scale)):
        # Written by another process, whose memory the command would otherwise be charged with.
        script = f"from benchmarks.engines import *; write_parts(Path(sys.argv[1]), tables.mixed, {rows})"
        folder = scratch / f"lake{rows}"
        subprocess.run([sys.executable, "-c", script, folder], check=True)
        command = [GAINTREE, "report", folder, "--target", "y", "-o", "lake.pdf"]
        results.append(once(command, scratch))
        row(f"mixed:{rows}", shown(results[-1]), ratio(results[-1], results[0]))


if __name__ == "__main__":
    parts = {"duckdb": scale_in_duckdb, "spark": race_in_spark}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help="duckdb, spark or both")
    parser.add_argument("--scale", type=float, default=1, help="a factor for the numbers of rows")
    arguments = parser.parse_args()
    with TemporaryDirectory(prefix="gaintree-bench-") as folder:
        for part in arguments.parts or parts:
            parts[part](Path(folder), arguments.scale)
