"""How good the tree is: its accuracy beside that of simpler trees, and its errors by class."""

from dataclasses import dataclass, replace

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.nodes import Node
from gaintree.model.study import Accuracy, ClassScore, Evaluation
from gaintree.reporting.charts import confusion_chart, shade
from gaintree.reporting.parts import (
    PAGE_EMS,
    Bar,
    Cell,
    Heading,
    Picture,
    Row,
    Shaded,
    Table,
    Text,
    ems,
)
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.summary import FINDINGS_ON_PAGE_ONE, Callout, findings
from gaintree.reporting.view_layout import commonest_classes
from gaintree.views.size_columns import size_keys
from gaintree.views.table_view import RowStyle, shown_count
from gaintree.wording.amounts import amount_text
from gaintree.wording.formatting import share_cell, weight
from gaintree.wording.phrases import Phrase
from gaintree.wording.weight_text import evaluation_is_weighted, unweighted_accuracy

MATRIX_AS_TABLE = 6
MATRIX_AS_CHART = 30
LONGEST_HEADING = 14


@dataclass(frozen=True, kw_only=True)
class Quality:
    intro: Phrase
    accuracy: Table
    matrix_intro: Phrase
    matrix: Picture | None
    """Where the classes are too many, or their names too long, for `classes` to hold the matrix."""
    classes: Table
    findings: list[Callout]
    """Those that page one had no room for."""


def quality(context: ReportContext) -> Quality | None:
    if not (context.study and (evaluation := context.study.evaluation)):
        return None
    size = len(context.classes)
    counts = np.zeros((size, size))
    for true, guess, rows in evaluation.confusion:
        counts[true, guess] = rows
    weighted, words = evaluation_is_weighted(evaluation, context.record.schema), context.words
    intro: list[Phrase | None] = [
        context.phrase(
            f"evaluation.{evaluation.method}",
            folds=evaluation.folds,
            rows=amount_text(evaluation.rows, weighted, words, evaluation.unweighted_rows),
            name=evaluation.test_name or context.text("evaluation.test_table"),
        )
    ]
    if unknown := evaluation.unknown_class_rows:
        intro.append(context.phrase("evaluation.unknown", rows=amount_text(unknown, weighted, words)))
    if weighted:
        intro.append(context.phrase("evaluation.by_weight"))
    intro.append(unweighted_accuracy(evaluation, context.record.schema, words))
    matrix = _matrix(context, evaluation, counts)
    chart = confusion_chart(context, counts) if not matrix and size <= MATRIX_AS_CHART else None
    classes = matrix or _by_class(context, evaluation, counts)
    reading, scores = (
        context.phrase("evaluation.matrix", weighted=weighted),
        context.phrase("evaluation.scores"),
    )
    if chart:  # It comes between the introduction and the table, so the table gets its own note.
        matrix_intro, classes = reading, replace(classes, notes=[scores, *classes.notes])
    else:
        matrix_intro = words.sentences([reading if matrix else None, scores])
    return Quality(
        intro=context.words.sentences(intro),
        accuracy=_accuracy(context, evaluation),
        matrix_intro=matrix_intro,
        matrix=chart,
        classes=classes,
        findings=findings(context)[FINDINGS_ON_PAGE_ONE:],
    )


def _accuracy(context: ReportContext, evaluation: Evaluation) -> Table:
    def row(key: str, leaves: int, score: Accuracy | float, style: RowStyle = "") -> Row:
        value = score.value if isinstance(score, Accuracy) else score
        span = f"{share_cell(score.low)} – {share_cell(score.high)}" if isinstance(score, Accuracy) else ""
        label = context.text(f"evaluation.who.{key}", label=Node(context.record, 0).prediction)
        cells: list[Cell] = [label, weight(leaves), share_cell(value), Bar(((value, None),)), span]
        return Row(cells, style)

    own = "validation" if evaluation.method == "validation" else "own"
    rows = [row(own, context.record.leaf_count, evaluation.accuracy, "chosen")]
    if context.study and (free := context.study.what_if) and free.accuracy:
        rows.append(row("free", free.leaves, free.accuracy))
    if other := evaluation.alternative:
        rows.append(row("c45", other.leaves, other.accuracy))
    rows.append(row("baseline", 1, evaluation.baseline))
    rows.append(row("training", context.record.leaf_count, evaluation.training_accuracy, "quiet"))
    headings = [
        Heading("", "text"),
        Heading(context.title("leaves"), ems=5),
        Heading(context.title("accuracy", evaluation_is_weighted(evaluation, context.record.schema)), ems=7),
        Heading("", "graphic", 20),
        Heading(context.title("interval")),
    ]
    return Table("accuracy", headings, rows)


def _scores(score: ClassScore) -> list[str]:
    sizes = [weight(size) for size in (score.unweighted_rows, score.rows) if size is not None]
    return [*sizes, share_cell(score.precision), share_cell(score.recall)]


def _score_headings(context: ReportContext, evaluation: Evaluation) -> list[Heading]:
    weighted = evaluation_is_weighted(evaluation, context.record.schema)
    keys = size_keys(weighted, has_real_rows=evaluation.unweighted_rows is not None)
    return [Heading(context.title(key, weighted), ems=5.5) for key in (*keys, "precision", "recall")]


def _matrix(context: ReportContext, evaluation: Evaluation, counts: Floats) -> Table | None:
    """None if it would not fit the page."""
    if len(counts) > MATRIX_AS_TABLE or max(ems(each.name) for each in context.classes) > LONGEST_HEADING:
        return None

    def cell(true: int, guess: int) -> Cell:
        count = counts[true, guess]
        return Shaded(weight(count), shade(counts[true], guess), true == guess) if count else "0"

    rows = [
        Row([label, *(cell(true, guess) for guess in range(len(counts))), *_scores(evaluation.classes[true])])
        for true, label in enumerate(context.classes)
    ]
    guesses = [Heading(label.name, ems=min(6.5, 30 / len(counts))) for label in context.classes]
    table = Table(
        "matrix",
        [Heading(context.title("true"), "label", 16), *guesses, *_score_headings(context, evaluation)],
        rows,
    )
    return table if table.narrowest <= PAGE_EMS else None


def _by_class(context: ReportContext, evaluation: Evaluation, counts: Floats) -> Table:
    scores = evaluation.classes
    order = np.argsort([-score.rows for score in scores], kind="stable")
    shown = sorted(order[: shown_count(len(order), context.limits.classes)].tolist())
    errors = counts - np.diag(counts.diagonal())
    rows = [
        Row([context.classes[at], *_scores(scores[at]), commonest_classes(context, errors[at], 2)])
        for at in shown
    ]
    headings = [
        Heading(context.title("true"), "label", 26),
        *_score_headings(context, evaluation),
        Heading(context.title("mistaken", evaluation_is_weighted(evaluation, context.record.schema)), "text"),
    ]
    left = len(scores) - len(shown)
    notes: list[Text] = [context.phrase("evaluation.more_classes", count=weight(left))] if left else []
    return Table("classes", headings, rows, notes)
