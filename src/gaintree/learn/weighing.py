"""What a table's weights stand for, where a method needs a number of independent rows."""

from gaintree.learn.training import Training
from gaintree.model.arrays import Floats
from gaintree.model.settings import Settings

LIGHTEST_AVERAGE = 0.1
ROWS_TO_TELL = 20
"""In a smaller table, counts may be equal within each class by accident."""


def effective_rows(weights: Floats) -> float:
    """Kish's: as many equal rows would measure a share as well."""
    shares = weights / weights.sum()
    return 1 / float(shares @ shares)


def prunes_on_copies(training: Training) -> bool:
    """Whether pruning may hold out some of a row's weight. Class weights would test a row on itself."""
    weights = training.dataset.weights
    if weights is None or not training.whole_weights or len(weights) < ROWS_TO_TELL:
        return training.whole_weights
    return bool(weights.min() == weights.max()) or not training.weights_follow_class


def too_light_for(settings: Settings, training: Training) -> bool:
    """C4.5 reads a weight as a number of rows, so weights that sum to 1 would leave it a single leaf."""
    counts_rows = settings.c45_rules or settings.prune == "error-based"
    weights = training.dataset.weights
    return counts_rows and weights is not None and float(weights.mean()) < LIGHTEST_AVERAGE
