"""Every command and format on awkward tables, which `python -m benchmarks.survey FOLDER` makes."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import tables

ROWS = 100_000

# Each is a command line, run in order in the folder of tables. Later ones use the models of earlier ones.
RUNS = [
    *(f"diagram mixed.{suffix}" for suffix in ("csv", "csv.gz", "parquet", "jsonl", "arff", "xlsx")),
    *(f"diagram mixed.csv --algorithm {name}" for name in ("c45", "cart")),
    *(f"diagram mixed.csv --prune {name}" for name in ("pre", "reduced-error")),
    "diagram mixed.csv -o out.png",
    "diagram wide.csv",
    "diagram classes.csv",
    "diagram categories.csv --keep code",
    "diagram deep.csv",
    "fit mixed.csv -o model.json",
    "diagram model.json",
    "predict model.json mixed.csv",
    "predict model.json mixed.csv --explain",
    *(f"rules model.json --as {form}" for form in ("text", "sql", "python")),
    *(f"audit model.json -o out.{suffix}" for suffix in ("csv", "json")),
    "audit mixed.csv --node 1",
    "verify model.json mixed.csv",
    "diff model.json model.json mixed.csv",
    *(f"report model.json -o out.{suffix}" for suffix in ("pdf", "html", "md")),
    "report mixed.csv",
    "report mixed.csv --algorithm cart",
    "report wide.csv",
    "report classes.csv",
    "report categories.csv --keep code",
    "report deep.csv",
]


def write_tables(folder):
    chance = np.random.default_rng(7)
    mixed = tables.mixed(ROWS, chance).round(4)
    mixed.to_csv(folder / "mixed.csv", index=False)
    mixed.to_csv(folder / "mixed.csv.gz", index=False)
    mixed.to_parquet(folder / "mixed.parquet")
    mixed.to_json(folder / "mixed.jsonl", orient="records", lines=True)
    mixed.to_excel(folder / "mixed.xlsx", index=False)
    tables.write_arff(mixed, folder / "mixed.arff")

    wide = pd.DataFrame(chance.normal(size=(2000, 2000)).round(2)).add_prefix("x")
    wide["y"] = np.where(wide["x0"] + wide["x1"] + chance.normal(size=2000) > 0, "yes", "no")
    wide.to_csv(folder / "wide.csv", index=False)
    few = mixed.iloc[:50_000, 7:13]
    classes = (few.iloc[:, 0].rank() + chance.integers(500, size=len(few))).astype(int) // 50 % 1000
    few.assign(y=[f"k{each}" for each in classes]).to_csv(folder / "classes.csv", index=False)
    codes = [f"v{each}" for each in chance.permutation(ROWS) % 50_000]
    mixed.iloc[:, 15:].assign(code=codes)[["code", *mixed.columns[15:]]].to_csv(
        folder / "categories.csv", index=False
    )
    pd.DataFrame({"x": np.arange(3000) + 0.25, "y": ["a", "b"] * 1500}).to_csv(
        folder / "deep.csv", index=False
    )


if __name__ == "__main__":
    write_tables(Path(sys.argv[1]))
