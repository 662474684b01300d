"""Writes a picture as a DOT file that people can edit, and that plain `dot` draws."""

from collections.abc import Iterable
from itertools import pairwise
from math import inf

import graphviz
import numpy as np

from gaintree.drawing import svg
from gaintree.drawing.cards import PAD_X, Card, Line
from gaintree.drawing.folding import STACKED, Box
from gaintree.drawing.fonts import families
from gaintree.drawing.lettering import Face
from gaintree.drawing.painting import TINT, edge_weight, ink_of
from gaintree.drawing.palette import blend
from gaintree.drawing.picture import Picture
from gaintree.model.arrays import Floats

BARE = 'BORDER="0" CELLSPACING="0" CELLPADDING="0"'
SPACER = '<TD HEIGHT="3"></TD>'
LEGEND_WIDTH = 420


def escape(text: str) -> str:
    """For an HTML-like label, where \\N still expands, a lone ] is an error, and so is no text at all."""
    return svg.escape(text).replace("\\", "\\\\").replace("]", "&#93;").strip(" ") or "&#160;"


def pango_font(font: str | None) -> str:
    return ",".join([*families(font), "sans-serif"])


def write_dot(picture: Picture) -> str:
    draft, theme, font = picture.layout.draft, picture.theme, pango_font(picture.planner.style.font)
    graph = graphviz.Digraph("tree", comment="Draw with: dot -Tsvg FILE -o tree.svg")
    graph.attr(
        rankdir="LR" if draft.across else "TB", ordering="out", nodesep="0.1", ranksep="0.55", pad="0.15"
    )
    graph.attr(bgcolor=theme.page, fontname=font, label=f"<{_legend(picture)}>", labelloc="t", labeljust="l")
    graph.attr("node", shape="plain", fontname=font)
    graph.attr("edge", arrowhead="none", color=blend(theme.edge, theme.page, 0.7))
    names = {
        box: f"empty{index}" if box.kind == "empty" else f"n{box.ids[0]}"
        for index, box in enumerate(draft.cards)
    }
    for box, card in draft.cards.items():
        tooltip = _tooltip(picture.planner.writer.tooltip(box))
        graph.node(names[box], f"<{_label(picture, box, card)}>", tooltip=tooltip)
    root = draft.cards[draft.top].content
    tail, head = ("e", "tab:w") if draft.across else ("s", "tab:n")
    for box in draft.cards:
        for child in box.children:
            content = draft.cards[child].content
            graph.edge(
                f"{names[box]}:card:{tail}",
                f"{names[child]}:{head}",
                penwidth=f"{max(edge_weight(content, root) * 0.6, 1):.1f}",
                color=theme.accent if content.lit else None,
                style="dashed" if child.kind == "empty" else None,
            )
    return str(graph.source)


def _tooltip(said: list[str]) -> str:
    """Graphviz takes escapes out of a tooltip twice."""
    lines = (svg.escape(line).replace("\\", "\\" * 4) for line in said)
    return str(graphviz.nohtml("&#10;".join(lines)))


def _table(attributes: str, cells: Iterable[str]) -> str:
    return f"<TABLE {attributes}>{''.join(f'<TR>{cell}</TR>' for cell in cells)}</TABLE>"


def _words(text: str, face: Face, colour: str) -> str:
    inner = f"<B>{escape(text)}</B>" if face.bold else escape(text)
    return f'<FONT POINT-SIZE="{face.size:.0f}" COLOR="{colour}">{inner}</FONT>'


def _label(picture: Picture, box: Box, card: Card) -> str:
    theme, content, faces = picture.theme, card.content, picture.planner.faces
    colour = picture.planner.colours[content.label]
    fill = blend(colour, theme.card, TINT) if box.kind == "leaf" else theme.card
    border = theme.accent if content.lit else colour if box.kind in ("leaf", "empty") else theme.line
    style = "rounded,dashed" if box.kind == "empty" else "rounded"
    thickness = 2 if content.lit or box.kind in STACKED else 1
    body = _table(
        f'STYLE="{style}" BORDER="{thickness}" COLOR="{border}" BGCOLOR="{fill}" '
        'CELLBORDER="0" CELLSPACING="0" CELLPADDING="1"',
        [SPACER, *(cell for line in card.lines for cell in _cells(picture, card, line)), SPACER],
    )
    cells = [f'<TD PORT="card">{body}</TD>']
    if card.tab:
        fill, ink = (theme.accent, theme.card) if content.lit else (theme.tab, theme.ink)
        lines = (f'<TD WIDTH="{card.tab_width:.0f}">{_words(line, faces.tab, ink)}</TD>' for line in card.tab)
        tab = _table(f'STYLE="rounded" BORDER="0" CELLSPACING="1" CELLPADDING="0" BGCOLOR="{fill}"', lines)
        cells.insert(0, f'<TD PORT="tab">{tab}</TD>')
    return _table(BARE, cells)


def _cells(picture: Picture, card: Card, line: Line) -> list[str]:
    theme, faces, counts = picture.theme, picture.planner.faces, card.content.counts
    if line.role in ("bar", "sliver") and counts is not None:
        main = _bar(counts, picture.planner.colours, card.body_width - 2 * PAD_X)
    else:
        ink = theme.ink if line.role == "badge" else ink_of(line.role, theme)
        main = _words(line.text, faces.of(line.role), ink)
    parts = [main, *([_words(line.aside, faces.detail, theme.muted)] if line.aside else [])]
    return [f'<TD WIDTH="{card.body_width:.0f}">{part}</TD>' for part in parts]


def _bar(counts: Floats, colours: list[str], width: float) -> str:
    bounds = np.rint(np.cumsum([0, *counts]) / counts.sum() * width).astype(int).tolist()
    parts = [
        f'<TD FIXEDSIZE="TRUE" WIDTH="{right - left}" HEIGHT="6" BGCOLOR="{colour}"></TD>'
        for colour, (left, right) in zip(colours, pairwise(bounds), strict=True)
        if right > left
    ]
    return _table(f'{BARE} FIXEDSIZE="TRUE" WIDTH="{bounds[-1]}" HEIGHT="6"', ["".join(parts)])


def _legend(picture: Picture) -> str:
    theme, faces = picture.theme, picture.planner.faces
    lines = [
        _words(line, faces.remark, theme.ink) for line in faces.remark.wrap(picture.target, LEGEND_WIDTH)
    ]
    used = inf
    for colour, name in picture.entries:
        name = faces.tab.wrap(name, LEGEND_WIDTH, 1)[0]
        if (used := used + faces.tab.width(name) + 20) > LEGEND_WIDTH:
            used = faces.tab.width(name) + 20
            lines.append("")
        lines[-1] += _words("■\u00a0", faces.tab, colour or theme.page)
        lines[-1] += _words(name + "\u00a0" * 4, faces.tab, theme.ink)
    for note in picture.notes:
        lines += [_words(line, faces.detail, theme.muted) for line in faces.detail.wrap(note, LEGEND_WIDTH)]
    return _table(BARE, [*(f'<TD ALIGN="LEFT" HEIGHT="13">{line}</TD>' for line in lines), SPACER])
