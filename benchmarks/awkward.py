"""Writes tables that are long, wide, deep or full of classes: `python -m benchmarks.awkward FOLDER SCALE`."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import tables


def write_tables(folder, scale):
    rows, width, depth = (round(size * scale) for size in (100_000, 2000, 3000))
    chance = np.random.default_rng(7)
    mixed = tables.mixed(rows, chance).round(4)
    mixed.to_csv(folder / "mixed.csv", index=False)
    mixed.to_csv(folder / "mixed.csv.gz", index=False)
    mixed.to_parquet(folder / "mixed.parquet")
    mixed.to_json(folder / "mixed.jsonl", orient="records", lines=True)
    mixed.to_excel(folder / "mixed.xlsx", index=False)
    tables.write_arff(mixed, folder / "mixed.arff")

    wide = pd.DataFrame(chance.normal(size=(2000, width)).round(2)).add_prefix("x")
    wide["y"] = np.where(wide["x0"] + wide["x1"] + chance.normal(size=2000) > 0, "yes", "no")
    wide.to_csv(folder / "wide.csv", index=False)
    few = mixed.iloc[: rows // 2, 7:13]
    classes = (few.iloc[:, 0].rank() + chance.integers(500, size=len(few))).astype(int) // 50 % 1000
    few.assign(y=[f"k{each}" for each in classes]).to_csv(folder / "classes.csv", index=False)
    codes = [f"v{each}" for each in chance.permutation(rows) % (rows // 2)]
    mixed.iloc[:, 15:].assign(code=codes)[["code", *mixed.columns[15:]]].to_csv(
        folder / "categories.csv", index=False
    )
    pd.DataFrame({"x": np.arange(depth) + 0.25, "y": np.resize(["a", "b"], depth)}).to_csv(
        folder / "deep.csv", index=False
    )


if __name__ == "__main__":
    write_tables(Path(sys.argv[1]), float(sys.argv[2]))
