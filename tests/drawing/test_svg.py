import re
from itertools import combinations
from xml.etree import ElementTree

import polars as pl
import pytest
from support import table, write

import gaintree
from gaintree.model.nodes import Node


def parse(diagram):
    return ElementTree.fromstring(diagram.svg)


def texts(element):
    return [text.text for text in element.findall(".//{*}text")]


def cards(diagram):
    groups = parse(diagram).findall("{*}g[@data-node]")
    return {int(group.get("data-node")): group for group in groups}


def legend(diagram):
    return " ".join(text.text for text in parse(diagram).findall("{*}text"))


def lit(diagram):
    outlines = {node: card.find("{*}rect[@class='card']") for node, card in cards(diagram).items()}
    return {node for node, outline in outlines.items() if outline.get("stroke-width") == "4"}


def test_a_split_shows_its_test_scores_counts_and_rows(trees, engine):
    drawn = cards(gaintree.diagram(trees("lenses")))
    assert sorted(drawn) == list(range(15))
    assert texts(drawn[0]) == ["tear rate", "H 1.326 · gain 0.549", "4", "15", "5", "#0 · 24 rows"]
    assert texts(drawn[2]) == ["reduced", "none", "#2 · 12 rows"]


@pytest.mark.parametrize("direction", ["top-down", "left-right"])
def test_each_edge_ends_on_the_tab_that_states_its_condition(trees, direction):
    tree = trees("lenses")
    diagram = gaintree.diagram(tree, direction=direction)
    drawn, edges = cards(diagram), parse(diagram).findall("{*}path[@class='edge']")
    assert len(edges) == 14
    for edge in edges:
        node = Node(tree.record, int(edge.get("data-node")))
        _, tab, label, *_ = drawn[node.id]
        left, top, width, height = (float(tab.get(side)) for side in ("x", "y", "width", "height"))
        x, y = map(float, edge.get("d").split()[-1].split(","))
        assert left <= x <= left + width and top <= y <= top + height
        assert [label.text] == node.condition.categories
        assert float(edge.get("stroke-width")) == pytest.approx(max(26 * node.rows / 24, 2.4), abs=0.06)


def test_the_legend_names_the_classes(trees):
    assert legend(gaintree.diagram(trees("lenses"))) == "lenses hard (4) none (15) soft (5)"
    named = re.findall(r"([A-Z]) \(\d+\)", legend(gaintree.diagram(trees("letter"))))
    assert "".join(named) == "ABCDEFGHIJKLMNOPQRSTUVWXYZ"


def test_a_single_leaf(trees):
    assert [texts(card) for card in cards(gaintree.diagram(trees("leaf"))).values()] == [
        ["yes", "#0 · 3 rows"]
    ]


def test_ties_and_empty_branches_are_shown(trees):
    diagram = gaintree.diagram(trees("watermelon-2.0"), lang="zh")
    assert "与另 2 个属性并列" in texts(cards(diagram)[2])
    [stub] = parse(diagram).findall("{*}g[@class='stub']")
    assert texts(stub) == ["浅白", "是", "无样本"]
    assert stub.find("{*}rect[@class='card']").get("stroke-dasharray")


def test_only_the_dictated_split_is_marked():
    drawn = cards(gaintree.diagram(table("lenses"), force="0=age"))
    assert [node for node, card in drawn.items() if "dictated" in texts(card)] == [0]


def test_cart_shows_gini_and_groups_of_categories(tmp_path):
    path = write(tmp_path, "colour,class / red,a / blue,a / green,b / grey,b / red,a / grey,b")
    drawn = cards(gaintree.diagram(path, algorithm="cart", prune="none"))
    assert "Gini 0.500 · fall 0.500" in texts(drawn[0])
    assert {texts(drawn[node])[0] for node in (1, 2)} == {"blue, red", "green, grey"}


def test_a_date_threshold_is_a_date(tmp_path):
    path = write(tmp_path, "day,class / 2024-01-01,a / 2024-01-01,a / 2024-01-03,b / 2024-01-03,b")
    drawn = cards(gaintree.diagram(path))
    assert [texts(drawn[node])[0] for node in (1, 2)] == ["≤ 2024-01-02", "> 2024-01-02"]


def test_it_describes_itself_and_its_tooltips_name_the_runner_up(trees):
    diagram = gaintree.diagram(trees("play-tennis"))
    assert parse(diagram).findtext("{*}title") == "Decision tree for Play"
    assert "Node 0 tests Outlook: if overcast, yes;" in parse(diagram).findtext("{*}desc")
    assert "Humidity" in cards(diagram)[0].findtext("{*}title")


@pytest.mark.parametrize("theme", [None, "light", "dark", "auto"])
def test_it_has_no_ids_to_share_and_refers_to_nothing(trees, theme):
    diagram = gaintree.diagram(trees("lenses"), theme=theme)
    assert not parse(diagram).findall(".//*[@id]") and not parse(diagram).get("id")
    assert not re.search(r"url\(|href", diagram.svg)


def test_depth_marks_what_it_hides(trees):
    diagram = gaintree.diagram(trees("parity"), depth=2)
    folded = [card for card in cards(diagram).values() if "folded" in card.get("class")]
    assert len(cards(diagram)) == 7 and len(folded) == 4
    assert all("+ 16 leaves" in texts(card) for card in folded)
    assert "hide all 64 leaves." in legend(diagram) and "--" not in legend(diagram)


def test_a_subtree_says_where_it_hangs(trees):
    diagram = gaintree.diagram(trees("lenses"), node=4)
    assert min(cards(diagram)) == 4
    assert "subtree of #4, where tear rate = normal and astigmatic = yes." in legend(diagram)


@pytest.mark.parametrize("name", ["credit-g", "vote", "wide", "deep", "soybean.arff", "titanic"])
def test_a_big_tree_fits_a_column_and_accounts_for_every_leaf(trees, name):
    diagram = gaintree.diagram(trees(name))
    _, _, width, height = map(float, parse(diagram).get("viewBox").split())
    assert width <= 2 * 800 and height <= 2 * 1200
    hidden, total = re.search(r"hide (\S+) of the (\S+) leaves", legend(diagram).replace(",", "")).groups()
    leaves = [card for card in cards(diagram).values() if "leaf" in card.get("class")]
    shown = sum(len(card.get("data-nodes", "one").split()) for card in leaves)
    assert int(hidden) + shown == int(total) == trees(name).record.leaf_count


def test_sibling_leaves_share_a_box_when_space_is_short(trees):
    shared = [card for card in cards(gaintree.diagram(trees("wide"))).values() if card.get("data-nodes")]
    assert [texts(card)[-2:] for card in shared[:2]] == [[name, "120 leaves · 720 rows"] for name in "ba"]


@pytest.mark.parametrize("name", ["credit-g", "wide", "deep"])
def test_full_draws_every_node(trees, name):
    assert len(cards(gaintree.diagram(trees(name), full=True))) == len(trees(name).record)


@pytest.mark.parametrize("direction", ["top-down", "left-right"])
@pytest.mark.parametrize(("name", "full"), [("vote", True), ("credit-g", False), ("long", False)])
def test_no_cards_overlap(trees, name, full, direction):
    drawn = cards(gaintree.diagram(trees(name), full=full, direction=direction))
    outlines = [card.find("{*}rect[@class='card']") for card in drawn.values()]
    boxes = [[float(each.get(side)) for side in ("x", "y", "width", "height")] for each in outlines]
    for (x, y, width, height), (u, v, across, down) in combinations(boxes, 2):
        assert x + width < u or u + across < x or y + height < v or v + down < y


def test_a_row_lights_its_path_however_deep(trees):
    tree = trees("credit-g")
    for row in ("1", "500", "1000"):
        [trail] = tree.row_path(row).trails
        assert lit(gaintree.diagram(tree, row=row)) == set(Node(tree.record, trail.end).lineage)


def test_a_missing_value_shows_the_fractions(trees):
    drawn = cards(gaintree.diagram(trees("watermelon-2.0a"), row=8))
    assert "value missing" in texts(drawn[0])
    shares = {texts(drawn[node])[0]: texts(drawn[node])[-1] for node in (1, 2, 3)}
    assert shares == {"清晰": "46.7% of the row", "稍糊": "33.3% of the row", "模糊": "20% of the row"}


def test_an_unseen_value_gets_a_stub(tmp_path):
    path = write(tmp_path, "colour,class" + " / red,keep" * 3 + " / blue,drop" * 2)
    diagram = gaintree.diagram(path, row="colour=green")
    assert texts(parse(diagram).find("{*}g[@class='stub']")) == ["green", "keep", "unseen value"]
    assert "classified as keep (60%)" in legend(diagram)


def test_a_row_at_the_threshold_goes_left():
    tree = gaintree.fit(pl.DataFrame({"x": [2, 4, 6, 8], "class": ["low", "low", "high", "high"]}))
    diagram = gaintree.diagram(tree, row="x=5")
    assert lit(diagram) == {0, 1}
    assert texts(cards(diagram)[1]) == ["≤ 5", "low", "#1 · 2 rows"]


@pytest.mark.parametrize("colour", ["white", "black"])
def test_a_class_colour_that_matches_a_page_leaves_borders_and_edges_in_view(trees, colour):
    diagram = gaintree.diagram(trees("lenses"), colors={"none": colour})
    border = cards(diagram)[2].find("{*}rect[@class='card']")
    edge = parse(diagram).find("{*}path[@data-node='2']")
    assert border.get("stroke") == edge.get("stroke") == "#8793a3"
