"""Rounds a cut between two neighbouring values to the number that is both printed and used."""

import numpy as np

from gaintree.model.arrays import Flags, Floats

DIGITS = 6
EXACT_POWERS = 10.0 ** np.arange(23)


def threshold_between(low: Floats, high: Floats, is_date: Flags | bool = False) -> Floats:
    """The midpoint, to six significant digits or as many more as keep it strictly between the neighbours.

    Between dates it is a whole day, and between times a whole second.
    """
    middle = low / 2 + high / 2
    middle = np.where((low <= middle) & (middle < high), middle, low)
    result: Floats = np.where(is_date, np.maximum(np.floor(middle), low), middle) + 0.0
    left = np.flatnonzero((middle != 0) & np.logical_not(is_date))
    for digits in range(DIGITS, 16):
        if not len(left):
            break
        rounded = to_digits(middle[left], digits)
        apart = (low[left] < rounded) & (rounded < high[left])
        result[left[apart]] = rounded[apart]
        left = left[~apart]
    return result


def to_digits(values: Floats, digits: int) -> Floats:
    places = digits - 1 - np.floor(np.log10(np.abs(values))).astype(np.int64)
    scale = EXACT_POWERS[np.minimum(np.abs(places), 22)]
    with np.errstate(over="ignore"):
        rounded: Floats = np.where(
            places >= 0, np.rint(values * scale) / scale, np.rint(values / scale) * scale
        )
    for at in np.flatnonzero(np.abs(places) > 22):
        rounded[at] = float(f"{values[at]:.{digits}g}")
    return rounded
