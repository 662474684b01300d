"""The API describes its own options."""

import inspect
import pydoc
import runpy
from typing import Literal

import pytest
from support import ROOT, table

import gaintree
from gaintree.options import declarations as declared
from gaintree.options.fields import fields_of
from gaintree.options.name_lists import resolve_names, split_pairs


@pytest.mark.parametrize(
    ("function", "groups"),
    [
        (gaintree.fit, declared.FIT_GROUPS),
        (gaintree.diff, declared.FIT_GROUPS),
        (gaintree.diagram, (declared.DiagramOptions, *declared.FIT_GROUPS)),
        (gaintree.report, (declared.ReportOptions, *declared.FIT_GROUPS)),
        (gaintree.from_sklearn, (declared.StudyOptions,)),
    ],
)
def test_help_shows_every_option(function, groups):
    parameters, text = inspect.signature(function).parameters, pydoc.render_doc(function)
    for name, field in fields_of(*groups).items():
        assert parameters[name].default == field.default
        assert f"{name}: {field.help}" in text


def test_signatures_have_types_and_only_options_that_apply():
    parameters = inspect.signature(gaintree.fit).parameters
    assert parameters["max_depth"].annotation == int | None
    assert parameters["algorithm"].annotation == Literal["id3", "c45", "cart"] | None
    for function in (gaintree.verify, gaintree.Tree.predict):
        assert {"sheet", "target", "max_depth"} & inspect.signature(function).parameters.keys() == {"sheet"}


def test_the_stub_for_editors_is_current():
    script = runpy.run_path(ROOT / "scripts" / "write_stub.py")
    assert script["STUB"].read_text("utf-8") == script["stub"](), "Run python scripts/write_stub.py"


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("min_samples_leaf", "min_rows"),
        ("random_state", "seed"),
        ("min_impurity_decrease", "min_gain"),
        ("class_weight", "weight"),
        ("sample_weight", "weight"),
        ("ccp_alpha", "prune"),
        ("max_dept", "max_depth"),
    ],
)
def test_an_unknown_option_points_to_ours(theirs, ours):
    with pytest.raises(gaintree.GaintreeError, match=f"no option '{theirs}'.*'{ours}'"):
        gaintree.fit(table("lenses"), **{theirs: 1})


def test_entropy_is_another_name_for_gain():
    tree = gaintree.fit(table("lenses"), algorithm="cart", criterion="entropy")
    assert tree.record.settings.criterion == tree.options["criterion"] == "gain"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a，b", ["a", "b"]),
        ("b、 a", ["b", "a"]),
        ("Size, m2", ["Size, m2"]),
        ("a,Size, m2，Size", ["a", "Size, m2", "Size"]),
        ("高，厘米，a", ["高，厘米", "a"]),
    ],
)
def test_lists_of_names(text, names):
    assert resolve_names([text], ["a", "b", "Size", "Size, m2", "高，厘米"], "ignore") == names


@pytest.mark.parametrize(
    ("text", "row"),
    [
        ("Size, m2=50", {"Size, m2": "50"}),
        ("a=x, y,Size, m2 = 1,000", {"a": "x, y", "Size, m2": "1,000"}),
        ("a＝是，Size=3", {"a": "是", "Size": "3"}),
        ("a=<=5,>=7,a=b=1", {"a": "<=5,>=7", "a=b": "1"}),
        ("a=", {"a": ""}),
    ],
)
def test_a_row_written_as_pairs(text, row):
    assert split_pairs(text, ["a", "a=b", "Size", "Size, m2"], "row") == row
