"""Lays out the tables of `gaintree.views` for a report: it adds widths and colours, and cuts long text."""

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.reporting.parts import LONGEST_LABEL, Bar, Cell, Heading, Row, Table, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.views.table_view import ClassLabel, ClassMix, Premise, ScoreBar, TableView, ViewCell, ViewColumn
from gaintree.wording.formatting import weight

THINNEST_CLASS = 0.02


def lay_out(
    context: ReportContext, view: TableView, widths: dict[str, float], named_classes: int = 3
) -> Table:
    """`widths` gives `Heading.ems` for some of the columns, by their keys."""

    def cell(column: ViewColumn, value: ViewCell) -> Cell:
        match value:
            case ScoreBar(share):
                return Bar(((share, None),) if share else ())
            case ClassMix(counts) if column.kind == "graphic":
                return _class_bar(context, counts)
            case ClassMix(counts):
                return commonest_classes(context, counts, named_classes)
            case ClassLabel(label):
                return context.classes[label]
            case Premise():
                return short_premise(value)
            case str() if column.key == "branch":
                return shorten(value, LONGEST_LABEL)
        return value

    headings = [Heading(each.title, each.kind, widths.get(each.key, 0.0)) for each in view.columns]
    rows = [Row(list(map(cell, view.columns, row.cells)), row.style, row.node) for row in view.rows]
    return Table(view.name, headings, rows, view.notes)


def short_premise(premise: Premise) -> Premise:
    return Premise([shorten(each, LONGEST_LABEL) for each in premise.conditions], premise.joiner)


def _class_bar(context: ReportContext, counts: Floats) -> Bar:
    """Classes too thin to see are drawn as one, in grey."""
    shares = counts / (counts.sum() or 1)
    visible = shares >= THINNEST_CLASS
    segments = [(float(shares[at]), context.classes[at].colour) for at in np.flatnonzero(visible)]
    rest = float(shares[~visible].sum())
    return Bar((*segments, (rest, None)) if rest else tuple(segments))


def commonest_classes(context: ReportContext, counts: Floats, most: int) -> str:
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    items = [f"{context.classes[at].name}\xa0({weight(counts[at])})" for at in order[:most]]
    text = str(context.words.listing(items, "comma"))
    return f"{text}\xa0…" if len(order) > most else text
