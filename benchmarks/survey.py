"""Every command and format, on the tables of `benchmarks.awkward`."""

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
