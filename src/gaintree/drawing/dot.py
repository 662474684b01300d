"""Writes a picture as a DOT file that people can edit, and that plain `dot` draws."""

from collections.abc import Iterable
from itertools import pairwise
from math import inf

import graphviz
import numpy as np

from gaintree.drawing import svg
from gaintree.drawing.card_content import Line
from gaintree.drawing.cards import PAD_X, Card
from gaintree.drawing.folding import STACKED, Box
from gaintree.drawing.fonts import families
from gaintree.drawing.palette import blend
from gaintree.drawing.picture import Picture
from gaintree.drawing.scene_builder import TINT, border_of, edge_width, text_colour
from gaintree.drawing.text_metrics import Face
from gaintree.model.arrays import Floats

NO_SPACING = 'BORDER="0" CELLSPACING="0" CELLPADDING="0"'
SPACER = '<TD HEIGHT="3"></TD>'
LEGEND_WIDTH = 420


def escape(text: str) -> str:
    """For an HTML-like label, where \\N still expands, a lone ] is an error, and so is no text at all."""
    return svg.escape(text).replace("\\", "\\\\").replace("]", "&#93;").strip(" ") or "&#160;"


def pango_font(font: str | None) -> str:
    return ",".join([*families(font), "sans-serif"])


def write_dot(picture: Picture) -> str:
    tree, theme, font = picture.layout.tree, picture.theme, pango_font(picture.planner.style.font)
    graph = graphviz.Digraph("tree", comment="Draw with: dot -Tsvg FILE -o tree.svg")
    graph.attr(
        rankdir="LR" if tree.left_right else "TB", ordering="out", nodesep="0.1", ranksep="0.55", pad="0.15"
    )
    graph.attr(bgcolor=theme.page, fontname=font, label=f"<{_legend(picture)}>", labelloc="t", labeljust="l")
    graph.attr("node", shape="plain", fontname=font)
    graph.attr("edge", arrowhead="none", color=blend(theme.edge, theme.page, 0.7))
    names = {
        box: f"empty{index}" if box.kind == "empty" else f"n{box.ids[0]}"
        for index, box in enumerate(tree.cards)
    }
    for box, card in tree.cards.items():
        tooltip = _tooltip(picture.planner.wording.tooltip(box))
        graph.node(names[box], f"<{_label(picture, box, card)}>", tooltip=tooltip)
    root = tree.cards[tree.top].content
    tail, head = ("e", "tab:w") if tree.left_right else ("s", "tab:n")
    for box in tree.cards:
        for child in box.children:
            content = tree.cards[child].content
            graph.edge(
                f"{names[box]}:card:{tail}",
                f"{names[child]}:{head}",
                penwidth=f"{max(edge_width(content, root) * 0.6, 1):.1f}",
                color=theme.accent if content.highlighted else None,
                style="dashed" if child.kind == "empty" else None,
            )
    return str(graph.source)


def _tooltip(sentences: list[str]) -> str:
    """Graphviz unescapes a tooltip twice, so one backslash is written as four."""
    lines = (svg.escape(line).replace("\\", "\\" * 4) for line in sentences)
    return str(graphviz.nohtml("&#10;".join(lines)))


def _table(attributes: str, cells: Iterable[str]) -> str:
    return f"<TABLE {attributes}>{''.join(f'<TR>{cell}</TR>' for cell in cells)}</TABLE>"


def _text(text: str, face: Face, colour: str) -> str:
    inner = f"<B>{escape(text)}</B>" if face.bold else escape(text)
    return f'<FONT POINT-SIZE="{face.size:.0f}" COLOR="{colour}">{inner}</FONT>'


def _label(picture: Picture, box: Box, card: Card) -> str:
    theme, content, faces = picture.theme, card.content, picture.planner.faces
    fill = blend(content.colour, theme.card, TINT) if content.colour else theme.card
    border, _ = border_of(content, theme)
    style = "rounded,dashed" if box.kind == "empty" else "rounded"
    thickness = 2 if content.highlighted or box.kind in STACKED else 1
    body = _table(
        f'STYLE="{style}" BORDER="{thickness}" COLOR="{border}" BGCOLOR="{fill}" '
        'CELLBORDER="0" CELLSPACING="0" CELLPADDING="1"',
        [SPACER, *(cell for line in card.lines for cell in _cells(picture, card, line)), SPACER],
    )
    cells = [f'<TD PORT="card">{body}</TD>']
    if card.tab:
        fill, ink = (theme.accent, theme.card) if content.highlighted else (theme.tab, theme.ink)
        lines = (f'<TD WIDTH="{card.tab_width:.0f}">{_text(line, faces.tab, ink)}</TD>' for line in card.tab)
        tab = _table(f'STYLE="rounded" BORDER="0" CELLSPACING="1" CELLPADDING="0" BGCOLOR="{fill}"', lines)
        cells.insert(0, f'<TD PORT="tab">{tab}</TD>')
    return _table(NO_SPACING, cells)


def _cells(picture: Picture, card: Card, line: Line) -> list[str]:
    theme, faces = picture.theme, picture.planner.faces
    if line.role == "bar":
        main = _bar(
            np.array([each.share for each in line.segments]),
            [each.colour for each in line.segments],
            card.body_width - 2 * PAD_X,
        )
    else:
        ink = theme.ink if line.role == "badge" else text_colour(line.role, theme)
        main = _text(line.text, faces.of(line.role), ink)
    parts = [main, *([_text(line.aside, faces.detail, theme.muted)] if line.aside else [])]
    return [f'<TD WIDTH="{card.body_width:.0f}">{part}</TD>' for part in parts]


def _bar(counts: Floats, colours: list[str], width: float) -> str:
    bounds = np.rint(np.cumsum([0, *counts]) / counts.sum() * width).astype(int).tolist()
    parts = [
        f'<TD FIXEDSIZE="TRUE" WIDTH="{right - left}" HEIGHT="6" BGCOLOR="{colour}"></TD>'
        for colour, (left, right) in zip(colours, pairwise(bounds), strict=True)
        if right > left
    ]
    return _table(f'{NO_SPACING} FIXEDSIZE="TRUE" WIDTH="{bounds[-1]}" HEIGHT="6"', ["".join(parts)])


def _legend(picture: Picture) -> str:
    theme, faces = picture.theme, picture.planner.faces
    lines = [_text(line, faces.remark, theme.ink) for line in faces.remark.wrap(picture.target, LEGEND_WIDTH)]
    used = inf
    for colour, name in picture.entries:
        name = faces.tab.wrap(name, LEGEND_WIDTH, 1)[0]
        width = faces.tab.width(name) + 20
        used += width
        if used > LEGEND_WIDTH:
            used = width
            lines.append("")
        lines[-1] += _text("■\u00a0", faces.tab, colour or theme.page)
        lines[-1] += _text(name + "\u00a0" * 4, faces.tab, theme.ink)
    for note in picture.notes:
        lines += [_text(line, faces.detail, theme.muted) for line in faces.detail.wrap(note, LEGEND_WIDTH)]
    return _table(NO_SPACING, [*(f'<TD ALIGN="LEFT" HEIGHT="13">{line}</TD>' for line in lines), SPACER])
