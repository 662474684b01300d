"""How well a tree predicts, in sentences."""

from collections.abc import Iterator
from math import sqrt

from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, Evaluation, RegressionEvaluation, WhatIf
from gaintree.wording.formatting import fixed, percent, significant, weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase
from gaintree.wording.weight_text import evaluation_is_weighted, unweighted_accuracy
from gaintree.wording.words import Words

MODERATE_PSI, LARGE_PSI = 0.1, 0.25


def evaluation_sentences(record: Record, evaluation: AnyEvaluation, words: Words) -> list[Phrase]:
    """One for each measure, with what a constant answer would score."""
    method = words.text(f"audit.method.{evaluation.method}", folds=evaluation.folds)
    if isinstance(evaluation, RegressionEvaluation):
        return list(_for_numbers(record, evaluation, method, words))
    return list(_for_classes(record, evaluation, method, words))


def shown_auc(record: Record, evaluation: Evaluation) -> float | None:
    """That of the positive class if there is one, and otherwise the average of the classes."""
    label = record.positive_class
    return evaluation.auc if label is None else evaluation.classes[label].auc


def _for_classes(record: Record, evaluation: Evaluation, method: str, words: Words) -> Iterator[Phrase]:
    schema, accuracy = record.schema, evaluation.accuracy
    yield words.phrase(
        "audit.accuracy",
        weighted=evaluation_is_weighted(evaluation, schema),
        value=percent(accuracy.value),
        low=percent(accuracy.low),
        high=percent(accuracy.high),
        method=method,
        baseline=percent(evaluation.baseline),
    )
    if note := unweighted_accuracy(evaluation, schema, words):
        yield note
    if evaluation.balanced_accuracy is not None:
        yield words.phrase("audit.balanced_accuracy", value=percent(evaluation.balanced_accuracy))
    if (auc := shown_auc(record, evaluation)) is not None:
        label = record.positive_class
        yield words.phrase(
            "audit.auc.average" if label is None else "audit.auc.positive",
            value=fixed(auc),
            share=percent(auc),
            label="" if label is None else quoted(schema.classes[label], words),
        )
    if evaluation.cost is not None and evaluation.baseline_cost is not None:
        yield words.phrase(
            "audit.cost", value=significant(evaluation.cost), baseline=significant(evaluation.baseline_cost)
        )


def _for_numbers(
    record: Record, evaluation: RegressionEvaluation, method: str, words: Words
) -> Iterator[Phrase]:
    yield words.phrase(
        "audit.errors",
        weighted=evaluation_is_weighted(evaluation, record.schema),
        method=method,
        rmse=significant(evaluation.rmse),
        mae=significant(evaluation.mae),
        baseline_rmse=significant(evaluation.baseline_rmse),
        baseline_mae=significant(evaluation.baseline_mae),
    )
    if (r2 := evaluation.r2) is not None:
        yield words.phrase(
            "audit.r2.positive" if r2 > 0 else "audit.r2.none", value=fixed(r2), share=percent(r2)
        )


def costs_sentence(record: Record, words: Words) -> Phrase | None:
    costs = zip(record.schema.classes, record.settings.class_costs, strict=False)
    prices = [
        words.phrase("audit.price", label=quoted(label, words), cost=significant(cost))
        for label, cost in costs
        if cost != 1
    ]
    if not prices:
        return None
    if len(prices) < len(record.schema.classes):
        prices.append(words.phrase("audit.other_prices"))
    return words.phrase("audit.prices", prices=words.listing(prices, "comma"))


def what_if_sentence(record: Record, what_if: WhatIf, words: Words) -> Phrase:
    """The tree that would have grown without --force."""
    score = None
    if what_if.accuracy:
        score = percent(what_if.accuracy.value)
    elif what_if.rmse is not None:
        score = significant(what_if.rmse)
    return words.phrase(
        "audit.what_if" if score else "audit.what_if_untested",
        regression=record.schema.is_regression,
        leaves=words.text("common.leaves", count=weight(what_if.leaves)),
        depth=what_if.depth,
        accuracy=score,
        changed=words.text(
            "common.share_of_rows", weighted=record.schema.weighted, share=percent(what_if.changed)
        ),
    )


def psi_sentence(record: Record, evaluation: AnyEvaluation, words: Words) -> Phrase:
    """How far the leaves' shares of the test rows are from their shares of the training rows."""
    test = evaluation.test_table
    assert test is not None
    # Two samples of one population have a PSI too: about (1/n + 1/m) times a chi-squared variable.
    freedom = max(len(test.leaves) - 1, 1)
    scale = record.schema.row_weight / record.rows[0] + 1 / (evaluation.unweighted_rows or evaluation.rows)
    if test.psi < MODERATE_PSI:
        size = "small"
    elif test.psi < scale * (freedom + 2 * sqrt(2 * freedom)):
        size = "chance"
    else:
        size = "moderate" if test.psi < LARGE_PSI else "large"
    meaning = words.phrase(
        "new_rows.psi.meaning", psi=fixed(test.psi), moderate=MODERATE_PSI, large=LARGE_PSI
    )
    return words.sentences([words.phrase(f"new_rows.psi.{size}"), meaning])
