"""Chooses the thresholds that are tried for a number with too many values to count one by one."""

from itertools import pairwise
from math import ceil, log10

import numpy as np

from gaintree.model.arrays import Floats

FEW_VALUES = 250
"""Up to this many, every threshold is tried."""
RANGES = 64
TAILS = (0.0005, 0.0015, 0.004)
"""More cuts lie this near to each end, because a rare class is often found there."""


def quantile_cuts(sample: Floats, whole_numbers: bool) -> tuple[float, ...]:
    """The roundest number near each quantile. It reads well, and rules that people make use such numbers."""
    shares = [*TAILS, *((np.arange(RANGES) + 0.5) / RANGES), *(1 - each for each in reversed(TAILS))]
    edges = np.quantile(sample, shares, method="inverted_cdf").tolist()
    return tuple(sorted({_roundest(low, high, whole_numbers) for low, high in pairwise(edges)}))


def _roundest(low: float, high: float, whole_numbers: bool) -> float:
    """From `low` up to, but not including, `high`."""
    coarsest = ceil(log10(max(abs(low), abs(high), 1e-300)))
    for power in range(coarsest, -1 if whole_numbers else coarsest - 16, -1):
        for step in (5, 1):
            steps = (low / 2 + high / 2) / step / 10.0**power
            if low <= (near := float(f"{round(steps) * step}e{power}")) < high:
                return near + 0.0
    return low
