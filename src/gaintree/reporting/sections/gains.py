"""The tables of one split: its candidates, its branches, its arithmetic and its rows."""

import numpy as np

from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.study import Stability
from gaintree.reporting.parts import Heading, Row, Table, ems, shorten
from gaintree.reporting.scope import Scope
from gaintree.reporting.view_layout import lay_out
from gaintree.views.branch_table import branch_table
from gaintree.views.gain_table import gain_table
from gaintree.wording.arithmetic import Line, working
from gaintree.wording.condition_text import branch_text
from gaintree.wording.formatting import weight
from gaintree.wording.phrases import concat, name

CLASS_COLUMNS, CLASS_HEADINGS_EMS = 4, 24
FEW_BRANCHES = 4
FEW_ATTRIBUTES, SHORT_NAME = 10, 8


def candidates_table(scope: Scope, node: Node, stability: Stability | None = None) -> Table:
    names, limits = scope.record.schema.names, scope.limits
    parts = ["candidate", "known", "textbook_steps", "steps", "score", "bar", "wins"]
    if len(names) > FEW_ATTRIBUTES or max(map(ems, names)) > SHORT_NAME:
        parts.remove("textbook_steps")
    view = gain_table(node, scope.words, parts, limits.candidates, listed=limits.listed, stability=stability)
    return lay_out(scope, view, {"bar": 5})


def branches_table(scope: Scope, node: Node) -> Table:
    widths = [ems(scope.classes[at].name) for at in np.flatnonzero(node.counts)]
    classes_fit = len(widths) <= CLASS_COLUMNS and sum(widths) <= CLASS_HEADINGS_EMS
    parts = ["branch", "size", "bar", "each_class" if classes_fit else "classes", "impurity", "node"]
    view = branch_table(node, scope.words, parts, scope.limits.branches)
    return lay_out(scope, view, {"bar": 4, "classes": 30}, 3 if max(widths) <= SHORT_NAME else 2)


def working_lines(scope: Scope, candidate: Candidate) -> list[Line]:
    lines = working(candidate, scope.words, every_branch=scope.options.full)
    if len(candidate.branches) > FEW_BRANCHES and not scope.options.full:
        # These lead to no score, and would double the length.
        lines = [line for line in lines if line.kind != "missing_weight"]
    return lines


def working_table(lines: list[Line], widest_label: str) -> Table:
    rows = [
        Row([line.label, concat(f"= {line.expression} = " if line.expression else "= ", name(line.result))])
        for line in lines
    ]
    return Table("working", [Heading("", "label", 19, widest_label), Heading("", "text")], rows)


def rows_table(scope: Scope, node: Node) -> Table:
    """The rows at a split as they were typed, grouped by branch. Ignored columns stay out."""
    assert scope.rows_at
    ignored = [each.column for each in scope.record.set_aside if each.reason != "identifier"]
    typed = scope.rows_at(0).columns
    names = [column for column in typed if column not in ignored]
    divided = any(scope.rows_at(id).width > len(typed) for id in node.child_ids)
    rows = []
    for child in node.children:
        assert child.condition
        for at, values in enumerate(scope.rows_at(child.id).rows()):
            cells = dict(zip(typed, values, strict=False))
            texts = ["–" if cells[column] is None else shorten(str(cells[column]), 20) for column in names]
            share = weight(values[-1], 3) if len(values) > len(typed) else "1"
            first = concat(name(shorten(branch_text(child.condition), 20))) if not at else ""
            rows.append(Row([first, *texts, *[share] * divided], "" if at else "first"))
    headings = [Heading(text, "label", 14) for text in (scope.title("branch"), *names)]
    return Table("rows", headings + [Heading(scope.title("weight"))] * divided, rows)
