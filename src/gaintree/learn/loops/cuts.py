"""The search for the best threshold."""

from math import log

from gaintree.learn.loops.impurity import GINI, L1, L2, SLACK, SQUARED_ERROR, term, total_impurity
from gaintree.learn.loops.structs import Array, CellList, Scratch, SplitRules
from gaintree.model.settings import TIE

LN_2 = log(2)
ROUNDING = 1 + 1e-8
"""More than the rounding error of a running sum."""


def best_cut(
    scratch: Scratch, cells: int, classes: int, known: float, least: float, rules: SplitRules
) -> tuple[int, int, int, float]:
    """Try every cut that leaves at least `least` rows on each side.

    Returns the number of cells left of the best cut, how many cuts were tried, how many tied with it, and
    rows × impurity of its two sides.

    Impurity is slow to work out, so that is done only where the cut's χ² shows that it could match the best
    so far.
    """
    key, labels, weight = scratch.cells
    total, left, class_term, rarity = scratch.total, scratch.left, scratch.term, scratch.rarity
    impurity = rules.impurity
    terms = scratch.class_values if impurity == SQUARED_ERROR else rules.terms
    summed = right_summed = 0.0
    for label in range(classes):
        left[label] = class_term[label] = 0.0
        class_term[classes + label] = term(total[label], label, impurity, terms)
        right_summed += class_term[classes + label]
        rarity[label] = known / total[label] if total[label] > 0 else 0.0
    uncut = total_impurity(known, right_summed, impurity, terms)
    chi_square_for_gain = least_chi_square(total, known, impurity, terms)

    least *= SLACK
    tie = TIE * known
    lowest = 1e308
    best = allowed = tied = cells_in_terms = 0
    rows = rest = squares = needed = 0.0
    refresh = 32 + classes
    cut = 0
    while True:
        could_match = False
        while cut + 1 < cells and not could_match:
            label, moved = labels[cut], weight[cut]
            cut += 1
            before = left[label]
            left[label] = count = before + moved
            rows += moved
            squares += rarity[label] * moved * (before + count)
            rest = known - rows if rows < known else 0.0
            is_allowed = (key[cut - 1] != key[cut]) & (rows >= least) & (rest >= least)
            allowed += is_allowed
            # χ² is known × (squares − rows²) / (rows × rest).
            could_match = is_allowed & (not squares * ROUNDING < rows * (rows + needed * rest))
        if not could_match:
            return best, allowed, tied, lowest

        # Update the terms of the classes that have moved. Now and then add all of them up afresh, or
        # rounding errors would grow larger than TIE.
        afresh = cut - cells_in_terms >= classes or cut >= refresh
        if afresh:
            summed, right_summed, refresh = 0.0, 0.0, cut + 32 + classes
        for step in range(classes if afresh else cut - cells_in_terms):
            label = step if afresh else labels[cells_in_terms + step]
            count = left[label]
            new_left = term(count, label, impurity, terms)
            new_right = term(max(total[label] - count, 0.0), label, impurity, terms)
            summed += new_left if afresh else new_left - class_term[label]
            right_summed += new_right if afresh else new_right - class_term[classes + label]
            class_term[label], class_term[classes + label] = new_left, new_right
        cells_in_terms = cut

        after = total_impurity(rows, summed, impurity, terms)
        after += total_impurity(rest, right_summed, impurity, terms)
        if after < lowest - tie:
            lowest, best, tied = after, cut, 0
            needed = (uncut - lowest - 2 * tie) * chi_square_for_gain / known
        elif after <= lowest + tie:
            tied += 1


def least_chi_square(total: Array, known: float, impurity: int, terms: Array) -> float:
    """A cut that lowers rows × impurity by x has a χ² of at least x times this."""
    if impurity != SQUARED_ERROR:
        return 1.0 if impurity == GINI else LN_2
    if terms[L1] or terms[L2]:
        return 0.0
    variance: float = (total[0] / known) * (total[1] / known) * (terms[1] - terms[0]) * (terms[1] - terms[0])
    return 1 / variance if variance > 0 else 0.0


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
