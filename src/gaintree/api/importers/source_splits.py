"""Turns a library's splits on features into splits on attributes, to be dictated to the grower."""

from typing import NamedTuple

import numpy as np

from gaintree.api.importers.attributes import Attributes
from gaintree.api.importers.source_tree import SourceTree
from gaintree.learn.grow.dictated import DictatedSplit
from gaintree.learn.grow.thresholds import DIGITS, to_digits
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
    thresholds = attributes.thresholds.clip(-LARGEST_THRESHOLD, LARGEST_THRESHOLD).tolist()
    unseen_child = []
    for split, node, reach in queue:  # The loop appends to the queue.
        unseen_child.append(-1)
        if nodes.left[node] < 0:
            continue
        at, place = owners[nodes.feature[node]]
        attribute = attributes.items[at]
        split.attribute = at
        split.missing_to = source.child_for(node, attribute.when_missing[place])
        if attribute.by_category is None:
            split.threshold = thresholds[node]
        else:
            right = ~source.goes_left(node, attribute.by_category[:, place])
            split.sides = np.where(reach.get(at, True), right, -1)
            if attribute.when_unseen is not None:
                unseen_child[-1] = source.child_for(node, attribute.when_unseen[place])
        for branch, child in enumerate((nodes.left[node], nodes.right[node])):
            split.children[at, branch] = DictatedSplit(-1)
            narrowed = reach if split.sides is None else reach | {at: split.sides == branch}
            queue.append((split.children[at, branch], child, narrowed))
    return Translation(queue[0][0], np.array([node for _, node, _ in queue]), np.array(unseen_child))


def short_thresholds(thresholds: Floats, values: Floats) -> Floats:
    """Round numbers that divide the sorted `values` as the thresholds do; see `model.bounds`."""
    above = values.searchsorted(thresholds, "right")
    neighbours = values[np.clip([above - 1, above], 0, len(values) - 1)]
    is_nearly_zero = np.abs(thresholds) <= 10.0**-DIGITS * np.abs(neighbours).max(axis=0)
    result, is_done = thresholds.copy(), thresholds == 0
    for digits in range(DIGITS - 1, 17):
        if digits < DIGITS:
            short, allowed = np.zeros(len(thresholds)), is_nearly_zero
        else:
            short, allowed = to_digits(np.where(is_done, 1, thresholds), digits), ~is_done
        # A float32 cell that was typed as `short` holds the nearest float32 instead.
        typed = np.where(neighbours == short.astype(np.float32), short, neighbours)
        go_left = np.where(short <= thresholds, typed <= short, typed < short)
        fits = allowed & (go_left == (neighbours <= thresholds)).all(axis=0)
        result[fits], is_done = short[fits], is_done | fits
    return result
