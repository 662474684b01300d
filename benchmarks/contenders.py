"""One contender on one table, in a process of its own: `python -m benchmarks.contenders JOB WHO TABLE`.

Each starts from the same pandas frame and grows to full depth by entropy. Prints JSON.
"""

import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from benchmarks import tables
from benchmarks.places import WEKA

SECONDS_OF_REPEATS = 6
MOST_REPEATS = 15


def gaintree_learner():
    import gaintree.api.fitting

    return lambda table: gaintree.fit(table, target=table.columns[-1], algorithm="id3").predict


def sklearn_learner():
    from sklearn.tree import DecisionTreeClassifier

    def encoded(table, known):
        """Ordinal codes, by the quickest route that pandas has."""
        cells = np.empty(table.shape, np.float32, order="F")
        for at, (name, column) in enumerate(table.items()):
            if pd.api.types.is_numeric_dtype(column):
                cells[:, at] = column
                continue
            codes, values = pd.factorize(column)
            cells[:, at] = np.append(known.setdefault(name, values).get_indexer(values), np.nan)[codes]
        return cells

    def fit(table):
        known = {}
        labels, classes = pd.factorize(table.iloc[:, -1])
        model = DecisionTreeClassifier(criterion="entropy").fit(encoded(table.iloc[:, :-1], known), labels)
        return lambda rows: classes.to_numpy()[model.predict(encoded(rows, known))]

    return fit


def ydf_learner():
    import ydf

    ydf.verbose(0)
    full = {"max_depth": -1, "min_examples": 1, "validation_ratio": 0.0}
    return lambda table: ydf.CartLearner(label=table.columns[-1], **full).train(table).predict_class


def weka_seconds(table):
    """Weka's own figure for building the model, which leaves out starting Java and reading the file."""
    plain = not table.isna().any().any() and not len(table.select_dtypes("number").columns)
    learner = ["weka.classifiers.trees.Id3"] if plain else ["weka.classifiers.trees.J48", "-U", "-M", "1"]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.arff")
        tables.write_arff(table, path)
        command = ["java", "-Xmx8g", "-cp", WEKA, *learner, "-t", path, "-no-cv", "-o"]
        printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.search(r"build model: ([\d.]+)", printed)[1])


def timed(job):
    """The first call, with the memory that it adds at its peak; then the median of the later calls."""
    process, done = psutil.Process(), threading.Event()
    sizes = [process.memory_info().rss]

    def watch():
        while not done.wait(0.01):
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    seconds = []
    while len(seconds) < 2 or (sum(seconds[1:]) < SECONDS_OF_REPEATS and len(seconds) <= MOST_REPEATS):
        began = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - began)
        done.set()
        if seconds[0] > 5 * SECONDS_OF_REPEATS:
            break
    return {
        "seconds": float(np.median(seconds[1:] or seconds)),
        "first": seconds[0],
        "bytes": max(sizes) - sizes[0],
    }


def main(job, who, name):
    table = tables.frame(name)
    if who == "weka":
        return {"seconds": weka_seconds(table)}
    fit = {"gaintree": gaintree_learner, "scikit-learn": sklearn_learner, "ydf": ydf_learner}[who]()
    if job == "fit":
        return timed(lambda: fit(table))
    predict, rows = fit(table[:200_000]), tables.frame(name, seed=1).iloc[:, :-1]
    return timed(lambda: predict(rows))


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
