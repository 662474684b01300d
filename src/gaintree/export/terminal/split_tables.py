"""Lays out the tables of `gaintree.views`, and a candidate's arithmetic, in the terminal."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from gaintree.export.terminal.styles import ACCENT, QUIET, Grid, SideBySide, styled
from gaintree.model.candidates import Candidate
from gaintree.views.table_view import ClassMix, ScoreBar, TableView, ViewCell, ViewColumn
from gaintree.wording.arithmetic import working
from gaintree.wording.node_text import class_counts
from gaintree.wording.words import Words

BAR_WIDTH = 8
EIGHTHS = " ▏▎▍▌▋▊▉"
GAIN_COLUMNS = ("mark", "candidate", "score", "bar", "steps", "other_measures", "known")
BRIEF_GAIN_COLUMNS = ("mark", "candidate", "score")
BRANCH_COLUMNS = ("branch", "node", "size", "classes", "impurity", "then")
ROW_STYLES = {"chosen": "bold", "quiet": QUIET}
SPARE_COLUMNS = {
    "gains": ["bar"],
    "thresholds": ["bar"],
    "groups": ["interval", "balanced_accuracy"],
    "branches": ["rows"],
    "pruning": ["leaves", "rows"],
}
"""By table, the columns that a narrow terminal does without, in the order in which they go."""


def lay_out(
    view: TableView, classes: Sequence[str], words: Words, every_class: bool = False
) -> RenderableType:
    """A table of `gaintree.views`, with its notes."""

    def cell(column: ViewColumn, value: ViewCell, chosen: bool) -> Text:
        match value:
            case ScoreBar(share):
                return styled(_bar(share), ACCENT if chosen else QUIET)
            case ClassMix(counts):
                return styled(class_counts(counts, classes, words, every_class))
        return styled(value, ACCENT if column.key == "mark" else "")

    grid = Grid(view.columns, SPARE_COLUMNS.get(view.name, []))
    for row in view.rows:
        cells = [cell(*each, row.style == "chosen") for each in zip(view.columns, row.cells, strict=True)]
        grid.rows.append((cells, ROW_STYLES.get(row.style, "")))
    return Group(grid, *(styled(note, QUIET) for note in view.notes))


def in_columns(view: TableView) -> RenderableType:
    """A long table of short figures."""
    rows = [([str(cell) for cell in row.cells], ROW_STYLES.get(row.style, "")) for row in view.rows]
    return Group(
        SideBySide([each.title for each in view.columns], rows), *(styled(note, QUIET) for note in view.notes)
    )


def _bar(share: float) -> str:
    full, part = divmod(round(share * BAR_WIDTH * 8), 8)
    return ("█" * full + EIGHTHS[part]).rstrip()


def arithmetic(candidate: Candidate, words: Words, in_full: bool) -> Table:
    grid = Table.grid(padding=(0, 1, 0, 0))
    grid.add_column(overflow="fold", max_width=34, style=QUIET)
    grid.add_column(overflow="fold")
    for line in working(candidate, words, every_measure=in_full, every_branch=in_full):
        formula = f"= {line.expression} = " if line.expression else "= "
        grid.add_row(styled(line.label), styled(formula) + styled(line.result, "bold"))
    return grid
