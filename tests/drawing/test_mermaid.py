"""Mermaid itself reads and draws the flowcharts, in a browser."""

import sys
from pathlib import Path

import polars as pl
import pytest

import gaintree

MERMAID = Path(sys.prefix) / "node_modules" / "mermaid" / "dist" / "mermaid.min.js"
AWKWARD = [
    *(
        "end",
        "direction TB",
        "%%{init: {}}%%",
        "$$x^2$$",
        "fa:fa-car",
        "#35;",
        "1. one",
        "2) two",
        "- dash",
        "+ plus",
    ),
    *(
        "`code`",
        "**bold**",
        "_low_",
        "[a](b)",
        "www.example.org",
        "a --> b",
        "<img src=x>",
        "style n0 fill:#f00;",
        "---",
    ),
]
DRAW = """async source => {
  await mermaid.parse(source);
  document.body.innerHTML = (await mermaid.render('chart', source)).svg;
  const texts = selector => [...document.querySelectorAll(selector)].map(each => each.textContent.trim());
  return [texts('g.node'), texts('g.edgeLabel')];
}"""


@pytest.fixture(scope="module")
def drawn(page):
    if not MERMAID.exists():
        pytest.skip("Mermaid is not installed. Run: sh scripts/setup.sh mermaid .venv")
    page.add_script_tag(path=MERMAID)
    return lambda source: page.evaluate(DRAW, source)


def test_the_cards_keep_their_words_and_counts(trees, drawn, tmp_path):
    diagram = gaintree.diagram(trees("lenses"))
    nodes, edges = drawn(diagram.save(tmp_path / "tree.mmd").read_text("utf-8"))
    assert len(nodes) == 15 and edges[:2] == ["normal", "reduced"]
    assert "".join(["tear rate", "H 1.326 · gain 0.549", "none 15, soft 5, hard 4", "#0 · 24 rows"]) in nodes


def test_users_text_stays_text(trees, drawn):
    values = [
        *AWKWARD,
        *(
            value
            for name in ("hostile", "scripts")
            for value in trees(name).record.schema.attributes[0].categories
        ),
    ]
    frame = pl.DataFrame({'a "b" <i>': values * 2, "y": values * 2})
    tree = gaintree.fit(frame, target="y", keep='a "b" <i>', algorithm="id3")
    nodes, edges = drawn(gaintree.diagram(tree, style="plain", full=True).mermaid)
    assert sorted(edges) == sorted(values) and sorted(nodes) == sorted([*values, 'a "b" <i>'])


@pytest.mark.parametrize("style", ["cards", "plain", "rates", "distributions"])
@pytest.mark.parametrize(
    ("name", "options"), [("credit-g", {"row": 5}), ("mass", {"lang": "zh"}), ("watermelon-2.0", {})]
)
def test_every_style_has_the_cards_of_the_svg(trees, drawn, name, options, style):
    diagram = gaintree.diagram(trees(name), style=style, **options)
    assert len(drawn(diagram.mermaid)[1]) == diagram.svg.count('class="edge"') > 0
