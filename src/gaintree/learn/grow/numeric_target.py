"""Lets the loops, which count classes, score the splits of a target that is a number.

At each node, every target lies between the node's lowest and highest. A row three quarters of the way up is
counted as a quarter of a row of the class "lowest" and three quarters of a row of the class "highest". The
two counts of any group of rows then give its size and its mean, and the fall in variance needs no more.
"""

from typing import NamedTuple

import numpy as np

from gaintree.learn.loops.structs import Frontier
from gaintree.model.arrays import Floats
from gaintree.model.ragged import ranges
from gaintree.model.statistics import HIGH, LOW, VARIANCE, WEIGHT, Moments


class TwoClasses(NamedTuple):
    frontier: Frontier
    class_values: Floats
    """[node, class]: in standard deviations from the node's mean, so a score is a share of the variance."""
    variance: Floats


def as_two_classes(frontier: Frontier, targets: Floats) -> TwoClasses:
    """`targets` has one item for each entry."""
    first, sizes = frontier.start[:-1], np.diff(frontier.start)
    moments = Moments().of_groups(frontier.start, targets, frontier.weight)
    # A resample of a node may have only one value.
    span, deviation = (
        np.where(each > 0, each, 1)
        for each in (moments[:, HIGH] - moments[:, LOW], np.sqrt(moments[:, VARIANCE]))
    )
    high_weight = frontier.weight * ((targets - moments[:, LOW].repeat(sizes)) / span.repeat(sizes))
    high_share = np.add.reduceat(high_weight, first) / moments[:, WEIGHT]
    class_values = np.column_stack([-high_share, 1 - high_share]) * (span / deviation)[:, None]

    as_low = ranges(2 * first, sizes)
    as_high = as_low + sizes.repeat(sizes)
    row, label, weight = (np.empty(2 * len(targets), each.dtype) for each in frontier[1:])
    row[as_low] = row[as_high] = frontier.row
    label[as_low], label[as_high] = 0, 1
    weight[as_low], weight[as_high] = frontier.weight - high_weight, high_weight
    return TwoClasses(Frontier(2 * frontier.start, row, label, weight), class_values, moments[:, VARIANCE])
