"""The pieces of every view. All text goes through `styled`, so none of it is read as markup."""

from collections.abc import Iterable, Sequence

import numpy as np
from rich import box
from rich.console import Console, ConsoleOptions, Group, JustifyMethod, RenderableType, RenderResult
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from gaintree.model.arrays import Floats
from gaintree.model.nodes import Node
from gaintree.runtime.control_characters import safe
from gaintree.views.table_view import ViewColumn
from gaintree.wording.amounts import rows_text
from gaintree.wording.formatting import fixed, weight
from gaintree.wording.phrases import concat
from gaintree.wording.rule_text import rule_for
from gaintree.wording.words import Words

ACCENT = "cyan"
QUIET = "dim"
STYLES = {"plain": "", "name": "bold", "node": ACCENT, "code": "italic"}
MOST_CLASSES = 4
UNDERLINED_HEAD = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")


def styled(content: object, style: str = "") -> Text:
    return Text.assemble(*((safe(span.text), STYLES[span.role]) for span in concat(content)), style=style)


def heading(content: object) -> Rule:
    return Rule(styled(content, f"bold {ACCENT}"), align="left", style=QUIET)


def paragraphs(parts: Iterable[RenderableType | None]) -> Group:
    """With a blank line between each and the next."""
    return Group(*[piece for part in parts if part is not None for piece in (Text(), part)][1:])


class Grid:
    """A table that drops its `spare` columns, in that order, before it breaks a name across lines."""

    def __init__(self, columns: Sequence[ViewColumn], spare: Sequence[str]) -> None:
        self.columns, self.spare = columns, spare
        self.rows: list[tuple[Sequence[Text], str]] = []
        """Each row's cells and its style."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        titles, keys = [styled(each.title) for each in self.columns], [each.key for each in self.columns]
        by_column = zip(titles, *(cells for cells, _ in self.rows), strict=True)
        widths = {place: max(cell.cell_len for cell in cells) + 2 for place, cells in enumerate(by_column)}
        for key in self.spare:
            if key in keys and sum(widths.values()) - 2 > options.max_width:
                del widths[keys.index(key)]
        table = Table(box=UNDERLINED_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        table.border_style = table.header_style = QUIET
        for place in widths:
            kind, key = self.columns[place].kind, keys[place]
            justify: JustifyMethod = "right" if kind == "number" and key != "node" else "left"
            wraps = kind == "text" or key in ("classes", "decision")
            table.add_column(titles[place], justify=justify, no_wrap=not wraps, overflow="fold")
        for cells, style in self.rows:
            table.add_row(*(cells[place] for place in widths), style=style)
        yield table


def class_counts(counts: Floats, classes: Sequence[str], words: Words, every: bool = False) -> str:
    """In class order. Where there are many classes, only the largest few."""
    present = np.flatnonzero(counts)
    shown = present
    if len(present) > MOST_CLASSES + 1 and not every:
        shown = np.sort(present[np.argsort(-counts[present], kind="stable")[:MOST_CLASSES]])
    parts = [f"{classes[label]}: {weight(counts[label])}" for label in shown.tolist()]
    if len(shown) < len(present):
        parts.append(words.text("audit.more_classes", count=len(present) - len(shown)))
    return str(words.listing(parts, "comma"))


def path_text(node: Node, words: Words) -> str:
    return rule_for(node, words).premise if node.id else words.text("audit.all_rows")


def node_facts(node: Node, words: Words, every_class: bool = False) -> str:
    """As in "14 rows (no: 5, yes: 9) · entropy 0.940". A weighted node has its real rows and its weights."""
    record, facts = node.record, []

    def with_classes(size: str, counts: Floats) -> str:
        classes = class_counts(counts, record.schema.classes, words, every_class)
        return words.text("audit.size_and_classes", size=size, classes=classes)

    if (real := node.unweighted_counts) is not None:
        facts.append(with_classes(rows_text(real.sum(), words), real))
    if record.schema.weighted:
        facts.append(with_classes(words.text("common.weight", weight=weight(node.rows)), node.counts))
    else:
        facts.append(with_classes(rows_text(node.rows, words), node.counts))
    facts.append(words.text(f"audit.{record.criterion.impurity.name}", value=fixed(node.impurity)))
    return " · ".join(facts)
