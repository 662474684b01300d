"""Tables read for a model."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from msgspec import structs
from support import CASES, write

from gaintree.errors import GaintreeError
from gaintree.export.csv import csv_bytes
from gaintree.model.schema import Column
from gaintree.options.declarations import ReadOptions
from gaintree.table.formats.sources import open_table
from gaintree.table.reading import encode_frame, read_against

TRAINING = "colour,size,y / red,1.5,keep / blue,2.5,drop"


def test_columns_are_matched_by_name_and_every_row_is_kept(read):
    found = read("extra,Size,colour / x,3,RED / ,, / x,NA,green", against=read(TRAINING))
    assert found.values == {"colour": ["red", None, ...], "size": [3, None, None], "y": [None] * 3}
    assert found.dataset.cells()["colour"].to_list() == ["RED", None, "green"]


def test_types_are_not_inferred_afresh(read):
    model = read("code,y / 007,p / 07,q / 7,q / x,p")
    assert read("code / 7 / 07 / 0007", against=model)["code"] == ["7", "07", ...]
    with pytest.raises(GaintreeError, match="Line 2, column 'size'"):
        read("colour,size / red,big", against=read(TRAINING))


def test_files_and_frames_spell_values_differently(read):
    from_file = read("n,flag,zip,y / 1,True,01234,1 / 2,False,05678,0", categorical="n")
    row = {"n": 1.0, "flag": True, "zip": 1234, "y": 1.0}
    expected = {"n": ["1"], "flag": ["True"], "zip": ["01234"], "y": ["1"]}
    assert (
        read(row, against=from_file).values == read(pd.DataFrame([row]), against=from_file).values == expected
    )
    from_frame = read(pd.DataFrame({"n": [1.0, 2.0], "flag": [True, False], "y": [1, 0]}), categorical="n")
    assert read("n,flag / 2.0,FALSE", against=from_frame).values == {
        "n": ["2"],
        "flag": ["false"],
        "y": [None],
    }


def test_the_model_remembers_how_its_table_was_written(read):
    model = read("v;on;c;y / 0,5;13/01/1970;-;p / -;14/01/1970;u;q / -9;15/01/1970;u;q", missing="-9")
    found = read("v;on;c / 1.234;02/01/1970;- / -9;;u", against=model)
    assert found.values == {"v": [1234, None], "on": [1, None], "c": [None, "u"], "y": [None, None]}
    assert read({"v": "1.234", "on": "1970-01-02", "c": "u"}, against=model)["v"] == [1234]
    assert read({"v": 1.234, "on": "1970-01-02", "c": "u"}, against=model)["v"] == [1.234]
    with pytest.raises(GaintreeError, match="--date-order"):
        read("v,on,c / 1,01/13/1970,u", against=model)


def test_a_percentage_is_not_taken_for_a_plain_number(read):
    with pytest.raises(GaintreeError, match="is in %"):
        read("colour,size / red,15%", against=read(TRAINING))


def test_a_lacking_column(read):
    model = read(TRAINING)
    with pytest.raises(GaintreeError, match=r"no column 'colour'.*Did you mean 'color'"):
        read("color,size / red,1", against=model)
    with pytest.raises(GaintreeError, match="no column 'y'"):
        read("colour,size / red,1", against=model, need_target=True)
    assert read({"size": 2}, against=model, optional=["colour"])["colour"] == [None]
    assert read({}, against=model, optional=["colour", "size"])["size"] == [None]


def test_no_rows(read):
    model = read(TRAINING)
    for source in ("colour,size", [], pd.DataFrame({"colour": [], "size": []})):
        assert read(source, against=model)["size"] == []


def test_tables_without_names_go_by_position(read):
    model = read("red,1.5,keep / blue,2.5,drop / red,3,keep", names="colour,size,y")
    for source in ("blue,4", "blue,4,drop", "size,colour / 4,blue", np.array([["blue", 4]], dtype=object)):
        found = read(source, against=model)
        assert (found["colour"], found["size"]) == (["blue"], [4])


def test_one_attribute_with_a_blank_in_its_name(read):
    model = read("tear rate,y / very low,p / very high,q")
    assert read("tear rate / very low / very high", against=model)["tear rate"] == ["very low", "very high"]


def test_a_test_table_has_classes_and_weights(read):
    model = read("a,y,w / p,yes,2 / q,no,1", weight="w")
    found = read("a,y,w / p,yes,3 / q,,1 / q,no,0 / p,maybe,1", against=model, need_target=True)
    assert (found["y"], found.dataset.weights.tolist()) == (["yes", ...], [3, 1])
    assert found.dataset.cells()["w"].to_list() == ["3", "1"]


def test_cells_can_be_read_once_and_used_twice(read, tmp_path):
    model, options = read(TRAINING), ReadOptions()
    cells = open_table(write(tmp_path, "size,colour / 1.50,blue"), options, model.schema).frame()
    assert cells.rows() == [("1.50", "blue")]
    assert [values.tolist() for values in read_against(cells, model.schema, options).columns] == [[0], [1.5]]


@pytest.mark.parametrize("rows", [0, 1, 10])
def test_given_classes_keep_every_row_and_column(rows):
    cells = np.array([[n, f"name{n}", 5.0, None] for n in range(rows)], dtype=object).reshape(rows, 4)
    dataset = encode_frame(cells, np.zeros(rows, dtype=int), ["only"], None, ReadOptions())
    assert dataset.schema.names == ["x0", "x1", "x2", "x3"]
    assert dataset.columns[0].tolist() == list(range(rows))
    assert len(dataset.schema.attributes[1].categories) == rows


def test_one_and_zero_find_true_and_false(read):
    model = read("f,y / TRUE,a / FALSE,b")
    assert read({"f": [1.0, 0.0, 2.0]}, against=model)["f"] == ["TRUE", "FALSE", ...]


def test_shares_are_not_taken_for_percentages(read):
    model = read("rate,y / 10%,a / 70%,b")
    for source in ("rate,y / 0.7,a", {"rate": [0.7]}, {"rate": [0.7, 70]}):
        with pytest.raises(GaintreeError, match="share or a percentage"):
            read(source, against=model)
    assert read("rate,y / 0.7%,a", against=model)["rate"] == [0.7]
    assert read({"rate": [7.5, 70, 0]}, against=model)["rate"] == [7.5, 70, 0]


def test_a_cell_is_read_in_the_models_notation_whatever_is_beside_it(read):
    model = read(CASES / "german-thousands.csv")
    for source in ("Ort;Betrag / A;4.000", "Ort,Betrag / A,4.000", {"Ort": "A", "Betrag": "4.000"}):
        assert read(source, against=model)["Betrag"] == [4000]
    with pytest.raises(
        GaintreeError, match=r"Line 3.*'4\.5' is not a number with a decimal comma.*--decimal"
    ):
        read("Ort;Betrag / A;4.000 / A;4.5", against=model)
    assert read("Ort;Betrag / A;4.000 / A;4.5", against=model, decimal="point")["Betrag"] == [4, 4.5]


def test_a_notation_that_training_never_showed_is_not_taken_from_other_cells(read):
    model = read("n,on,y / 1,2024-01-05,a / 2,2024-01-06,b")
    found = read("n;on / 1,5;13/01/1970 / 2.5;01/14/1970", against=model)
    assert (found["n"], found["on"]) == ([1.5, 2.5], [12, 13])
    for source, option in (
        ("n;on / 1,5; / 4.000;", "--decimal"),
        ("n;on / 1;13/01/1970 / 1;02/01/1970", "--date-order"),
    ):
        with pytest.raises(GaintreeError, match=f"Line 3.*{option}"):
            read(source, against=model)


def test_categories_that_training_never_saw_are_reported(read):
    found = read("colour,size / green,1 / RED,1 / pink,1 / green,1 / NA,1", against=read(TRAINING))
    assert found.notices["unseen"] == {"column": "colour", "values": "green, pink", "count": 3}
    assert all(notice.surprising for notice in found.provenance.notices if notice.code == "unseen")
    assert "unseen" not in read("colour,size / red,1", against=read(TRAINING)).notices


def test_gaintrees_own_csv_reads_back(read):
    frame = pl.DataFrame(
        {"=test": ["-ve", "+ve", "'-'", "@home"], "loss": ["-5 kg", "3 kg", "1 kg", "-1 kg"]}
    )
    model = read(frame.with_columns(y=pl.Series(["-ve", "+ve"] * 2)))
    written = csv_bytes(frame)
    assert written.startswith(b"'=test,loss\n'-ve,'-5 kg")
    found = read(written, against=model)
    assert (found["=test"], found["loss"]) == (["-ve", "+ve", "'-'", "@home"], [-5, 3, 1, -1])


def test_a_format_1_model_may_hold_the_apostrophe(read):
    model = read("a,y / -ve,p / +ve,q")
    old = Column(name="'-a", kind="category", categories=("'+ve", "'-ve"))
    model.schema = structs.replace(model.schema, attributes=(old,))
    assert read("'-a,y / '-ve,p / '+ve,q", against=model)["'-a"] == ["'-ve", "'+ve"]


def test_times_and_units_follow_the_model(read):
    model = read(CASES / "clock-times.csv")
    assert read("arrival,door / 9:00 PM,A / 08:00:30,B", against=model)["arrival"] == [75_600, 28_830]
    with pytest.raises(GaintreeError, match="'9' is not a time"):
        read("arrival,door / 9,A", against=model)
    model = read("t,y / 1 hour,a / 2 hours,b")
    assert read("t,y / 1 hour,a / 3,b", against=model)["t"] == [1, 3]
    with pytest.raises(GaintreeError, match="is in minutes"):
        read("t,y / 30 minutes,a", against=model)
