"""The tables of one split: its candidates, its branches, its arithmetic and its rows."""

import numpy as np

from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.study import Stability
from gaintree.reporting.parts import Cell, Formula, Heading, Row, Table, ems, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.handout import as_in_a_textbook
from gaintree.reporting.view_layout import lay_out
from gaintree.views.branch_table import branch_table
from gaintree.views.gain_table import gain_table
from gaintree.wording.arithmetic import working
from gaintree.wording.calculation import Line
from gaintree.wording.condition_text import branch_text
from gaintree.wording.formatting import weight
from gaintree.wording.phrases import Phrase, concat, name

CLASS_COLUMNS, CLASS_HEADINGS_EMS = 4, 24
FEW_BRANCHES = 4
FEW_ATTRIBUTES, SHORT_NAME = 10, 8


def candidates_table(context: ReportContext, node: Node, stability: Stability | None = None) -> Table:
    names, limits = context.record.schema.names, context.limits
    parts = ["candidate", "known", "textbook_steps", "steps", "score", "bar", "wins"]
    if len(names) > FEW_ATTRIBUTES or max(map(ems, names)) > SHORT_NAME:
        parts.remove("textbook_steps")
    view = gain_table(
        node, context.words, parts, limits.candidates, listed=limits.listed, stability=stability
    )
    has_wide_title = any(column.key in context.record.criterion.textbook_steps for column in view.columns)
    return lay_out(context, view, {"bar": 3.1 if has_wide_title else 5})


def branches_table(context: ReportContext, node: Node) -> Table:
    widths = [ems(context.classes[at].name) for at in np.flatnonzero(node.counts)]
    classes_fit = len(widths) <= CLASS_COLUMNS and sum(widths) <= CLASS_HEADINGS_EMS
    parts = ["branch", "size", "bar", "each_class" if classes_fit else "classes", "impurity", "node"]
    view = branch_table(node, context.words, parts, context.limits.branches)
    return lay_out(context, view, {"bar": 4, "classes": 30}, 3 if max(widths, default=0) <= SHORT_NAME else 2)


def working_lines(context: ReportContext, candidate: Candidate) -> list[Line]:
    lines = working(candidate, context.words, every_branch=context.options.full)
    if len(candidate.branches) > FEW_BRANCHES and not context.options.full:
        # These lead to no score, and would double the length.
        lines = [line for line in lines if line.kind != "missing_weight"]
    return as_in_a_textbook(lines, candidate) if context.is_handout else lines


def working_table(context: ReportContext, lines: list[Line], widest_label: str) -> Table:
    def formula(line: Line) -> Phrase:
        text = concat(f"= {line.expression} = " if line.expression else "= ", name(line.result))
        return Formula(text) if context.is_handout else text

    rows = [Row([line.label, formula(line)]) for line in lines]
    return Table("working", [Heading("", "label", 19, widest_label), Heading("", "text")], rows)


def rows_table(context: ReportContext, node: Node) -> Table:
    """The rows at a split as they were typed, grouped by branch.

    Set-aside columns, such as people's names, are left out. Each row has its number in the table instead.
    """
    assert context.rows_at
    table, set_aside = context.rows_at(0), {each.column for each in context.record.set_aside}
    printed = [at for at, column in enumerate(table.columns) if column not in set_aside]
    # Where missing values divided a row, `rows_at` has one more column, with the row's fraction.
    divided = any(context.rows_at(id).width > table.width for id in node.child_ids)
    rows = []
    for child in node.children:
        assert child.condition
        # A child's rows keep the table's order, so each is looked for after the one before it.
        remaining = enumerate(table.rows(), 1)
        for place, values in enumerate(context.rows_at(child.id).rows()):
            number = next(at for at, row in remaining if repr(row) == repr(values[: table.width]))
            cells: list[Cell] = [
                "" if place else name(shorten(branch_text(child.condition), 20)),
                str(number),
            ]
            cells += ["–" if values[at] is None else shorten(str(values[at]), 20) for at in printed]
            if divided:
                cells.append(weight(values[-1], 3) if len(values) > table.width else "1")
            rows.append(Row(cells, "" if place else "first"))
    titles = context.title("branch"), context.title("row_number"), *(table.columns[at] for at in printed)
    headings = [Heading(title, "label", 14) for title in titles]
    return Table("rows", [*headings, Heading(context.title("fraction"))] if divided else headings, rows)
