"""Writes a picture as DOT. Every format is drawn from this graph, and plain `dot` draws it too."""

import re
from collections.abc import Iterable, Mapping
from html import escape as escape_html
from math import floor
from typing import TYPE_CHECKING

from graphviz import Digraph, nohtml

from gaintree.drawing.cards import SMALL
from gaintree.drawing.edges import Point, edge_curves, edge_width
from gaintree.drawing.folding import STACKED, Box
from gaintree.drawing.font_families import families
from gaintree.drawing.labels import ZOOM, LabelWriter, units
from gaintree.drawing.layout import Area, CardTree
from gaintree.drawing.palette import line_colour
from gaintree.drawing.text_metrics import printable

if TYPE_CHECKING:
    from gaintree.drawing.picture import Picture

LEGEND_WIDTHS = 320, 740
Attributes = dict[str, object]


def write_dot(picture: "Picture", areas: dict[Box, Area] | None = None, **settings: object) -> str:
    """With `areas`, the cards are pinned there. `settings` are further attributes of the graph."""
    graph: Attributes = {"rankdir": "LR" if picture.tree.left_right else "TB", "ordering": "out"}
    graph["pad"] = _inches(picture.margin)
    font = ",".join([*families(picture.planner.style.font), "sans-serif"])
    dot = Digraph("tree", comment="Draw with: dot -Tsvg FILE -o tree.svg")
    for kind in ("graph", "node", "edge"):
        dot.attr(kind, fontname=nohtml(font))
    if picture.planner.plain:
        _add_plain(dot, picture, graph)
    else:
        _add_cards(dot, picture, graph, areas)
    for name, value in _texts(graph | settings).items():
        dot.attr(**{name: value})  # One to a line, so that they are easy to edit.
    source: str = dot.source
    return source


def _add_cards(dot: Digraph, picture: "Picture", graph: Attributes, areas: dict[Box, Area] | None) -> None:
    tree, theme, names = picture.tree, picture.theme, picture.tree.names
    labels = LabelWriter(picture.planner.faces, theme, tree.left_right)
    graph |= {"nodesep": _inches(tree.gap), "ranksep": _inches(tree.level_gap), "splines": "line"}
    graph |= {
        "outputorder": "edgesfirst",
        "bgcolor": theme.page if picture.theme_name in ("light", "dark") else "transparent",
    }
    if areas:
        graph["layout"] = "nop2"
    elif tree.fits(*picture.room):
        # Left to itself, Graphviz spreads the cards out further than they need.
        sides = (picture.room[0], 1e5) if not tree.left_right else (1e5, picture.room[1])
        graph |= {"ratio": "compress", "size": ",".join(map(_inches, sides))}
    text = {"fontsize": units(SMALL), "fontcolor": theme.muted}
    if picture.legend:
        room = min(max(tree.size[0], LEGEND_WIDTHS[0]), LEGEND_WIDTHS[1])
        graph |= text | {"labelloc": "t", "labeljust": "l", "label": labels.legend(picture.legend, room)}
    dot.node_attr, dot.edge_attr = _texts({"shape": "plain", **text}), {"dir": "none"}
    for box, card in tree.cards.items():
        node: Attributes = {"label": labels.card(box.kind, card, *tree.room(box))}
        if picture.tooltips:
            node["tooltip"] = _tooltip(picture.planner.wording.tooltip(box))
        if areas:
            x, y, width, height = areas[box]
            node["pos"] = _positions([(x + width / 2, y + height / 2)])
        dot.node(names[box], **_texts(node))
    curves = edge_curves(tree, areas) if areas else {}
    tail, head = ("card:e", "tab:w") if tree.left_right else ("card:s", "tab:n")
    for box in tree.cards:
        for at, child in enumerate(box.children):
            if 2 * at == len(box.children) and not areas:
                _add_spacer(dot, tree, box, box.children[at - 1], child)
            content, width = tree.cards[child].content, edge_width(tree, child)
            colour = line_colour(content.colour, theme) if content.colour else theme.edge
            opacity = round(255 * (0.55 + 0.35 / width))
            edge: Attributes = {
                "color": theme.accent if content.highlighted else f"{colour}{opacity:02x}",
                "penwidth": round(width * ZOOM, 1),
                "style": "dashed" if content.dashed and width < 2.5 else None,
                "pos": _positions(curves[child]) if curves else None,
            }
            dot.edge(f"{names[box]}:{tail}", f"{names[child]}:{head}", **_texts(edge))


def _add_spacer(dot: Digraph, tree: CardTree, parent: Box, before: Box, after: Box) -> None:
    """Graphviz leaves a parent anywhere between its two middle children. An unseen child centres it."""
    name = f"{tree.names[parent]}_middle"
    room = floor(tree.sides[after] - tree.sides[before] - tree.breadth(before) - 2 * tree.gap - 0.5)
    sides = {"width": 0.01, "height": 0.01, "height" if tree.left_right else "width": _inches(room)}
    dot.node(name, "", style="invis", shape="box", fixedsize="true", **_texts(sides))
    dot.edge(tree.names[parent], name, style="invis", weight="8")


def _add_plain(dot: Digraph, picture: "Picture", graph: Attributes) -> None:
    """The figure of a textbook, with one line for each node and for each edge."""
    tree, theme, names = picture.tree, picture.theme, picture.tree.names
    pen: Attributes = {"penwidth": 1.5}
    if picture.theme_name in ("dark", "auto"):
        pen |= {"color": theme.ink, "fontcolor": theme.ink}
        graph["bgcolor"] = theme.page if picture.theme_name == "dark" else "transparent"
    graph |= {"nodesep": 0.4, "ranksep": 0.6, "splines": "polyline" if tree.left_right else None}
    if picture.legend and picture.legend.notes:
        notes = (
            line
            for note in picture.legend.notes
            for line in picture.planner.faces.tab.wrap(note, LEGEND_WIDTHS[0])
        )
        graph |= {"fontsize": 18, "fontcolor": pen.get("fontcolor"), "label": _lines(notes)}
    dot.node_attr = _texts({"shape": "box", "margin": "0.14,0.06", "fontsize": 22, **pen})
    dot.edge_attr = _texts({"dir": "none", "fontsize": 20, **pen})
    for box, card in tree.cards.items():
        node = {
            "label": _lines(line.text for line in card.lines),
            "shape": "box3d" if box.kind in STACKED else None if box.children else "ellipse",
            "style": "dashed" if card.content.dashed else None,
            "penwidth": 4 if card.content.highlighted else None,
        }
        dot.node(names[box], **_texts(node))
    for box in tree.cards:
        for child in box.children:
            card = tree.cards[child]
            edge = {
                "label": _lines(f"  {line}  " for line in card.tab),
                "style": "dashed" if card.content.dashed else None,
                "penwidth": 4 if card.content.highlighted else None,
            }
            dot.edge(names[box], names[child], **_texts(edge))


def _texts(attributes: Mapping[str, object]) -> dict[str, str]:
    """A list holds the lines of an HTML-like label, and any other value is plain text. None is left out."""
    return {
        name: "\n\t\t".join(["<", *value, ">"]) if isinstance(value, list) else nohtml(str(value))
        for name, value in attributes.items()
        if value is not None
    }


def _lines(lines: Iterable[str]) -> str:
    return "\\n".join(printable(line).replace("\\", "\\\\").replace("&", "&amp;") for line in lines)


def _tooltip(sentences: list[str]) -> str:
    """Graphviz unescapes a tooltip twice, so one backslash is written as four. Another continues a line."""
    pieces = []
    for sentence in sentences:
        parts = re.findall(r".{1,72}(?: |$)|.{1,72}", printable(sentence)) or [""]
        pieces += [escape_html(part).replace("\\", "\\" * 4) for part in parts]
        pieces[-1] += "&#10;"
    return "\\\n".join(pieces).removesuffix("&#10;")


def _inches(points: float) -> str:
    return f"{points * ZOOM / 72 + 0.0001:.4f}"


def _positions(points: list[Point]) -> str:
    return " ".join(f"{x * ZOOM:.1f},{-y * ZOOM:.1f}" for x, y in points)
