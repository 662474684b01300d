"""One contender on one table, in a process of its own: `python -m benchmarks.contenders JOB WHO TABLE`.

Each starts from the same pandas frame. The job `default` grows the tree that it gives with no options.
`fit` and `predict` grow to full depth, by entropy or by squared error. Prints JSON.
"""

import json
import logging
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
from benchmarks.one_fit import YDF_WHOLE_TREE
from benchmarks.places import WEKA

SECONDS_OF_REPEATS = 3
MOST_REPEATS = 15
SECONDS_NOT_REPEATED = 15


def gaintree_learner(whole, regression):
    import gaintree.api.fitting

    logging.disable(logging.WARNING)
    options = {"algorithm": "id3"} if whole else {}
    return lambda table: gaintree.fit(table, target=table.columns[-1], **options).predict


def sklearn_learner(whole, regression):
    from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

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
        cells = encoded(table.iloc[:, :-1], known)
        if regression:
            model = DecisionTreeRegressor().fit(cells, table.iloc[:, -1])
            return lambda rows: model.predict(encoded(rows, known))
        labels, classes = pd.factorize(table.iloc[:, -1])
        model = DecisionTreeClassifier(criterion="entropy" if whole else "gini").fit(cells, labels)
        return lambda rows: classes.to_numpy()[model.predict(encoded(rows, known))]

    return fit


def ydf_learner(whole, regression):
    import ydf

    ydf.verbose(0)
    task = ydf.Task.REGRESSION if regression else ydf.Task.CLASSIFICATION
    options = YDF_WHOLE_TREE if whole else {}
    return lambda table: ydf.CartLearner(label=table.columns[-1], task=task, **options).train(table).predict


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
        if seconds[0] > SECONDS_NOT_REPEATED:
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
    learner = {"gaintree": gaintree_learner, "scikit-learn": sklearn_learner, "ydf": ydf_learner}[who]
    fit = learner(whole=job != "default", regression=name.startswith("regression"))
    if job != "predict":
        return timed(lambda: fit(table))
    predict, rows = fit(table[: len(table) // 5]), tables.frame(name, seed=1).iloc[:, :-1]
    return timed(lambda: predict(rows))


if __name__ == "__main__":
    print(json.dumps(main(*sys.argv[1:])))
