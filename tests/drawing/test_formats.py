import io
import os
import re
import shutil
import subprocess
import sys
from xml.etree import ElementTree

import pdfplumber
import polars as pl
import pytest
from PIL import Image
from support import table

import gaintree
from gaintree import GaintreeError
from gaintree.drawing.graphviz_program import run_graphviz


def words_of(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize("name", ["hostile", "scripts"])
def test_values_stay_literal(trees, name, engine):
    diagram = gaintree.diagram(trees(name))
    values = set(trees(name).record.schema.attributes[0].categories)
    assert values <= set(words_of(diagram.svg))
    drawn = run_graphviz([diagram.dot], "svg")
    assert values <= set(words_of(drawn))
    links = ElementTree.fromstring(drawn).findall(".//{*}a")
    tips = " ".join(link.get("{http://www.w3.org/1999/xlink}title") for link in links)
    assert [value for value in values if f"value = {value}" not in tips] == []


def test_values_stay_literal_in_a_pdf(trees, engine):
    with pdfplumber.open(io.BytesIO(gaintree.diagram(trees("hostile")).render("pdf"))) as pdf:
        text = pdf.pages[0].extract_text(use_text_flow=True)
    assert [
        value for value in trees("hostile").record.schema.attributes[0].categories if value not in text
    ] == []


def test_a_pdf_has_hebrew_from_right_to_left_and_simplified_chinese(trees, engine):
    with pdfplumber.open(io.BytesIO(gaintree.diagram(trees("scripts")).render("pdf"))) as pdf:
        letters = sorted(pdf.chars, key=lambda letter: -letter["x0"])
    assert "".join(letter["text"] for letter in letters if "א" <= letter["text"] <= "ת") == "שלוםעולם"
    [face] = {letter["fontname"] for letter in letters if letter["text"] == "中"}
    assert "SC" in face.upper()


@pytest.mark.parametrize("format", ["svg", "png", "pdf"])
def test_control_characters_and_endless_values_draw(format, engine):
    values = ["bell\x07", "two\nlines", "x" * 9_000, "长" * 9_000, "\\" * 3_000, "'" * 3_000]
    frame = pl.DataFrame({"a\x01\x0c": values * 2, "class": values * 2})
    diagram = gaintree.diagram(frame, keep="a\x01\x0c")
    assert "two lines" in words_of(diagram.svg)
    assert diagram.render(format) and run_graphviz([diagram.dot], format)


@pytest.mark.parametrize("name", ["lenses", "play-tennis-zh", "credit-g", "long", "leaf", "wide"])
def test_png_and_pdf_hold_the_same_picture(trees, name, engine):
    diagram = gaintree.diagram(trees(name))
    root = ElementTree.fromstring(diagram.svg)
    width, height = (float(root.get(side).removesuffix("pt")) for side in ("width", "height"))
    image = Image.open(io.BytesIO(diagram.render("png"))).convert("RGB")
    assert image.size == pytest.approx((width * 2.5, height * 2.5), abs=3)
    assert (0x1F, 0x6B, 0xB0) in {colour for _, colour in image.getcolors(1 << 24)}
    with pdfplumber.open(io.BytesIO(diagram.render("pdf"))) as pdf:
        [page] = pdf.pages
        assert (page.width, page.height) == pytest.approx((width, height), abs=1.5)
        assert min(letter["size"] for letter in page.chars) >= 7


def test_the_same_input_gives_the_same_bytes_in_another_process(tmp_path):
    script = "import gaintree, sys\nfor path in sys.argv[2:]: gaintree.diagram(sys.argv[1], row=3).save(path)"
    names = [f"tree.{format}" for format in ("svg", "dot", "png", "pdf")]
    for seed in "12":
        paths = [tmp_path / seed / name for name in names]
        command = [sys.executable, "-c", script, table("vote"), *paths]
        subprocess.run(command, check=True, env={**os.environ, "PYTHONHASHSEED": seed})
    for name in names:
        assert (tmp_path / "1" / name).read_bytes() == (tmp_path / "2" / name).read_bytes()
    assert b"CreationDate" not in (tmp_path / "1" / "tree.pdf").read_bytes()


@pytest.mark.parametrize("theme", [None, "auto"])
def test_cairosvg_draws_it_sharply(trees, theme):
    cairosvg = pytest.importorskip("cairosvg")
    svg = gaintree.diagram(trees("lenses"), theme=theme).svg
    without_styles = re.sub(r'<style>.*</style>| text-rendering="\w+"', "", svg)
    assert cairosvg.svg2png(svg.encode()) == cairosvg.svg2png(without_styles.encode())


def test_a_dark_png_has_a_dark_page(trees):
    image = Image.open(io.BytesIO(gaintree.diagram(trees("lenses"), theme="dark").render("png")))
    assert max(image.convert("RGB").getpixel((1, 1))) < 40


def test_a_picture_too_large_for_png_is_refused(trees):
    with pytest.raises(GaintreeError, match=r"too large.*\.svg"):
        gaintree.diagram(trees("deep"), depth=400).render("png")


def test_it_shows_itself_in_a_notebook(trees):
    diagram = gaintree.diagram(trees("lenses"))
    assert diagram._repr_svg_() == diagram.svg and diagram.svg in diagram._repr_html_()


def test_a_saved_model_draws_as_its_tree_does(trees, tmp_path):
    trees("lenses").save(tmp_path / "model.json")
    assert gaintree.diagram(tmp_path / "model.json").svg == gaintree.diagram(trees("lenses")).svg


def test_a_diagram_never_replaces_its_table(tmp_path):
    source = shutil.copy(table("lenses"), tmp_path / "lenses.csv")
    (tmp_path / "tree.svg").symlink_to(source)
    with pytest.raises(GaintreeError, match="is an input"):
        gaintree.diagram(source).save(tmp_path / "tree.svg")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"node": 99}, "no node 99"),
        ({"them": "dark"}, "Did you mean 'theme'"),
        ({"colors": "hrad=red"}, "Did you mean 'hard'"),
        ({"colors": "hard=reddish"}, "is not a colour"),
        ({"colors": "red"}, "CLASS=COLOUR"),
        ({"font": 'x" onload="y'}, "one family's name"),
    ],
)
def test_bad_options_are_explained(trees, options, message):
    with pytest.raises(GaintreeError, match=message):
        gaintree.diagram(trees("lenses"), **options).render("svg")


def test_an_unknown_suffix_is_explained(trees, tmp_path):
    with pytest.raises(GaintreeError, match=r"\.svg, \.dot, \.png, \.pdf or \.mmd"):
        gaintree.diagram(trees("lenses")).save(tmp_path / "tree.jpg")


def test_a_graphviz_error_is_not_passed_over(engine):
    with pytest.raises(GaintreeError, match="Graphviz failed"):
        run_graphviz(["digraph { a [label=<a & b>] }"], "svg")
