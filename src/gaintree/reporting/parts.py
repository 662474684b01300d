"""The pieces that every section is made of. Templates turn them into HTML or Markdown."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from gaintree.drawing.text_metrics import Face
from gaintree.views.table_view import ColumnKind, Premise, RowStyle
from gaintree.wording.phrases import Phrase

Text = str | Phrase

PADDING = 1.0
"""Of a cell, in ems, both sides together."""
PAGE_EMS = 61.0
"""The width of the page, in a table's type size."""
LEAST_TEXT, LEAST_GRAPHIC = 11.0, 3.5
WIDEST_TITLE = 9.0
LONGEST_LABEL = 90
"""In ems. A group of categories can run to thousands."""

ems = Face(1.0, slack=1.05).width


@dataclass(frozen=True)
class Bar:
    """Coloured lengths, end to end, as shares of the cell. No colour means the row's own."""

    segments: tuple[tuple[float, str | None], ...]


@dataclass(frozen=True)
class ClassName:
    name: str
    colour: str


@dataclass(frozen=True)
class Shaded:
    """A number on a tint: from 1 (faint) to 4, in the colour of right or of wrong."""

    text: str
    level: int
    right: bool


class Formula(Phrase):
    """Arithmetic with none of the user's text in it. HTML sets its fractions one number above the other."""

    __slots__ = ()


@dataclass(frozen=True)
class Picture:
    name: str
    """Of its file, beside a Markdown report."""
    svg: str
    width: float
    height: float
    alt: str
    heights: tuple[float, ...] = ()
    """A sparkline's bars, from 0 to 1, for a medium that sets it as text."""


Cell = Text | Bar | ClassName | Shaded | Premise | Picture


@dataclass(frozen=True)
class Heading:
    """A "text" column takes the room that is left; "label" and "number" columns take what they need."""

    text: str
    kind: ColumnKind = "number"
    ems: float = 0.0
    """For a graphic, its width; for a label, its greatest width; for a number, its least width."""
    level_with: str = ""
    """A text in another table that this column also has room for, so that the tables line up."""


@dataclass(frozen=True)
class Row:
    cells: Sequence[Cell]
    style: RowStyle = ""
    node: int | None = None
    """The node whose links lead to this row."""


@dataclass(frozen=True)
class Table:
    """Its widths are worked out here, because a layout engine that measures cells is several times slower."""

    style: str
    headings: Sequence[Heading]
    rows: Sequence[Row]
    notes: Sequence[Text] = ()

    @property
    def headed(self) -> bool:
        return any(heading.text for heading in self.headings)

    @property
    def heading_wraps(self) -> bool:
        return any(
            ems(it.text) * 0.87 > need - PADDING
            for it, need in zip(self.headings, self.needs, strict=True)
            if it.text
        )

    @cached_property
    def needs(self) -> list[float]:
        """Per column, the ems in which nothing wraps."""
        return [self._natural_width(at) for at in range(len(self.headings))]

    @cached_property
    def narrowest(self) -> float:
        """The ems in which it still reads well. A narrower screen scrolls it."""
        most = {"text": LEAST_TEXT, "graphic": LEAST_GRAPHIC}
        pairs = zip(self.headings, self.needs, strict=True)
        return round(sum(min(need, most.get(heading.kind, need)) for heading, need in pairs), 1)

    @cached_property
    def widths(self) -> list[str | None]:
        """For CSS. A table that is too wide for the page takes the excess out of its labels."""
        kinds = [heading.kind for heading in self.headings]
        labels = sum(need for kind, need in zip(kinds, self.needs, strict=True) if kind == "label")
        squeeze = 1 - min(max(self.narrowest - PAGE_EMS, 0) / (labels or 1), 0.7)
        scales = {"label": squeeze, "number": 1, "graphic": 1}
        pairs = zip(kinds, self.needs, strict=True)
        return [None if kind == "text" else f"{need * scales[kind]:.1f}em" for kind, need in pairs]

    def spread(self) -> "Table":
        """For the full width of a page. The bars take the spare width, so the numbers stay near the names."""
        spare = min(PAGE_EMS - sum(self.needs) - 2, 20)
        grown = [
            replace(each, ems=each.ems + spare) if each.kind == "graphic" else each for each in self.headings
        ]
        return replace(self, headings=grown) if spare > 0 else self

    def _natural_width(self, at: int) -> float:
        heading = self.headings[at]
        if heading.kind == "graphic":
            return heading.ems
        words = heading.text.split(" ") if heading.kind == "number" else [heading.text]
        need = max(
            min(max(map(ems, words), default=0.0), WIDEST_TITLE),
            *(_cell_ems(row.cells[at]) for row in self.rows),
            ems(heading.level_with),
            1.0,
        )
        need += PADDING
        if heading.kind == "number":
            return round(max(need, heading.ems), 1)
        return round(min(need, heading.ems or need), 1)


def _cell_ems(cell: Cell) -> float:
    if isinstance(cell, Picture | Bar):
        return 0.0
    if isinstance(cell, ClassName):
        return ems(cell.name) + 1.3
    return ems(cell.text if isinstance(cell, Shaded) else str(cell))


def shorten(text: str, room: float) -> str:
    """Cut a text to `room` ems."""
    if ems(text) <= room:
        return text
    start = text[: int(room * 3)]
    while start and ems(start) > room - 1:
        start = start[:-1]
    return start.rstrip() + "…"
