"""How well a tree classifies rows that it has not seen, beside the majority class and pruned C4.5."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from math import sqrt

import numpy as np
from msgspec import structs

from gaintree.learn.learner import Learner
from gaintree.learn.predict import Router
from gaintree.learn.prune.folds import count_folds, independent_rows, row_folds
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.settings import PRESETS
from gaintree.model.study import Accuracy, Alternative, ClassScore, Evaluation, EvaluationMethod
from gaintree.runtime.progress import announce

Z = 1.959963984540054
HOLD_OUT_FROM = 100_000
"""With this many rows one fold measures accuracy to well under a point, so the others are not run."""

AS_GOOD = 0.005
FAR_SMALLER = 0.5
FEW_LEAVES = 12

Refit = Callable[[Floats, Ints], Ints]
"""For an imported tree: has its own library grow it again on some weights, and classify the given rows."""


@dataclass(frozen=True)
class EvaluationPlan:
    """How a tree is put to the test: on a test table, or else on folds of its own table."""

    learner: Learner
    test: Dataset | None
    folds: int
    refit: Refit | None = None

    @property
    def fold_count(self) -> int:
        training = self.learner.training
        cases = int(training.weights.sum()) if self._deals_counts else len(training.labels)
        return 0 if self.test else min(self.folds, cases)

    @property
    def fold_fits(self) -> int:
        if self.fold_count < 2:
            return 0
        return 1 if len(self.learner.training.labels) >= HOLD_OUT_FROM else self.fold_count

    @property
    def method(self) -> EvaluationMethod:
        if not self.test:
            return "hold-out" if self.fold_fits == 1 else "cross-validation"
        validation = self.learner.validation
        return "validation" if validation and _have_same_rows(self.test, validation) else "test"

    @property
    def is_weighted(self) -> bool:
        """A test table need not have the weights that the tree was grown with."""
        if self.test is None:
            return self.learner.training.dataset.schema.weighted
        weights = self.test.weights
        return weights is not None and (self.test.schema.weighted or bool((weights % 1).any()))

    @property
    def _deals_counts(self) -> bool:
        return self.learner.training.weights_are_counts and not self.refit

    def run(self, learner: Learner, record: Record) -> "Outcome":
        training = learner.training
        if self.test:
            guesses = Router(record, self.test).classes()
            return Outcome(self.test.labels, guesses, self.test.row_weights(), not self.is_weighted)
        deal = count_folds if self._deals_counts else row_folds
        folds = deal(training, training.weights, self.fold_count, learner.settings.seed)
        parts = []
        for number, (kept, held) in enumerate(islice(folds, self.fold_fits), 1):
            announce(f"Evaluating {learner.settings.algorithm}: fold {number} of {self.fold_fits}")
            rows = training.canonical_order[held[training.canonical_order] > 0]
            if self.refit and record.settings.imported:
                guesses = self.refit(kept, rows)
            else:
                guesses = Router(learner.fit_rows(kept), training.dataset, rows).classes()
            parts.append((training.labels[rows], guesses, held[rows]))
        labels, guesses, weights = map(np.concatenate, zip(*parts, strict=True))
        return Outcome(labels, guesses, weights, not self.is_weighted)


def _have_same_rows(one: Dataset, other: Dataset) -> bool:
    """In any order."""

    def in_order(dataset: Dataset) -> Floats:
        cells = np.array([*dataset.columns, dataset.labels], float)
        return cells[:, np.lexsort(cells)]

    return len(one) == len(other) and np.array_equal(in_order(one), in_order(other), equal_nan=True)


@dataclass(frozen=True)
class Outcome:
    """The true and the predicted class of each row that was tested."""

    labels: Ints
    guesses: Ints
    weights: Floats
    weights_are_counts: bool = True

    @property
    def right(self) -> Floats:
        return np.where(self.labels == self.guesses, 1.0, 0.0)

    @property
    def cases(self) -> float:
        return independent_rows(self.weights, self.weights_are_counts)

    def mean(self, values: Floats) -> float:
        return float((values * self.weights).sum() / self.weights.sum())

    @property
    def accuracy(self) -> Accuracy:
        """With Wilson's interval."""
        value, slack = self.mean(self.right), Z * Z / self.cases
        centre = (value + slack / 2) / (1 + slack)
        reach = sqrt(slack * max(value * (1 - value), 0) + slack * slack / 4) / (1 + slack)
        return Accuracy(value=value, low=max(centre - reach, 0.0), high=min(centre + reach, 1.0))


def tries_c45(plan: EvaluationPlan) -> bool:
    """Only where the comparison is fair.

    A weighted tree aims at something that an unweighted test does not measure, and a tree that was pruned
    against the test rows has an advantage on them.
    """
    settings = plan.learner.settings
    if settings.algorithm == "c45" and settings.prune == "error-based":
        return False
    return plan.method != "validation" and plan.is_weighted == plan.learner.training.dataset.schema.weighted


def evaluate(plan: EvaluationPlan, record: Record) -> Evaluation | None:
    if not (plan.test or plan.fold_fits):
        return None
    training = plan.learner.training
    outcome = plan.run(plan.learner, record)
    on_training = Outcome(training.labels, Router(record, training.dataset).classes(), training.weights)
    known = outcome.labels >= 0
    table = np.zeros((training.classes, training.classes))
    np.add.at(table, (outcome.labels[known], outcome.guesses[known]), outcome.weights[known])
    guessed = np.bincount(outcome.guesses, outcome.weights, training.classes)
    real_rows = np.bincount(outcome.labels[known], minlength=training.classes).tolist()
    sums = np.column_stack([table.diagonal(), table.sum(axis=1), guessed]).tolist()
    return Evaluation(
        method=plan.method,
        folds=plan.fold_count or None,
        test_name=plan.test.provenance.name if plan.test else None,
        rows=float(outcome.weights.sum()),
        accuracy=outcome.accuracy,
        training_accuracy=on_training.accuracy.value,
        baseline=outcome.mean((outcome.labels == record.nodes.prediction[0]).astype(float)),
        confusion=tuple(
            (int(true), int(guess), float(table[true, guess])) for true, guess in np.argwhere(table)
        ),
        classes=tuple(
            ClassScore(
                rows=rows,
                precision=hits / named if named else None,
                recall=hits / rows if rows else None,
                unweighted_rows=real if plan.is_weighted else None,
            )
            for (hits, rows, named), real in zip(sums, real_rows, strict=True)
        ),
        unknown_class_rows=float(outcome.weights[~known].sum()),
        alternative=_alternative(plan, record, outcome) if tries_c45(plan) else None,
        unweighted_rows=len(outcome.labels) if plan.is_weighted else None,
        unweighted_accuracy=float(outcome.right.mean()) if plan.is_weighted else None,
    )


def _alternative(plan: EvaluationPlan, record: Record, own: Outcome) -> Alternative:
    settings = structs.replace(PRESETS["c45"], seed=record.settings.seed, tie_order=record.settings.tie_order)
    learner = Learner(plan.learner.training, settings)
    pruned = learner.fit_rows(learner.training.weights)
    theirs = plan.run(learner, pruned)
    # Both trees classify the same rows, so the rows on which they differ decide.
    ahead = theirs.right - own.right
    lead = own.mean(ahead)
    error = sqrt(max(own.mean(ahead * ahead) - lead * lead, 0) / own.cases)
    better = lead > max(Z * error + 1 / own.cases, AS_GOOD)
    smaller = lead >= -AS_GOOD and max(FEW_LEAVES, pruned.leaf_count / FAR_SMALLER) <= record.leaf_count
    return Alternative(
        accuracy=theirs.accuracy,
        leaves=pruned.leaf_count,
        verdict="better" if better else "smaller" if smaller else None,
    )
