"""Index arithmetic for lists of lists that are stored end to end."""

import numpy as np

from gaintree.model.arrays import Ints


def starts(lengths: Ints) -> Ints:
    """Where each list begins, and where the last one ends."""
    result = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=result[1:])
    return result


def ranges(first: Ints, lengths: Ints) -> Ints:
    """range(first, first + length) for each pair, end to end."""
    bounds = starts(lengths)
    result: Ints = np.arange(bounds[-1]) + (first - bounds[:-1]).repeat(lengths)
    return result
