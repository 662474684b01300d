"""Tables read for a model."""

import numpy as np
import pandas as pd
import pytest
from support import write

from gaintree.errors import GaintreeError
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
    assert read({"v": "1.234", "on": "1970-01-02", "c": "u"}, against=model)["v"] == [1.234]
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
    for source in ("rate,y / 0.7,a", {"rate": [0.7]}):
        with pytest.raises(GaintreeError, match="share or a percentage"):
            read(source, against=model)
    assert read("rate,y / 0.7%,a", against=model)["rate"] == [0.7]
    assert read({"rate": [0.7, 70]}, against=model)["rate"] == [0.7, 70]
