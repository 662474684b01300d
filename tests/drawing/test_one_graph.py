"""The DOT that users get is the graph that the SVG is drawn from."""

import os
import shutil
import subprocess
import sys
from collections import Counter
from itertools import combinations, pairwise
from xml.etree import ElementTree

import pytest
from support import table

import gaintree
from gaintree.drawing import picture
from gaintree.drawing.graphviz_program import run_graphviz

CASES = [
    ("lenses", {"row": 3}),
    ("lenses", {"style": "plain"}),
    ("hostile", {"style": "plain"}),
    ("watermelon-3.0", {"lang": "zh", "style": "distributions"}),
    ("scripts", {"theme": "dark"}),
    ("credit-g", {}),
    ("pruned", {"style": "rates"}),
    ("mass", {"style": "distributions"}),
]


def words(root):
    texts = root.findall(".//{*}text")
    return Counter((each.text.strip(" \xa0"), each.get("fill", "black")) for each in texts)


def paints(root):
    shapes = (each for each in root.iter() if not each.tag.endswith("text"))
    found = Counter((paint, shape.get(paint)) for shape in shapes for paint in ("fill", "stroke"))
    return {key: count for key, count in found.items() if key[1] not in (None, "none", "transparent")}


@pytest.mark.parametrize(("name", "options"), CASES)
def test_plain_dot_shows_the_same_words_and_colours(trees, name, options, engine):
    diagram = gaintree.diagram(trees(name), **options)
    ours, theirs = map(ElementTree.fromstring, (diagram.svg, run_graphviz([diagram.dot], "svg")))
    assert words(ours) == words(theirs) and paints(ours) == paints(theirs)
    assert "pos=" not in diagram.dot and max(map(len, diagram.dot.splitlines())) <= 160


def test_graphviz_is_sent_the_users_dot(trees, monkeypatch):
    sent = []
    monkeypatch.setattr(
        picture, "run_graphviz", lambda sources, format: sent.extend(sources) or run_graphviz(sources, format)
    )
    diagram = gaintree.diagram(trees("lenses"))
    assert diagram.svg and sent == [diagram.dot]


@pytest.mark.parametrize("direction", ["top-down", "left-right"])
@pytest.mark.parametrize("name", ["credit-g", "vote", "soybean.arff", "mass"])
def test_children_are_in_order_and_no_edges_cross(trees, name, direction, engine):
    diagram = gaintree.diagram(trees(name), direction=direction)
    across, sign = (0, 1) if direction == "top-down" else (1, -1)
    lines = [
        line.split()
        for line in run_graphviz([diagram.dot], "plain").decode().replace("\\\n", "").splitlines()
    ]
    levels = {}
    for _, tail, head, count, *rest in (
        line for line in lines if line[:1] == ["edge"] and "invis" not in line
    ):
        if head.startswith("n"):
            places = [sign * float(each) for each in rest[across : 2 * int(count) : 2]]
            node = trees(name).node(int(head[1:]))
            levels.setdefault(node.depth, []).append((int(tail[1:]), node.id, places[0], places[-1]))
    assert len(levels) > 1
    for edges in levels.values():
        for first, second in combinations(edges, 2):
            assert (first[2] - second[2]) * (first[3] - second[3]) >= 0
    # The SVG lists the cards level by level, in the order of the branches.
    boxes = ElementTree.fromstring(diagram.svg).findall("{*}g[@data-node]")
    places = [
        (
            trees(name).node(int(box.get("data-node"))).depth,
            float(box.find("{*}rect[@class='card']").get("xy"[across])),
        )
        for box in boxes
    ]
    assert all(first < second for first, second in pairwise(places))


@pytest.mark.skipif(sys.platform != "linux", reason="sets up fontconfig")
def test_the_svg_is_the_same_with_a_narrower_font(tmp_path):
    font = subprocess.check_output(["fc-match", "--format=%{file}", "Liberation Sans"], text=True)
    if "Liberation" not in font:
        pytest.skip("Liberation Sans is not installed")
    (fonts := tmp_path / "fonts").mkdir()
    shutil.copy(font, fonts)
    (settings := tmp_path / "fonts.conf").write_text(
        f"<fontconfig><dir>{fonts}</dir><cachedir>{tmp_path}</cachedir></fontconfig>"
    )
    command = [sys.executable, "-m", "gaintree", "diagram", table("lenses"), "-o", tmp_path / "tree.svg"]
    subprocess.run(command, check=True, env=os.environ | {"FONTCONFIG_FILE": str(settings)})
    assert (tmp_path / "tree.svg").read_text("utf-8") == gaintree.diagram(table("lenses")).svg
