"""How well the tree predicts, as page one gives it: a sentence or two, and the key figures."""

from dataclasses import dataclass

import numpy as np

from gaintree.model.measures import majority
from gaintree.model.nodes import Node
from gaintree.model.settings import TIE
from gaintree.model.study import Accuracy, ClassScore, Evaluation, RegressionEvaluation
from gaintree.reporting.parts import shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.handout import with_empty_branches
from gaintree.views.outcomes import Outcome, target_text
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase
from gaintree.wording.weight_text import unweighted_accuracy

USEFUL_AUC, GOOD_AUC = 0.6, 0.7
TAKEN_SHARES = (0.05, 0.1, 0.2, 0.3, 0.5)
LONGEST_LABEL = 14
"""In ems, of a class in the label of a key figure."""


@dataclass(frozen=True)
class KeyFigure:
    value: str
    label: str
    main: bool = False


def positive_score(context: ReportContext) -> ClassScore | None:
    """How the positive class of a real table was ranked, if that was measured."""
    evaluation, label = context.evaluation, context.record.positive_class
    if context.is_textbook or not context.record.split_count:
        return None
    if label is None or not isinstance(evaluation, Evaluation):
        return None
    return evaluation.classes[label] if evaluation.classes[label].auc is not None else None


def commonest_name(context: ReportContext) -> str:
    return context.classes[context.record.commonest_class].name


def cheapest_name(context: ReportContext) -> str:
    return str(Node(context.record, 0).prediction)


def positive_name(context: ReportContext) -> str:
    assert context.record.positive_class is not None
    return shorten(context.classes[context.record.positive_class].name, LONGEST_LABEL)


def first_rows(score: ClassScore, rows: float) -> tuple[float, float]:
    """A round share of the rows that could just hold the whole class, and how much of the class it finds."""
    taken = next((share for share in TAKEN_SHARES if share >= score.rows / rows), TAKEN_SHARES[-1])
    return taken, float(np.interp(taken, *np.transpose(score.gains)))


def skill_sentences(context: ReportContext) -> list[Phrase | None]:
    evaluation, words = context.evaluation, context.words
    if not evaluation:
        return [context.phrase("answer.unmeasured")]
    where = context.text(f"answer.where.{context.tested_rows}")
    if isinstance(evaluation, RegressionEvaluation):
        return [_errors(context, evaluation, where)]
    sentences: list[Phrase | None] = []
    comparison = _comparison(evaluation.accuracy, evaluation.baseline)
    score = positive_score(context)
    auc = score.auc if score and score.auc else 0.0
    # A tree that ranks well is useful even if it seldom predicts the rare class, and so ties with a constant.
    ranking_says_enough = auc >= GOOD_AUC and comparison != "worse" and not context.record.schema.weighted
    if score and score.auc is not None:
        key = "answer.ranks_well" if auc >= USEFUL_AUC else "answer.ranks_poorly"
        label = quoted(positive_name(context), words)
        sentences.append(
            context.phrase(
                key, where=where, label=label, share=percent(score.auc, 0), auc=fixed(score.auc, 2)
            )
        )
        where = context.text("answer.where.same")
    if evaluation.cost is not None and evaluation.baseline_cost is not None:
        sentences.append(
            context.phrase(
                "answer.cheaper" if evaluation.cost < evaluation.baseline_cost else "answer.not_cheaper",
                where=where,
                cost=fixed(evaluation.cost),
                baseline=fixed(evaluation.baseline_cost),
                label=quoted(cheapest_name(context), words),
            )
        )
    elif not ranking_says_enough:
        sentences.append(_accuracy(context, evaluation, comparison, where))
    return [*sentences, unweighted_accuracy(evaluation, context.record.schema, words)]


def cost_rule(context: ReportContext) -> Phrase | None:
    """What the costs are, and how they turn a rate into a decision."""
    costs, words, label = context.record.settings.class_costs, context.words, context.record.positive_class
    if not costs:
        return None
    if len(costs) != 2 or label is None:
        dearest = int(majority(np.array(costs)))
        name = quoted(context.classes[dearest].name, words)
        return context.phrase("costs.classes", label=name, cost=weight(costs[dearest]))
    nodes, rows = context.record.nodes, Outcome(context.record, label).real_rows
    predicts_it = (nodes.attribute < 0) & (nodes.prediction == label)
    return context.phrase(
        "costs.two",
        label=quoted(positive_name(context), words),
        other=quoted(shorten(context.classes[1 - label].name, LONGEST_LABEL), words),
        cost=weight(costs[label]),
        other_cost=weight(costs[1 - label]),
        rate=percent(costs[1 - label] / sum(costs)),
        share=percent(rows[predicts_it].sum() / rows[0], 0),
    )


def _comparison(accuracy: Accuracy, baseline: float) -> str:
    """The key of the sentence that compares the tree with always naming the majority class."""
    if accuracy.low > baseline:
        return "better"
    if accuracy.high < baseline - TIE:
        return "worse"
    if abs(accuracy.value - baseline) <= TIE:
        return "equal"
    return "slightly_better" if accuracy.value > baseline else "slightly_worse"


def _accuracy(context: ReportContext, evaluation: Evaluation, comparison: str, where: str) -> Phrase:
    accuracy, weighted = evaluation.accuracy, context.evaluation_is_weighted
    return context.phrase(
        f"answer.{comparison if context.record.split_count else 'single_leaf'}",
        where=where,
        result=context.text("answer.result", weighted=weighted, accuracy=percent(accuracy.value)),
        interval=context.text("interval", low=percent(accuracy.low), high=percent(accuracy.high)),
        baseline=percent(evaluation.baseline),
        label=quoted(commonest_name(context), context.words),
    )


def _errors(context: ReportContext, evaluation: RegressionEvaluation, where: str) -> Phrase:
    return context.phrase(
        "answer.closer" if evaluation.mae < evaluation.baseline_mae else "answer.not_closer",
        where=where,
        error=target_text(context.record, evaluation.mae),
        baseline=target_text(context.record, evaluation.baseline_mae),
    )


def key_figures(context: ReportContext) -> list[KeyFigure]:
    record, evaluation = context.record, context.evaluation
    sizes = {"splits": record.split_count, "leaves": record.leaf_count, "depth": record.depth}
    figures = {
        key: KeyFigure(weight(count), context.text(f"summary.{key}", count=count))
        for key, count in sizes.items()
    }
    if empty := len(with_empty_branches(context)):
        figures["leaves"] = KeyFigure(
            weight(record.leaf_count + empty), context.text("summary.with_empty", count=empty)
        )
    if not evaluation:
        return list(figures.values())
    if isinstance(evaluation, RegressionEvaluation):
        return [*_regression_figures(context, evaluation), figures["leaves"]]
    if not context.is_textbook:
        return [*_class_figures(context, evaluation), figures["leaves"]]
    weighted = context.evaluation_is_weighted
    how = context.text(f"summary.accuracy.{evaluation.method}", weighted=weighted)
    return [
        *figures.values(),
        KeyFigure(percent(evaluation.accuracy.value), how, main=True),
        KeyFigure(percent(evaluation.baseline), context.text("summary.baseline", weighted=weighted)),
        KeyFigure(percent(evaluation.training_accuracy), context.text("summary.training")),
    ]


def _class_figures(context: ReportContext, evaluation: Evaluation) -> list[KeyFigure]:
    figures: list[KeyFigure] = []

    def add(key: str, value: str, label: str = "", **fields: object) -> None:
        fields |= {"weighted": context.evaluation_is_weighted, "label": shorten(label, LONGEST_LABEL)}
        figures.append(KeyFigure(value, context.text(f"figures.{key}", **fields), main=not figures))

    if evaluation.cost is not None and evaluation.baseline_cost is not None:
        add("cost", fixed(evaluation.cost), cheapest_name(context), baseline=fixed(evaluation.baseline_cost))
    if (score := positive_score(context)) and score.auc is not None:
        add("auc", fixed(score.auc, 2))
        if evaluation.cost is not None and score.recall is not None:
            # With costs, accuracy is not what the tree aims at.
            add(
                "recall",
                percent(score.recall, 0),
                positive_name(context),
                precision=percent(score.precision or 0, 0),
            )
            return figures
        taken, share = first_rows(score, evaluation.rows)
        add("found", percent(share, 0), positive_name(context), taken=percent(taken))
    add(
        "accuracy",
        percent(evaluation.accuracy.value),
        commonest_name(context),
        baseline=percent(evaluation.baseline),
    )
    if not score and evaluation.balanced_accuracy is not None:
        add("balanced", percent(evaluation.balanced_accuracy))
    if not score and evaluation.auc is not None:
        add("auc", fixed(evaluation.auc, 2))
    return figures


def _regression_figures(context: ReportContext, evaluation: RegressionEvaluation) -> list[KeyFigure]:
    errors = {
        "rmse": (evaluation.rmse, evaluation.baseline_rmse),
        "mae": (evaluation.mae, evaluation.baseline_mae),
    }
    figures = [
        KeyFigure(
            target_text(context.record, own),
            context.text(f"figures.{key}", baseline=target_text(context.record, baseline)),
        )
        for key, (own, baseline) in errors.items()
    ]
    if evaluation.r2 is not None:
        figures.insert(0, KeyFigure(fixed(evaluation.r2, 2), context.text("figures.r2"), main=True))
    return figures
