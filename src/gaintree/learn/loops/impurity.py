"""Impurity written as a sum over the classes, so that moving one row across a cut changes only one term."""

from gaintree.learn.loops.structs import Array
from gaintree.model.measures import xlog2x

ENTROPY, GINI, SQUARED_ERROR = range(3)
IMPURITIES = {"entropy": ENTROPY, "gini": GINI, "variance": SQUARED_ERROR}

L1, L2 = 2, 3
"""For squared error: where `terms` holds a boosted tree's α and λ, after the values of the two classes."""

SLACK = 1 - 1e-9
"""Fractions of rows that should add up to a limit may fall short of it by a rounding error."""


def term(count: float, label: int, impurity: int, terms: Array) -> float:
    """What one class adds to the sum.

    For entropy, `terms` holds xlog2x of whole numbers, because logarithms are slow. For squared error it
    holds the target's value for each of the two classes, so that the terms add up to the sum of the target.
    """
    if impurity != ENTROPY:
        return count * count if impurity == GINI else count * float(terms[label])
    whole = int(count) if count < len(terms) else -1
    value: float = terms[whole] if whole == count else xlog2x(count)
    return value


def total_impurity(rows: float, summed_terms: float, impurity: int, terms: Array) -> float:
    """Rows × impurity, from the sum of `term` over the classes."""
    if impurity == ENTROPY:
        return term(rows, 0, ENTROPY, terms) - summed_terms
    if rows <= 0:
        return 0.0
    if impurity == GINI:
        return rows - summed_terms / rows
    return squared_error(rows, summed_terms, terms[L1], terms[L2])


def squared_error(rows: float, summed: float, l1: float, l2: float) -> float:
    """It leaves out the sum of squares, which is the same before and after any split."""
    shrunk = max(abs(summed) - l1, 0.0)
    return -shrunk * shrunk / (rows + l2)
