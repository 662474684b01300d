import base64
import io
from xml.etree import ElementTree

import pdfplumber
import pytest

from gaintree.drawing.figures import report_figures
from gaintree.options.declarations import StyleOptions

WIDTH, HEIGHT, FIRST = 495, 660, 430


def figures_of(tree, limit=4, **style):
    return report_figures(tree.record, StyleOptions(**style), WIDTH, HEIGHT, FIRST, limit, "pdf")


def test_a_small_tree_is_one_figure(trees, engine):
    [figure] = figures_of(trees("lenses"))
    assert sorted(figure.areas) == list(range(15)) and not figure.folded


@pytest.mark.parametrize("direction", ["auto", "top-down", "left-right"])
@pytest.mark.parametrize("name", ["parity", "long", "wide", "vote", "credit-g", "soybean.arff", "leaf"])
def test_a_full_series_shows_every_node_and_each_figure_fits(trees, name, direction):
    figures = figures_of(trees(name), full=True, direction=direction)
    assert {node for figure in figures for node in figure.areas} == set(range(len(trees(name).record)))
    assert figures[0].height <= FIRST + 0.01
    for figure in figures:
        assert figure.width <= WIDTH + 0.01 and figure.height <= HEIGHT + 0.01
        root = ElementTree.fromstring(figure.svg)
        scale = figure.width / float(root.get("viewBox").split()[2])
        assert min(float(text.get("font-size")) for text in root.findall(".//{*}text")) * scale >= 7


@pytest.mark.parametrize("name", ["credit-g", "deep", "letter"])
def test_each_subtree_hangs_from_an_earlier_figure(trees, name):
    figures = figures_of(trees(name))
    assert len(figures) == 4 and figures[0].root == 0
    for index, figure in enumerate(figures[1:], 1):
        assert any(figure.root in earlier.areas for earlier in figures[:index])


def test_weasyprint_sets_the_figures_legibly_in_the_simplified_chinese_face(trees):
    from weasyprint import HTML

    figures = [*figures_of(trees("play-tennis-zh"), lang="zh"), *figures_of(trees("vote"))]
    sources = (base64.b64encode(figure.svg.encode()).decode() for figure in figures)
    page = "".join(f'<p><img src="data:image/svg+xml;base64,{source}">' for source in sources)
    with pdfplumber.open(
        io.BytesIO(HTML(string=f"<style>@page{{margin:0}}</style>{page}").write_pdf())
    ) as pdf:
        letters = [letter for letter in pdf.chars if letter["text"].strip()]
    assert min(letter["size"] for letter in letters) >= 7
    faces = {letter["fontname"] for letter in letters if letter["text"] in "天气晴朗"}
    assert faces and all("SC" in face.upper() for face in faces)
