"""A target of numbers is a measurement or holds classes."""

import random
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pytest
from support import table, write

import gaintree
from gaintree.errors import GaintreeError

PRICES = [1200.5 + 37 * n for n in range(30)]


def rows_of(cells, name="price", separator=","):
    rows = [f'{"pq"[row % 2]}{separator}"{cell}"' for row, cell in enumerate(cells)]
    return " / ".join([f"kind{separator}{name}", *rows])


@pytest.mark.parametrize(
    ("name", "cells", "numeric"),
    [
        ("v", [n / 7 for n in range(6)], True),
        ("v", [n * n for n in range(40)] * 9, True),
        ("v", [0.5, 1.5] * 10, False),
        ("v", list(range(26)) * 4, False),
        ("y", list(range(26)) * 4, False),
        ("score", list(range(101)) * 4, True),
        ("成绩", list(range(101)) * 4, True),
        ("v", [f"{n}%" for n in range(101)] * 4, True),
        ("score", [52, 55, 61, 70, 72, 80, 85, 93], True),
        ("score", [1, 2, 3, 4, 5, 3], False),
        ("zip", [f"0{1000 + n}" for n in range(30)] * 4, False),
    ],
)
def test_which_numbers_are_a_measurement(read, name, cells, numeric):
    found = read(rows_of(cells, name))
    assert (found.schema.is_regression, "regression" in found.notices) == (numeric, numeric)


def test_options_choose(read):
    for option in ("categorical", "verbatim"):
        assert len(read(rows_of(PRICES), **{option: "price"}).schema.classes) == 30
    assert read(rows_of(PRICES), categorical="all").dataset.targets.tolist() == PRICES
    found = read(rows_of([1, 2, 3, 1]), numeric="price")
    assert found.dataset.targets.tolist() == [1, 2, 3, 1] and "regression" not in found.notices


def test_many_numbers_as_classes_get_a_notice(read):
    source = rows_of(list(range(1, 29)) * 3, "rings")
    assert read(source).notices["numbers_as_classes"] == {"column": "rings"}
    assert "numbers_as_classes" not in read(source, categorical="rings").notices
    assert "numbers_as_classes" not in read(rows_of([1, 2, 3] * 9)).notices


@pytest.mark.parametrize(
    "source",
    [
        rows_of(f"${price:,.2f}" for price in PRICES),
        rows_of((f"{price:_.2f} €".replace(".", ",").replace("_", ".") for price in PRICES), separator=";"),
        {"kind": ["p", "q"] * 15, "price": [Decimal(price) for price in PRICES]},
        pd.DataFrame({"kind": ["p", "q"] * 15, "price": pd.array(PRICES, dtype="Float32")}),
        pl.DataFrame({"kind": ["p", "q"] * 15, "price": PRICES}),
    ],
    ids=["dollars", "euros", "decimals", "pandas", "polars"],
)
def test_notations_and_types(read, source):
    found = read(source)
    assert found.dataset.targets.tolist() == PRICES
    assert read(source, against=found, need_target=True).dataset.targets.tolist() == PRICES


def test_rows_without_a_number_are_left_out(read):
    source = rows_of([*PRICES, "none", "", "NA", "-999"])
    found = read(source, missing="-999")
    for each in (found, read(source, against=found, need_target=True)):
        assert each.dataset.targets.tolist() == PRICES
        assert each.notices["no_number"] == {"count": 4} and "no_class" not in each.notices


def test_a_target_given_apart_is_called_y():
    X = pd.DataFrame({"kind": ["p", "q"] * 15})
    assert gaintree.fit(X, np.array(PRICES)).record.schema.target.name == "y"
    assert gaintree.fit(X, [1, 3] * 15, numeric="y").predict(X[:2]) == [1.0, 3.0]


def test_counts_are_not_taken_for_one_weight_for_each_class(read):
    source = {"kind": ["p", "q"] * 15, "n": [1, 2, 3] * 10, "price": PRICES}
    assert read(source, weight="n").schema.weight_type == "counts"


def test_a_last_column_of_amounts_is_no_identifier(read):
    amounts = random.Random(0).sample(range(40_000, 49_000), 900)
    assert read(rows_of(amounts, "salary")).dataset.targets.tolist() == amounts
    with pytest.raises(GaintreeError, match="not taken as the target"):
        read(rows_of(amounts, "customer_id"))


def test_typed_times_cannot_be_numeric(read):
    source = {"kind": ["p", "q"], "took": pd.to_timedelta([1, 2], unit="h")}
    with pytest.raises(GaintreeError, match="holds dates or times"):
        read(source, numeric="took")


def test_public_tables(read):
    assert read(table("cpu.arff")).dataset.targets[:3].tolist() == [198, 269, 220]
    wine = read(table("winequality-red.csv"), numeric="quality")
    assert wine.dataset.targets.mean() == pytest.approx(5.6360, abs=1e-4)


@pytest.mark.parametrize("cells", [PRICES, ["a", "b"] * 15])
def test_a_totals_row_is_no_case_in_a_test_table_or_in_verify(tmp_path, cells):
    source = rows_of(cells)
    total = sum(cells) if cells is PRICES else 30
    training, with_total = write(tmp_path, source), write(tmp_path, f"{source} / Total,{total}", "total.csv")
    tree = gaintree.fit(training, test=with_total)
    assert tree.study().evaluation.rows == 30
    assert gaintree.verify(tree, with_total)
