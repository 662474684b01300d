"""How well a tree classes rows that it has not seen, beside the majority class and pruned C4.5."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from math import sqrt

import numpy as np
from msgspec import structs

from gaintree.learn.learner import Learner
from gaintree.learn.predict import Router
from gaintree.learn.prune.folds import count_folds, row_folds
from gaintree.learn.weighing import effective_rows, too_light_for
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.settings import PRESETS
from gaintree.model.study import Accuracy, Alternative, ClassScore, Evaluation
from gaintree.runtime.progress import announce

Z = 1.959963984540054
HOLD_OUT_FROM = 100_000
"""With this many rows one fold measures accuracy to well under a point, so the others are not run."""

AS_GOOD = 0.005
FAR_SMALLER = 0.5
FEW_LEAVES = 12

Refit = Callable[[Floats, Ints], Ints]
"""For someone else's tree: grows it again on the given weights, and classes the given rows."""


@dataclass(frozen=True)
class Trial:
    """Rows that are classed by trees that did not see them: a test table, or the table's own folds."""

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
    def _deals_counts(self) -> bool:
        return self.learner.training.weights_are_counts and not self.refit

    def run(self, learner: Learner, record: Record) -> "Outcome":
        training = learner.training
        if self.test:
            weights = self.test.row_weights()
            counted = self.test.weights is None or (self._deals_counts and not (weights % 1).any())
            return Outcome(self.test.labels, Router(record, self.test).classes(), weights, counted)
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
        return Outcome(labels, guesses, weights, self._deals_counts)


@dataclass(frozen=True)
class Outcome:
    labels: Ints
    guesses: Ints
    weights: Floats
    counted: bool = True

    @property
    def right(self) -> Floats:
        return np.where(self.labels == self.guesses, 1.0, 0.0)

    @property
    def cases(self) -> float:
        return float(self.weights.sum()) if self.counted else effective_rows(self.weights)

    def mean(self, values: Floats) -> float:
        return float((values * self.weights).sum() / self.weights.sum())

    @property
    def accuracy(self) -> Accuracy:
        value, slack = self.mean(self.right), Z * Z / self.cases
        centre = (value + slack / 2) / (1 + slack)
        reach = sqrt(slack * max(value * (1 - value), 0) + slack * slack / 4) / (1 + slack)
        return Accuracy(value=value, low=max(centre - reach, 0.0), high=min(centre + reach, 1.0))


def is_pruned_c45(learner: Learner) -> bool:
    settings = learner.settings
    return settings.algorithm == "c45" and settings.prune == "error-based"


def evaluate(trial: Trial, record: Record) -> Evaluation | None:
    if not (trial.test or trial.fold_fits):
        return None
    training = trial.learner.training
    outcome = trial.run(trial.learner, record)
    on_training = Outcome(training.labels, Router(record, training.dataset).classes(), training.weights)
    known = outcome.labels >= 0
    table = np.zeros((training.classes, training.classes))
    np.add.at(table, (outcome.labels[known], outcome.guesses[known]), outcome.weights[known])
    guessed = np.bincount(outcome.guesses, outcome.weights, training.classes)
    return Evaluation(
        method="test" if trial.test else "hold-out" if trial.fold_fits == 1 else "cross-validation",
        folds=trial.fold_count or None,
        test_name=trial.test.provenance.name if trial.test else None,
        rows=float(outcome.weights.sum()),
        accuracy=outcome.accuracy,
        training_accuracy=on_training.accuracy.value,
        baseline=outcome.mean((outcome.labels == record.nodes.prediction[0]).astype(float)),
        confusion=tuple(
            (int(true), int(guess), float(table[true, guess])) for true, guess in np.argwhere(table)
        ),
        classes=tuple(
            ClassScore(
                rows=rows, precision=hits / named if named else None, recall=hits / rows if rows else None
            )
            for hits, rows, named in np.column_stack([table.diagonal(), table.sum(axis=1), guessed]).tolist()
        ),
        unknown_class_rows=float(outcome.weights[~known].sum()),
        alternative=None if is_pruned_c45(trial.learner) else _alternative(trial, record, outcome),
    )


def _alternative(trial: Trial, record: Record, own: Outcome) -> Alternative | None:
    settings = structs.replace(PRESETS["c45"], seed=record.settings.seed, tie_order=record.settings.tie_order)
    if too_light_for(settings, trial.learner.training):
        return None
    learner = Learner(trial.learner.training, settings)
    pruned = learner.fit_rows(learner.training.weights)
    theirs = trial.run(learner, pruned)
    # Both trees class the same rows, so the rows on which they differ decide.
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
