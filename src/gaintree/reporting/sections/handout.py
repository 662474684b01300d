"""What only a handout prints: arithmetic as a textbook sets it, and every threshold of a number."""

import re
from math import ceil

from gaintree.drawing.planning import SMALL_TREE
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.reporting.parts import PAGE_EMS, Cell, Heading, Row, Table, ems
from gaintree.reporting.report_context import ReportContext
from gaintree.views.threshold_table import threshold_table
from gaintree.wording.calculation import Line
from gaintree.wording.formatting import fixed
from gaintree.wording.phrases import name
from gaintree.wording.scores import MEASURES, compared_by, score_places

MOST_THRESHOLDS = 48
DECIMAL = re.compile(r"\d+\.(\d+)")


def with_empty_branches(context: ReportContext) -> list[Node]:
    """The splits under which a handout's figure has a leaf with no rows. Books count it as a leaf."""
    record = context.record
    if not context.is_handout or len(record) > SMALL_TREE:
        return []
    splits = [node for node in (Node(record, id) for id in range(len(record))) if node.empty]
    return splits if len(record) + len(splits) <= SMALL_TREE else []


def as_in_a_textbook(lines: list[Line], candidate: Candidate) -> list[Line]:
    """Where the lowest Gini index wins, the arithmetic ends with it."""
    if compared_by(Node(candidate.record, candidate.node)) == "gini_index":
        lines = [line for line in lines if line.kind != "gini_fall"]
    return _at_one_precision(lines, candidate)


def _at_one_precision(lines: list[Line], candidate: Candidate) -> list[Line]:
    """With the decimals of the node's gain table. A regression tree's figures have no common scale."""
    if candidate.record.schema.is_regression:
        return lines
    places = score_places(Node(candidate.record, candidate.node))
    # Rounding starts again from the exact figure, since 0.9975 may stand for 0.99746 or for 0.99754.
    figures = [measure(candidate) for measure in MEASURES.values()]
    figures += [
        figure for each in (candidate.before, *candidate.branches) for figure in (each.entropy, each.gini)
    ]

    def rounded(found: re.Match[str]) -> str:
        if len(found[1]) <= places:
            return found[0]
        exact = (figure for figure in figures if fixed(figure, len(found[1])) == found[0])
        return fixed(next(exact, float(found[0])), places)

    return [
        line._replace(
            expression=DECIMAL.sub(rounded, line.expression), result=DECIMAL.sub(rounded, line.result)
        )
        for line in lines
    ]


def thresholds_across(context: ReportContext, candidate: Candidate) -> Table | None:
    """The threshold table, set across the page in as few lines as hold it."""
    if not context.thresholds_of or candidate.threshold is None or candidate.cuts > MOST_THRESHOLDS:
        return None
    curve = context.thresholds_of(candidate.node, candidate.name)
    if not 1 < len(curve.thresholds) <= MOST_THRESHOLDS:
        return None
    view = threshold_table(candidate, curve, context.words, bars=False)
    titles = [column.title for column in view.columns[1:]]
    pairs: list[list[Cell]] = [
        [name(str(cell)) if row.style else str(cell) for cell in row.cells[1:]] for row in view.rows
    ]
    width = max(ems(str(cell)) for pair in pairs for cell in pair) + 1.2
    room = max(int((PAGE_EMS - max(map(ems, titles)) - 3) / width), 1)
    across = ceil(len(pairs) / ceil(len(pairs) / room))
    pairs += [["", ""]] * (-len(pairs) % across)
    rows = [
        Row([title, *(pair[at] for pair in pairs[start : start + across])], "" if at else "first")
        for start in range(0, len(pairs), across)
        for at, title in enumerate(titles)
    ]
    headings = [Heading("", "label"), *[Heading("", ems=max(width, 4.5) if across < 11 else width)] * across]
    return Table("thresholds", headings, rows, view.notes)
