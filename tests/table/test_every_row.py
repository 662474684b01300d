"""No row of data is taken for something that stands around the table."""

import pytest
from support import CASES, write

import gaintree
from gaintree.options.declarations import ReadOptions
from gaintree.table.formats.sources import open_table

TRAINING = "kind,size,shop,y / red,1.5,a,keep / blue,2.5,b,drop / red,3.5,b,keep"


def test_a_last_row_that_starts_with_average_is_predicted():
    predicted = gaintree.fit(CASES / "rating-train.csv").predict(CASES / "rating-new.csv")
    assert list(predicted) == ["no", "yes", "no"]


@pytest.mark.parametrize("place", range(3))
@pytest.mark.parametrize(
    "row",
    [
        "Average,2,",
        "Total,,",
        "合计,4,",
        "#1,,",
        "# 1,2,a",
        ",,",
        "---,---,---",
        "See the note,,",
        ",,Response",
    ],
)
@pytest.mark.parametrize("header", [True, False])
def test_whatever_could_be_a_row_is_one(read, place, row, header):
    rows = ["red,1,a", "blue,3,b"]
    rows.insert(place, row)
    found = read(" / ".join(["kind,size,shop"] * header + rows), against=read(TRAINING), header=header)
    is_heading = header and place == 0 and row in ("---,---,---", ",,Response")
    assert len(found.dataset) == 3 - is_heading
    assert not is_heading or any(each.surprising for each in found.provenance.notices)


def test_what_cannot_be_a_row_is_left_out_and_reported(read):
    text = (
        "New rows /  / size,kind,shop / 1,red,a / # remark / size,kind,shop /  / 3,blue,b / Total,, / By: us"
    )
    found = read(text, against=read(TRAINING))
    assert found["size"] == [1, 3]
    reported = {each.code for each in found.provenance.notices if each.surprising}
    assert reported == {"title", "comments", "repeated_header", "blank_rows", "totals", "note"}


def test_a_header_that_could_be_a_row_is_one(read):
    model = read("a,b,y / a,b,p / c,d,q", header=True)
    assert read("a,b / c,d / a,b / c,d", against=model)["a"] == ["c", "a", "c"]


def test_a_table_of_one_column(read):
    model = read("v,y / very low,p / Total,q / #1,p / Total,q")
    assert read('v / #1 /  / very low / "" / Total', against=model)["v"] == [
        "#1",
        None,
        "very low",
        None,
        "Total",
    ]
    ends_blank = read("v / #1 /  / ", against=model)
    assert (ends_blank["v"], ends_blank.notices["blank_rows"]) == (["#1"], {"count": 2})
    assert read("very low / very low", against=model, header=False)["v"] == ["very low"] * 2


def test_a_test_table_loses_its_totals(read, tmp_path):
    path, schema = write(tmp_path, f"{TRAINING} / Total,7.5,,3", "test.csv"), read(TRAINING).schema
    assert open_table(path, ReadOptions(), schema, keep_every_row=False).height == 3
    assert open_table(path, ReadOptions(), schema, keep_every_row=True).height == 4


SCORES = "rating,a,b,y / Good,1,10,0 / Poor,2,20,1 / Good,6,60,1 / Poor,3,30,0"


@pytest.mark.parametrize("last", ["Average,5,7,1", "Average,5,7,2", "Mean,,7,1", "Total,5,7,1", "Count,4,,0"])
def test_training_keeps_a_row_that_summarises_nothing(read, last):
    found = read(f"{SCORES} / {last}")
    assert found["rating"][-1] == found.notices["totals_kept"]["word"] == last.split(",")[0]


@pytest.mark.parametrize(
    "last", ["Average,3,30,0.5", "Total,12,120,2", "Count,4,4,4", "Total,12,,", "Mean,3,30,"]
)
def test_training_reports_a_row_that_summarises_the_others(read, last):
    found = read(f"{SCORES} / {last}")
    assert (len(found.dataset), found.notices["totals"]) == (4, {"line": 6})


def test_a_short_last_row_with_such_a_word_is_not_lost(read):
    with pytest.raises(gaintree.GaintreeError, match="Line 4 has 2 cells"):
        read("rating,a,y / Average,1,p / Good,2,q / Average,3")


def test_json_with_names_and_no_rows(read):
    assert read(b'{"columns": ["kind", "size", "shop"], "data": []}', against=read(TRAINING))["size"] == []
