import random
from itertools import combinations

import pytest

import gaintree
from gaintree.drawing.palette import DARK, LIGHT, class_colours, luminance, text_colour_on
from gaintree.drawing.text_metrics import Face

# Each text that sticks out of the shapes of its card, or runs into another.
STRAYS = """() => [...document.querySelectorAll('svg')].flatMap(svg => [svg, ...svg.querySelectorAll('g')])
  .flatMap(group => {
    const of = tag => [...group.children].filter(each => each.tagName == tag);
    const shapes = of('rect').map(each => each.getBBox()), texts = of('text');
    const middle = box => box.y + box.height / 2;
    return texts.filter(text => {
      const box = text.getBBox();
      const inside = shapes.some(shape => shape.x <= box.x && box.x + box.width <= shape.x + shape.width
        && shape.y < middle(box) && middle(box) < shape.y + shape.height);
      const bumps = texts.filter(other => other != text).map(other => other.getBBox()).some(other =>
        Math.abs(middle(other) - middle(box)) < 14
        && other.x < box.x + box.width && box.x < other.x + other.width);
      return !inside || bumps;
    }).map(text => text.textContent);
  })"""


def contrast(first, second):
    darker, lighter = sorted(luminance(colour) + 0.05 for colour in (first, second))
    return lighter / darker


@pytest.mark.parametrize("font", ["Noto Sans", "Liberation Sans", "DejaVu Sans"])
def test_text_stays_in_its_card_whatever_the_viewers_font(trees, page, font):
    names = ("lenses", "credit-g", "vote", "long", "hostile", "scripts", "wide", "play-tennis-zh")
    svgs = [gaintree.diagram(trees(name), lang=lang).svg for name in names for lang in ("en", "zh")]
    svgs += [
        gaintree.diagram(trees(name), style=style).svg
        for name in ("mass", "pruned")
        for style in ("rates", "distributions")
    ]
    page.set_content(f"<style>text {{font-family: '{font}', 'Noto Sans CJK SC'}}</style>{''.join(svgs)}")
    assert page.evaluate(STRAYS) == []


def test_the_auto_theme_follows_the_page_and_leaves_other_diagrams_alone(trees, page):
    svgs = "".join(gaintree.diagram(trees("lenses"), theme=theme).svg for theme in ("auto", None))
    roots = page.locator("g[data-node='0'] rect:first-of-type")
    white, dark = "rgb(255, 255, 255)", "rgb(28, 35, 45)"
    for system, switch, expected in [
        ("light", "", white),
        ("dark", "", dark),
        ("dark", "data-theme=light", white),
        ("dark", "data-bs-theme=light", white),
        ("light", "data-jp-theme-light=false", dark),
        ("light", "data-theme=dark", dark),
    ]:
        page.emulate_media(color_scheme=system)
        page.set_content(f"<body {switch}>{svgs}")
        assert roots.evaluate_all("all => all.map(rect => getComputedStyle(rect).fill)") == [expected, white]


def test_it_keeps_its_size_on_a_phone(trees, page):
    page.set_content(f'<div style="width: 300px">{gaintree.diagram(trees("credit-g")).svg}</div>')
    heights = page.locator("text").evaluate_all("all => all.map(text => text.getBoundingClientRect().height)")
    assert min(heights) >= 10


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_text_and_edges_read_on_white_and_near_black(theme):
    assert min(contrast(ink, theme.card) for ink in (theme.ink, theme.muted, theme.accent)) >= 4.5
    assert min(contrast(theme.edge, page) for page in ("#ffffff", "#0d1117")) >= 3


def test_class_colours_differ_and_the_first_also_in_grey():
    colours = class_colours([str(index) for index in range(40)])
    assert len(set(colours)) == 40
    assert contrast(*colours[:2]) > 2.5
    assert min(contrast(*pair) for pair in combinations(colours[:5], 2)) > 1.35
    assert min(contrast(colour, text_colour_on(colour)) for colour in colours) > 4


def test_users_choose_colours_by_class():
    chosen = class_colours(["<=50K", "a,b", "c", "d"], ("<=50K=teal, c=rgb(1, 2, 3)", "a,b=#F00"))
    assert chosen[:3] == ["#008080", "#ff0000", "#010203"]
    assert len(set(class_colours(["no", "yes"], ("yes=#1f6bb0",)))) == 2


def test_wrapping_keeps_every_letter_and_the_room():
    face, chance = Face(9), random.Random(0)
    for _ in range(300):
        text = "".join(chance.choices("abWi _-/,≤>（中文）、。e\u0301", k=chance.randrange(1, 80)))
        lines = face.wrap(text, 90, most=99)
        assert "".join(lines).replace(" ", "") == text.replace(" ", "")
        assert max(map(face.width, lines)) <= 90


def test_lines_break_where_a_reader_expects():
    assert Face(10).wrap("一二三四，五六七", 45) == ["一二三", "四，五", "六七"]
    assert Face(10).wrap("new car, used car, old bus", 75) == ["new car,", "used car,", "old bus"]
