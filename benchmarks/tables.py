"""The tables that are timed, as pandas frames whose last column is the target."""

import numpy as np
import pandas as pd

from benchmarks.places import path_of

ATTRIBUTES = 20
NOISE = 0.05


def frame(name, seed=0):
    """A file's stem, or a made-up table such as "categorical:1000000"."""
    kind, _, rows = name.partition(":")
    if not rows:
        return pd.read_csv(path_of(name), keep_default_na=False, na_values=["", "?"])
    make = {"categorical": categorical, "numeric": numeric, "gappy": gappy, "regression": regression}
    return make[kind](int(rows), np.random.default_rng(seed))


def categorical(rows, chance):
    """Two to six values a column; five of the columns decide the class."""
    codes = [chance.integers(2 + at % 5, size=rows, dtype=np.int8) for at in range(ATTRIBUTES)]
    classes = ((codes[0] + codes[1] > 1) * 1 + (codes[2] * codes[3] > 2) + (codes[4] > 3)) % 3
    words = pd.array(["red", "green", "blue", "amber", "white", "violet"], dtype="str")
    return _labelled({f"c{at}": words.take(column) for at, column in enumerate(codes)}, classes, chance)


def numeric(rows, chance):
    columns, signal = _numbers(rows, chance)
    return _labelled(columns, np.digitize(signal, [0.2, 1.4]), chance)


def regression(rows, chance):
    columns, signal = _numbers(rows, chance)
    return pd.DataFrame(columns | {"y": signal + chance.normal(scale=0.3, size=rows)})


def _numbers(rows, chance):
    x = chance.normal(size=(ATTRIBUTES, rows))
    return {f"x{at}": column for at, column in enumerate(x)}, x[0] + x[1] * x[2] + np.abs(x[3]) - x[4] / 2


def mixed(rows, chance):
    """Ten columns of noisy numbers, then ten of the categorical table's."""
    table = categorical(rows, chance)
    return pd.concat([numeric(rows, chance).iloc[:, :10], table.iloc[:, :10]], axis=1).assign(y=table["y"])


def gappy(rows, chance):
    """The mixed table with a tenth of its cells missing."""
    table = mixed(rows, chance)
    return table.mask((chance.random(table.shape) < 0.1) & (table.columns != "y"))


def write_arff(table, path):
    with path.open("w") as file:
        file.write("@relation table\n")
        for at, (_, column) in enumerate(table.items()):
            kind = "numeric" if column.dtype.kind in "if" else "{" + ",".join(column.dropna().unique()) + "}"
            file.write(f"@attribute a{at} {kind}\n")
        file.write("@data\n")
        table.to_csv(file, header=False, index=False, na_rep="?")


def _labelled(columns, classes, chance):
    noisy = np.where(chance.random(len(classes)) < NOISE, chance.integers(3, size=len(classes)), classes)
    return pd.DataFrame(columns | {"y": pd.array(["low", "mid", "high"], dtype="str").take(noisy)})
