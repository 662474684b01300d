"""Which columns are used, and as what."""

import random
from collections import Counter

import msgspec
import numpy as np
import polars as pl
import pytest
from support import CASES, table

import gaintree
from gaintree.errors import GaintreeError


def with_column(name, cells):
    count = len(cells)
    return {
        name: list(cells),
        "B": ["pq"[n % 2] for n in range(count)],
        "y": ["ab"[n % 3 > 0] for n in range(count)],
    }


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("play-tennis", ["Day"]),
        ("watermelon-3.0", ["编号"]),
        ("watermelon-2.0-validation", ["编号"]),
        ("titanic", ["PassengerId", "Name", "Ticket"]),
        ("adult", []),
        ("credit-g", []),
    ],
)
def test_identifiers_of_public_tables(read, name, expected):
    assert read(table(name)).identifiers == expected


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("A", ["ann", "bob", "cy", "di", "ed", "flo", "gus", "hal"]),
        ("Name", ["Ann", "Bob", "Cy"]),
        ("Day", range(1, 15)),
        ("Unnamed: 0", [3, 40, 7, 19]),
        ("customer_id", [1007, 52, 88_000, 9]),
        ("学号", [20240001, 20240002, 20240007]),
        ("anything", range(20)),
        ("code", [f"{n:04}" for n in range(10)]),
    ],
)
def test_identifiers_in_any_row_order(read, name, cells):
    cells = list(cells)
    for _ in range(2):
        assert read(with_column(name, cells)).identifiers == [name]
        random.Random(0).shuffle(cells)
    assert name in read(with_column(name, cells), keep=[name]).schema.names


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("x", [2, 4, 6, 8]),
        ("x", range(1, 9)),
        ("v", [n / 7 for n in range(3000)]),
        ("year", range(1900, 2020)),
        ("paid", [5, 80, 13, 21, 7, 99, 64, 30]),
        ("colour", ["red", "green", "blue", "grey"]),
        ("day", ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"]),
        ("store_id", [1, 2, 3] * 10),
        ("when", [f"2024-01-{n:02}" for n in range(1, 21)]),
    ],
)
def test_measurements_and_categories_are_kept(read, name, cells):
    assert read(with_column(name, cells)).schema.names == [name, "B"]


def test_the_only_attribute_is_not_taken_for_a_row_number(read):
    assert read({"v": list(range(1, 9)), "y": list("aaaabbbb")}).schema.names == ["v"]


def test_an_identifier_survives_repeated_rows_and_leaves_no_cell_behind(read):
    rows = [f"Secret{n},{'pq'[n % 2]},{'ab'[n % 3 > 0]}" for n in range(10)]
    found = read(" / ".join(["Name,B,y", *rows * 3]))
    assert found.identifiers == ["Name"]
    assert b"Secret" not in msgspec.json.encode([found.schema, found.provenance, found.dataset.set_aside])


def test_counted_rows_give_the_schema_of_the_full_table(read):
    rows = [(f"shade {'abcdefghij'[n % 10]}", n % 10 + 1, "Yes" if n < 3 else "yes") for n in range(60)]
    grouped = [(*row, count) for row, count in Counter(rows).items()] + [("never", 99, "no", 0)]
    full = read(rows, names="shade,v,y")
    counted = read(grouped, names="shade,v,y,n", weight="n")
    assert (counted.schema.attributes, counted.schema.target) == (full.schema.attributes, full.schema.target)
    assert counted.identifiers == full.identifiers == []
    assert (counted.dataset.weights.sum(), counted.provenance.rows_without_weight) == (60, 1)


@pytest.mark.parametrize("weight", ["-1", "", "many"])
def test_bad_weights(read, weight):
    with pytest.raises(GaintreeError, match="Line 3, column 'w'"):
        read(f"a,y,w / p,yes,2 / q,no,{weight}", weight="w")


def test_numbers_as_classes(read):
    assert read("a,y / p,1 / q,0 / q,1.0").schema.classes == ("0", "1")
    assert read({"a": ["p", "q"] * 1500, "y": list(range(1000)) * 3}).schema.classes[-1] == "999"
    assert read({"a": ["p", "q"] * 10, "y": [0.5, 1.5] * 10}).schema.classes == ("0.5", "1.5")


def test_class_order(read):
    found = read("a,y / p,low / q,high / r,mid", class_order="mid,low")
    assert (found.schema.classes, found["y"]) == (("mid", "low", "high"), ["low", "high", "mid"])
    with pytest.raises(GaintreeError, match="Did you mean 'high'"):
        read("a,y / p,low / q,high", class_order="hihg")


def test_empty_and_ignored_columns(read):
    found = read("a,b,c,y,note / p,,1,yes,x / q,?,2,no,z", ignore="c,note")
    assert [(each.column, each.reason) for each in found.dataset.set_aside] == [
        ("b", "empty"),
        ("c", "ignored"),
        ("note", "ignored"),
    ]
    assert found.schema.target.name == "y"


def test_codes_are_narrow(read):
    found = read(
        {"few": ["p", "q"] * 200, "many": [f"k{n}" for n in range(200)] * 2, "y": ["a"] * 400}, keep="many"
    )
    assert [codes.itemsize for codes in found.dataset.columns] == [1, 2]


def test_clock_times_and_hours_give_one_split():
    assert "IF arrival ≤ 09:00 THEN late = no" in gaintree.fit(CASES / "clock-times.csv").rules()
    for name in ("clock-times.csv", "hours.csv"):
        assert len(gaintree.fit(CASES / name).record) == 3


def test_serial_numbers_are_found_by_their_shape(read):
    assert read(CASES / "student-numbers.csv").identifiers == ["NIM"]
    cohorts = [start + step for start in (2107000, 2207000) for step in (1, 2, 5, 11, 12)]
    phones = [13_800_000_000 + 7_654_321 * n**2 for n in range(10)]
    for cells in (cohorts, phones):
        assert read(with_column("Matrikel", cells)).identifiers == ["Matrikel"]


@pytest.mark.parametrize(
    "cells",
    [
        [20240101 + 2 * n for n in range(12)],
        [1_700_000_000 + 5 * n for n in range(12)],
        [31_000 + 37 * n**2 for n in range(12)],
        [f"{n}小时" for n in range(1, 13)],
    ],
)
def test_dates_and_amounts_are_not_serial_numbers(read, cells):
    assert read(with_column("v", cells)).identifiers == []


def test_a_list_of_things_and_their_classes(read):
    assert gaintree.fit(CASES / "twelve-classes.csv").rules().count("IF ") == 12
    for name, count in (("Name", 12), ("comment", 40)):
        with pytest.raises(GaintreeError, match="No column is left"):
            read({name: [f"text {chr(0x4E00 + n)}" for n in range(count)], "y": ["a", "b"] * (count // 2)})


def test_lists_may_have_full_width_commas(read):
    found = read("甲,乙,丙,好 / p,1,u,否 / q,2,v,是", class_order="是，否", ignore="乙，丙")
    assert (found.schema.classes, found.schema.names) == (("是", "否"), ["甲"])


def target_notices(found):
    return [
        (each.code, each.surprising) for each in found.provenance.notices if each.code.startswith("target")
    ]


@pytest.mark.parametrize(
    ("header", "target", "code"),
    [
        ("a,b,c", "c", "target"),
        ("Class,b,c", "Class", "target_named"),
        ("a,类别,c", "类别", "target_named"),
        ("class_label,b,c", "class_label", "target_named"),
        ("class,label,c", "c", "target"),
        ("Pclass,workclass,c", "c", "target"),
    ],
)
def test_the_default_target_is_named(read, header, target, code):
    source = f"{header} / p,u,x / q,v,z"
    assert (read(source).schema.target.name, target_notices(read(source))) == (target, [(code, True)])
    assert target_notices(read(source, target=target)) == []


def test_the_class_may_come_first(read):
    assert read(CASES / "class-first.csv").schema.target.name == "class"


def test_an_unlikely_last_column_is_refused_with_the_likely_targets(read):
    with pytest.raises(GaintreeError, match=r"is empty in 17 of 20 rows.*--target.*Likely targets: '"):
        read(CASES / "remarks-last.xlsx")
    source = {"size": [n / 3 for n in range(10)], "sold": ["yes", "no"] * 5, "owner": list("abcdefghij")}
    with pytest.raises(
        GaintreeError, match=r"'owner', differs in nearly every row.*Likely targets: 'sold'\."
    ):
        read(source)
    for last in ({"id": list(range(10))}, {"sent": [f"2024-03-01 08:0{n}" for n in range(10)]}):
        with pytest.raises(GaintreeError, match="Likely targets: 'sold'"):
            read(source | last)
    assert target_notices(read(source, target="owner")) == [("target_distinct", True)]


@pytest.mark.parametrize(
    ("classes", "value_type"),
    [([1, 0], "integer"), ([1, None], "integer"), ([1.0, 0.5], "float"), (["1", "0"], "text")],
)
def test_the_type_of_a_frames_target_is_recorded(read, classes, value_type):
    assert read(pl.DataFrame({"a": ["p", "q"], "y": classes})).schema.target.value_type == value_type


def test_the_target_of_a_text_file_stays_text(read):
    assert read("a,y / p,1 / q,0").schema.target.value_type == "text"


def grouped_rows(weights):
    return {"a": list("ppqq"), "y": list("uvuv"), "w": weights}


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        (grouped_rows([3, 1, 2, 7]), "counts"),
        (grouped_rows([300, 100, 200, 700]), "counts"),
        (grouped_rows([1.5, 1, 2, 7]), "relative"),
        (grouped_rows([1, 5, 1, 5]), "relative"),
        ({"a": list("pqrs"), "y": list("uvuv"), "w": [300, 100, 200, 700]}, "relative"),
    ],
)
def test_whether_weights_are_counts(read, source, expected):
    schema = read(source, weight="w").schema
    assert schema.weight_type == expected
    assert schema.row_weight == (1 if expected == "counts" else np.mean(source["w"]))
    for given in ("counts", "relative"):
        assert read(source, weight="w", weight_type=given).schema.weight_type == given


@pytest.mark.parametrize(("first", "identifiers"), [(101, ["nomor"]), (1001, ["nomor"]), (2001, [])])
def test_numbering_may_start_at_a_round_number_but_years_are_kept(read, first, identifiers):
    source = {"nomor": list(range(first, first + 20)), "a": ["p", "q"] * 10, "y": ["no", "yes"] * 10}
    assert read(source).identifiers == identifiers


@pytest.mark.parametrize("cells", [["checked"] * 8, ["无"] * 6 + ["请假", "迟到"]])
def test_a_last_column_of_remarks_is_not_the_target(read, cells):
    source = {"a": ["p", "q"] * 4, "passed": ["no", "yes"] * 4, "Remarks": cells}
    with pytest.raises(GaintreeError, match=r"seems to hold remarks.*Likely targets: 'passed'"):
        read(source)
    assert read({**source, "Remarks": ["Passed", "Failed"] * 4}).schema.target.name == "Remarks"
