"""Arithmetic on the counts of regions."""

from collections.abc import Sequence

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.counts import HIGHEST, LOWEST, ROWS, SQUARES, SUM, WEIGHT, Counts, summed

ROUNDING = 1e-11
"""What is left of a cell after a subtraction is nothing if it is under this part of the cell."""


def total(parts: Sequence[Counts]) -> Counts:
    if len(parts) == 1:
        return parts[0]
    return summed(*map(np.concatenate, zip(*parts, strict=True)))


def without(whole: Counts, part: Counts) -> Counts | None:
    """The lowest and highest targets stay those of the whole. None if `part` does not lie inside it."""
    if not len(whole.cell):
        return None if len(part.cell) else whole
    places = whole.cell.searchsorted(part.cell).clip(max=len(whole.cell) - 1)
    left = whole.measures.copy()
    left[places, :LOWEST] -= part.measures[:, :LOWEST]
    least = ROUNDING * whole.measures[:, [ROWS, WEIGHT]]
    if (whole.cell[places] != part.cell).any() or (left[:, ROWS] < -least[:, 0]).any():
        return None
    kept = (left[:, [ROWS, WEIGHT]] > least).all(axis=1)
    return Counts(whole.cell[kept], left[kept])


def means(measures: Floats, centre: float) -> Floats:
    """Of the target in each cell. It is exact where a cell has only one value."""
    mean: Floats = (centre + measures[:, SUM] / measures[:, WEIGHT]).clip(
        measures[:, LOWEST], measures[:, HIGHEST]
    )
    return mean


def moments(measures: Floats, shares: Floats, centre: float) -> list[float]:
    """`model.statistics.Moments` of these shares of some cells."""
    measures, weights = measures[shares > 0], (measures[:, WEIGHT] * shares)[shares > 0]
    spread = measures[:, SQUARES] / measures[:, WEIGHT] - (measures[:, SUM] / measures[:, WEIGHT]) ** 2
    spread = np.maximum(spread, 0) * (measures[:, LOWEST] < measures[:, HIGHEST])
    low, high = measures[:, LOWEST].min(), measures[:, HIGHEST].max()
    offsets = means(measures, centre) - low
    mean = np.average(offsets, weights=weights)
    return [weights.sum(), low + mean, np.average(spread + (offsets - mean) ** 2, weights=weights), low, high]
