"""The typed view that every template reads."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from gaintree.reporting.notes import notes_html
from gaintree.reporting.parts import Picture, Table
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.accuracy import Quality, quality
from gaintree.reporting.sections.captioned_charts import Chart
from gaintree.reporting.sections.closing import closing
from gaintree.reporting.sections.data import Data, data
from gaintree.reporting.sections.drawings import Drawing, Legend, legend
from gaintree.reporting.sections.groups_found import found
from gaintree.reporting.sections.method import method_facts
from gaintree.reporting.sections.pruning import Pruning, pruning
from gaintree.reporting.sections.rules import Rules, rules
from gaintree.reporting.sections.splits import Splits, splits
from gaintree.reporting.sections.summary import NODES_OF_A_FINDING, Summary, summary

TEXTBOOK_ORDER = ("splits", "rules", "pruning", "evaluation")
REAL_TABLE_ORDER = ("evaluation", "rules", "splits", "pruning")
CONTENTS_FROM_SPLITS = 9
"""With fewer, a report is about five pages, and needs no contents."""


@dataclass(frozen=True, kw_only=True)
class Opening:
    """All that comes before the tree's first figure."""

    summary: Summary
    notes: Markup | None
    contents: list[str]
    """The sections' ids; none if the report is short."""
    legend: Legend
    is_textbook: bool
    order: tuple[str, ...]
    """The ids of the sections that stand between the tree and the data."""
    rules: Rules | None = None
    """If they come before the tree."""
    charts: Sequence[Chart] = ()
    """If they take the tree's place on page one."""


@dataclass(frozen=True, kw_only=True)
class Body:
    drawings: list[Drawing]
    splits: Splits | None
    rules: Rules
    pruning: Pruning | None
    quality: Quality | None
    data: Data
    method: dict[str, object]
    closing: Table

    @property
    def pictures(self) -> list[Picture]:
        """Those that a Markdown report keeps as files."""
        pictures: list[Picture | None] = [drawing.picture for drawing in self.drawings]
        pictures += [split.chart for split in self.splits.detailed] if self.splits else []
        if self.pruning and self.pruning.figure:
            pictures.append(self.pruning.figure.picture)
        if self.quality:
            pictures += [self.quality.matrix, *(chart.picture for chart in self.quality.charts)]
        return [picture for picture in pictures if picture]

    @property
    def anchors(self) -> set[int]:
        """The nodes that have a place in the report, and so can be linked to."""
        tables = [self.rules.table, self.splits.ledger if self.splits else None]
        in_rows = {row.node for table in tables if table for row in table.rows if row.node is not None}
        return in_rows | {split.id for split in (self.splits.detailed if self.splits else [])}


def opening(context: ReportContext) -> Opening:
    record, options = context.record, context.options
    present = {
        "splits": record.split_count,
        "rules": True,
        "pruning": record.ledger and len(record.ledger.node),
        "evaluation": context.evaluation,
    }
    order = tuple(filter(present.get, TEXTBOOK_ORDER if context.is_textbook else REAL_TABLE_ORDER))
    long = context.medium == "html" or record.split_count >= CONTENTS_FROM_SPLITS
    return Opening(
        summary=summary(context),
        notes=notes_html(options.notes) if options.notes else None,
        contents=["tree", *order, "data", "method", "closing"] if long else [],
        legend=legend(context),
        is_textbook=context.is_textbook,
        order=order,
    )


def with_rules(opening: Opening, context: ReportContext) -> Opening:
    """Moves the rules in front of the tree."""
    contents = sorted(opening.contents, key=lambda section: section != "rules")
    return replace(opening, rules=rules(context), contents=contents)


def body(context: ReportContext, drawings: list[Drawing], attachment: str | None = None) -> Body:
    assert context.study
    wanted = {node for finding in context.study.findings for node in finding.nodes[:NODES_OF_A_FINDING]}
    wanted |= {drawing.root for drawing in drawings}
    if not context.is_textbook:
        wanted.update(found(context).nodes)
    if context.medium == "html":
        wanted |= drawings[0].areas.keys()
    return Body(
        drawings=drawings,
        splits=splits(context, wanted),
        rules=rules(context, wanted),
        pruning=pruning(context),
        quality=quality(context),
        data=data(context),
        method=method_facts(context),
        closing=closing(context, attachment),
    )
