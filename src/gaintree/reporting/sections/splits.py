"""How each split was chosen: the heaviest in full, then a line each for the next."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gaintree.model.conditions import merge
from gaintree.model.nodes import Node
from gaintree.model.study import SplitStudy
from gaintree.model.traversal import heaviest_splits
from gaintree.reporting.arranging import Panel, arrange
from gaintree.reporting.charts import threshold_chart
from gaintree.reporting.parts import LONGEST_LABEL, PAGE_EMS, Heading, Picture, Row, Table, Text, ems, shorten
from gaintree.reporting.scope import Scope
from gaintree.reporting.sections import gains
from gaintree.views.size_columns import size_cells, size_columns
from gaintree.views.table_view import shown_count
from gaintree.wording.amounts import node_size
from gaintree.wording.arithmetic import split_off_shared
from gaintree.wording.condition_text import branch_text, condition_text
from gaintree.wording.formatting import weight
from gaintree.wording.naming import candidate_name
from gaintree.wording.phrases import Phrase, code, concat, node_ref
from gaintree.wording.stability_text import chance_sentence
from gaintree.wording.verdicts import (
    empty_branches,
    exclusions,
    measure_name,
    printed_scores,
    verdict,
)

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


def splits(scope: Scope, wanted: Iterable[int]) -> Splits | None:
    """`wanted` are nodes that something links to; each split among them gets at least a line."""
    record, limits = scope.record, scope.limits
    if not record.split_count:
        return None
    heaviest = heaviest_splits(record, shown_count(record.split_count, limits.splits + limits.brief_splits))
    chosen = _within_limit(scope, heaviest[: shown_count(record.split_count, limits.splits)])
    chosen += record.forced_splits[:MOST_DICTATED]
    detailed = sorted(set(chosen))
    brief = sorted({*heaviest, *(id for id in wanted if record.nodes.attribute[id] >= 0)} - set(detailed))
    views = [_split(scope, Node(record, id)) for id in detailed]
    intro: list[Text] = []
    if brief:
        intro.append(scope.phrase("splits.heaviest", count=len(detailed), all=weight(record.split_count)))
    if scope.study and any(each.stability for each in scope.study.splits.values()):
        intro.append(scope.phrase("splits.wins"))
    if record.schema.weighted:
        intro.append(scope.phrase("splits.weights"))
    if _works_root_only(scope):
        intro.append(scope.phrase("splits.many_classes", command=code("gaintree audit --node N")))
    left_out = record.split_count - len(detailed) - len(brief)
    return Splits(
        scope.words.sentences(intro), views, _brief_table(scope, brief, left_out) if brief else None
    )


def _within_limit(scope: Scope, ids: list[int]) -> list[int]:
    """Fewer splits are printed where every candidate is worked out, and fewer still with many classes."""
    if scope.options.working != "all" and scope.medium != "html":
        return ids
    length = np.clip(len(scope.classes) / 6, 1, 5)
    each = [min(len(Node(scope.record, id).candidates), scope.limits.listed) * length for id in ids]
    return ids[: max(int(np.searchsorted(np.cumsum(each), scope.limits.workings, "right")), FEWEST_SPLITS)]


def _works_root_only(scope: Scope) -> bool:
    brief = scope.medium != "html" and scope.options.working == "winner" and not scope.options.full
    return brief and len(scope.classes) > MANY_CLASSES and scope.record.split_count > scope.limits.splits


def path_text(scope: Scope, node: Node) -> Phrase:
    conditions = [shorten(condition_text(each), LONGEST_LABEL) for each in merge(node.path)]
    if len(conditions) > 12:
        conditions[2:-8] = ["…"]
    return concat(scope.words.text("rules.and").join(conditions))


def _split(scope: Scope, node: Node) -> Split:
    words, options = scope.words, scope.options
    studied = (scope.study and scope.study.splits.get(node.id)) or SplitStudy()
    candidates, branches = (
        gains.candidates_table(scope, node, studied.stability),
        gains.branches_table(scope, node),
    )
    chart = threshold_chart(scope, node, studied.curve) if studied.curve else None
    workings, folded_workings = _workings(scope, node)
    shares_missing = workings and node.winner.known < 1 and scope.record.settings.share_missing
    remarks = [
        scope.phrase("splits.shares") if shares_missing else None,
        chance_sentence(node, studied.stability, words) if studied.stability else None,
        empty_branches(node, words),
        exclusions(node, words),
    ]
    return Split(
        id=node.id,
        attribute=node.column.name,
        dictated=node.forced,
        place=_place(scope, node),
        verdict=verdict(node, words),
        rows=gains.rows_table(scope, node) if options.working == "all" and _is_textbook(scope) else None,
        gains=candidates,
        branches=branches,
        chart=chart,
        lines=arrange(candidates, branches, chart),
        remarks=scope.words.sentences(remarks),
        workings=workings,
        folded_workings=folded_workings,
    )


def _place(scope: Scope, node: Node) -> Phrase:
    rows = node_size(node, scope.words)
    if not node.parent:
        return scope.phrase("splits.root", rows=rows)
    return scope.phrase(
        "splits.place", rows=rows, path=path_text(scope, node), parent=node_ref(node.parent.id)
    )


def _workings(scope: Scope, node: Node) -> tuple[list[Working], list[Working]]:
    """Those that are printed, and those that unfold."""
    if scope.options.working == "none" or (node.id and _works_root_only(scope)):
        return [], []
    printed = scope.limits.listed if scope.options.working == "all" else 1
    candidates = node.ranked[: scope.limits.listed if scope.medium == "html" else printed]
    lines = [gains.working_lines(scope, each) for each in candidates]
    widest = max((line.label for each in lines[:printed] for line in each), key=ems)
    shared, own = split_off_shared(lines[:printed])
    workings = [
        Working(str(candidate_name(candidate)), gains.working_table(each, widest))
        for candidate, each in zip(candidates, own + lines[printed:], strict=True)
    ]
    first = [Working("", gains.working_table(shared, widest))] if shared else []
    return first + workings[:printed], workings[printed:]


def _is_textbook(scope: Scope) -> bool:
    """The table is at hand, and small enough to print across a page."""
    record = scope.record
    columns = len(record.schema.attributes) + 1
    if not scope.rows_at or record.provenance.rows > TEXTBOOK_ROWS or columns > TEXTBOOK_COLUMNS:
        return False
    return gains.rows_table(scope, Node(record, 0)).narrowest <= PAGE_EMS * 1.3


def _brief_table(scope: Scope, ids: list[int], left_out: int) -> Table:
    def row(node: Node) -> Row:
        assert node.parent and node.condition
        rival, (score, _, lead) = node.runner_up, printed_scores(node)
        if node.tied_with:
            lead = scope.text("splits.tie")
        return Row(
            [
                f"#{node.id}",
                concat(node_ref(node.parent.id), " ", shorten(branch_text(node.condition), 11)),
                *size_cells(node),
                str(candidate_name(node.winner)),
                score,
                rival.name if rival else "–",
                lead if rival else "–",
            ],
            node=node.id,
        )

    measure = measure_name(scope.record.settings, scope.words)
    headings = [
        Heading(scope.title("node"), "label"),
        Heading(scope.title("under"), "label"),
        *(Heading(column.title) for column in size_columns(scope.record, scope.words)),
        Heading(scope.title("winner"), "text"),
        Heading(measure[:1].upper() + measure[1:]),
        Heading(scope.title("runner_up"), "text"),
        Heading(scope.title("lead")),
    ]
    notes = [scope.phrase("splits.left_out", count=weight(left_out))] if left_out else []
    return Table("ledger", headings, [row(Node(scope.record, id)) for id in ids], notes)
