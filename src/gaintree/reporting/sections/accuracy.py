"""How good the tree is: its errors beside those of a constant, how it ranks rows, and its errors by class."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.study import Accuracy, AnyEvaluation, ClassScore, Evaluation, RegressionEvaluation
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
from gaintree.reporting.sections.captioned_charts import Chart, evaluation_charts
from gaintree.reporting.sections.handout import with_empty_branches
from gaintree.reporting.sections.shift import Part, shift_parts
from gaintree.reporting.sections.skill import (
    cheapest_name,
    commonest_name,
    positive_name,
    positive_score,
)
from gaintree.reporting.sections.summary import Callout, findings
from gaintree.reporting.view_layout import commonest_classes
from gaintree.views.outcomes import target_text
from gaintree.views.size_columns import size_keys, size_texts
from gaintree.views.table_view import RowStyle, shown_count
from gaintree.wording.amounts import amount_text
from gaintree.wording.formatting import fixed, share_cell, weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase
from gaintree.wording.weight_text import unweighted_accuracy

MATRIX_AS_TABLE = 6
MATRIX_AS_CHART = 30
LONGEST_HEADING = 14


@dataclass(frozen=True, kw_only=True)
class Quality:
    intro: Phrase
    accuracy: Table
    """The tree beside simpler ones. For regression it holds their errors."""
    measures: Table | None = None
    charts: list[Chart]
    matrix_intro: Text = ""
    matrix: Picture | None = None
    """Where the classes are too many, or their names too long, for `classes` to hold the matrix."""
    classes: Table | None = None
    test_parts: list[Part]
    findings: list[Callout]
    """Those that page one had no room for."""


def quality(context: ReportContext) -> Quality | None:
    if not (evaluation := context.evaluation):
        return None
    shared: dict[str, Any] = {
        "intro": _intro(context, evaluation),
        "charts": evaluation_charts(context),
        "test_parts": shift_parts(context),
        "findings": findings(context)[1],
    }
    if isinstance(evaluation, RegressionEvaluation):
        return Quality(accuracy=_errors(context, evaluation), **shared)
    size = len(context.classes)
    counts = np.zeros((size, size))
    for true, guess, rows in evaluation.confusion:
        counts[true, guess] = rows
    matrix = _matrix(context, evaluation, counts)
    picture = confusion_chart(context, counts) if not matrix and size <= MATRIX_AS_CHART else None
    classes = matrix or _by_class(context, evaluation, counts)
    reading = context.phrase("evaluation.matrix", weighted=context.evaluation_is_weighted)
    scores = context.phrase("evaluation.scores")
    if picture:  # It comes between the introduction and the table, so the table gets its own note.
        matrix_intro, classes = reading, replace(classes, notes=[scores, *classes.notes])
    else:
        matrix_intro = context.words.sentences([reading if matrix else None, scores])
    return Quality(
        accuracy=_accuracy(context, evaluation),
        measures=_measures(context, evaluation),
        matrix_intro=matrix_intro,
        matrix=picture,
        classes=classes,
        **shared,
    )


def _intro(context: ReportContext, evaluation: AnyEvaluation) -> Phrase:
    weighted, words = context.evaluation_is_weighted, context.words
    sentences: list[Phrase | None] = [
        context.phrase(
            f"evaluation.{evaluation.method}",
            folds=evaluation.folds,
            rows=amount_text(evaluation.rows, weighted, words, evaluation.unweighted_rows),
            name=evaluation.test_name or context.text("evaluation.test_table"),
        ),
        context.phrase("evaluation.by_weight") if weighted else None,
    ]
    if isinstance(evaluation, Evaluation):
        if evaluation.cost is not None:
            sentences.append(context.phrase("evaluation.costs"))
        if unknown := evaluation.unknown_class_rows:
            sentences.append(context.phrase("evaluation.unknown", rows=amount_text(unknown, weighted, words)))
        sentences.append(unweighted_accuracy(evaluation, context.record.schema, words))
    return words.sentences(sentences)


def _accuracy(context: ReportContext, evaluation: Evaluation) -> Table:
    def row(key: str, leaves: int, score: Accuracy | float, style: RowStyle = "") -> Row:
        value = score.value if isinstance(score, Accuracy) else score
        span = f"{share_cell(score.low)} – {share_cell(score.high)}" if isinstance(score, Accuracy) else ""
        label = context.text(f"evaluation.who.{key}", label=commonest_name(context))
        cells: list[Cell] = [label, weight(leaves), share_cell(value), Bar(((value, None),)), span]
        return Row(cells, style)

    own_leaves = context.record.leaf_count + len(with_empty_branches(context))
    rows = [row(context.tested_rows, own_leaves, evaluation.accuracy, "chosen")]
    if context.study and (free := context.study.what_if) and free.accuracy:
        rows.append(row("free", free.leaves, free.accuracy))
    rows.append(row("baseline", 1, evaluation.baseline))
    if evaluation.method != "training":
        rows.append(row("training", own_leaves, evaluation.training_accuracy, "quiet"))
    headings = [
        Heading("", "text"),
        Heading(context.title("leaves"), ems=5),
        Heading(context.title("accuracy", context.evaluation_is_weighted), ems=7),
        Heading("", "graphic", 20),
        Heading(context.title("interval")),
    ]
    return Table("accuracy", headings, rows)


def _errors(context: ReportContext, evaluation: RegressionEvaluation) -> Table:
    record, worst = context.record, max(evaluation.rmse, evaluation.baseline_rmse, evaluation.training_rmse)

    def row(key: str, leaves: int, rmse: float, mae: float | None = None, r2: float | None = None) -> Row:
        cells: list[Cell] = [context.text(f"evaluation.who.{key}"), weight(leaves), target_text(record, rmse)]
        cells.append(Bar(((min(rmse / (worst or 1), 1), None),)))
        cells += ["" if mae is None else target_text(record, mae), "" if r2 is None else fixed(r2)]
        return Row(cells)

    own = row(context.tested_rows, record.leaf_count, evaluation.rmse, evaluation.mae, evaluation.r2)
    rows = [replace(own, style="chosen")]
    if context.study and (free := context.study.what_if) and free.rmse is not None:
        rows.append(row("free", free.leaves, free.rmse))
    rows.append(row("mean", 1, evaluation.baseline_rmse, evaluation.baseline_mae))
    if evaluation.method != "training":
        rows.append(replace(row("training", record.leaf_count, evaluation.training_rmse), style="quiet"))
    weighted = context.evaluation_is_weighted
    rmse, mae, r2 = (
        Heading(context.text(f"measures.{key}.name", weighted=weighted), ems=6)
        for key in ("rmse", "mae", "r2")
    )
    headings = [
        Heading("", "text"),
        Heading(context.title("leaves"), ems=5),
        rmse,
        Heading("", "graphic", 14),
        mae,
        r2,
    ]
    return Table("accuracy", headings, rows, [context.phrase("evaluation.errors")])


def _measures(context: ReportContext, evaluation: Evaluation) -> Table | None:
    """What accuracy cannot show. A textbook's table has too few rows for any of it but the cost."""
    rows = []

    def add(key: str, own: str, constant: str, meaning: str = "meaning", **fields: object) -> None:
        name = context.text(f"measures.{key}.name", weighted=context.evaluation_is_weighted)
        rows.append(Row([name, own, constant, context.phrase(f"measures.{key}.{meaning}", **fields)]))

    if evaluation.cost is not None and evaluation.baseline_cost is not None:
        label = quoted(cheapest_name(context), context.words)
        add("cost", fixed(evaluation.cost), fixed(evaluation.baseline_cost), label=label)
    if (score := positive_score(context)) and score.auc is not None:
        add("auc", fixed(score.auc), fixed(0.5), label=quoted(positive_name(context), context.words))
    elif evaluation.auc is not None and not context.is_textbook:
        add("auc", fixed(evaluation.auc), fixed(0.5), "average")
    if evaluation.balanced_accuracy is not None and not context.is_textbook:
        classes = np.count_nonzero(
            [evaluation.unknown_class_rows, *(each.rows for each in evaluation.classes)]
        )
        add("balanced", share_cell(evaluation.balanced_accuracy), share_cell(1 / classes))
    own, constant, meaning = (context.text(f"measures.{key}") for key in ("own", "constant", "meaning"))
    headings = [Heading("", "label"), Heading(own, ems=6), Heading(constant, ems=8), Heading(meaning, "text")]
    return Table("measures", headings, rows) if rows else None


def _scores(score: ClassScore) -> list[str]:
    return [
        *size_texts(score.rows, score.unweighted_rows),
        share_cell(score.precision),
        share_cell(score.recall),
    ]


def _score_headings(context: ReportContext, evaluation: Evaluation) -> list[Heading]:
    weighted = context.evaluation_is_weighted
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
        Heading(context.title("mistaken", context.evaluation_is_weighted), "text"),
    ]
    left = len(scores) - len(shown)
    notes: list[Text] = [context.phrase("evaluation.more_classes", count=weight(left))] if left else []
    return Table("classes", headings, rows, notes)
