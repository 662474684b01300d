"""Every command and format, on the tables of `benchmarks.awkward`."""

# Each is a command line, run in order in the folder of tables. Later ones use the models of earlier ones.
RUNS = [
    *(f"diagram mixed.{suffix}" for suffix in ("csv.gz", "parquet", "jsonl", "arff", "xlsx")),
    "diagram mixed.csv --algorithm c45",
    *(f"diagram mixed.csv --prune {name}" for name in ("pre", "reduced-error")),
    "diagram mixed.csv -o out.png",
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
]

# Each is drawn and also reported on.
TABLES = [
    "mixed.csv",
    "mixed.csv --algorithm cart",
    "wide.csv",
    "classes.csv",
    "categories.csv --keep code",
    "deep.csv",
]
