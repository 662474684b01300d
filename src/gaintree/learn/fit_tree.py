"""From a dataset and settings to a tree. Start reading the learner here."""

import numpy as np
from msgspec import structs

from gaintree.errors import GaintreeError
from gaintree.learn.costs import class_costs, find_class
from gaintree.learn.default_tree import decide_pruning
from gaintree.learn.forcing import with_forced_splits, with_forced_thresholds
from gaintree.learn.learner import ON_VALIDATION, Learner
from gaintree.learn.training import TrainingData
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.settings import Settings


def fit_tree(
    dataset: Dataset, settings: Settings, validation: Dataset | None = None
) -> tuple[Learner, Record]:
    """Also returns the learner, which can grow the same kind of tree on other rows, as a fold needs."""
    if validation is not None and settings.prune not in ON_VALIDATION:
        raise GaintreeError(
            "--validation is used only for pruning. Add --prune reduced-error or --prune pre."
        )
    schema = dataset.schema
    if dataset.counter and (counted := dataset.provenance.counted):
        dataset = dataset.counter.with_cuts(with_forced_thresholds(counted.cuts, settings, schema))
    training = TrainingData(dataset)
    counts = np.bincount(training.labels, training.weights, len(schema.classes)).astype(float)
    if dataset.counter:
        from gaintree.learn.counted.whole_table import WholeTable

        training.whole_table = WholeTable(training, settings)
        counts = training.whole_table.statistics
    settings = structs.replace(
        settings,
        class_costs=class_costs(settings.costs, schema, counts),
        positive=settings.positive and find_class(settings.positive, schema, "positive"),
    )
    learner, grown = Learner(training, settings, validation=validation), None
    if settings.default:
        learner, grown = decide_pruning(learner)
    if settings.force:
        learner, grown = with_forced_splits(learner), None
    return learner, learner.fit(grown)
