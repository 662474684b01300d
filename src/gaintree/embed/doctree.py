"""A block's table as Docutils nodes, for the builders that cannot take HTML."""

import json
import re
from typing import Any

from docutils import nodes

SIGNS = {"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "∈": r"\in", "∉": r"\notin", "≈": r"\approx", "−": "-"}
"""pdfLaTeX stops at these unless they are set as mathematics."""
WIDEST = 48
"""In characters. A column with longer cells gets no more of the page."""


def fragment_nodes(cells: bytes, latex: bool) -> list[nodes.Node]:
    """`cells` is the JSON that `BlockRenderer.content` gives."""
    fragment = json.loads(cells)
    texts = fragment["intro"], *fragment["notes"]
    intro, *notes = (nodes.paragraph("", "", *_inline(text, latex)) for text in texts)
    return [intro, *([_table(fragment, latex)] if fragment["rows"] else []), *notes]


def move_caption_to_table(figure: nodes.figure) -> None:
    """A table cannot break across pages inside a figure, so it takes the figure's caption and its place."""
    table, caption = figure.next_node(nodes.table), figure.next_node(nodes.caption)
    if table is None or caption is None:
        return
    figure.remove(caption)
    table.insert(0, nodes.title("", "", *caption.children))
    table["ids"] = figure["ids"]
    figure.parent.replace(figure, list(figure.children))


def _table(fragment: dict[str, Any], latex: bool) -> nodes.table:
    def row(texts: list[str], chosen: bool = False) -> nodes.row:
        style = nodes.strong if chosen else nodes.inline
        cells = [nodes.paragraph("", "", style("", "", *_inline(text, latex))) for text in texts]
        return nodes.row("", *(nodes.entry("", cell) for cell in cells))

    titles, rows = fragment["titles"], fragment["rows"]
    columns = list(zip(titles, *rows, strict=True))
    widths = [nodes.colspec(colwidth=min(max(map(len, column)), WIDEST) + 4) for column in columns]
    head = [nodes.thead("", row(titles))] if any(titles) else []
    body = nodes.tbody("", *map(row, rows, fragment["chosen"]))
    group = nodes.tgroup("", *widths, *head, body, cols=len(columns))
    return nodes.table("", group, classes=["colwidths-given", "longtable"])


def _inline(text: str, latex: bool) -> list[nodes.Node]:
    parts = re.split(f"([{''.join(SIGNS)}])", text.strip())
    return [nodes.math(text=SIGNS[part]) if latex and part in SIGNS else nodes.Text(part) for part in parts]
