"""A gain table or the rules as Docutils nodes, for the builders that cannot take HTML.

The cells are those of `gaintree.views`. They are read from the HTML fragment, which the build has cached.
"""

import re
from html.parser import HTMLParser

from docutils import nodes

SIGNS = {"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "∈": r"\in", "∉": r"\notin", "≈": r"\approx", "−": "-"}
"""pdfLaTeX stops at these unless they are set as mathematics."""
WIDEST = 48
"""In characters. A column with longer cells gets no more of the page."""


class Fragment(HTMLParser):
    """The text of a fragment: a paragraph, then a table, then the table's notes."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.paragraphs: list[str] = []
        self.rows: list[list[str]] = []
        self.chosen: set[int] = set()
        self._open: list[str] | None = None
        self.feed(html)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "tr":
            if ("class", "chosen") in attrs:
                self.chosen.add(len(self.rows))
            self.rows.append([])
        elif tag in ("p", "th", "td"):
            self._open = self.paragraphs if tag == "p" else self.rows[-1]
            self._open.append("")

    def handle_endtag(self, tag: str) -> None:
        if tag in ("p", "th", "td"):
            self._open = None

    def handle_data(self, data: str) -> None:
        if self._open is not None:
            self._open[-1] += data


def fragment_nodes(html: str, latex: bool) -> list[nodes.Node]:
    fragment = Fragment(html)
    intro, *notes = (nodes.paragraph("", "", *_inline(text, latex)) for text in fragment.paragraphs)
    return [intro, *([_table(fragment, latex)] if fragment.rows else []), *notes]


def _table(fragment: Fragment, latex: bool) -> nodes.table:
    columns = [column for column in zip(*fragment.rows, strict=True) if any(map(str.strip, column))]
    rows = []
    for at, texts in enumerate(zip(*columns, strict=True)):
        style = nodes.strong if at in fragment.chosen else nodes.inline
        cells = [nodes.paragraph("", "", style("", "", *_inline(text, latex))) for text in texts]
        rows.append(nodes.row("", *(nodes.entry("", cell) for cell in cells)))
    widths = [nodes.colspec(colwidth=min(max(map(len, column)), WIDEST) + 4) for column in columns]
    group = nodes.tgroup("", *widths, nodes.thead("", rows[0]), nodes.tbody("", *rows[1:]), cols=len(columns))
    return nodes.table("", group, classes=["colwidths-given", "longtable"])


def _inline(text: str, latex: bool) -> list[nodes.Node]:
    parts = re.split(f"([{''.join(SIGNS)}])", text.strip())
    return [nodes.math(text=SIGNS[part]) if latex and part in SIGNS else nodes.Text(part) for part in parts]
