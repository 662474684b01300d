"""How each split was chosen: the heaviest in full, then a line each for the next."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gaintree.model.nodes import Node
from gaintree.model.study import SplitStudy
from gaintree.model.traversal import heaviest_splits
from gaintree.reporting.arranging import Panel, arrange
from gaintree.reporting.charts import threshold_chart
from gaintree.reporting.parts import LONGEST_LABEL, PAGE_EMS, Heading, Picture, Row, Table, Text, ems, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections import gains
from gaintree.reporting.sections.handout import MOST_THRESHOLDS, thresholds_across
from gaintree.views.size_columns import size_cells, size_columns
from gaintree.views.table_view import shown_count
from gaintree.wording.amounts import node_size
from gaintree.wording.arithmetic import split_off_shared
from gaintree.wording.condition_text import branch_text, condition_texts
from gaintree.wording.formatting import weight
from gaintree.wording.naming import candidate_text, quoted
from gaintree.wording.phrases import Phrase, code, concat, node_ref
from gaintree.wording.scores import printed_scores
from gaintree.wording.stability_text import chance_sentence
from gaintree.wording.verdicts import empty_branches, exclusions, measure_name, verdict

TEXTBOOK_ROWS, TEXTBOOK_COLUMNS = 40, 12
FEWEST_SPLITS = 3
MOST_DICTATED = 12
MANY_CLASSES = 12


@dataclass(frozen=True)
class Working:
    """The arithmetic of one candidate."""

    candidate: str
    """Empty for what all candidates share."""
    table: Table
    thresholds: Table | None = None


@dataclass(frozen=True, kw_only=True)
class Split:
    id: int
    attribute: str
    dictated: bool
    place: Phrase
    verdict: Phrase
    rows: Table | None
    gains: Table
    branches: Table
    chart: Picture | None
    lines: list[list[Panel]]
    """The gains, the branches and the chart, arranged side by side where they fit."""
    remarks: Phrase
    workings: list[Working]
    folded_workings: list[Working]
    """Those that unfold on a click."""


@dataclass(frozen=True)
class Splits:
    intro: Phrase
    detailed: list[Split]
    ledger: Table | None
    """The next largest splits, one to a row."""


def splits(context: ReportContext, wanted: Iterable[int]) -> Splits | None:
    """`wanted` are nodes that something links to; each split among them gets at least a line."""
    record, limits = context.record, context.limits
    if not record.split_count:
        return None
    heaviest = heaviest_splits(record, shown_count(record.split_count, limits.splits + limits.brief_splits))
    chosen = _within_limit(context, heaviest[: shown_count(record.split_count, limits.splits)])
    chosen += record.forced_splits[:MOST_DICTATED]
    detailed = sorted(set(chosen))
    brief = sorted({*heaviest, *(id for id in wanted if record.nodes.attribute[id] >= 0)} - set(detailed))
    views = [_split(context, Node(record, id)) for id in detailed]
    intro: list[Text] = []
    if not (context.is_textbook or record.settings.imported):
        intro.append(
            context.phrase("splits.purpose", target=quoted(record.schema.target.name, context.words))
        )
    if brief:
        intro.append(context.phrase("splits.heaviest", count=len(detailed), all=weight(record.split_count)))
    if context.study and any(each.stability for each in context.study.splits.values()):
        intro.append(context.phrase("splits.wins"))
    if record.schema.weighted:
        intro.append(context.phrase("splits.weights"))
    if context.is_handout and not record.schema.is_regression:
        intro.append(context.phrase("splits.rounding"))
    if (
        context.is_handout
        and context.thresholds_of
        and any(each.ordered for each in record.schema.attributes)
    ):
        intro.append(context.phrase("splits.thresholds", count=MOST_THRESHOLDS))
    if any(split.chart for split in views):
        intro.append(context.phrase("splits.means" if record.schema.is_regression else "splits.charts"))
    if _works_root_only(context):
        intro.append(context.phrase("splits.many_classes", command=code("gaintree audit --node N")))
    left_out = record.split_count - len(detailed) - len(brief)
    return Splits(
        context.words.sentences(intro), views, _brief_table(context, brief, left_out) if brief else None
    )


def _within_limit(context: ReportContext, ids: list[int]) -> list[int]:
    """Fewer splits are printed where every candidate is worked out, and fewer still with many classes."""
    if context.options.working != "all" and context.medium != "html":
        return ids
    length = np.clip(len(context.classes) / 6, 1, 5)
    each = [min(len(Node(context.record, id).candidates), context.limits.listed) * length for id in ids]
    return ids[: max(int(np.searchsorted(np.cumsum(each), context.limits.workings, "right")), FEWEST_SPLITS)]


def _works_root_only(context: ReportContext) -> bool:
    brief = context.medium != "html" and context.options.working == "winner" and not context.options.full
    return (
        brief and len(context.classes) > MANY_CLASSES and context.record.split_count > context.limits.splits
    )


def short_path(context: ReportContext, node: Node) -> Phrase:
    conditions = [shorten(each, LONGEST_LABEL) for each in condition_texts(node.path)]
    if len(conditions) > 12:
        conditions[2:-8] = ["…"]
    return concat(context.words.text("rules.and").join(conditions))


def _split(context: ReportContext, node: Node) -> Split:
    words = context.words
    studied = (context.study and context.study.splits.get(node.id)) or SplitStudy()
    candidates, branches = (
        gains.candidates_table(context, node, studied.stability),
        gains.branches_table(context, node),
    )
    chart = threshold_chart(context, node, studied.curve) if studied.curve else None
    workings, folded_workings = _workings(context, node)
    shares_missing = workings and node.winner.known < 1 and context.record.settings.share_missing
    remarks = [
        context.phrase("splits.shares") if shares_missing else None,
        chance_sentence(node, studied.stability, words) if studied.stability else None,
        empty_branches(node, words),
        exclusions(node, words),
    ]
    return Split(
        id=node.id,
        attribute=node.column.name,
        dictated=node.forced,
        place=_place(context, node),
        verdict=verdict(node, words),
        rows=gains.rows_table(context, node) if context.is_handout and _rows_fit(context) else None,
        gains=candidates,
        branches=branches,
        chart=chart,
        lines=arrange(candidates, branches, chart),
        remarks=context.words.sentences(remarks),
        workings=workings,
        folded_workings=folded_workings,
    )


def _place(context: ReportContext, node: Node) -> Phrase:
    rows = node_size(node, context.words)
    if not node.parent:
        return context.phrase("splits.root", rows=rows)
    return context.phrase(
        "splits.place", rows=rows, path=short_path(context, node), parent=node_ref(node.parent.id)
    )


def _workings(context: ReportContext, node: Node) -> tuple[list[Working], list[Working]]:
    """Those that are printed, and those that unfold."""
    if context.options.working == "none" or (node.id and _works_root_only(context)):
        return [], []
    printed = context.limits.listed if context.options.working == "all" else 1
    candidates = node.ranked[: context.limits.listed if context.medium == "html" else printed]
    lines = [gains.working_lines(context, each) for each in candidates]
    widest = max((line.label for each in lines[:printed] for line in each), key=ems)
    shared, own = split_off_shared(lines[:printed])
    workings = [
        Working(
            candidate_text(candidate),
            gains.working_table(context, each, widest),
            thresholds_across(context, candidate) if context.is_handout else None,
        )
        for candidate, each in zip(candidates, own + lines[printed:], strict=True)
    ]
    first = [Working("", gains.working_table(context, shared, widest))] if shared else []
    return first + workings[:printed], workings[printed:]


def _rows_fit(context: ReportContext) -> bool:
    """The table is at hand, and small enough to print across a page."""
    record = context.record
    columns = len(record.schema.attributes) + 1
    if not context.rows_at or record.provenance.rows > TEXTBOOK_ROWS or columns > TEXTBOOK_COLUMNS:
        return False
    return gains.rows_table(context, Node(record, 0)).narrowest <= PAGE_EMS * 1.3


def _brief_table(context: ReportContext, ids: list[int], left_out: int) -> Table:
    def row(node: Node) -> Row:
        assert node.parent and node.condition
        rival, (score, _, lead) = node.runner_up, printed_scores(node)
        if node.tied_with:
            lead = context.text("splits.tie")
        return Row(
            [
                f"#{node.id}",
                concat(node_ref(node.parent.id), " ", shorten(branch_text(node.condition), 11)),
                *size_cells(node),
                candidate_text(node.winner),
                score,
                rival.name if rival else "–",
                lead if rival else "–",
            ],
            node=node.id,
        )

    measure = measure_name(context.record, context.words)
    headings = [
        Heading(context.title("node"), "label"),
        Heading(context.title("under"), "label"),
        *(Heading(column.title) for column in size_columns(context.record, context.words)),
        Heading(context.title("winner"), "text"),
        Heading(measure[:1].upper() + measure[1:]),
        Heading(context.title("runner_up"), "text"),
        Heading(context.title("lead")),
    ]
    notes = [context.phrase("splits.left_out", count=weight(left_out))] if left_out else []
    return Table("ledger", headings, [row(Node(context.record, id)) for id in ids], notes)
