"""Measures of predicted classes against the true ones. Each equals scikit-learn's of the same name."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from msgspec import structs

from gaintree.learn.prune.folds import independent_rows
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.measures import majority, wilson_interval
from gaintree.model.record import Record
from gaintree.model.study import (
    Accuracy,
    AnyEvaluation,
    CalibrationBin,
    ClassScore,
    Evaluation,
    EvaluationMethod,
    GroupScore,
)

GAINS_POINTS = 50
CALIBRATION_BINS = 10


@dataclass(frozen=True)
class Predictions:
    labels: Ints
    """The true classes. One that the tree never saw is negative."""
    guesses: Ints
    weights: Floats
    probabilities: dict[int, Floats]
    """By class, for the classes whose ranking is measured."""
    weights_are_counts: bool = True
    folds: Sequence[slice] = (slice(None),)
    """The rows that each tree predicted."""

    def of(self, rows: Flags | slice) -> Self:
        probabilities = {label: each[rows] for label, each in self.probabilities.items()}
        return type(self)(
            self.labels[rows], self.guesses[rows], self.weights[rows], probabilities, self.weights_are_counts
        )

    def mean(self, values: Floats | Flags) -> float:
        return float((values * self.weights).sum() / self.weights.sum())

    @property
    def accuracy(self) -> Accuracy:
        value = self.mean(self.labels == self.guesses)
        low, high = wilson_interval(value, independent_rows(self.weights, self.weights_are_counts))
        return Accuracy(value=value, low=low, high=high)

    @property
    def balanced_accuracy(self) -> float:
        classes = np.maximum(self.labels, -1).astype(np.int64) + 1
        rows = np.bincount(classes, self.weights)
        right = np.bincount(classes, self.weights * (self.labels == self.guesses))
        return float((right[rows > 0] / rows[rows > 0]).mean())

    def auc(self, classes: int) -> float | None:
        """Averaged over the classes that occur; None unless every class's ranking is known."""
        if len(self.probabilities) < classes:
            return None
        areas = [area for label in range(classes) if (area := self.class_auc(label)) is not None]
        return float(np.mean(areas)) if areas else None

    def class_auc(self, label: int) -> float | None:
        """Averaged over the folds. Pooling them would rank rows by which fold they happened to fall in."""
        areas = [area for rows in self.folds if (area := self.of(rows).ranking(label).auc) is not None]
        return float(np.mean(areas)) if areas else None

    def evaluation(self, record: Record, method: EvaluationMethod, training_accuracy: float) -> Evaluation:
        return _evaluation(record, self, method, training_accuracy)

    def ranking(self, label: int) -> "Ranking":
        scores, level = np.unique(self.probabilities[label], return_inverse=True)
        own = np.bincount(level, self.weights * (self.labels == label)).astype(float)
        others = np.bincount(level, self.weights * (self.labels != label)).astype(float)
        return Ranking(scores[::-1], own[::-1], others[::-1])


@dataclass(frozen=True)
class Ranking:
    """For each predicted probability of a class, highest first: the weight of that class and of others."""

    scores: Floats
    own: Floats
    others: Floats

    @property
    def auc(self) -> float | None:
        """How often a row of the class is ranked above another row. A tie counts as half."""
        if not self.own.any() or not self.others.any():
            return None
        own, others = self.own / self.own.sum(), self.others / self.others.sum()
        return float(others @ (own.cumsum() - own / 2))

    @property
    def gains(self) -> tuple[tuple[float, float], ...]:
        if not self.own.any():
            return ()
        taken, found = (
            np.append(0, each.cumsum()) / each.sum() for each in (self.own + self.others, self.own)
        )
        # Both ends of each straight stretch that crosses a step, so that a long one keeps its corners.
        after = taken.searchsorted(np.linspace(0, 1, GAINS_POINTS + 1)).clip(1, len(taken) - 1)
        points = np.unique([0, *(after - 1), *after, len(taken) - 1])
        return tuple(zip(taken[points].tolist(), found[points].tolist(), strict=True))

    @property
    def calibration(self) -> tuple[CalibrationBin, ...]:
        bins = np.linspace(0, 1, CALIBRATION_BINS + 1)[1:-1].searchsorted(self.scores)
        rows = self.own + self.others
        sums = (np.bincount(bins, each).tolist() for each in (rows, rows * self.scores, self.own))
        return tuple(
            CalibrationBin(predicted=predicted / total, observed=own / total, rows=total)
            for total, predicted, own in zip(*sums, strict=True)
            if total
        )


def _evaluation(
    record: Record, found: Predictions, method: EvaluationMethod, training_accuracy: float
) -> Evaluation:
    classes, is_weighted = len(record.schema.classes), not found.weights_are_counts
    known = found.labels >= 0
    confusion = np.zeros((classes, classes))
    np.add.at(confusion, (found.labels[known], found.guesses[known]), found.weights[known])
    predicted = np.bincount(found.guesses, found.weights, classes)
    real_rows = np.bincount(found.labels[known], minlength=classes)

    def class_score(label: int) -> ClassScore:
        rows, right = float(confusion[label].sum()), float(confusion[label, label])
        ranking = found.ranking(label) if label in found.probabilities else None
        return ClassScore(
            rows=rows,
            precision=right / float(predicted[label]) if predicted[label] else None,
            recall=right / rows if rows else None,
            unweighted_rows=int(real_rows[label]) if is_weighted else None,
            auc=found.class_auc(label) if ranking else None,
            gains=ranking.gains if ranking else (),
            calibration=ranking.calibration if ranking else (),
        )

    evaluation = Evaluation(
        method=method,
        rows=float(found.weights.sum()),
        accuracy=found.accuracy,
        training_accuracy=training_accuracy,
        baseline=found.mean(found.labels == record.commonest_class),
        confusion=tuple(
            (int(true), int(guess), float(confusion[true, guess])) for true, guess in np.argwhere(confusion)
        ),
        classes=tuple(map(class_score, range(classes))),
        unknown_class_rows=float(found.weights[~known].sum()),
        unweighted_rows=len(found.labels) if is_weighted else None,
        unweighted_accuracy=float((found.labels == found.guesses).mean()) if is_weighted else None,
        balanced_accuracy=found.balanced_accuracy,
        auc=found.auc(classes),
    )
    return (
        with_costs(evaluation, record.settings.class_costs, record)
        if record.settings.class_costs
        else evaluation
    )


def with_costs(evaluation: AnyEvaluation, costs: tuple[float, ...], record: Record) -> Evaluation:
    """Price the errors. A row of a class that the tree never saw costs 1."""
    assert isinstance(evaluation, Evaluation)
    cheapest = int(majority(record.class_counts[0] * costs))
    own = sum(rows * costs[true] for true, guess, rows in evaluation.confusion if true != guess)
    constant = sum(rows * costs[true] for true, _, rows in evaluation.confusion if true != cheapest)
    table = evaluation.test_table
    if table:
        groups = (GroupScore(each.value, with_costs(each.evaluation, costs, record)) for each in table.groups)
        table = structs.replace(table, groups=tuple(groups))
    return structs.replace(
        evaluation,
        cost=(own + evaluation.unknown_class_rows) / evaluation.rows,
        baseline_cost=(constant + evaluation.unknown_class_rows) / evaluation.rows,
        test_table=table,
    )
