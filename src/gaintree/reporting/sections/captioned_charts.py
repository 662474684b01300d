"""The charts of the evaluation and of page one, each with the words that explain it."""

from dataclasses import dataclass

from gaintree.model.study import RegressionEvaluation
from gaintree.reporting.evaluation_charts import (
    calibration_chart,
    gains_chart,
    importance_chart,
    prediction_chart,
)
from gaintree.reporting.parts import Picture, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.skill import first_rows, positive_name, positive_score
from gaintree.wording.formatting import percent
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase

LONGEST_TARGET = 20


@dataclass(frozen=True)
class Chart:
    picture: Picture
    caption: Phrase


def opening_charts(context: ReportContext) -> list[Chart]:
    """For page one of a PDF, where the tree does not fit on it."""
    target = quoted(shorten(context.record.schema.target.name, LONGEST_TARGET), context.words)
    first = evaluation_charts(context)[:1]
    importance = Chart(
        importance_chart(context, full_height=bool(first)),
        context.phrase("charts.importance.caption", target=target),
    )
    return [*first, importance]


def evaluation_charts(context: ReportContext) -> list[Chart]:
    evaluation = context.evaluation
    if isinstance(evaluation, RegressionEvaluation):
        target = shorten(context.record.schema.target.name, LONGEST_TARGET)
        return [
            Chart(
                prediction_chart(context, evaluation.bins, target),
                context.phrase("charts.prediction.caption"),
            )
        ]
    if not (evaluation and (score := positive_score(context))):
        return []
    name, (taken, share) = positive_name(context), first_rows(score, evaluation.rows)
    label = quoted(name, context.words)
    row_weight = evaluation.rows / (evaluation.unweighted_rows or evaluation.rows)
    return [
        Chart(
            gains_chart(context, score, name, (taken, share)),
            context.phrase(
                "charts.gains.caption", label=label, taken=percent(taken), share=percent(share, 0)
            ),
        ),
        Chart(
            calibration_chart(context, score, name, row_weight),
            context.phrase("charts.calibration.caption", label=label),
        ),
    ]
