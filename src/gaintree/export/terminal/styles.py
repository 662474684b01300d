"""The pieces of every view. All text goes through `styled`, so none of it is read as markup."""

import re
from collections.abc import Iterable, Sequence
from math import ceil
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, JustifyMethod, RenderableType, RenderResult
from rich.containers import Lines
from rich.rule import Rule
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from gaintree.runtime.control_characters import safe
from gaintree.views.table_view import ViewColumn
from gaintree.wording.phrases import concat

ACCENT = "cyan"
QUIET = "dim"
STYLES = {"plain": "", "name": "bold", "node": ACCENT, "code": "italic"}
UNDERLINED_HEAD = box.Box("    \n    \n ── \n    \n    \n    \n    \n    \n")
HAN = "\u4e00-\u9fff"
CHINESE_BREAK = re.compile(f"(?<=[{HAN}，。、；：）”])(?=[{HAN}（“])")
WORD = re.compile(rf"\S+?(?={CHINESE_BREAK.pattern}|\s|$)")


class Prose(Text):
    """rich breaks lines only at spaces, which Chinese seldom has. This also breaks between its characters."""

    def wrap(self, console: Console, width: int, **options: Any) -> Lines:
        if not CHINESE_BREAK.search(self.plain):
            return super().wrap(console, width, **options)
        starts = [0]
        for word in WORD.finditer(self.plain):
            if word.start() and cell_len(self.plain[starts[-1] : word.end()]) > width:
                starts.append(word.start())
        parts = self.divide(starts[1:])
        return Lines(line for part in parts for line in part.wrap(console, width, **options))


def styled(content: object, style: str = "") -> Text:
    return Prose.assemble(*((safe(span.text), STYLES[span.role]) for span in concat(content)), style=style)


def heading(content: object) -> Rule:
    return Rule(styled(content, f"bold {ACCENT}"), align="left", style=QUIET)


def paragraphs(parts: Iterable[RenderableType | None]) -> Group:
    """With a blank line between each and the next."""
    return Group(*[piece for part in parts if part is not None for piece in (Text(), part)][1:])


class Grid:
    """A table that breaks its titles, then drops its `spare` columns in order, before it breaks a name."""

    def __init__(self, columns: Sequence[ViewColumn], spare: Sequence[str]) -> None:
        self.columns, self.spare = columns, spare
        self.rows: list[tuple[Sequence[Text], str]] = []
        """Each row's cells and its style."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        titles, keys = [[styled(each.title)] for each in self.columns], [each.key for each in self.columns]
        if sum(self._widths(titles).values()) - 2 > options.max_width:
            titles = [_in_two_lines(each) for each in self.columns]
        widths = self._widths(titles)
        for key in self.spare:
            if key in keys and sum(widths.values()) - 2 > options.max_width:
                del widths[keys.index(key)]
        table = Table(box=UNDERLINED_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
        table.border_style = table.header_style = QUIET
        for place in widths:
            kind, key = self.columns[place].kind, keys[place]
            justify: JustifyMethod = "right" if kind == "number" and key != "node" else "left"
            wraps = kind == "text" or key in ("classes", "decision")
            table.add_column(
                Text("\n").join(titles[place]), justify=justify, no_wrap=not wraps, overflow="fold"
            )
        for cells, style in self.rows:
            # A copy is a plain Text, which keeps a name on one line if it can.
            table.add_row(*(cells[place].copy() for place in widths), style=style)
        yield table

    def _widths(self, titles: list[list[Text]]) -> dict[int, int]:
        return {
            place: max(text.cell_len for text in [*title, *(cells[place] for cells, _ in self.rows)]) + 2
            for place, title in enumerate(titles)
        }


def _in_two_lines(column: ViewColumn) -> list[Text]:
    """The title of a column of figures, broken at the blank that makes it narrowest."""
    words = column.title.split(" ") if column.kind == "number" else [column.title]
    breaks = ([" ".join(words[:at]), " ".join(words[at:])] for at in range(1, len(words)))
    return list(map(styled, min(breaks, key=lambda lines: max(map(len, lines)), default=words)))


class SideBySide:
    """A long table, cut into as many parts as fit across the terminal. Its cells must be safe to print."""

    def __init__(self, titles: Sequence[str], rows: Sequence[tuple[Sequence[str], str]]) -> None:
        self.titles, self.rows = titles, rows

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        by_column = zip(self.titles, *(cells for cells, _ in self.rows), strict=True)
        widths = [max(map(cell_len, cells)) for cells in by_column]

        def padded(cells: Sequence[str]) -> str:
            pairs = zip(cells, widths, strict=True)
            return " ".join(" " * (width - cell_len(cell)) + cell for cell, width in pairs) + "  "

        head = padded(self.titles)
        height = ceil(len(self.rows) / max(options.max_width // cell_len(head), 1))
        yield Segment(head * ceil(len(self.rows) / height) + "\n", console.get_style(QUIET))
        for line in range(height):
            for cells, style in self.rows[line::height]:
                yield Segment(padded(cells), console.get_style(style or "none"))
            yield Segment.line()
