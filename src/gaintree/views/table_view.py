"""A table as plain data. The terminal, the reports and the documentation pages each lay it out."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from gaintree.model.arrays import Floats
from gaintree.wording.phrases import Phrase

ColumnKind = Literal["text", "label", "number", "graphic"]
"""A "text" column may wrap, a "label" is short, and a "graphic" has bars and no title."""

RowStyle = Literal["", "chosen", "quiet", "first"]


class ScoreBar(NamedTuple):
    share: float
    """Of the highest score in the table."""


class ClassMix(NamedTuple):
    """How much there is of each class: a bar in a "graphic" column, and a list in any other."""

    counts: Floats


class ClassLabel(NamedTuple):
    label: int
    name: str


class Premise(NamedTuple):
    """The conditions of a rule, kept apart so that a line can break between two of them."""

    conditions: list[str]
    joiner: str

    def __str__(self) -> str:
        return self.joiner.join(self.conditions)


ViewCell = str | Phrase | ScoreBar | ClassMix | ClassLabel | Premise


class ViewColumn(NamedTuple):
    key: str
    title: str
    kind: ColumnKind = "number"


class ViewRow(NamedTuple):
    cells: Sequence[ViewCell]
    style: RowStyle = ""
    node: int | None = None
    """The node whose links lead to this row."""


class TableView(NamedTuple):
    name: str
    columns: Sequence[ViewColumn]
    rows: Sequence[ViewRow]
    notes: Sequence[str | Phrase] = ()


def shown_count(count: int, limit: int | None) -> int:
    """How many of `count` items to print. A list at most a quarter over the limit is printed whole."""
    return count if limit is None or count <= limit * 1.25 else limit
