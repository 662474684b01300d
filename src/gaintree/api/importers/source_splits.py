"""Turns a library's splits on features into splits on attributes, to be dictated to the grower."""

from typing import NamedTuple

import numpy as np

from gaintree.api.importers.attributes import Attributes
from gaintree.api.importers.source_tree import SourceTree
from gaintree.learn.grow.dictated import DictatedSplit
from gaintree.learn.grow.thresholds import DIGITS
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.bounds import LARGEST_THRESHOLD


class Translation(NamedTuple):
    root: DictatedSplit
    source_ids: Ints
    """This and the next are by our node ids."""
    unseen_child: Ints


def translate(source: SourceTree, attributes: Attributes) -> Translation:
    nodes = source.nodes
    owners = {
        feature: (at, place)
        for at, each in enumerate(attributes.items)
        for place, feature in enumerate(each.features)
    }
    # With each node go the categories of each attribute that the splits above let through.
    queue: list[tuple[DictatedSplit, int, dict[int, Flags]]] = [(DictatedSplit(-1), 0, {})]
    unseen_child = []
    for split, node, reach in queue:  # The loop appends to the queue.
        unseen_child.append(-1)
        if nodes.left[node] < 0:
            continue
        at, place = owners[nodes.feature[node]]
        attribute = attributes.items[at]
        split.attribute = at
        split.missing_to = int(not source.goes_left(node, attribute.when_missing[[place]])[0])
        if attribute.by_category is None:
            split.threshold = float(attributes.thresholds[node].clip(-LARGEST_THRESHOLD, LARGEST_THRESHOLD))
        else:
            right = ~source.goes_left(node, attribute.by_category[:, place])
            split.sides = np.where(reach.get(at, True), right, -1)
            if attribute.when_unseen is not None:
                unseen_child[-1] = int(not source.goes_left(node, attribute.when_unseen[[place]])[0])
        for branch, child in enumerate((nodes.left[node], nodes.right[node])):
            split.children[at, branch] = DictatedSplit(-1)
            narrowed = reach if split.sides is None else reach | {at: split.sides == branch}
            queue.append((split.children[at, branch], child, narrowed))
    return Translation(queue[0][0], np.array([node for _, node, _ in queue]), np.array(unseen_child))


def short_threshold(threshold: float, values: Floats) -> float:
    """A round number that divides the sorted `values` as the threshold does; see `model.bounds`."""
    below = int(values.searchsorted(threshold, "right"))
    neighbours = values[max(below - 1, 0) : below + 1]
    is_nearly_zero = abs(threshold) < 10.0**-DIGITS * np.abs(neighbours).max(initial=0)
    for digits in range(DIGITS - is_nearly_zero, 17):
        short = float(f"{threshold:.{digits}g}") if digits >= DIGITS else 0.0
        # A float32 cell that was typed as `short` holds the nearest float32 instead.
        typed = np.where(neighbours == float(np.float32(short)), short, neighbours)
        go_left = typed <= short if short <= threshold else typed < short
        if (go_left == (neighbours <= threshold)).all():
            return short
    return threshold
