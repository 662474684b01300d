"""What `--working all` prints for a class."""

import re

import pytest
from reporting.page_text import plain
from support import table

import gaintree


def handout(name, **options):
    return gaintree.report(table(name), working="all", **options)


def test_every_threshold_of_a_losing_number_is_listed():
    root = handout("watermelon-3.0").html.split('id="node-0"')[1].split("</section>")[0]
    sugar, density = (plain(each) for each in re.findall(r'<table class="thresholds".*?</table>', root, re.S))
    assert [len(re.findall(r"0\.\d+", each)) for each in (sugar, density)] == [32, 32]
    assert "0.244 0.294 0.3515 0.3815" in density and "0.056 0.118 0.186 0.262" in density


@pytest.mark.parametrize("options", [{}, {"criterion": "gain-ratio"}, {"criterion": "gini"}])
def test_arithmetic_has_one_precision_and_stacked_fractions(options):
    html = handout("watermelon-2.0", **options).html
    workings = "".join(re.findall(r'<table class="working".*?</table>', html, re.S))
    assert {len(each) for each in re.findall(r"\d\.(\d+)", plain(workings))} == {3}
    assert '<span class="fraction"><span>8</span><span class="slash">/</span>17</span>' in workings


def test_a_figure_is_rounded_only_once():
    # The entropy is 0.997503, and the arithmetic elsewhere needs it as 0.9975.
    text = plain(handout("watermelon-2.0").html)
    assert "0.998" in text and "0.997" not in text


def test_an_empty_branch_counts_as_a_leaf_and_has_a_rule():
    text = plain(handout("watermelon-2.0").html)
    assert "9 leaves, 1 of them empty" in text
    assert "纹理 = 清晰 and 根蒂 = 稍蜷 and 色泽 = 浅白 是 0" in text


@pytest.mark.parametrize("name", ["watermelon-2.0", "watermelon-2.0a", "watermelon-3.0", "play-tennis"])
def test_no_advice_about_options(name):
    before_the_command = plain(handout(name).html).split("gaintree report")[0]
    assert not re.search(r"--[a-z]", before_the_command)


def test_pruning_is_drawn_before_and_after(tmp_path):
    options = {"validation": table("watermelon-2.0-validation"), "prune": "reduced-error"}
    report = handout("watermelon-2.0-train", tie_order="脐部,色泽,根蒂,敲声,纹理,触感", **options)
    assert "pruning raises the accuracy from 42.9% to 71.4%." in plain(report.html)
    assert "It was grown with 5 splits, and keeps 3." in plain(report.html)
    assert "pruning.svg" in {each.name for each in report.save(tmp_path / "h.md")}


def test_the_arithmetic_ends_with_the_gini_index():
    text = plain(handout("watermelon-2.0", criterion="gini").html)
    assert "has the lowest Gini index, 0.277" in text and "Fall in Gini =" not in text
