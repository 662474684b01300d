"""A source that has types keeps them, and every route from the same data gives the same tree."""

import io
import json
import random
import subprocess
import sys
import uuid
import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pandas as pd
import polars as pl
import pyarrow as pa
import pyreadstat
import pytest
from pyarrow import parquet
from support import CASES

import gaintree
from gaintree.errors import GaintreeError

SIZES = ["tiny", "small", "large", "huge"]
KINDS = {
    "text": lambda picks: pd.Series([["red", "dark blue", "青绿", None][pick] for pick in picks]),
    "float": lambda picks: pd.Series([[1.234, 2.5, -7.125, None][pick] for pick in picks]),
    "integer": lambda picks: pd.Series([[3, 1000, -2, None][pick] for pick in picks], dtype="Int64"),
    "boolean": lambda picks: pd.Series([[True, False, True, None][pick] for pick in picks], dtype="boolean"),
    "date": lambda picks: pd.Series([date(2024, 1 + pick, 13) for pick in picks]),
    "decimal": lambda picks: pd.Series([Decimal("1.10") * (pick + 1) for pick in picks]),
    "zoned": lambda picks: pd.Series(pd.to_datetime(picks, unit="h").tz_localize("Etc/GMT-3")),
    "time": lambda picks: pd.Series([time(8 + pick, 15) for pick in picks]),
    "period": lambda picks: pd.Series([pd.Period("2024-01") + pick for pick in picks]),
    "duration": lambda picks: pd.Series(pd.to_timedelta(picks, unit="h") * 11),
    "ordered": lambda picks: pd.Series(pd.Categorical.from_codes(picks, SIZES, ordered=True)),
    "codes": lambda picks: pd.Series(pd.Categorical.from_codes(picks, [2, 5, 30, 40])),
    "ordered codes": lambda picks: pd.Series(pd.Categorical.from_codes(picks, [2, 5, 30, 40], ordered=True)),
}
IN_CSV = {"text", "float", "integer", "date", "decimal", "zoned"}


@pytest.mark.parametrize("seed", range(2 * len(KINDS)))
def test_a_frame_and_its_files_give_the_same_tree(read, tmp_path, seed):
    rng = random.Random(seed)
    kinds = dict.fromkeys([list(KINDS)[seed % len(KINDS)], *rng.sample(sorted(IN_CSV), 2)])
    picks = {kind: rng.choices(range(4), k=40) for kind in kinds}
    frame = pd.DataFrame({kind: KINDS[kind](picks[kind]) for kind in kinds})
    classes = rng.choice([("p", "q"), (0, 1), (False, True), (0.5, 1.5)])
    frame["y"] = [classes[(a + b // 2) % 2] for a, b, *_ in zip(*picks.values(), strict=True)]
    frame.index = pd.Index(rng.sample(range(1000), 40), name="key")
    frame.to_parquet(tmp_path / "t.parquet")
    frame.to_feather(tmp_path / "t.feather")
    routes = [tmp_path / "t.parquet", tmp_path / "t.feather", pa.table(frame)]
    if kinds.keys().isdisjoint(["ordered", "codes", "ordered codes"]):
        routes += [frame.to_dict("records"), frame.astype(object), pl.from_pandas(frame)]

    tree = gaintree.fit(frame)
    expected = list(tree.predict(frame))
    for route in routes:
        assert read(route).schema == read(frame).schema
        assert gaintree.fit(route).audit().equals(tree.audit())
        assert list(tree.predict(route)) == expected
        assert tree.predictions(route).height == 40
    if IN_CSV.issuperset(kinds):
        frame.to_csv(tmp_path / "t.csv", index=False)
        assert [read(tmp_path / "t.csv")[kind] for kind in kinds] == [read(frame)[kind] for kind in kinds]
        assert list(tree.predict(tmp_path / "t.csv")) == expected


@pytest.mark.parametrize(
    ("cells", "value_type"),
    [([1, 2, None], "integer"), ([1.0, 2.0, None], "float"), ([True, False, None], "boolean")],
)
def test_the_type_of_the_target(read, cells, value_type):
    columns = {"a": ["p", "q", "p"], "y": cells}
    frame = pd.DataFrame({"a": columns["a"], "y": pd.array(cells)})
    sources = [columns, json.dumps(columns).encode(), pl.DataFrame(columns), pa.table(columns), frame]
    for source in (*sources, frame.astype("category")):
        assert read(source).schema.target.value_type == value_type


def test_an_index_is_a_column_only_where_it_is_named(read):
    frame = pd.DataFrame({"a": [1, 2, 1], "y": ["u", "v", "u"]}, index=pd.Index(["p", "q", "p"], name="shop"))
    for source in (frame, pa.table(frame), frame.to_parquet()):
        assert list(read(source).values) == ["a", "y"]
        model = read(source, keep="shop")
        assert model["shop"] == read(source, against=model)["shop"] == ["p", "q", "p"]
    assert read(frame.to_parquet()).notices["saved_index"] == {"column": "shop"}
    assert read(frame.to_parquet(), against=read(frame)).dataset.cells().columns == ["shop", "a", "y"]


def test_intervals_keep_their_order_in_arrow(read):
    frame = pd.DataFrame({"age": pd.cut([5, 50, 15], [0, 9, 20, 99]), "y": ["u", "v", "u"]})
    assert read(frame).schema.attributes[0].categories == ("(0, 9]", "(9, 20]", "(20, 99]")
    assert read(pa.table(frame)).schema == read(frame).schema


def test_columns_that_the_model_does_not_use_pass_through(tmp_path):
    tree = gaintree.fit({"a": ["p", "q"] * 2, "y": ["u", "v"] * 2})
    extra = {
        "list": [[1, 2], []],
        "uuid": [uuid.UUID(int=1), uuid.UUID(int=2)],
        "duration": [timedelta(hours=1), None],
        "struct": [{"k": 1}, {"k": 2}],
        "binary": [b"\xff", b"b"],
    }
    frame = pd.DataFrame({"a": ["p", "q"], **extra})
    frame.to_parquet(tmp_path / "t.parquet")
    for source in (frame, pa.table(frame), tmp_path / "t.parquet"):
        found = tree.predictions(source)
        assert found.columns[:6] == list(frame) and found["prediction"].to_list() == ["u", "v"]
        assert found["uuid"][0] in (str(extra["uuid"][0]), extra["uuid"][0].bytes)


def workbook(*rows, merge=()):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merge:
        book.active.merge_cells(cells)
    book.save(file)
    return file.getvalue()


def test_a_number_keeps_its_value_beside_text(read):
    assert {1.234, 3.5} <= set(read(CASES / "number-cells.xlsx")["x"])
    rows = [[1.234, "p"], ["3,5", "q"], ["1.234", "p"]]
    as_objects = json.dumps([{"x": x, "y": y} for x, y in rows]).encode()
    for source in (workbook(["x", "y"], *rows), json.dumps([["x", "y"], *rows]).encode(), as_objects):
        assert read(source)["x"] == [1.234, 3.5, 1234]


def test_a_workbook_has_dates_times_and_durations(read):
    found = read(
        workbook(
            ["on", "at", "for", "gaps", "ok", "y"],
            [date(1970, 1, 2), datetime(1970, 1, 1, 6), timedelta(hours=30), "NA", True, 0],
            [date(1970, 1, 3), "#N/A", time(0, 30), timedelta(hours=26), False, 1],
        )
    )
    assert found.values == {
        "on": [1, 2],
        "at": [21_600, None],
        "for": [108_000, 1800],
        "gaps": [None, 93_600],
        "ok": ["true", "false"],
        "y": ["0", "1"],
    }
    assert read(CASES / "durations.xlsx").kinds == {"x": "duration"}


def test_a_merged_cell_fills_its_rows(read):
    cells = read(CASES / "merged-cells.xlsx")["grp"]
    assert None not in cells and cells == [cells[0]] * 10 + [cells[10]] * 10
    rows = [
        ["A title"],
        ["a", "b", "y"],
        ["x", None, "p"],
        ["z", "v", "q"],
        [None, "w", "p"],
        ["Total", None, 3],
    ]
    found = read(workbook(*rows, merge=["A1:C1", "A3:B3", "A4:A5", "A6:B6"]))
    assert found.values == {"a": ["x", "z", "z"], "b": ["x", "v", "w"], "y": ["p", "q", "p"]}
    assert found.notices["merged_cells"] == {"count": 2}


@pytest.mark.parametrize("engine", ["odf", "openpyxl"])
def test_the_merged_cells_that_pandas_writes(read, engine):
    frame, file = pd.DataFrame({"g": list("xxzz"), "h": list("uvuv"), "y": list("pqpq")}), io.BytesIO()
    frame.set_index(["g", "h"]).to_excel(file, engine=engine, startrow=2, startcol=1)
    assert read(file.getvalue()).values == frame.to_dict("list")


def test_a_stray_cell_is_named(read):
    with pytest.raises(GaintreeError, match="cell at XFD1048576"):
        read(CASES / "stray-cell.xlsx")


@pytest.mark.parametrize("stray", ["Z1000000", "A1"])
def test_a_far_cell_matters_only_in_the_sheet_that_is_read_and_only_if_filled(read, tmp_path, stray):
    book = openpyxl.Workbook()
    for row in (["a", "y"], [1, "p"], [2, "q"]):
        book.active.append(row)
    book.active["XFD1000000"].number_format = "0%"
    book.create_sheet("Other")[stray] = "x"
    book.save(tmp_path / "book.xlsx")
    assert read(tmp_path / "book.xlsx")["a"] == [1, 2]


def test_the_headings_of_orange(read):
    for name, kinds in (("orange.tab", {"category"}), ("orange-numeric.tab", {"category", "number"})):
        found = read(CASES / name)
        assert (found.schema.classes, set(found.kinds.values())) == (("no", "yes"), kinds)
        assert found.notices["subheadings"] == {"count": 2}
        assert read(CASES / name, against=found).values == found.values
    found = read("y\tcode\tn / no yes\td\tc / class\t\t / no\t1\t1.5 / yes\t2\t2.5")
    assert (found.schema.target.name, found.kinds) == ("y", {"code": "category", "n": "number"})
    assert read("a\ty / d\td / \t / p\tno / q\tyes")["a"] == ["p", "q"]
    assert read("a,y / d,c / c,c / d,d / s,d", header=True)["a"] == ["d", "c", "d", "s"]


@pytest.mark.parametrize("name", ["survey.sav", "survey.dta"])
def test_spss_and_stata(read, monkeypatch, name):
    assert read(CASES / name).values == {"sky": ["sun", "rain"] * 3, "walk": ["no", "yes"] * 3}
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(GaintreeError, match=r"saved by S.*gaintree\[stats\]"):
        read(CASES / name)


@pytest.mark.parametrize("write", [pyreadstat.write_sav, pyreadstat.write_dta])
def test_value_labels(read, tmp_path, write):
    frame = pd.DataFrame({"size": [2, 1, None, 3], "n": [1.5, 2, None, 4], "y": [1, 0, 0, 1]})
    labels = {"size": {1: "tiny", 2: "large", 3: "N/A"}, "y": {0: "stay", 1: "go"}}
    write(frame, str(tmp_path / "survey"), variable_value_labels=labels)
    found = read(tmp_path / "survey")
    assert found.values == {
        "size": ["large", "tiny", None, "N/A"],
        "n": [1.5, 2, None, 4],
        "y": ["go", "stay", "stay", "go"],
    }
    assert found.schema.classes == ("stay", "go")


def test_ordered_categories_that_pyarrow_saved_as_parquet(read, tmp_path):
    sizes = ("tiny", "small", "large", "huge")
    column = pa.DictionaryArray.from_arrays([3, 0, 2, 1] * 3, sizes, ordered=True)
    parquet.write_table(pa.table({"size": column, "y": list("ba") * 6}), tmp_path / "t", row_group_size=5)
    size = read(tmp_path / "t").schema.attributes[0]
    assert (size.categories, size.ordinal) == (sizes, True)


@pytest.mark.parametrize(("rows", "columns"), [(1_048_000, 16_000), (1_048_000, 9), (90_000, 1000)])
def test_a_stray_cell_in_an_ods_file_is_named(read, tmp_path, rows, columns):
    pd.DataFrame({"a": ["p", "q"], "y": ["no", "yes"]}).to_excel(
        tmp_path / "t.ods", index=False, engine="odf"
    )
    gap = f'<table:table-cell table:number-columns-repeated="{columns}"/>'
    below = f'<table:table-row table:number-rows-repeated="{rows}">{gap}</table:table-row>'
    stray = '<table:table-cell office:value-type="float" office:value="1"/>'

    def ending_in(cell):
        end = f"{below}<table:table-row>{gap}{cell}</table:table-row></table:table>".encode()
        with zipfile.ZipFile(tmp_path / "t.ods") as old, zipfile.ZipFile(tmp_path / "far.ods", "w") as new:
            for part in old.namelist():
                new.writestr(part, old.read(part).replace(b"</table:table>", end))
        return tmp_path / "far.ods"

    assert read(ending_in(""))["a"] == ["p", "q"]
    with pytest.raises(GaintreeError, match=f"cell at row {rows + 4}, column {columns + 1}, far from"):
        read(ending_in(stray))


def test_the_predict_command_passes_lists_uuids_and_durations_through(tmp_path):
    gaintree.fit({"x": [1, 2, 3, 4], "y": list("aabb")}).save(tmp_path / "model.json")
    others = {
        "l": [[1, 2]],
        "u": pa.array([bytes(range(16))], pa.uuid()),
        "d": pa.array([90], pa.duration("s")),
    }
    parquet.write_table(pa.table({"x": [4], **others}), tmp_path / "new.parquet")
    command = [sys.executable, "-m", "gaintree", "predict", "model.json", "new.parquet"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert printed.splitlines()[1].startswith('4,"[1, 2]",000102030405060708090a0b0c0d0e0f,0:01:30,b,')
