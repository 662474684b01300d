"""Guesses the splits under a node from the sample, so that one pass can count several levels of the tree."""

import numpy as np
from msgspec import structs

from gaintree.learn.counted.node_parts import Part, Split
from gaintree.learn.grow.grower import grow
from gaintree.learn.prune.bits import early_stop, prune_bits
from gaintree.model.arrays import Flags
from gaintree.model.counts import Region
from gaintree.model.record import Record
from gaintree.model.settings import Settings

MOST_GUESSED_NODES = 200
"""A guessed split must have at least one part in this many of the sample on two of its branches."""
FEWEST_ROWS_TO_GUESS = 50


def guess(part: Part, settings: Settings, has_gaps: Flags) -> dict[Region, float]:
    """Fill in `guessed` under the node. Returns the leaves, with the weight that each is expected to have."""
    if not (record := _guessed_tree(part, settings)):
        return {part.region: part.weight}
    leaves, waiting = {}, [(0, part.region)]
    for node, region in waiting:
        at = int(record.nodes.attribute[node])
        # The shares of rows with a missing value are not known until the node has been counted.
        if at < 0 or has_gaps[at]:
            leaves[region] = part.weight * record.rows[node] / record.rows[0]
            continue
        split = split_of(record, node, part)
        if not part.region.parent:  # Until the root is counted, only the sample's gaps are known.
            region.guessed.append(Region(region, at, (), split.last_left, share=1.0))
            leaves[region.guessed[-1]] = 0.0
        for child in sorted(set(split.child_of_code)):
            codes = tuple(code for code, own in enumerate(split.child_of_code) if own == child)
            region.guessed.append(Region(region, at, codes, split.last_left))
            if child < 0:  # The categories that the sample does not have here.
                leaves[region.guessed[-1]] = 0.0
            else:
                waiting.append((record.nodes.first_child[node] + child, region.guessed[-1]))
    return leaves


def split_of(record: Record, node: int, part: Part) -> Split:
    at, threshold, routes = int(record.nodes.attribute[node]), record.nodes.threshold[node], record.routes
    last_left = (
        -1 if np.isnan(threshold) else int(part.sample.values[at].searchsorted(threshold, "right")) - 1
    )
    span = slice(routes.start[node], routes.start[node + 1])
    return part.split(at, last_left, routes.code[span], routes.child[span])


def _guessed_tree(part: Part, settings: Settings) -> Record | None:
    sample = part.sample
    # The nodes at the greatest depth are never scored, so they need no counts.
    depth = None if settings.max_depth is None else settings.max_depth - part.depth - 1
    least = max(len(sample.labels) / MOST_GUESSED_NODES, FEWEST_ROWS_TO_GUESS)
    if depth == 0 or part.fractions.sum() < 2 * least:
        return None
    weights = np.zeros(len(sample.labels))
    weights[part.rows] = part.fractions * sample.weights[part.rows]
    least *= sample.weights.mean() / sample.row_weight
    guessing = structs.replace(settings, max_depth=depth, min_rows=least)
    return prune_bits(grow(sample, guessing, weights, stop_early=early_stop(sample.dataset.schema)))
