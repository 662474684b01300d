"""The default tree is pruned in bits, except that ID3's tree of a small or a clean table is left whole."""

from dataclasses import replace

from msgspec import structs

from gaintree.learn.grow.grower import grow
from gaintree.learn.learner import Learner
from gaintree.learn.prune.bits import early_stop, prune_bits
from gaintree.model.record import Record, Standing, Stop

FEWEST_ROWS_TO_PRUNE = 100
REGRESSION_MIN_ROWS = 10


def decide_pruning(learner: Learner) -> tuple[Learner, Record]:
    """Decide once, on the whole table. Returns the learner that the folds then follow, and the tree."""
    training, weights = learner.training, learner.training.weights
    whole_table = training.whole_table
    rows = round((whole_table.weight if whole_table else weights.sum()) / training.row_weight)
    if training.dataset.schema.is_regression:
        # The mean of a few rows is mostly noise, and one far-off value would pay for a leaf of its own.
        least = float(min(REGRESSION_MIN_ROWS, rows // 20))
        learner = replace(
            learner, settings=structs.replace(learner.settings, prune="bits", min_rows=least, default="noisy")
        )
        return learner, learner.grow_and_prune(weights, audit=True)
    if rows < FEWEST_ROWS_TO_PRUNE:
        small = structs.replace(learner.settings, prune="none", default="small")
        return replace(learner, settings=small), grow(training, small, weights)

    noisy = structs.replace(learner.settings, prune="bits", default="noisy")
    if whole_table and whole_table.is_too_large_to_grow_whole:
        learner = replace(learner, settings=noisy)
        return learner, learner.grow_and_prune(weights, audit=True)
    # Missing values can make the whole tree vast. A tree that stops early has no more leaves than the whole
    # one, so it usually settles the question.
    for stop_early in [early_stop(training.dataset.schema), None] if training.has_missing else [None]:
        grown = grow(training, noisy, weights, stop_early=stop_early)
        pruned = prune_bits(grown)
        if 3 * pruned.leaf_count <= grown.leaf_count or pruned.split_count == 0 < grown.split_count:
            return replace(learner, settings=noisy), pruned
        if not (grown.nodes.stop == Stop.PRUNED).any():
            break  # Nothing stopped early, so this is the whole tree.
    clean = structs.replace(noisy, prune="none", default="clean")
    is_id3 = not (grown.scores.standing == Standing.NO_GAIN.value).any()
    whole = replace(grown, settings=clean) if is_id3 else grow(training, clean, weights)
    return replace(learner, settings=clean), whole
