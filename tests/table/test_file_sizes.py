"""Separated text is read in the same way at every size."""

import csv
import io
import random

import pytest

from gaintree.errors import GaintreeError
from gaintree.options.declarations import ReadOptions
from gaintree.table.formats import csv_grid
from gaintree.table.formats.sources import open_table

WIDE = "w" * 60
ROWS = f"sun,1.5,{WIDE},no\nrain,2.5,{WIDE},yes\nsun,4.5,{WIDE},no\n"
HEAD = "sky,t,w,y\n"
VALUES = {"sky": ["sun", "rain", "sun"], "t": [1.5, 2.5, 4.5], "w": [WIDE] * 3, "y": ["no", "yes", "no"]}
SIZES = pytest.mark.parametrize("repeats", [2, csv_grid.LARGE // len(ROWS)], ids=["small", "large"])


def twice_around(middle, repeats, head=HEAD, foot="", rows=ROWS):
    return (head + rows * repeats + middle + rows * repeats + foot).encode()


@SIZES
@pytest.mark.parametrize(
    ("parts", "options", "notice"),
    [
        ({"head": f"Weather in May\n\n{HEAD}"}, {}, "title"),
        ({"head": f"Weather,,,\n,,,\n{HEAD}"}, {}, "title"),
        ({"head": f'{HEAD}"{{""ImportId"":1}}",b,c,d\n'}, {}, "subheadings"),
        ({"middle": "\n \n,,,\n---,---,---,---\n"}, {}, "blank_rows"),
        ({"middle": "# a remark, with a comma\n"}, {}, "comments"),
        ({"middle": HEAD}, {}, "repeated_header"),
        ({"middle": '\ufeffsky,"t", w,y\n'}, {}, "repeated_header"),
        ({"foot": "Total,17,,\n,,,\n"}, {}, "totals"),
        ({"foot": "Average,2.83,-,-\n"}, {}, "totals"),
        ({"foot": "\nSource: the weather office\n"}, {}, "note"),
        ({"rows": ROWS.replace("\n", ",\n")}, {}, None),
        ({"head": "sky,t,w,y,\n"}, {}, None),
        ({"rows": ROWS.replace("\n", "\r\n")}, {}, None),
        ({"rows": ROWS.replace("\n", "\r")}, {}, None),
        ({"rows": ROWS.replace(",", ", ")}, {}, None),
        ({"rows": ROWS.replace("sun,", ' "sun" ,')}, {}, None),
        ({"rows": ROWS.replace("sun", '"sun"')}, {}, None),
        *(
            ({"head": HEAD.replace(",", m), "rows": ROWS.replace(",", m)}, {}, None)
            for m in (*"\t;| ，", "  ")
        ),
        ({"head": HEAD.replace(",", ":"), "rows": ROWS.replace(",", ":")}, {"separator": ":"}, None),
        (
            {"head": "sky;t;w;y\n", "rows": ROWS.replace(",", ";").replace(".", ",")},
            {"decimal": "comma"},
            None,
        ),
        ({"head": ""}, {"names": "sky,t,w,y"}, None),
        ({"head": ""}, {"names": "sky,t,w,y", "header": False}, None),
        ({"head": "a,b,c,d\n"}, {"names": "sky,t,w,y"}, "renamed"),
        ({}, {"header": True, "encoding": "cp1252"}, None),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_layout_rules_and_options(read, repeats, parts, options, notice):
    found = read(twice_around(**{"middle": "", **parts}, repeats=repeats), **options)
    assert found.values == {name: cells * 2 * repeats for name, cells in VALUES.items()}
    assert notice is None or notice in found.notices


@SIZES
@pytest.mark.parametrize(
    ("middle", "message"),
    [
        ("sun,1.5,no\n", "has 3 cells, and the header has 4"),
        ("sun,1.5,w,no,more\n", "has 5 cells, and the header has 4"),
        ('"sun,1.5,w,no\n', "has a (quotation mark|cell of over)"),
        ('"sun"ny,1.5,w,no\n', "has a quotation mark"),
        (f"sun,1.5,{'w' * 140_000},no\n", "has a cell of over 131,072"),
    ],
    ids=range(5),
)
def test_faults_name_their_line(read, repeats, middle, message):
    with pytest.raises(GaintreeError, match=f"Line {3 * repeats + 5} {message}"):
        read(twice_around(f'"two\nlines",1.5,w,no\n\n{middle}', repeats))


@pytest.mark.parametrize("rows", [1_000, 40_000])
def test_the_decimal_option_holds_for_many_different_numbers(read, rows):
    text = "x;y\n" + "".join(f"{row}.30;{'ab'[row % 2] * 4}\n" for row in range(13, rows))
    with pytest.raises(GaintreeError, match=r"Line 2.*'13\.30'"):
        read(text.encode(), decimal="comma")


CELLS = [
    "red",
    "dark blue",
    "a,b",
    "x;y",
    'say "hi"',
    '"',
    "two\nlines",
    "a\r\n\r\nb",
    "青绿",
    "#1",
    "",
    "-5.5",
    " p",
]


@pytest.mark.parametrize("seed", range(25))
def test_a_small_file_equals_its_rows_repeated_into_a_large_one(tmp_path, seed):
    rng = random.Random(seed)
    width = rng.randint(1, 4)
    rows = [[*rng.choices(CELLS, k=width), f"{rng.random():.50f}", rng.choice("pq")] for _ in range(40)]
    dialect = {
        "delimiter": rng.choice(",;\t|"),
        "lineterminator": rng.choice(["\n", "\r\n"]),
        "quoting": rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    }
    head, body = io.StringIO(), io.StringIO()
    csv.writer(head, **dialect).writerow([f"name {place}" for place in range(width + 2)])
    csv.writer(body, **dialect).writerows([*rows[:20], *[[]] * rng.randint(0, 2), *rows[20:]])
    title, note = rng.choice(["", "Results\n\n"]), rng.choice(["", "\nSource: our own survey"])

    def opened(repeats):
        path = tmp_path / "table.csv"
        path.write_bytes((title + head.getvalue() + body.getvalue() * repeats + note).encode())
        return open_table(path, ReadOptions())

    repeats = 3 * csv_grid.LARGE // len(body.getvalue())
    small, large = opened(1), opened(repeats)
    expected = [tuple(cell.lstrip(" ") or None for cell in row) for row in rows]
    assert small.frame().rows() == expected
    assert large.frame().rows() == expected * repeats
    assert large.lines[-1] == small.lines[-1] + (repeats - 1) * body.getvalue().count("\n")
    assert [each.code for each in large.provenance.notices] == [
        each.code for each in small.provenance.notices
    ]
    for few, many in zip(
        small.columns(small.names).values(), large.columns(large.names).values(), strict=True
    ):
        few, many = few.texts(), many.texts()
        assert [many.values[place] for place in many.index[-40:]] == [
            few.values[place] for place in few.index
        ]
