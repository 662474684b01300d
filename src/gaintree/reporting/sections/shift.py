"""How a test table differs from the training rows: in each leaf, in each group of --by, and in its cells."""

from dataclasses import dataclass

import numpy as np

from gaintree.model.nodes import Node
from gaintree.model.study import AnyEvaluation, Evaluation, TestTable
from gaintree.reporting.parts import Cell, Heading, Row, Table, Text, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.view_layout import short_premise
from gaintree.views.group_figures import premise_of, value_cell
from gaintree.views.outcomes import Outcome, main_outcome, target_text
from gaintree.views.table_view import shown_count
from gaintree.wording.formatting import fixed, share_cell, weight
from gaintree.wording.naming import quoted, some_names
from gaintree.wording.phrases import Phrase, code, node_ref

MODERATE_PSI, LARGE_PSI = 0.1, 0.25
CHANGE_IN_MISSING = 0.05


@dataclass(frozen=True)
class Part:
    heading: str
    intro: Phrase
    table: Table


def shift_parts(context: ReportContext) -> list[Part]:
    """Empty unless a table other than the training table was tested."""
    if not (test := _test_table(context)):
        return []
    parts = [_leaves(context, test)] if context.record.split_count and not context.is_textbook else []
    parts += [_columns(context, test)] if test.unseen or test.missing else []
    return parts


def shift_warning(context: ReportContext) -> Phrase | None:
    """For page one: the ways in which the test rows clearly differ from the training rows."""
    if not (test := _test_table(context)):
        return None
    sentences, size = [], _size_of_shift(context, test)
    if size in ("moderate", "large"):
        sentences.append(context.phrase(f"shift.psi.{size}", psi=fixed(test.psi)))
    changed = [name for name, (then, now) in test.missing.items() if abs(now - then) >= CHANGE_IN_MISSING]
    for key, names in (("unseen", list(test.unseen)), ("missing", changed)):
        if names:
            sentences.append(context.phrase(f"shift.{key}_in", columns=some_names(names, context.words)))
    return context.words.sentences(sentences) or None


def _test_table(context: ReportContext) -> TestTable | None:
    evaluation = context.evaluation
    return evaluation.test_table if evaluation and evaluation.method != "training" else None


def _size_of_shift(context: ReportContext, test: TestTable) -> str:
    """Samples of one population have a PSI too: about (1/n + 1/m) times a chi-squared variable."""
    record, evaluation = context.record, context.evaluation
    assert evaluation
    if test.psi < MODERATE_PSI:
        return "small"
    freedom = max(len(test.leaves) - 1, 1)
    scale = record.schema.row_weight / record.rows[0] + 1 / (evaluation.unweighted_rows or evaluation.rows)
    if test.psi < scale * (freedom + 2 * np.sqrt(2 * freedom)):
        return "chance"
    return "moderate" if test.psi < LARGE_PSI else "large"


def _leaves(context: ReportContext, test: TestTable) -> Part:
    record, words, outcome = context.record, context.words, main_outcome(context.record)
    assert context.evaluation
    total = sum(leaf.rows for leaf in test.leaves)
    # As in the PSI: unweighted test rows are compared with the real training rows.
    sizes = record.rows if context.evaluation_is_weighted else Outcome(record, None).real_rows
    then = sizes / sizes[0] * (record.nodes.attribute < 0)
    largest = sorted(test.leaves, key=lambda leaf: -round(max(then[leaf.node], leaf.rows / total), 12))
    rows = []
    for leaf in largest[: shown_count(len(largest), 2 * context.limits.rules)]:
        node = Node(record, leaf.node)
        own = outcome or Outcome(record, node.label)
        now = leaf.mean if own.label is None else leaf.counts[own.label] / (leaf.rows or np.nan)
        before = own.values[node.id]
        if (
            own.label is not None
            and record.unweighted_counts is not None
            and not context.evaluation_is_weighted
        ):
            before = record.unweighted_counts[node.id, own.label] / sizes[node.id]
        premise = short_premise(premise_of(node, words))
        if not node.is_leaf:
            other = words.text("rules.any_other", attribute=node.column.name)
            premise = premise._replace(conditions=[*premise.conditions, other] if node.id else [other])
        cells: list[Cell] = [node_ref(node.id), premise, weight(leaf.rows)]
        cells += [share_cell(then[node.id]), share_cell(leaf.rows / total)]
        cells += [own.text(before) if node.is_leaf else "–", value_cell(own, np.nan if now is None else now)]
        rows.append(Row(cells))
    kind = "accuracy" if not outcome else "mean" if outcome.label is None else "rate"
    where = words.text(f"groups.columns.{context.evaluation.method}")
    size = "test_weight" if context.evaluation_is_weighted else "test_rows"
    headings = [
        Heading(context.title("leaf"), "label"),
        Heading(context.title("premise"), "text"),
        Heading(words.text(f"groups.columns.{size}", where=where)),
        *(
            Heading(context.text(f"shift.columns.{key}", where=each), ems=5)
            for key in ("share", kind)
            for each in (context.text("shift.training"), where)
        ),
    ]
    subject = (
        record.schema.target.name
        if record.positive_class is None
        else record.schema.classes[record.positive_class]
    )
    intro = [
        context.phrase(f"shift.leaves.{kind}", subject=quoted(subject, words)),
        context.phrase(f"shift.psi.{_size_of_shift(context, test)}", psi=fixed(test.psi)),
    ]
    notes: list[Text] = [context.phrase("shift.psi.meaning")]
    if left := len(largest) - len(rows):
        notes.append(
            context.phrase("shift.more_leaves", count=weight(left), command=code("gaintree evaluate --json"))
        )
    table = Table("shift", headings, rows, [words.sentences(notes)])
    return Part(context.text("shift.leaves.heading"), words.sentences(intro), table)


def _columns(context: ReportContext, test: TestTable) -> Part:
    def change(name: str) -> tuple[int, float]:
        then, now = test.missing.get(name, (0, 0))
        return -test.unseen.get(name, 0), -abs(now - then)

    names = sorted(test.unseen | test.missing, key=change)
    rows = [
        Row([name, weight(test.unseen.get(name, 0)), *map(share_cell, test.missing.get(name, (0, 0)))])
        for name in names[: shown_count(len(names), context.limits.columns)]
    ]
    titles = (context.text(f"shift.columns.{key}") for key in ("unseen", "missing_then", "missing_now"))
    headings = [Heading(context.title("attribute"), "text"), *(Heading(title, ems=12) for title in titles)]
    left = len(names) - len(rows)
    notes: list[Text] = [context.phrase("shift.more_columns", count=weight(left))] if left else []
    table = Table("shift", headings, rows, notes)
    return Part(context.text("shift.cells.heading"), context.phrase("shift.cells.intro"), table)


def group_parts(context: ReportContext) -> list[Part]:
    """The measures for each value of the column that --by names."""
    evaluation = context.evaluation
    if not (evaluation and (test := evaluation.test_table) and test.by):
        return []
    whole = _measures(context, evaluation)
    keys = [key for key, text in whole.items() if text != "–"]
    rows = []
    for group in test.groups:
        measures = _measures(context, group.evaluation)
        value = context.text("shift.by.missing") if group.value is None else shorten(group.value, 60)
        rows.append(Row([value, *(measures[key] for key in keys)]))
    rows.append(Row([context.words.text("groups.everything"), *(whole[key] for key in keys)], "chosen"))
    weighted = context.evaluation_is_weighted
    titles = (context.text(f"measures.{key}.name", weighted=weighted) for key in keys)
    headings = [Heading(shorten(test.by, 30), "text"), *(Heading(title, ems=5.5) for title in titles)]
    heading = context.text("shift.by.heading", column=shorten(test.by, 30))
    return [Part(heading, context.phrase("shift.by.intro"), Table("shift", headings, rows))]


def _measures(context: ReportContext, evaluation: AnyEvaluation) -> dict[str, str]:
    def number(value: float | None, places: int = 3) -> str:
        return "–" if value is None else fixed(value, places)

    found = {"rows": weight(evaluation.unweighted_rows or evaluation.rows)}
    if not isinstance(evaluation, Evaluation):
        errors = {"rmse": evaluation.rmse, "mae": evaluation.mae, "baseline_rmse": evaluation.baseline_rmse}
        found |= {key: target_text(context.record, value) for key, value in errors.items()}
        return found | {"r2": number(evaluation.r2)}
    auc, label = evaluation.auc, context.record.positive_class
    if label is not None:
        score = evaluation.classes[label]
        auc = score.auc
        found["rate"] = share_cell(score.rows / evaluation.rows)
    return found | {
        "accuracy": share_cell(evaluation.accuracy.value),
        "interval": f"{share_cell(evaluation.accuracy.low)} – {share_cell(evaluation.accuracy.high)}",
        "baseline": share_cell(evaluation.baseline),
        "balanced": share_cell(evaluation.balanced_accuracy),
        "auc": number(auc),
        "cost": number(evaluation.cost),
    }
