"""Lets the loops, which count classes, score the splits of a target that is a number.

At each node, every target lies between the node's lowest and highest. A row three quarters of the way up is
counted as a quarter of a row of the class "lowest" and three quarters of a row of the class "highest". The
two counts of any group of rows then give its size and its mean, and the fall in variance needs no more.

A boosted tree is the same with the loss's second derivatives h as weights and −g/h as targets, so that a
group's weight is H and its sum is −G. Its gain adds λ to each H, and so changes if the targets are shifted.
"""

from typing import NamedTuple

import numpy as np

from gaintree.learn.loops.structs import Frontier
from gaintree.model.arrays import Floats
from gaintree.model.settings import Boosting
from gaintree.model.statistics import HIGH, LOW, VARIANCE, WEIGHT


class TwoClasses(NamedTuple):
    high: Floats
    """Per entry: the part of its weight that is of the class "highest"."""
    class_values: Floats
    """Per node: each class's value, and α. In standard deviations, so a score is a share of the variance."""
    gain_of_whole: Floats
    """Per node: the gain that a score of 1 stands for."""


def as_two_classes(
    frontier: Frontier, targets: Floats, moments: Floats, boosting: Boosting | None
) -> TwoClasses:
    """`targets` has one item for each entry, and `moments` one for each node."""
    first, sizes = frontier.start[:-1], np.diff(frontier.start)
    # A resample of a node may have only one value.
    span, deviation = (
        np.where(each > 0, each, 1)
        for each in (moments[:, HIGH] - moments[:, LOW], np.sqrt(moments[:, VARIANCE]))
    )
    high_weight = frontier.weight * ((targets - moments[:, LOW].repeat(sizes)) / span.repeat(sizes))
    high_share = np.add.reduceat(high_weight, first) / moments[:, WEIGHT]
    if boosting:
        values = moments[:, LOW], moments[:, HIGH], np.full(len(span), boosting.l1)
        class_values = np.column_stack(values) / deviation[:, None]
        gain_of_whole = moments[:, VARIANCE] * moments[:, WEIGHT]
    else:  # Measured from the node's mean, which loses the fewest digits.
        class_values = np.column_stack([-high_share, 1 - high_share, 0 * span]) * (span / deviation)[:, None]
        gain_of_whole = moments[:, VARIANCE]
    return TwoClasses(high_weight, class_values, gain_of_whole)
