"""What a cell means."""

from datetime import date

import pytest
from support import CASES

from gaintree.errors import GaintreeError


def days(*parts):
    return (date(*parts) - date(1970, 1, 1)).days


@pytest.mark.parametrize(
    "cells",
    [
        ("None", "Short", "Long"),
        ("NA", "EU"),
        ("007", "07", "7"),
        ("AA", "Aa", "aa"),
        ("AaBb", "AABB", "aabb"),
        ("a", "A", "b"),
        ("2", "3", "4", "5more"),
        ("0", "1", "2", "0", "1", "3+"),
        ("+", "-"),
        ("08:15", "<30", "R&D", "=1+1"),
        ("1.2.10", "1.3.11"),
        ("12345678901234567890", "12345678901234567891"),
    ],
)
def test_categories_stay_as_typed(column, cells):
    assert column(*cells)["v"] == list(cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("1,234.5", "7"), [1234.5, 7]),
        (("0,697", "1.234,5"), [0.697, 1234.5]),
        (("1 234,5", "1\u202f000"), [1234.5, 1000]),
        (("1'234.5", "12,34,567"), [1234.5, 1234567]),
        (("12%", "7.5 %", "0"), [12, 7.5, 0]),
        (("$1,200.00", "-$5", "($3)", "4"), [1200, -5, -3, 4]),
        (("5,50 €", "3 €"), [5.5, 3]),
        (("−3", "+4", "1e-3", ".5", "１２"), [-3, 4, 0.001, 0.5, 12]),
        (("1.234", "2.345"), [1.234, 2.345]),
        (("1.5", "?", "", "N/A", "#DIV/0!", "none", "-"), [1.5, *[None] * 6]),
    ],
)
def test_numbers(column, cells, values):
    assert column(*cells)["v"] == values


def test_na_is_decided_for_each_column(read):
    table = read(CASES / "region-na.csv")
    assert (table["region"][:3], table["spend"][:3]) == (["NA", "EU", "APAC"], [1.5, 1.5, None])
    assert table.notices["missing_among_numbers"] == {"marker": "NA", "columns": "spend"}
    assert table.notices["na_kept"] == {"column": "region"}
    assert table.provenance.missing_markers == ("NA",)


def test_a_marker_among_numbers_is_missing_among_ordinary_categories_too(read):
    source = "v,state,y / 3.5,NA,a / NA,Sick,b / 4.1,Well,a"
    table = read(source)
    assert table["state"] == [None, "Sick", "Well"]
    assert table.notices["missing_among_categories"] == {"marker": "NA", "columns": "state"}
    assert read(source, verbatim="state")["state"] == ["NA", "Sick", "Well"]


def test_other_markers_do_not_swallow_categories(read):
    table = read("v,size,y / 3.5,none,+ / none,big,- / -,big,+")
    assert table.values == {"v": [3.5, None, None], "size": ["none", "big", "big"], "y": ["+", "-", "+"]}


def test_na_beside_ordinary_words_is_missing(column):
    assert column("y", "n", "NA")["v"] == ["y", "n", None]


def test_listed_markers(column, read):
    assert column("-999.0", "3", missing="-999")["v"] == [None, 3]
    assert column("refused", "red", missing="refused,x")["v"] == [None, "red"]
    assert read({"v": [-999, 3], "y": ["a", "b"]}, missing=-999)["v"] == [None, 3]


def test_spellings_merge_into_the_commonest(column):
    table = column("yes", "Yes ", "YES", "No", "No", "no")
    assert table["v"] == ["yes"] * 3 + ["No"] * 3
    assert table.notices["merged"]["count"] == 3
    assert column("café", "cafe\u0301", "\xa0café\u200b", "ｃａｆé", "café.")["v"] == ["café"] * 5
    assert column("Y", "y", "n")["v"] == ["y", "y", "n"]
    assert column("yes", "YES", verbatim="v")["v"] == ["yes", "YES"]


def test_order_of_categories(column):
    assert column("a10", "a2", "b").schema.attributes[0].categories == ("a2", "a10", "b")
    assert column("10", "-1", "2", categorical="v").schema.attributes[0].categories == ("-1", "2", "10")


def test_a_comma_that_could_be_either_mark(column):
    assert column("0,697", "1,234", separator=";")["v"] == [0.697, 1.234]
    assumed = column("1,234", "987")
    assert assumed["v"] == [1234, 987]
    assert "assumed_point" in assumed.notices
    for cell, separator in (("1,234", "\t"), ("1.234", ";")):
        with pytest.raises(GaintreeError, match=r"Line 2.*--decimal"):
            column(cell, "5", separator=separator)
    assert column("1.234", "5", separator=";", decimal="comma")["v"] == [1234, 5]


def test_another_column_shows_the_notation(read):
    assert read("a;b;y / 1.234;0,5;p / 5;1,5;q")["a"] == [1234, 5]
    assert read("a,b,y / 01/02/2024,01/13/2024,p")["a"] == [days(2024, 1, 2)]


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-15",
        "2024/3/15",
        "15/03/2024",
        "3/15/24",
        "15.03.2024",
        "15-Mar-24",
        "March 15, 2024",
        "2024年3月15日",
        "2024-03-15 00:00:00",
    ],
)
def test_dates(column, cell):
    table = column(cell, "")
    assert (table.kinds["v"], table["v"]) == ("date", [days(2024, 3, 15), None])


def test_times(column):
    table = column("1970-01-02T01:00:30+01:00", "1970-01-01 12:30 AM", "1970-01-01 1:00 pm")
    assert (table.kinds["v"], table["v"]) == ("datetime", [86_430, 1800, 46_800])


def test_day_and_month_that_cannot_be_told_apart(column):
    with pytest.raises(GaintreeError, match=r"Line 2.*01/02/2024.*--date-order"):
        column("01/02/2024", "03/04/2024")
    assert column("01/02/2024", date_order="mdy")["v"] == [days(2024, 1, 2)]
    assert column("01/02/2024", "13/02/2024")["v"][0] == days(2024, 2, 1)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ((*range(400), "4O"), "Line 402, column 'v': '4O' is not a number"),
        (("3.5", "4.l", "4.1"), "Line 3.*'4.l'"),
        (("1", "2", "1", "2", "l"), "Line 6"),
        (("1.5", "2,5"), "Line 3"),
        (("2024-01-31", "2024-02-31", "2024-03-31"), "Line 3.*not a date"),
        (("13/01/2024", "01/13/2024"), "Line 3"),
        (("5%", "6%", "0.07"), "Line 4.*not in %"),
        (("$5", "$6", "€7"), "Line 4"),
        (("1.5", "2.5", "inf"), "Line 4"),
    ],
)
def test_a_slip_is_reported_with_its_line(column, cells, message):
    with pytest.raises(GaintreeError, match=message):
        column(*cells)


def test_options_overrule_the_type(column):
    assert column("007", "07", numeric="v")["v"] == [7, 7]
    assert column("3.5", "4.l", "4.1", categorical="v")["v"] == ["3.5", "4.l", "4.1"]
    assert column("1", "2", categorical="all")["v"] == ["1", "2"]


@pytest.mark.parametrize(
    "cells",
    [
        ("NA", "emea", "apac"),
        ("NA", "欧洲"),
        ("10²", "102", "5"),
        ("AB", "Ab", "aB", "ab"),
        ("XAXa", "XaXa", "XAY", "XaY"),
        ("MB", "Mb"),
        ("500g", "1kg", "2kg"),
        ("500", "600", "700", "800", "2K"),
    ],
)
def test_distinct_values_stay_distinct(column, cells):
    assert column(*cells)["v"] == list(cells)


def test_na_among_words_does_not_swallow_a_region(read):
    found = read("ok,region,y / yes,NA,NA / NA,EU,EU / no,NA,EU")
    assert found.values == {"ok": ["yes", None, "no"], "region": ["NA", "EU", "NA"], "y": ["NA", "EU", "EU"]}
    assert read("a,y / p,Sick / q,NA / p,Well").notices["na_kept"] == {"column": "y"}


def test_a_dash_beside_a_plus_is_a_class(read):
    assert read("v,y / 1.5,+ / –,– / 3,–")["y"] == ["+", "–", "–"]


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("125K", "70K", "?"), [125, 70, None]),
        (("35秒", "102秒"), [35, 102]),
        (("$1.50", "$-", "$(2.00)", "$ (3.00)"), [1.5, 0, -2, -3]),
        (("1,5", "#NV", "#WERT!", "#¡VALOR!"), [1.5, None, None, None]),
        (("1970/01/01 9:00:05 AM GMT+8", "1970-01-01T01:00:00-0130"), [3605, 9000]),
    ],
)
def test_cells_from_spreadsheets_and_forms(column, cells, values):
    assert column(*cells)["v"] == values


def test_a_row_to_predict_must_be_in_the_models_unit(read, column):
    with pytest.raises(GaintreeError, match="is in K"):
        read("v,y / 70K,a", against=column("125000", "70000"))


@pytest.mark.parametrize(
    ("cells", "kind", "values"),
    [
        (("08:15", "23:59:30", "-"), "time", [29_700, 86_370, None]),
        (("8:15", "12:00"), "time", [29_700, 43_200]),
        (("9:00 AM", "12:30 am", "5pm", "12:00:01 p.m."), "time", [32_400, 1800, 61_200, 43_201]),
        (("上午9:00", "下午 3：30"), "time", [32_400, 55_800]),
        (("1:30:00", "0:00:01.5", "-0:30:00"), "duration", [5400, 1.5, -1800]),
        (("37:30", "8:00"), "duration", [135_000, 28_800]),
        (("0 days 01:00:00", "1 day, 2:00:00", "-1 days +23:00:00"), "duration", [3600, 93_600, -3600]),
    ],
)
def test_times_of_day_and_durations(column, cells, kind, values):
    table = column(*cells)
    assert (table.kinds["v"], table["v"]) == (kind, values)


@pytest.mark.parametrize(
    ("cells", "unit", "values"),
    [
        (("1小时", "12小时", "?"), "小时", [1, 12, None]),
        (("1 year", "2 years", "0"), "years", [1, 2, 0]),
        (("50 km/h", "7.5 km/h"), "km/h", [50, 7.5]),
        (("80 m²", "1,200.5 m²"), "m2", [80, 1200.5]),
        (("8GB", "16GB"), "GB", [8, 16]),
        (("5 A", "13 A"), "A", [5, 13]),
        (("2,5 Std.", "3 Std."), "Std.", [2.5, 3]),
    ],
)
def test_any_one_unit_that_every_cell_shares(column, cells, unit, values):
    table = column(*cells)
    assert (table.schema.attributes[0].unit, table["v"]) == (unit, values)


@pytest.mark.parametrize(
    "cells",
    [
        ("1A", "2A", "3A"),
        ("1st", "21st"),
        ("4th", "5th", "6th"),
        ("4th grade", "5th grade"),
        ("1班", "2班"),
        ("1年级", "2年级"),
        ("2 hours", "30 minutes"),
        ("2 hours", "3 hours", "5"),
        ("1:10", "1:20", "1:40", "1:80"),
        ("59:30", "1:02:10"),
    ],
)
def test_codes_grades_and_mixed_units_are_categories(column, cells):
    assert column(*cells)["v"] == list(cells)


def test_version_numbers_are_not_merged(read, column):
    with pytest.raises(GaintreeError, match=r"'py' has both 3\.1 and 3\.10.*--categorical 'py'"):
        read(CASES / "versions.csv")
    assert read(CASES / "versions.csv", categorical="py")["py"][:2] == ["3.1", "3.10"]
    assert read(CASES / "versions.csv", numeric="py")["py"][:2] == [3.1, 3.1]
    with pytest.raises(GaintreeError, match=r"3\.9 and 3\.10"):
        column("3.9", "3.10", "3.11")
    assert column("2.5", "2.50", "3.1", "3.10")["v"] == [2.5, 2.5, 3.1, 3.1]


def test_a_list_of_markers_is_not_a_fraction(column):
    assert column("0.9", "9", "0", "1,000", "1", missing="0,9，1")["v"] == [0.9, None, None, 1000, None]


def test_the_schema_records_how_each_column_was_written(read):
    table = read("v;c;y / −0,5 kg;Agree;a / 2 kg;Agree.;b / 3 kg;Agree;b / 4 kg;\tNo;a")
    number, category = table.schema.attributes
    assert (number.notation, number.unit, number.symbols) == ("comma", "kg", "−")
    assert dict(category.spellings)["Agree."] == "Agree"


def test_versions_without_a_ninth(column):
    with pytest.raises(GaintreeError, match=r"both 3\.8 and 3\.10"):
        column("2.7", "3.8", "3.10", "3.11")


@pytest.mark.parametrize(("odd", "notice"), [("不详", "mixed"), ("30分钟", "mixed_units")])
def test_numbers_with_a_unit_never_become_categories_unnoticed(column, odd, notice):
    found = column(*[f"{n}小时" for n in range(1, 13)] * 2, odd)
    assert found.kinds["v"] == "category" and odd in str(found.notices[notice])
