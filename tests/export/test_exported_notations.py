"""Random tables in random notations: `predict`, row by row or together, and exported code all agree."""

import csv
import random
import sqlite3
import subprocess
import sys
import unicodedata
from contextlib import closing
from datetime import UTC, datetime, timedelta

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pytest
from msgspec import structs
from support import write

import gaintree
from gaintree.errors import GaintreeError
from gaintree.export.rules.sql_limits import check_sql_can_read
from gaintree.model.sql_dialects import PORTABLE
from gaintree.options.conversion import pick
from gaintree.options.declarations import ReadOptions
from gaintree.table.reading import read_against, read_training


def german(text):
    return text.translate(str.maketrans(",.", ".,"))


def accounting(value):
    return "$-" if abs(value) < 300 else f"$({-value:,.2f})" if value < 0 else f"${value:,.2f}"


NUMBERS = [
    "{:.2f}".format,
    "{:,.2f}".format,
    "{:.0f}".format,
    "{:.3e}".format,
    "{:.1f}%".format,
    "{:.0f}小时".format,
    "{:.1f} ℃".format,
    "{:.1f} m²".format,
    "\t{:+.1f}\xa0".format,
    accounting,
    lambda value: f"({-value:.0f})" if value < 0 else f"{value:.0f}",
    lambda value: f"{value:.1f}".replace("-", "−"),
    lambda value: f"{value:,.2f}".replace(",", "'"),
    lambda value: german(f"{value:,.2f}").removesuffix(",00") + " €",
    lambda value: german(f"{value:,.1f}").replace(".", "\u202f"),
    lambda value: german(f"{value:.1f}") + " Std.",
    lambda value: f"{value:.0f} hour" + ("s" if value > 0 else ""),
    lambda value: f"'{value:.0f} kg" if value < 0 else f"{value:.0f} kg",
    lambda value: "".join(chr(ord(each) + 0xFEE0) for each in f"{value:.1f}"),
]
MOMENTS = [
    "{0:%Y-%m-%d}",
    "{0:%Y-%m-%dT%H:%M:%SZ}",
    "{0:%Y-%m-%d %H:%M:%S.%f}{zone}",
    "{0.day} {0:%b %Y}",
    "{0:%d-%b-%y}",
    "{0:%A, %B} {0.day}th, {0.year} {0:%I:%M %p}",
    "{0.month}/{0.day}/{0.year} {0.hour}:{0:%M}",
    "{0.year}年{0.month}月{0.day}日",
    "{0:%d/%m/%y}",
    "{0:%d.%m.%Y, %H:%M}",
    "{0.year}/{0.month}/{0.day} {0:%I:%M:%S %p} GMT+8",
    "{0:%H:%M}",
    "{0:%I:%M %p}",
    "{0:%I%p}",
    "下午{0:%I：%M}",
    "{0.day}:{0:%M:%S}",
    "'-{0.day}:{0:%M}",
    "{0.day} days {0:%H:%M:%S.%f}",
]
CATEGORIES = [
    ["Agree", "Agree.", "agree", "Disagree", "Strongly  agree", "Strongly agree"],
    ["café", unicodedata.normalize("NFD", "café"), "CAFÉ", "thé\xa0", "ｔｈé", "eau"],
    ["NA", "EU", "APAC"],
    ["'-ve", "-ve", "'+ve", "it's", "'-'"],
    ["AA", "Aa", "aa"],
    ["007", "07", "7", "1.0", "1", "x"],
    ["Y", "y", "n", "N"],
    ["08:15", "12:00", "closed", "late"],
    ["two\nlines", "two lines", "\tone"],
]
STYLES = [*NUMBERS, *MOMENTS, *CATEGORIES]


def random_cell(rng, style):
    if isinstance(style, list):
        return rng.choice(style)
    if isinstance(style, str):
        moment = datetime(1999, 1, 1) + timedelta(seconds=rng.uniform(0, 3 * 365 * 86_400))
        return style.format(moment, zone=rng.choice(["+08:00", "-0330", "+01", "Z"]))
    return style(rng.uniform(-3000, 3000))


def random_rows(seed):
    """Each style is the first column of one table, so that the tree is sure to test it."""
    rng = random.Random(seed)
    styles = [STYLES[seed % len(STYLES)], *rng.sample(STYLES, seed // len(STYLES))]
    markers = rng.sample(["", "?", "N/A", "NULL", "#DIV/0!", "-999"], 2)
    rows = []
    for _ in range(40):
        cells = [rng.choice(markers) if rng.random() < 0.1 else random_cell(rng, style) for style in styles]
        rows.append({f"c {place}": cell for place, cell in enumerate(cells)} | {"y": rng.choice("abc")})
    options = {"missing": "-999"} if "-999" in markers else {}
    return rows, options | {"keep": list(rows[0])[:-1]}


def save(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0], quoting=csv.QUOTE_ALL)
        writer.writeheader()
        writer.writerows(rows)
    return path


def in_python(tree, rows):
    module = {}
    exec(compile(tree.rules("python"), "rules.py", "exec"), module)
    return [module["predict"](row) for row in rows]


def in_sqlite(tree, rows):
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE TABLE data ({', '.join(map(PORTABLE.identifier, rows[0]))})")
        marks = ",".join("?" * len(rows[0]))
        database.executemany(f"INSERT INTO data VALUES ({marks})", [list(row.values()) for row in rows])
        return [row[-1] for row in database.execute(tree.rules("sql"))]


def in_duckdb(tree, source, all_text=True):
    with duckdb.connect(config={"threads": 1}) as database:
        database.execute("SET TimeZone = 'Asia/Shanghai'")
        if isinstance(source, pl.DataFrame):
            database.register("data", source.to_arrow())
        else:
            load = f"CREATE TABLE data AS FROM read_csv(?, header = true, all_varchar = {all_text})"
            database.execute(load, [str(source)])
        query = f"SELECT prediction FROM ({tree.rules('sql').rstrip().removesuffix(';')}) ORDER BY tree_row"
        return [row[0] for row in database.execute(query).fetchall()]


@pytest.mark.parametrize("seed", [*range(len(STYLES)), *range(2 * len(STYLES), 3 * len(STYLES), 4)])
def test_every_route_gives_the_same_classes(tmp_path, seed):
    rows, options = random_rows(seed)
    path = save(tmp_path / "table.csv", rows)
    tree = gaintree.fit(path, algorithm=["id3", "cart"][seed % 2], prune="none", **options)
    schema = tree.record.schema
    assert schema.attributes[0].ordered != isinstance(STYLES[seed % len(STYLES)], list)
    assert len(tree.record) > 1

    trained = read_training(path, pick(ReadOptions, options)).columns
    np.testing.assert_equal(read_against(path, schema, ReadOptions()).columns, trained)
    for place, row in enumerate(rows):
        alone = read_against(row, schema, ReadOptions()).columns
        np.testing.assert_equal([each[0] for each in alone], [each[place] for each in trained])

    expected = list(tree.predict(path))
    assert in_python(tree, rows) == expected
    assert in_sqlite(tree, rows) == expected
    assert in_duckdb(tree, path) == expected


@pytest.mark.parametrize(
    ("seed", "options"),
    [
        (2 * len(STYLES) + seed, options)
        for seed, options in enumerate(
            [{}, {"decimal": "comma"}, {"decimal": "point"}, {"date_order": "mdy"}, {"missing": "NA,0"}]
            + [{option: "c 0"} for option in ("categorical", "numeric", "verbatim")]
        )
    ],
)
def test_repeating_the_rows_changes_no_reading(tmp_path, seed, options):
    rows, usual = random_rows(seed)

    def outcome(copies):
        try:
            found = read_training(
                save(tmp_path / "table.csv", rows * copies), pick(ReadOptions, usual | options)
            )
        except GaintreeError as error:
            return str(error)
        return found.schema, [str(column[: len(rows)].tolist()) for column in found.columns]

    assert outcome(1) == outcome(2_600)


def test_a_time_zone_in_duckdb_changes_nothing(tmp_path):
    moments = [datetime(2024, 3, 1, hour, tzinfo=UTC) for hour in range(0, 24, 3)]
    rows = [{"at": f"{at:%Y-%m-%dT%H:%M:%SZ}", "y": "ab"[at.hour > 10]} for at in moments]
    tree = gaintree.fit(save(tmp_path / "zone.csv", rows))
    assert in_duckdb(tree, tmp_path / "zone.csv", all_text=False) == list("aaaabbbb")
    assert in_python(tree, [{"at": at} for at in moments]) == list("aaaabbbb")


def test_typed_times_and_durations(tmp_path):
    tree = gaintree.fit(write(tmp_path, "t,y / -1:00:00,a / 0:30:00,b / 24:00:00,c / 49:00:00,d"))
    frame = pl.DataFrame({"t": [timedelta(hours=hours) for hours in (-1, 0.5, 24, 49)]})
    assert in_python(tree, frame.to_dicts()) == in_duckdb(tree, frame) == list("abcd")


def test_other_spellings_of_listed_markers_and_labelled_codes(tmp_path):
    rows = [
        {"x": x, "y": y} for x, y in zip(["01", "1", "2.00", "2.00", "-9.00", "3"], "aabbbc", strict=True)
    ]
    (tmp_path / "labels.toml").write_text('[x]\n1 = "one"\n2 = "two"\n3 = "three"')
    path = save(tmp_path / "codes.csv", rows)
    tree = gaintree.fit(path, labels=tmp_path / "labels.toml", missing="-9")
    assert in_python(tree, rows) == in_sqlite(tree, rows) == in_duckdb(tree, path) == list("aabbbc")


@pytest.mark.parametrize("header", ["a, b, y", "a ,b ,y", "'-a,\tb,y"])
def test_a_header_with_blanks(tmp_path, header):
    path = write(tmp_path, f"{header} / 1.5, p, u / 1.5, q, v / 2.5, p, v / 1.5, p, u")
    tree = gaintree.fit(path, separator=",")
    with path.open(newline="") as file:
        rows = list(csv.DictReader(file))
    stripped = [{name.strip(): cell for name, cell in row.items()} for row in rows]
    for each in (rows, stripped):
        assert in_python(tree, each) == in_sqlite(tree, each) == list("uvvu")
    assert in_duckdb(tree, path) == in_duckdb(tree, path, all_text=False) == list("uvvu")
    assert in_sqlite(tree, [{"a": 1.5, "-a": 1.5, "y": "u"}]) == []


def test_odd_blanks_in_a_frames_categories():
    rows = [{"x": "p\xa0", "y": "a"}, {"x": "q", "y": "b"}, {"x": "q", "y": "b"}]
    assert in_sqlite(gaintree.fit(pd.DataFrame(rows, dtype="category")), rows) == list("abb")


@pytest.mark.parametrize(
    ("training", "cells"),
    [
        (["1.5", "2,000.5"], ["1,5", "0,697", "1.234,567", "big", "1.2.3", "2024-01-01", "5 kg", "#12"]),
        (["1,5", "2.000,5"], ["1.5", "1,234.567"]),
        (["5%", "70%"], ["0.7"]),
        (["13/01/2024", "14/02/2024"], ["01/13/2024", "31/04/2024", "soon", "5"]),
        (["2024-01-13", "2024-02-14"], ["01/02/2024"]),
        (["08:15", "12:00"], ["9", "late"]),
    ],
)
def test_a_cell_that_predict_refuses_gets_no_class(tmp_path, training, cells):
    tree = gaintree.fit({"x": training, "y": ["a", "b"]})
    rows = [{"x": cell, "y": "a"} for cell in cells]
    for row in rows:
        with pytest.raises(GaintreeError, match="column 'x'"):
            tree.predict(row)
        with pytest.raises(ValueError, match="Column 'x'"):
            in_python(tree, [row])
    assert in_sqlite(tree, rows) == in_duckdb(tree, save(tmp_path / "new.csv", rows)) == [None] * len(rows)


@pytest.mark.parametrize(
    "source",
    [
        {"x": ["two\r\nlines", "one"], "y": ["a", "b"]},
        {"x": ["p", "q"], "X": ["r", "r"], "y": ["a", "b"]},
        {"x": ["2 an\u0303os", "3 an\u0303os"], "y": ["a", "b"]},
    ],
)
def test_what_sql_cannot_read_is_refused(source):
    tree = gaintree.fit(source)
    with pytest.raises(GaintreeError, match="SQL cannot read column 'x'"):
        tree.rules("sql")
    assert in_python(tree, pl.DataFrame(source).to_dicts()) == ["a", "b"]


def test_sql_is_refused_if_a_format_1_model_lacks_spellings_that_it_needs():
    def check(other_spelling):
        record = gaintree.fit({"x": ["red", "red", other_spelling, "blue"], "y": list("aaab")}).record
        check_sql_can_read(record, [structs.replace(record.schema.attributes[0], spellings=())])

    check("Red.")
    with pytest.raises(GaintreeError, match="'x': the model is too old"):
        check("ｒｅｄ")


def test_the_module_needs_no_package_and_holds_only_the_readers_it_uses(tmp_path):
    code = gaintree.fit({"x": ["1,5", "2,5"], "y": ["a", "b"]}).rules("python")
    assert "def number_reader" in code and "def parse_date" not in code and "def matcher" not in code
    (tmp_path / "rules.py").write_text(code + 'print(predict({"x": "2,4"}))', encoding="utf-8")
    assert subprocess.check_output([sys.executable, "-IS", tmp_path / "rules.py"], text=True).strip() == "b"
