"""The tables of one split: its candidates, its branches, its arithmetic and its rows."""

from collections.abc import Callable

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Standing
from gaintree.model.study import Stability
from gaintree.reporting.parts import Bar, Cell, Heading, Row, Table, Text, ems, shorten
from gaintree.reporting.scope import Scope, kept
from gaintree.wording.arithmetic import Line, working
from gaintree.wording.condition_text import branch_text
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import candidate_name
from gaintree.wording.phrases import concat, name, node_ref
from gaintree.wording.verdicts import disqualification, score_places

MEASURES: dict[str, Callable[[Candidate], float]] = {
    "entropy_after": lambda each: each.entropy_after,
    "gain": lambda each: each.gain,
    "penalty": lambda each: each.penalty,
    "net_gain": lambda each: each.score,
    "split_info": lambda each: each.split_info,
    "gain_ratio": lambda each: each.score,
    "gini_index": lambda each: each.gini,
    "gini_fall": lambda each: each.score,
}
CLASS_COLUMNS, CLASS_HEADINGS_EMS = 4, 24
FEW_BRANCHES = 4
FEW_ATTRIBUTES, SHORT_NAME = 10, 8
LONGEST_LABEL = 90
"""In ems. A group of categories can run to thousands."""


def gain_table(scope: Scope, node: Node, stability: Stability | None = None) -> Table:
    """The best candidates in rows, and the others in a line underneath."""
    ranked = node.ranked
    stability = stability if len(ranked) > 1 else None
    shown = ranked[: kept(len(ranked), scope.room.candidates)]
    measures, places = _measures(scope, shown), score_places(node)
    has_missing = any(each.known < 1 for each in shown)
    best = max(each.score for each in shown)
    listed = ranked[len(shown) :][: scope.room.listed]
    reasons = {each.name: str(disqualification(each, scope.words) or "") for each in shown + listed}
    marks = {"": ""} | dict(zip(dict.fromkeys(filter(None, reasons.values())), "*†‡§¶", strict=False))

    def row(each: Candidate) -> Row:
        cells: list[Cell] = [f"{candidate_name(each)} {marks[reasons[each.name]]}".rstrip()]
        cells += [percent(each.known, 0)] * has_missing
        cells += [fixed(MEASURES[measure](each), places) for measure in measures]
        cells.append(Bar(((each.score / best, None),) if each.score > 1e-12 else ()))
        cells += [percent(stability.wins.get(each.name, 0.0), 0)] if stability else []
        return Row(cells, "chosen" if each.chosen else "" if each.standing == Standing.ELIGIBLE else "quiet")

    headings = [Heading(scope.text("columns.candidate"), "text")]
    headings += [Heading(scope.text(f"columns.{key}")) for key in ["known"] * has_missing + measures]
    headings.append(Heading("", "graphic", 5))
    headings += [Heading(scope.text("columns.wins"))] * bool(stability)
    notes: list[Text] = []
    if listed:
        items = [f"{each.name}{marks[reasons[each.name]]}\xa0{fixed(each.score, places)}" for each in listed]
        if beyond := len(ranked) - len(shown) - len(listed):
            items.append(scope.text("more", count=weight(beyond)))
        notes.append(scope.say("splits.others", candidates=scope.words.listing(items, "comma")))
    notes += [scope.say("splits.barred", mark=mark, why=why) for why, mark in marks.items() if why]
    return Table("gains", headings, [row(each) for each in shown], notes)


def _measures(scope: Scope, candidates: list[Candidate]) -> list[str]:
    """The columns that lead up to the score, which comes last."""
    criterion, penalised = scope.record.settings.criterion, any(each.penalty for each in candidates)
    if criterion == "gini":
        return ["gini_index", "gini_fall"]
    if criterion == "gain-ratio":
        return ["gain", *["penalty"] * penalised, "split_info", "gain_ratio"]
    if penalised:
        return ["gain", "penalty", "net_gain"]
    # The textbook's middle step, where there is room for it and the gain is simply the difference.
    names, known = scope.record.schema.names, all(each.known == 1 for each in candidates)
    has_room = known and len(names) <= FEW_ATTRIBUTES and max(map(ems, names)) <= SHORT_NAME
    return ["entropy_after"] * has_room + ["gain"]


def class_bar(scope: Scope, counts: Floats, whole: float) -> Bar:
    """Classes too thin to see are drawn as one."""
    shares = counts / whole
    seen = shares >= 0.02
    segments = [(float(shares[at]), scope.classes[at].colour) for at in np.flatnonzero(seen)]
    rest = float(shares[~seen].sum())
    return Bar((*segments, *([(rest, None)] if rest else [])))


def commonest_classes(scope: Scope, counts: Floats, most: int) -> str:
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    items = [f"{scope.classes[at].name}\xa0({weight(counts[at])})" for at in order[:most]]
    return str(scope.words.listing(items, "comma")) + "\xa0…" * (len(order) > most)


def branch_table(scope: Scope, node: Node) -> Table:
    """Where the winner sends the node's rows, shares of rows with a missing value included."""
    ids = np.array(node.child_ids)
    rows = scope.record.rows[ids]
    shown = np.sort(ids[np.argsort(-rows, kind="stable")[: kept(len(ids), scope.room.branches)]])
    present = np.flatnonzero(node.counts)
    widths = [ems(scope.classes[at].name) for at in present]
    by_class = len(present) <= CLASS_COLUMNS and sum(widths) <= CLASS_HEADINGS_EMS
    named = 3 if max(widths) <= SHORT_NAME else 2
    measure = scope.record.criterion.impurity.name

    def row(child: Node) -> Row:
        assert child.condition
        counts = [weight(count) for count in child.counts[present]] if by_class else []
        return Row(
            [
                shorten(branch_text(child.condition), LONGEST_LABEL),
                weight(child.rows),
                class_bar(scope, child.counts, child.rows or 1),
                *(counts or [commonest_classes(scope, child.counts, named)]),
                fixed(getattr(child, measure)),
                node_ref(child.id),
            ]
        )

    classes = [Heading(scope.classes[at].name) for at in present] if by_class else []
    headings = [
        Heading(scope.text("columns.branch"), "text"),
        Heading(scope.text("columns.rows")),
        Heading("", "graphic", 4),
        *(classes or [Heading(scope.text("columns.classes"), "label", 30)]),
        Heading(scope.text(f"columns.{measure}")),
        Heading(scope.text("columns.node")),
    ]
    notes: list[Text] = []
    if left := len(ids) - len(shown):
        rest = float(rows[~np.isin(ids, shown)].sum())
        notes.append(scope.say("splits.more_branches", count=weight(left), rows=scope.count("rows", rest)))
    return Table("branches", headings, [row(Node(scope.record, id)) for id in shown], notes)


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
    headings = [Heading(text, "label", 14) for text in (scope.text("columns.branch"), *names)]
    return Table("rows", headings + [Heading(scope.text("columns.weight"))] * divided, rows)
