"""One table, saved in every way, is read the same."""

import csv
import gzip
import io
import json
from datetime import time

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from support import WEKA, table

import gaintree
from gaintree.errors import GaintreeError


def text_of(frame, **options):
    return frame.to_csv(index=False, **options)


def saved(method, **options):
    def save(frame):
        buffer = io.BytesIO()
        getattr(frame, method)(buffer, **options)
        return buffer.getvalue()

    return save


def arff(frame):
    lines = ["% A comment", "@RELATION 'a table'"]
    for name, cells in frame.items():
        values = ", ".join(f"'{value}'" for value in sorted(cells.dropna().unique()))
        lines.append(f"@attribute '{name}' " + ("numeric" if cells.dtype.kind in "if" else f"{{{values}}}"))
    return "\n".join([*lines, "@data", text_of(frame, header=False, na_rep="?", quotechar="'")]).encode()


WAYS = {
    "tsv": lambda frame: text_of(frame, sep="\t").encode(),
    "gzip": lambda frame: gzip.compress(text_of(frame).encode()),
    "semicolons": lambda frame: text_of(frame, sep=";", decimal=",", lineterminator="\r\n").encode(
        "utf-8-sig"
    ),
    "blanks": lambda frame: text_of(frame, sep=" ", na_rep="?").encode(),
    "quoted": lambda frame: text_of(frame, quoting=csv.QUOTE_ALL, na_rep="NA", lineterminator="\r").encode(),
    "gbk": lambda frame: text_of(frame).encode("gbk"),
    "utf-16": lambda frame: text_of(frame, sep="\t").encode("utf-16"),
    "titled": lambda frame: f"A table\n\n{text_of(frame)}Total{',' * (frame.shape[1] - 1)}14\n\n".encode(),
    "xlsx": saved("to_excel", index=False, engine="openpyxl", startrow=2, startcol=1),
    "ods": saved("to_excel", index=False, engine="odf"),
    "parquet": saved("to_parquet", index=True),
    "arff": arff,
    "json": lambda frame: frame.to_json(orient="records").encode(),
    "json columns": lambda frame: frame.to_json().encode(),
    "json split": lambda frame: frame.to_json(orient="split").encode(),
    "jsonl": lambda frame: frame.to_json(orient="records", lines=True).encode(),
    "pandas": lambda frame: frame,
    "pandas objects": lambda frame: frame.astype(object),
    "pandas nullable": lambda frame: frame.convert_dtypes(),
    "pandas arrow": lambda frame: frame.convert_dtypes(dtype_backend="pyarrow"),
    "pandas categories": lambda frame: frame.astype(
        dict.fromkeys(frame.select_dtypes(exclude="number"), "category")
    ),
    "polars": pl.from_pandas,
    "polars categories": lambda frame: pl.from_pandas(frame).cast({pl.String: pl.Categorical}).lazy(),
    "arrow": pa.Table.from_pandas,
    "records": lambda frame: frame.to_dict("records"),
    "columns": lambda frame: frame.to_dict("list"),
}


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("name", ["lenses", "watermelon-3.0", "penguins"])
def test_every_way_of_saving_gives_the_same_audit(read, tmp_path, name, way):
    clean, source = read(table(name)), WAYS[way](pd.read_csv(table(name), na_values="?"))
    found = read(source)
    assert list(found.values.items()) == list(clean.values.items())
    assert [column.categories for column in found.schema.attributes] == [
        column.categories for column in clean.schema.attributes
    ]
    assert (found.schema.classes, found.identifiers) == (clean.schema.classes, clean.identifiers)
    to_predict = read(source, against=clean, decimal="comma" if way == "semicolons" else None)
    assert len(to_predict.dataset) == len(clean.dataset) + (way == "titled")  # Its Total could be a row.
    assert {name: cells[: len(clean.dataset)] for name, cells in to_predict.values.items()} == clean.values
    assert read(table(name), against=found, decimal="point").values == clean.values
    assert found.dataset.cells().height == len(clean.dataset)
    if isinstance(source, bytes):
        (tmp_path / "saved").write_bytes(source)
        source = tmp_path / "saved"
    assert gaintree.fit(source).audit().equals(gaintree.fit(table(name)).audit())


@pytest.mark.parametrize(
    ("raw", "clean"),
    [
        ("bank.csv", "bank"),
        ("watermelon2_0a_Ch.txt", "watermelon-2.0a"),
        ("watermelon3_0_Ch_bom.csv", "watermelon-3.0"),
        ("watermelon_3_gbk.csv", "watermelon-3.0"),
    ],
)
def test_published_files(read, raw, clean):
    assert read(table(raw)).values == read(table(clean)).values


def test_published_files_without_a_header(read):
    adult, lenses = read(table("adult")).values, read(table("lenses")).values
    assert read(table("adult.head300.data"), names=list(adult)).values == {
        name: cells[:300] for name, cells in adult.items()
    }
    assert read(table("lenses.txt"))["column 5"] == [
        name.replace("none", "no lenses") for name in lenses["lenses"]
    ]


def test_published_workbooks_and_wine(read):
    melons = read(table("watermelon-3.0"))
    assert read(table("watermelon.xlsx"))["密度"] == melons["密度"]
    assert read(table("xigua2.0_really_xlsx.csv"))["纹理"] == melons["纹理"]
    wine = read(table("winequality-red.csv"))
    assert (wine.schema.classes, set(wine.kinds.values())) == (tuple("345678"), {"number"})


def test_labels_name_the_codes(read, tmp_path):
    labels = tmp_path / "labels.toml"
    labels.write_text("""
        age = { 1 = "young", 2 = "pre-presbyopic", 3 = "presbyopic" }
        prescription = { 1 = "myope", 2 = "hypermetrope" }
        astigmatic = { 1 = "no", 2 = "yes" }
        "tear rate" = { 1 = "reduced", 2 = "normal" }
        lenses = { 1 = "hard", 2 = "soft", 3 = "none" }
    """)
    clean = read(table("lenses"))
    coded = read(table("lenses.data"), names=["n", *clean.values], labels=labels)
    assert coded.values == clean.values
    assert read(table("lenses.data"), against=coded).values == clean.values
    assert read(table("lenses"), against=coded).values == clean.values


def test_weka_examples(read):
    table("iris.arff")
    for path in WEKA.glob("*.arff"):
        if path.name.startswith("Reuters"):
            with pytest.raises(GaintreeError, match="free text"):
                read(path)
        else:
            data = path.read_text().lower().partition("\n@data")[2].splitlines()
            assert len(read(path).dataset) == sum(line.strip()[:1] not in ("", "%") for line in data), (
                path.name
            )
    assert read(table("credit-g.arff")).values == read(table("credit-g")).values


ARFF = "@relation r / @attribute n real / @attribute 'a b' {1,2,'x, y'} / @attribute y {yes,no,never} / @data"


def test_arff_declares_types_and_class_order(read):
    found = read(f"{ARFF} / 07,2,no % a comment / ?,'x, y',yes / {{2 no}}")
    assert found.values == {"n": [7, None, 0], "a b": ["2", "x, y", "1"], "y": ["no", "yes", "no"]}
    assert found.schema.classes == ("yes", "no")


@pytest.mark.parametrize("row", ["1,3,no", "x,1,no", "1,no", "{9 no}", "1,1,no,{2}"])
def test_arff_faults_name_the_line(read, row):
    with pytest.raises(GaintreeError, match="Line 6"):
        read(f"{ARFF} / {row}")


def test_sheets_and_small_numbers(read, tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        pd.DataFrame({"Read me": ["Hello"]}).to_excel(book, sheet_name="Notes", index=False)
        cells = {
            "v": [1e-12, 0.123456789012],
            "code": ["007", "7"],
            "on": pd.to_datetime(["1970-01-02", "1970-01-03"]),
        }
        pd.DataFrame(cells | {"y": [True, False]}).to_excel(book, sheet_name="One", index=False)
        pd.DataFrame({"w": [1], "y": ["p"]}).to_excel(book, sheet_name="Two", index=False)
    assert read(path).values == {
        "v": [1e-12, 0.123456789012],
        "code": ["007", "7"],
        "on": [1, 2],
        "y": ["true", "false"],
    }
    assert read(path).notices["sheet"]["sheet"] == "One"
    assert read(path, sheet="Two").schema.names == ["w"]
    with pytest.raises(GaintreeError, match="Did you mean 'Two'"):
        read(path, sheet="Twoo")


def test_json_rows_may_differ(read):
    rows = [{"a": {"b": 1}, "y": "p", "remark": "x"}, {"a": {"b": 2}, "y": "q"}, {"a": {"b": None}, "y": "q"}]
    found = read(json.dumps({"count": 3, "rows": rows}).encode())
    assert found.values == {"a.b": [1, 2, None], "remark": ["x", None, None], "y": ["p", "q", "q"]}


def test_a_saved_index_is_not_the_target(read):
    frame = pd.DataFrame({"a": ["p", "q", "p"], "y": ["u", "v", "u"]}, index=pd.Index([7, 3, 9], name="id"))
    assert read(saved("to_parquet")(frame)).schema.target.name == "y"


def test_ordered_types_declare_the_class_order(read):
    order = ["low", "mid", "high"]
    classes = ["high", "low"]
    for frame in (
        pd.DataFrame({"a": [1, 2], "y": pd.Categorical(classes, order, ordered=True)}),
        pl.DataFrame({"a": [1, 2], "y": pl.Series(classes, dtype=pl.Enum(order))}),
    ):
        assert read(frame).schema.classes == ("low", "high")


def test_typed_dates(read):
    days = pd.to_datetime(["1970-01-03", None])
    frame = pd.DataFrame(
        {"on": days, "at": (days + pd.Timedelta(hours=1)).tz_localize("Etc/GMT+1"), "y": [1, 0]}
    )
    for source in (frame, pl.from_pandas(frame), frame.to_dict("records")):
        assert read(source).values == {"on": [2, None], "at": [180_000, None], "y": ["1", "0"]}
        assert read(source, categorical="on")["on"] == ["1970-01-03", None]
        assert read(read(source).dataset.cells()).values == read(source).values


def test_long_columns_with_rare_values(read):
    cells = ["p", "q"] * 60_000
    cells[70_001], cells[70_003] = "rare", None
    frame = pd.DataFrame({"a": pd.Series(cells, dtype=object), "y": "u"})
    assert read(frame)["a"] == read(pl.DataFrame({"a": cells, "y": ["u"] * len(cells)}))["a"] == cells
    assert read(saved("to_parquet")(frame))["a"] == cells


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (42, "not a table"),
        (np.zeros(3), "2-D"),
        ({"a": [1], "y": [1, 2]}, "one length"),
        ({"a": [[1], [2]], "y": [1, 2]}, "column 'a'"),
        ({"a": [1.0, np.inf], "y": [1, 2]}, "Row 2.*not a finite number"),
        (b'[{"a": 1,]', "Line 1.*not valid JSON"),
        (b'[{"a": 1, "a": 2}]', "twice"),
    ],
)
def test_refusals(read, source, message):
    with pytest.raises(GaintreeError, match=message):
        read(source)


def test_names_that_polars_would_take_for_patterns(read):
    columns = {"^a$": [1, 2], "*": ["p", "q"], "y": ["u", "v"]}
    assert read(pl.DataFrame(columns)).values == columns


def test_a_time_of_day_in_a_workbook_gets_no_date(read, tmp_path):
    book = openpyxl.Workbook()
    for row in (["at", "y"], [time(8, 15), "p"], [time(9, 30), "q"]):
        book.active.append(row)
    book.save(tmp_path / "book.xlsx")
    assert read(tmp_path / "book.xlsx")["at"] == [8.25 * 3600, 9.5 * 3600]
