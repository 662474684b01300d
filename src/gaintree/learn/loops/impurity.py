"""Impurity written as a sum over the classes, so that moving one row across a cut changes only one term."""

from gaintree.learn.loops.structs import Array
from gaintree.model.measures import xlog2x

ENTROPY, GINI = range(2)
IMPURITIES = {"entropy": ENTROPY, "gini": GINI}

SLACK = 1 - 1e-9
"""Fractions of rows that should add up to a limit may fall short of it by a rounding error."""


def term(count: float, impurity: int, terms: Array) -> float:
    """What one class adds to the sum. `terms` holds xlog2x of whole numbers, because logarithms are slow."""
    if impurity == GINI:
        return count * count
    if count < len(terms):
        whole = int(count)
        if whole == count:
            return float(terms[whole])
    return xlog2x(count)


def total_impurity(rows: float, summed_terms: float, impurity: int, terms: Array) -> float:
    """Rows × impurity, from the sum of `term` over the classes."""
    if impurity == GINI:
        return rows - summed_terms / rows if rows > 0 else 0.0
    return term(rows, ENTROPY, terms) - summed_terms
