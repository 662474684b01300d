"""Which columns are used, and as what."""

import random
from collections import Counter

import msgspec
import pytest
from support import table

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


@pytest.mark.parametrize("values", [[n / 7 for n in range(6)], [n * n for n in range(40)] * 9])
def test_a_measurement_is_refused_as_the_target(read, values):
    source = {"a": ["p", "q"] * (len(values) // 2), "price": values}
    with pytest.raises(GaintreeError, match="'price' is a numeric measurement"):
        read(source)
    assert len(read(source, categorical="price").schema.classes) == len(set(values))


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
