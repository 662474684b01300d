"""What an ARFF file declares is believed and checked, however long the file is."""

from datetime import date

import pytest
from support import CASES

from gaintree.errors import GaintreeError


def arff(declaration, *cells, repeats=1):
    rows = "".join(f"{cell},p,{'ab'[row % 2]}\n" for row, cell in enumerate(cells * repeats))
    head = f"@relation r\n@attribute x {declaration}\n@attribute z {{p}}\n@attribute y {{a,b}}\n@data\n"
    return (head + rows).encode()


@pytest.mark.parametrize("rows", [400, 101_000])
@pytest.mark.parametrize("cell", ["NA", "NaN", "unknown", "'?'"])
def test_only_a_question_mark_is_a_missing_number(read, rows, cell):
    numbers = [row / 8 for row in range(rows)]
    with pytest.raises(GaintreeError, match=f"Line {rows + 7}.* is not a number, as declared"):
        read(arff("numeric", *numbers, "?", cell))


def test_numbers_are_in_no_notation(read):
    assert read(arff("numeric", "1.234", "?", "2.500"), decimal="comma")["x"] == [1.234, None, 2.5]


def test_declared_values_are_never_missing(read):
    found = read(CASES / "declared-values.arff")
    assert found["x"] == ["NULL"] * 3 + ["N/A"] * 3 + ["NaN"] * 3 + ["p"] * 3
    assert read(arff("{'?',NA}", "'?'", "?", "NA"))["x"] == ["?", None, "NA"]


def test_dates_follow_the_declared_pattern(read):
    days = [(date(*each) - date(1970, 1, 1)).days for each in ((2021, 3, 15), (2022, 1, 20), (2023, 2, 14))]
    assert read(CASES / "date-format.arff")["x"][::3] == days


@pytest.mark.parametrize(
    ("pattern", "cell", "value"),
    [
        ("MM/dd/yyyy", "02/01/1970", 31),
        ("dd/MM/yyyy", "02/01/1970", 1),
        ("yyyyMMdd", "19700103", 2),
        ("d MMM yyyy", "'4 Jan 1970'", 3),
        ("yyyy-MM-dd'T'HH:mm:ssZ", "1970-01-01T09:00:00+0800", 3600),
        ("HH:mm", "08:15", 29_700),
    ],
)
def test_date_patterns(read, pattern, cell, value):
    assert read(arff(f'date "{pattern}"', cell, "?"))["x"] == [value, None]


@pytest.mark.parametrize(
    ("declaration", "message"),
    [
        ("numeric", "Line 6.*not a number"),
        ("{p,q}", "Line 6.*not among the declared values"),
        ("date yyyy-MM-dd", "Line 6.*not a date as declared"),
        ("date QQ-yyyy", "Line 2.*pattern"),
    ],
)
def test_an_ignored_column_is_checked_too(read, declaration, message):
    with pytest.raises(GaintreeError, match=message):
        read(arff(declaration, "oops"), ignore="x")
