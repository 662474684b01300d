"""Weights, times and very long names on the cards."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import polars as pl
import pytest
from msgspec import structs
from support import CASES

import gaintree
from gaintree.drawing.figures import key_text
from gaintree.drawing.picture import draw
from gaintree.drawing.printing import print_picture
from gaintree.drawing.text_metrics import shortened
from gaintree.options.declarations import DiagramOptions
from gaintree.wording.words import Words


def texts(svg, inside="."):
    return [text.text for text in ElementTree.fromstring(svg).findall(f"{inside}/{{*}}text")]


def card(svg, node):
    return texts(svg, f"{{*}}g[@data-node='{node}']")


@pytest.fixture(scope="module")
def weighted():
    """Under a = p, 2 bad rows weigh 41 and 1 good row weighs 10.5. Under a = q, 4 good rows weigh 42."""
    rows = [("p", "bad", 20.5)] * 2 + [("p", "good", 10.5)] + [("q", "good", 10.5)] * 4
    frame = pl.DataFrame(rows, schema=["a", "y", "w"], orient="row")
    return gaintree.fit(frame, target="y", weight="w", algorithm="id3").record


def test_weights_are_called_weights_and_the_rows_are_beside_them(weighted):
    picture = draw(weighted, DiagramOptions())
    svg = picture.svg()
    assert card(svg, 0)[-2:] == ["weight 93.5", "#0 · 7 rows"]
    assert card(svg, 1) == ["p", "bad", "80% by weight", "41", "good 10.5", "weight 51.5", "#1 · 3 rows"]
    assert texts(svg)[1:3] == ["bad (weight 41 · 2 rows)", "good (weight 52.5 · 5 rows)"]
    for source in (svg, picture.dot):
        assert "bad (weight 41 · 2 rows), good (weight 10.5 · 1 row)" in source
        assert "The rows have weights." in source
        assert set(re.findall(r"([\d.]+) rows?\b", source)) == {"1", "2", "3", "4", "5", "7"}
    assert "weighted" in picture.alt and "weighted" in key_text(weighted, Words())


def test_weights_in_chinese(weighted):
    svg = draw(weighted, DiagramOptions(lang="zh")).svg()
    assert card(svg, 0)[-2:] == ["权重 93.5", "#0 · 7 个样本"]
    assert set(re.findall(r"([\d.]+) 个样本", svg)) == {"1", "2", "3", "4", "5", "7"}


@pytest.mark.parametrize("options", [{}, {"depth": 0}, {"node": 1}])
def test_a_model_that_did_not_record_its_rows_gives_only_weights(weighted, options):
    schema = structs.replace(weighted.schema, weight_type="unknown")
    picture = draw(replace(weighted, schema=schema, unweighted_counts=None), DiagramOptions(**options))
    for source in (picture.svg(), picture.dot):
        assert "bad (weight 41)" in source and not re.search(r"\d rows?\b", source)


@pytest.mark.parametrize(("kind", "shown"), [("time", "09:00"), ("duration", "9:00:00")])
def test_times_and_durations_are_drawn_as_such(kind, shown):
    record = gaintree.fit(pl.DataFrame({"t": [8 * 3600, 10 * 3600] * 3, "y": ["a", "b"] * 3})).record
    columns = (structs.replace(record.schema.attributes[0], kind=kind),)
    picture = draw(
        replace(record, schema=structs.replace(record.schema, attributes=columns)), DiagramOptions()
    )
    assert [card(picture.svg(), node)[0] for node in (1, 2)] == [f"≤ {shown}", f"> {shown}"]
    assert f"≤ {shown}" in picture.dot and print_picture(picture, "png")


@pytest.mark.parametrize("name", ["x" * 3000, "长" * 3000, "a b " * 750], ids=["word", "Chinese", "words"])
def test_a_name_of_3000_characters_is_shortened_in_every_format(name):
    values = [f"1{name}1", f"2{name}2"] * 3
    diagram = gaintree.diagram(pl.DataFrame({f"a{name}a": values, f"y{name}y": values}), keep=[f"a{name}a"])
    _, _, width, height = map(float, ElementTree.fromstring(diagram.svg).get("viewBox").split())
    assert width < 2 * 500 and height < 2 * 600 and card(diagram.svg, 0)[5].endswith("…")
    assert all(diagram.render(format) for format in ("dot", "png", "pdf"))


def test_long_names_that_differ_only_at_the_end_have_different_titles():
    svg = gaintree.diagram(CASES / "long-names.csv", full=True).svg
    splits = ElementTree.fromstring(svg).findall("{*}g[@class='node split']")
    titles = [" ".join(text.text for text in each.findall("{*}text[@font-size='20']")) for each in splits]
    assert {title.split()[-1] for title in titles} == {"quick]", "polite]"}


def test_long_names_stay_apart_wherever_they_differ():
    filler = "and so on " * 20
    names = [
        f"{filler}{desk} {filler}{how} {filler}" for desk in ("desk", "shop") for how in ("quick", "kind")
    ]
    names += ["长" * 200 + end for end in "甲乙"]
    short = [shortened(name, names) for name in names]
    assert len(set(short)) == len(names) and max(map(len, short)) < 90
