"""Measures how well a tree does on rows that it has not seen: a test table, or folds of its own table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from math import sqrt

import numpy as np
from msgspec import structs

from gaintree.analysis.grouped_rows import falls_as_training_rows, in_groups, with_real_rows
from gaintree.analysis.metrics import Predictions
from gaintree.analysis.new_rows import describe_test_table, groups_of_rows
from gaintree.analysis.regression_metrics import PredictedNumbers
from gaintree.learn.learner import Learner
from gaintree.learn.predict import Router
from gaintree.learn.prune.folds import count_folds, row_folds
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, EvaluationMethod, GroupScore, Profile
from gaintree.runtime.progress import announce

HOLD_OUT_FROM = 100_000
"""With this many rows one fold measures accuracy to well under a point, so the others are not run."""
MOST_RANKED_CLASSES = 30

AnyPredictions = Predictions | PredictedNumbers
Refit = Callable[[Floats, Ints], Floats]
"""For an imported tree: its own library grows it on some weights, and gives some rows' outputs."""


@dataclass(frozen=True)
class EvaluationPlan:
    """How a tree is put to the test: on a test table, or else on folds of its own table."""

    learner: Learner
    test: Dataset | None
    folds: int
    refit: Refit | None = None
    by: str | None = None

    @property
    def fold_count(self) -> int:
        training = self.learner.training
        cases = int(training.weights.sum()) if self._deals_counts else len(training.labels)
        folds = self.folds
        if training.whole_table and folds:
            # Only rows of the sample can be held out: half of them, unless that is over a fold of the table.
            folds = max(2, round(folds * len(training.labels) / training.dataset.provenance.rows))
        return 0 if self.test else min(folds, cases)

    @property
    def fold_fits(self) -> int:
        if self.fold_count < 2:
            return 0
        training = self.learner.training
        return 1 if training.whole_table or len(training.labels) >= HOLD_OUT_FROM else self.fold_count

    @property
    def method(self) -> EvaluationMethod:
        if not self.test:
            return "hold-out" if self.fold_fits == 1 else "cross-validation"
        if _have_same_rows(self.test, self.learner.training.dataset):
            return "training"
        validation = self.learner.validation
        return "validation" if validation and _have_same_rows(self.test, validation) else "test"

    @property
    def _deals_counts(self) -> bool:
        return self.learner.training.weights_are_counts and not self.refit

    def run(self, learner: Learner, record: Record) -> AnyPredictions:
        """`record` is the tree that `learner` gives on the whole table."""
        if self.test:
            return predictions_for(record, in_groups(self.test, record))
        training, outputs = learner.training, _outputs_to_keep(record)
        deal = count_folds if self._deals_counts else row_folds
        folds = deal(training, training.weights, self.fold_count, learner.settings.seed)
        parts = []
        for number, (kept, held) in enumerate(islice(folds, self.fold_fits), 1):
            announce(f"Evaluating: fold {number} of {self.fold_fits}")
            rows = training.canonical_order[held[training.canonical_order] > 0]
            if self.refit:
                predicted = self.refit(kept, rows)
                guesses, predicted = record.statistics.prediction(predicted), predicted[:, outputs]
            else:
                router = Router(learner.fit_rows(kept), training.dataset, rows)
                guesses, predicted = router.classes(), router.probabilities(outputs)
            parts.append((rows, guesses, held[rows], predicted))
        rows, guesses, weights, predicted = map(np.concatenate, zip(*parts, strict=True))
        are_counts = not record.schema.weighted
        if (targets := training.dataset.targets) is not None:
            return PredictedNumbers(targets[rows], predicted[:, 0], weights, are_counts)
        by_class = dict(zip(outputs, predicted.T, strict=True))
        bounds = pairwise(accumulate((len(part[0]) for part in parts), initial=0))
        return Predictions(
            training.labels[rows], guesses, weights, by_class, are_counts, [slice(*each) for each in bounds]
        )


def _have_same_rows(one: Dataset, other: Dataset) -> bool:
    """In any order."""

    def in_order(dataset: Dataset) -> Floats:
        cells = np.array(
            [*dataset.columns, dataset.labels if dataset.targets is None else dataset.targets], float
        )
        return cells[:, np.lexsort(cells)]

    return len(one) == len(other) and np.array_equal(in_order(one), in_order(other), equal_nan=True)


def _outputs_to_keep(record: Record) -> list[int]:
    """The classes whose ranking is measured. A regression tree has one output, its prediction."""
    outputs = max(len(record.schema.classes), 1)
    if outputs <= MOST_RANKED_CLASSES:
        return list(range(outputs))
    return [] if record.positive_class is None else [record.positive_class]


def predictions_for(record: Record, table: Dataset) -> AnyPredictions:
    router, outputs, weights = Router(record, table), _outputs_to_keep(record), table.row_weights()
    # A test table need not have the weights that the tree was grown with.
    are_counts = not table.has_own_weights or not (table.schema.weighted or (weights % 1).any())
    if table.targets is not None:
        return PredictedNumbers(table.targets, router.numbers(), weights, are_counts)
    probabilities = dict(zip(outputs, router.probabilities(outputs).T, strict=True))
    return Predictions(table.labels, router.classes(), weights, probabilities, are_counts)


def evaluate(plan: EvaluationPlan, record: Record, profiles: Sequence[Profile]) -> AnyEvaluation | None:
    if not (plan.test or plan.fold_fits):
        return None
    if plan.learner.training.whole_table:
        on_training = score_of_leaves(record)
    else:
        own = predictions_for(record, plan.learner.training.dataset)
        on_training = own.accuracy.value if isinstance(own, Predictions) else own.rmse
    if plan.test:
        return evaluate_on(record, profiles, plan.test, plan.method, on_training, plan.by)
    found = plan.run(plan.learner, record).evaluation(record, plan.method, on_training)
    return structs.replace(found, folds=plan.fold_count)


def score_of_leaves(record: Record) -> float:
    """The accuracy or the RMSE on the training rows, without those rows. A divided row counts in parts."""
    leaves = (record.nodes.attribute < 0).nonzero()[0]
    if record.schema.is_regression:
        squares = record.variances + (record.outputs()[:, 0] - record.means) ** 2
        return sqrt((record.rows * squares)[leaves].sum() / record.rows[0])
    return float(record.class_counts[leaves, record.nodes.prediction[leaves]].sum() / record.rows[0])


def evaluate_on(
    record: Record,
    profiles: Sequence[Profile],
    test: Dataset,
    method: EvaluationMethod,
    on_training: float,
    by: str | None = None,
) -> AnyEvaluation:
    """This needs only what a saved model holds. `on_training` is the training rows' accuracy or RMSE."""
    is_counted = test.counter or record.provenance.counted
    test = in_groups(test, record, by)
    predictions = predictions_for(record, test)
    table = describe_test_table(record, profiles, test)
    if is_counted and falls_as_training_rows(record, table):  # The rows themselves cannot be compared.
        method = "training"

    def evaluation(rows: Flags) -> AnyEvaluation:
        part = predictions.of(rows)
        found = part.evaluation(record, method, on_training)
        return with_real_rows(found, part, test.groups, rows) if test.groups else found

    if by is not None:
        values, group = groups_of_rows(test, by)
        scores = (evaluation(group == code) for code in range(len(values)))
        table = structs.replace(table, by=by, groups=tuple(map(GroupScore, values, scores)))
    whole = evaluation(np.ones(len(test), bool))
    return structs.replace(whole, test_name=test.provenance.name, test_table=table)
