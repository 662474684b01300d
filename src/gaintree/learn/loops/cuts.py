"""The search for the best threshold."""

from gaintree.learn.loops.impurity import SLACK, SQUARED_ERROR, term, total_impurity
from gaintree.learn.loops.structs import CellList, Scratch, SplitRules
from gaintree.model.settings import TIE


def best_cut(
    scratch: Scratch, cells: int, classes: int, known: float, least: float, rules: SplitRules
) -> tuple[int, int, int, float]:
    """Try every cut that leaves at least `least` rows on each side.

    Returns the number of cells left of the best cut, how many cuts were tried, how many tied with it, and
    rows × impurity of its two sides.
    """
    key, labels, weight = scratch.cells
    total, left, class_term = scratch.total, scratch.left, scratch.term
    impurity = rules.impurity
    terms = scratch.class_values if impurity == SQUARED_ERROR else rules.terms
    summed = right_summed = 0.0
    for label in range(classes):
        left[label] = class_term[label] = 0.0
        class_term[classes + label] = term(total[label], label, impurity, terms)
        right_summed += class_term[classes + label]

    least *= SLACK
    tie = TIE * known
    lowest = 1e308
    best = allowed = tied = 0
    rows = 0.0
    refresh = 32 + classes
    for cell in range(cells - 1):
        label = labels[cell]
        rows += weight[cell]
        count = left[label] + weight[cell]
        left[label] = count
        new_left = term(count, label, impurity, terms)
        new_right = term(max(total[label] - count, 0.0), label, impurity, terms)
        summed += new_left - class_term[label]
        right_summed += new_right - class_term[classes + label]
        class_term[label] = new_left
        class_term[classes + label] = new_right
        if cell == refresh:
            # Add the terms up afresh now and then, or rounding errors would grow larger than TIE.
            refresh += 32 + classes
            summed = right_summed = 0.0
            for label in range(classes):
                summed += class_term[label]
                right_summed += class_term[classes + label]
        rest = max(known - rows, 0.0)
        if key[cell] != key[cell + 1] and rows >= least and rest >= least:
            allowed += 1
            after = total_impurity(rows, summed, impurity, terms) + total_impurity(
                rest, right_summed, impurity, terms
            )
            if after <= lowest + tie:
                if after < lowest - tie:
                    lowest, best, tied = after, cell + 1, 0
                else:
                    tied += 1
    return best, allowed, tied, lowest


def rotate(counted: CellList, cells: int, count: int) -> None:
    """Move the last `count` cells to the front, in place: reverse all, and then each of the two parts."""
    key, labels, weight = counted
    if 0 < count < cells:
        for part in range(3):
            one, other = count if part == 2 else 0, count - 1 if part == 1 else cells - 1
            while one < other:
                key[one], key[other] = key[other], key[one]
                labels[one], labels[other] = labels[other], labels[one]
                weight[one], weight[other] = weight[other], weight[one]
                one, other = one + 1, other - 1
