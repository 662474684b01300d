"""Times tables that are counted in place: `python -m benchmarks.engines [spark] [duckdb] [--scale 0.01]`."""

import argparse
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import gaintree
from benchmarks import tables
from benchmarks.measuring import GAINTREE, heading, once, ratio, row, shown

PART, DEPTH = 1_250_000, 6
TABLES = {"mixed": tables.mixed, "numeric": tables.numeric}


def write_parts(folder, make, rows):
    folder.mkdir(exist_ok=True)
    for number, first in enumerate(range(0, rows, PART)):
        if not (path := folder / f"part-{number}.parquet").exists():
            make(min(PART, rows - first), np.random.default_rng(number)).to_parquet(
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
        "spark.sql.shuffle.partitions": "4",
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    spark = SparkSession.builder.master("local[2]").config(map=settings).getOrCreate()
    rows = int(5_000_000 * scale)
    heading("Table", "gaintree", "MLlib", "Faster by")
    for name, make in TABLES.items():
        frame = spark.read.parquet(str(write_parts(scratch / f"spark {name}", make, rows)))
        make(rows // 25, np.random.default_rng(1000)).to_parquet(unseen := scratch / "unseen.parquet")
        test, seconds, cells = spark.read.parquet(str(unseen)), [], []
        for fit in (with_gaintree, with_mllib):
            fit(test)  # So that neither pays for warming up the Java machine.
            began = time.perf_counter()
            accuracy = fit(frame)
            seconds.append(time.perf_counter() - began)
            cells.append(f"{seconds[-1]:.1f} s, {accuracy(test):.2%} right")
        row(f"{name}:{rows}", *cells, f"{seconds[1] / seconds[0]:.1f}×")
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
