"""Regression, costs, the four styles, and the figure of a tree before pruning."""

import re
from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from support import table

import gaintree
from gaintree.drawing.figures import key_text, pruning_figure, report_figures
from gaintree.drawing.palette import luminance
from gaintree.options.declarations import StyleOptions
from gaintree.wording.words import Words

STYLES = ["cards", "plain", "rates", "distributions"]
BLUE, ORANGE, INK = "#1f6bb0", "#f0a22e", "#1c2530"


def texts(element):
    return [text.text for text in element.findall("{*}text")]


def cards(svg):
    return {
        int(each.get("data-node")): each for each in ElementTree.fromstring(svg).findall("{*}g[@data-node]")
    }


def shade(card):
    return card.findall("{*}rect")[1].get("fill")


def groups(counts, **options):
    """A tree with one split, from each category's numbers of no and of yes."""
    rows = [
        (name, label)
        for name, pair in counts.items()
        for label, count in zip(["no", "yes"], pair, strict=True)
        for _ in range(count)
    ]
    return gaintree.fit(
        pl.DataFrame(rows, schema=["group", "y"], orient="row"), keep="group", algorithm="id3", **options
    )


def steps(offset=0.0):
    """y is 10 or 12 up to x = 20, and 20 or 22 after it."""
    x = np.arange(1, 41)
    frame = pl.DataFrame({"x": x + 0.0, "y": offset + 10 + 10 * (x > 20) + 2 * (x % 2)})
    return gaintree.fit(frame, numeric="y", max_depth=1)


def test_a_regression_card_has_the_mean_the_spread_and_the_fall_in_variance():
    svg = gaintree.diagram(steps()).svg
    drawn = cards(svg)
    assert texts(drawn[0]) == ["x", "variance fall 25 (96%)", "mean 16 · SD 5.1", "#0 · 40 rows"]
    assert texts(drawn[2]) == ["> 20.5", "21", "SD 1", "#2 · 20 rows"]
    assert texts(ElementTree.fromstring(svg)) == ["mean y", "11", "13.5", "16", "18.5", "21"]
    swatches = [rect.get("fill") for rect in ElementTree.fromstring(svg).findall("{*}rect[@width='16']")]
    assert (shade(drawn[1]), shade(drawn[2])) == (swatches[0], swatches[-1])
    assert sorted(swatches, key=luminance, reverse=True) == swatches


def test_large_means_that_are_close_are_told_apart():
    drawn = cards(gaintree.diagram(steps(1e9)).svg)
    assert [texts(drawn[node])[1] for node in (1, 2)] == ["1,000,000,011", "1,000,000,021"]


def test_a_rows_path_in_a_regression_tree_gives_its_prediction():
    assert "Its prediction is 21." in gaintree.diagram(steps(), row="x=30").svg


def test_with_costs_a_leaf_names_the_cheapest_class_and_shows_real_counts():
    tree = groups({"a": (970, 30), "b": (70, 30)}, costs="yes=5")
    drawn = cards(gaintree.diagram(tree).svg)
    assert texts(drawn[1]) == ["a", "no", "97%", "970", "yes 30", "#1 · 1,000 rows"]
    assert texts(drawn[2]) == ["b", "yes", "30%", "70", "30", "#2 · 100 rows"]
    assert "predicts yes" in texts(cards(gaintree.diagram(tree, style="rates").svg)[2])


@pytest.mark.parametrize("name", ["credit-g", "pruned"])
def test_every_mixed_card_shows_the_rarer_classs_count(trees, name):
    record = trees(name).record
    for node, card in cards(gaintree.diagram(trees(name)).svg).items():
        counts = record.class_counts[list(map(int, card.get("data-nodes", str(node)).split()))].sum(axis=0)
        if counts.all():
            assert {f"{counts[0]:g}", f"bad {counts[0]:g}"} & set(texts(card))


def shared_leaves(tree):
    boxes = ElementTree.fromstring(gaintree.diagram(tree).svg).findall("{*}g[@class='node leaf']")
    return [list(map(int, box.get("data-nodes", box.get("data-node")).split())) for box in boxes]


def test_leaves_share_a_box_only_if_their_rates_are_alike():
    tree = groups({f"g{at:02}": [(99, 1), (90, 10), (55, 45)][at % 3] for at in range(90)})
    assert shared_leaves(tree) == [list(range(first, 91, 3)) for first in (1, 2, 3)]


def test_leaves_share_a_box_only_if_their_means_are_alike():
    rows = [(f"g{at:02}", 10.0 * (at % 3) + noise) for at in range(90) for noise in (0, 0.5)]
    frame = pl.DataFrame(rows, schema=["group", "y"], orient="row")
    tree = gaintree.fit(frame, keep="group", numeric="y", algorithm="id3")
    assert shared_leaves(tree) == [list(range(first, 91, 3)) for first in (1, 2, 3)]


def test_rates_give_the_rate_the_share_of_rows_and_the_gain():
    drawn = cards(gaintree.diagram(groups({"a": (760, 40), "b": (50, 150)}), style="rates").svg)
    assert texts(drawn[0]) == [
        "19% yes",
        "#0",
        "190 of 1,000 rows",
        "100% of all",
        "group",
        "H 0.701 · gain 0.310",
    ]
    assert texts(drawn[2]) == ["b", "75% yes", "#2", "150 of 200 rows", "20% of all"]
    assert luminance(shade(drawn[1])) > luminance(shade(drawn[2]))


def test_rates_of_several_classes_need_a_class_of_interest(trees):
    with pytest.raises(gaintree.GaintreeError, match=r"rate of one class.* has 3.*positive"):
        gaintree.diagram(trees("lenses"), style="rates")
    assert "16.7% hard" in gaintree.diagram(table("lenses"), style="rates", positive="hard").svg


def test_plain_is_the_textbook_figure(trees):
    diagram = gaintree.diagram(trees("watermelon-2.0"), style="plain")
    root = ElementTree.fromstring(diagram.svg)
    assert len(root.findall(".//{*}ellipse")) == 9, "eight leaves and an empty branch"
    assert "浅白" in texts(root) and not re.search(
        r"#|\d", "".join(text.text for text in root.findall(".//{*}text"))
    )
    assert {each.get(paint) for each in root.iter() for paint in ("fill", "stroke")} == {
        None,
        "none",
        "black",
        "white",
    }
    assert len(diagram.dot.splitlines()) < 45 and '\tn0 [label="纹理"]\n' in diagram.dot


def test_a_histogram_has_each_class_on_its_side_of_the_threshold():
    frame = pl.DataFrame({"x": [1.0, 2, 2, 3, 3, 3, 8, 9], "y": [*"aaaaaabb"]})
    card = cards(gaintree.diagram(frame, style="distributions").svg)[0]
    rects = card.findall("{*}rect")
    [line] = [rect for rect in rects if rect.get("fill") == INK]
    top, bottom = float(line.get("y")), float(line.get("y")) + float(line.get("height"))
    bars = [
        rect for rect in rects if rect.get("fill") in (BLUE, ORANGE) and top <= float(rect.get("y")) < bottom
    ]
    assert [(rect.get("fill"), float(rect.get("x")) < float(line.get("x"))) for rect in bars] == [
        (BLUE, True)
    ] * 3 + [(ORANGE, False)] * 2
    heights = np.array([float(rect.get("height")) for rect in bars])
    assert heights / heights.max() * 3 == pytest.approx([1, 2, 3, 1, 1], abs=0.06)
    assert texts(card)[2:5] == ["1", "5.5", "9"]


def test_a_split_into_two_groups_shows_the_mean_of_each_category(trees):
    card = cards(gaintree.diagram(trees("mass"), style="distributions").svg)[0]
    assert texts(card)[2:8] == ["Adelie", "3,701", "Chinstrap", "3,733", "Gentoo", "5,076"]


def test_a_saved_model_has_the_same_histograms(tmp_path):
    tree = steps()
    saved = gaintree.diagram(tree.save(tmp_path / "model.json"), style="distributions").svg
    assert saved == gaintree.diagram(tree, style="distributions").svg and "20.5" in texts(cards(saved)[0])


def test_distributions_run_no_folds_or_resamples(monkeypatch):
    monkeypatch.setattr(gaintree.Tree, "study", None)
    monkeypatch.setattr(gaintree.Tree, "study_of", None)
    assert "20.5" in texts(cards(gaintree.diagram(steps(), style="distributions").svg)[0])


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("name", ["pruned", "mass", "vote"])
def test_each_style_fits_a_page_legibly(trees, name, style):
    record = trees(name).record
    for figure in report_figures(record, StyleOptions(style=style), 495, 660, 300, 3):
        root = ElementTree.fromstring(figure.svg)
        scale = figure.width / float(root.get("viewBox").split()[2])
        assert min(float(text.get("font-size")) for text in root.findall(".//{*}text")) * scale >= 7
        assert figure.width <= 495.01 and figure.height <= (
            660.01 if figure.root or figure.continued else 300.01
        )
    assert key_text(record, Words("en"), style) != key_text(record, Words("zh"), style)


@pytest.mark.parametrize("style", ["cards", "plain"])
def test_the_pruning_figure_marks_what_was_cut_and_keeps_the_final_ids(style):
    tree = gaintree.fit(table("lenses"), algorithm="id3", prune="error-based")
    whole, ids = tree.context.learner.before_pruning(tree.record)
    figure = pruning_figure(whole, ids, StyleOptions(style=style), 495, 660)
    drawn = cards(figure.svg)
    assert len(drawn) == 15 > len(tree.record) and sorted(figure.areas) == list(range(len(tree.record)))
    for node, card in drawn.items():
        assert bool(card.find("*[@class='card']").get("stroke-dasharray")) == (ids[node] < 0)
        cut = ids[node] >= 0 and whole.nodes.attribute[node] >= 0 and tree.node(ids[node]).is_leaf
        assert any(text.startswith("pruned to") for text in texts(card)) == cut
        shown = re.findall(r"#(\d+)", " ".join(texts(card)))
        assert shown == ([str(ids[node])] if ids[node] >= 0 and style == "cards" else [])


def test_a_large_tree_has_no_pruning_figure(trees):
    tree = trees("pruned")
    assert pruning_figure(*tree.context.learner.before_pruning(tree.record), StyleOptions(), 495, 660) is None
