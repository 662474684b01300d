"""A long column of numbers is read in bulk, and must come out as it does cell by cell."""

import random

import polars as pl
import pytest

from gaintree.errors import GaintreeError
from gaintree.options.conversion import pick
from gaintree.options.declarations import ReadOptions
from gaintree.table.cells import Numbers, from_strings
from gaintree.table.match import match_table
from gaintree.table.raw_table import RawTable
from gaintree.table.training_set import training_set
from gaintree.table.values.long_text import from_text_series

STYLES = ["{:.2f}", "{:.3f}", "{:.0f}", "{:.0f}", " {:+.1f} ", "{:.3e}", "{:06.0f}", "{!r}"]
ODD_CELLS = [
    *["", "?", "NA", "-", "…", "none", "NaN", "-nan", "inf", "Infinity", "1e999", "#WERT!", "refused", "4O"],
    *["007", "5.", ".5", "+.5", "1.e2", "1e2", "-0", "1_000", "0x10", "1.234", "1,234", "1,5", "5%", "(5)"],
    *[
        "−5",
        "５",
        "\t5",
        "5\xa0",
        "-999",
        "-999.0",
        "9007199254740993",
        "true",
        "1 000",
        "--5",
        "3.10",
        "3.1",
    ],
]
OPTIONS = [
    {},
    {},
    {"decimal": "comma"},
    {"decimal": "point"},
    {"missing": "-999,refused,inf"},
    {"numeric": "x"},
    {"categorical": "x"},
    {"verbatim": "x"},
    {"keep": "x"},
    {"weight": "x"},
]


def raw_table(columns, load):
    cells = list(columns.values())
    return RawTable(
        names=list(columns), height=len(cells[0]), load=lambda place: load(cells[place]), typed=None
    )


def in_bulk(cells):
    return from_text_series(pl.Series(cells))


def outcome(read, *arguments, **keywords):
    try:
        found = read(*arguments, **keywords)
    except GaintreeError as error:
        return str(error)
    values = [[str(value + 0) for value in column.tolist()] for column in found.columns]
    return found.schema, values, found.provenance.notices, str(found.weights)


def test_bulk_reading_is_the_same_function():
    read_in_bulk = 0
    models = [
        training_set(raw_table({"x": cells, "y": ["a", "b"]}, from_strings), ReadOptions()).schema
        for cells in (["1.5", "2"], ["1,5", "2"], ["1", "2"], ["5%", "6%"], ["p", "q"])
    ]
    for seed in range(6 * len(ODD_CELLS)):
        rng = random.Random(seed)
        style, low = rng.choice(STYLES), rng.choice([1, -999])
        cells = [style.format(rng.uniform(low, 999)) for _ in range(300)]
        cells[rng.randrange(300)] = (
            ODD_CELLS[seed % len(ODD_CELLS)] if seed % 3 else rng.choice(ODD_CELLS[:6])
        )
        columns = {
            "x": cells,
            "c": rng.choices(["p", "NA", "-"], k=300),
            "y": rng.choices(["a", "b", ""], k=300),
        }
        options = pick(ReadOptions, rng.choice(OPTIONS))
        tables = raw_table(columns, from_strings), raw_table(columns, in_bulk)
        read_in_bulk += isinstance(in_bulk(cells), Numbers)
        slow, quick = (outcome(training_set, table, options) for table in tables)
        assert slow == quick, seed
        model = rng.choice(models)
        slow, quick = (
            outcome(match_table, each, model, options, need_target=False, optional=()) for each in tables
        )
        assert slow == quick, seed
    assert read_in_bulk > 60


@pytest.mark.parametrize("rows", [1_000, 32_000, 120_000])
def test_a_decimal_point_under_decimal_comma_is_an_error_at_every_size(read, rows):
    lines = ["x,y", *(f"{13.3 + row / 100:.2f},{'ab'[row % 2]}" for row in range(rows))]
    with pytest.raises(GaintreeError, match=r"Line 2, column 'x': '13\.30' is not a number"):
        read("\n".join(lines).encode(), decimal="comma")
