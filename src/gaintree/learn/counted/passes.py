"""Gets the counts of new nodes in as few and as small passes over the table as it can.

Under each new node, the tree that the sample gives is taken as a guess. The database counts the guess's
leaves, and those counts are added up for the nodes above them. Wherever the whole table then chooses as the
sample did, the children's counts are already there. A wrong guess costs a pass, and never changes the tree.
"""

from collections.abc import Sequence
from math import isclose

import numpy as np
from msgspec import structs

from gaintree.learn.counted import cells
from gaintree.learn.counted.parts import Part, Split, table_changed
from gaintree.learn.grow.grower import grow
from gaintree.learn.prune.bits import early_stop, prune_bits
from gaintree.model.arrays import Flags
from gaintree.model.counts import Counts, Region
from gaintree.model.record import Record
from gaintree.model.settings import Settings
from gaintree.runtime.progress import announce

MOST_GUESSED_NODES = 200
"""A guessed split must have at least one part in this many of the sample on two of its branches."""
FEWEST_ROWS_TO_GUESS = 100


class Guess:
    """A node, and the nodes that are guessed to lie under it. Parents come before their children."""

    def __init__(self, part: Part, record: Record | None, has_gaps: Flags) -> None:
        self.top, self.below = part, dict[Region, list[Region]]()
        self.leaves: dict[Region, float] = {}
        """With the weight that each is expected to have."""
        waiting = [(0, part.region)]
        for node, region in waiting:
            at = int(record.nodes.attribute[node]) if record else -1
            # The shares of rows with a missing value are not known until the node has been counted.
            if not record or at < 0 or has_gaps[at]:
                self.leaves[region] = part.weight * (record.rows[node] / record.rows[0] if record else 1)
                continue
            split = split_of(record, node, part)
            children = self.below[region] = []
            if not part.region.parent:  # Until the root is counted, only the sample's gaps are known.
                children.append(Region(region, at, (), split.last_left, share=1.0))
                self.leaves[children[0]] = 0.0
            for child in range(-1, record.nodes.child_count[node]):
                if codes := tuple(code for code, own in enumerate(split.child_of_code) if own == child):
                    children.append(Region(region, at, codes, split.last_left))
                    if child < 0:  # The categories that the sample does not have here.
                        self.leaves[children[-1]] = 0.0
                    else:
                        waiting.append((record.nodes.first_child[node] + child, children[-1]))

    def add_up(self) -> None:
        """Once the leaves are counted. Each child is then filed under the codes that it really has."""
        for region, children in reversed(self.below.items()):
            region.counts = cells.total([counts_of(child) for child in children])
            for child in children:
                weights = self.top.by_code(counts_of(child), child.attribute)
                child.codes = tuple(np.flatnonzero(weights[:-1]).tolist())
                region.children[child.attribute, child.codes, 0.0] = child


def split_of(record: Record, node: int, part: Part) -> Split:
    at, threshold, routes = int(record.nodes.attribute[node]), record.nodes.threshold[node], record.routes
    last_left = (
        -1 if np.isnan(threshold) else int(part.sample.values[at].searchsorted(threshold, "right")) - 1
    )
    span = slice(routes.start[node], routes.start[node + 1])
    return part.split(at, last_left, routes.code[span], routes.child[span])


def counts_of(region: Region) -> Counts:
    assert region.counts
    return region.counts


def count(
    families: Sequence[tuple[list[Part], list[Part]]], settings: Settings, has_gaps: Flags, exact: bool
) -> None:
    """For each family of siblings, count those that are wanted. The others are listed second.

    `exact` says that the rows' weights are whole numbers. Unless missing values divide them, the largest leaf
    of a family then need not be counted, since it is what the rest leave of their parent.
    """
    guesses, counted, subtracted = list[Guess](), list[Region](), []
    for wanted, others in families:
        own = [
            Guess(part, _guessed_tree(part, settings), has_gaps) for part in wanted if not part.region.counts
        ]
        if not own:
            continue
        guesses += own
        leaves = {region: weight for guess in own for region, weight in guess.leaves.items()}
        largest, parent = max(leaves, key=leaves.__getitem__), wanted[0].region.parent
        uncounted = [part for part in others if not part.region.counts]
        if (
            exact
            and parent
            and not _has_fractions(wanted[0].region)
            and leaves[largest] > sum(part.weight for part in uncounted)
        ):
            del leaves[largest]
            known = [part.region for part in (*wanted, *others) if part.region.counts]
            leaves |= {part.region: part.weight for part in uncounted}
            subtracted.append((largest, parent, [*known, *leaves]))
        counted += leaves
    if counted:
        announce(f"Counting at depth {guesses[0].top.depth}")
        for region, counts in zip(counted, guesses[0].top.sample.counter.count(counted), strict=True):
            region.counts = counts
    for region, parent, rest in subtracted:
        region.counts = cells.without(counts_of(parent), cells.total([counts_of(each) for each in rest]))
        if region.counts is None:
            raise table_changed()
    for guess in guesses:
        guess.add_up()
        if not isclose(
            guess.top.by_code(counts_of(guess.top.region), 0).sum(), guess.top.weight, rel_tol=1e-9
        ):
            raise table_changed()


def _has_fractions(region: Region | None) -> bool:
    """Whether a split on the way to the region shared rows among its branches."""
    while region and not region.share:
        region = region.parent
    return region is not None


def _guessed_tree(part: Part, settings: Settings) -> Record | None:
    sample = part.sample
    # The nodes at the greatest depth are never scored, so they need no counts.
    depth = None if settings.max_depth is None else settings.max_depth - part.depth - 1
    least = max(len(sample.labels) / MOST_GUESSED_NODES, FEWEST_ROWS_TO_GUESS / 2)
    if depth == 0 or part.fractions.sum() < 2 * least:
        return None
    weights = np.zeros(len(sample.labels))
    weights[part.rows] = part.fractions * sample.weights[part.rows]
    least *= sample.weights.mean() / sample.row_weight
    guessing = structs.replace(settings, max_depth=depth, min_rows=least)
    return prune_bits(grow(sample, guessing, weights, stop_early=early_stop(sample.dataset.schema)))
