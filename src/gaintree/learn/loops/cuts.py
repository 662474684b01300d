"""The search for the best threshold."""

from gaintree.learn.loops.structs import Rules, Scratch
from gaintree.learn.loops.sums import SLACK, mass, term
from gaintree.model.settings import TIE


def best_cut(
    scratch: Scratch, cells: int, classes: int, known: float, least: float, rules: Rules
) -> tuple[int, int, int]:
    """The cells left of the best cut that leaves `least` rows a side, the cuts allowed, and those tied."""
    key, labels, weight = scratch.cells
    total, left, class_term = scratch.total, scratch.left, scratch.term
    by_gini, terms = rules.by_gini, rules.terms
    summed = right_summed = 0.0
    for label in range(classes):
        left[label] = class_term[label] = 0.0
        class_term[classes + label] = term(total[label], by_gini, terms)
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
        new_left = term(count, by_gini, terms)
        new_right = term(max(total[label] - count, 0.0), by_gini, terms)
        summed += new_left - class_term[label]
        right_summed += new_right - class_term[classes + label]
        class_term[label] = new_left
        class_term[classes + label] = new_right
        if cell == refresh:
            # Left to run, the sums would drift by more than the width of a tie.
            refresh += 32 + classes
            summed = right_summed = 0.0
            for label in range(classes):
                summed += class_term[label]
                right_summed += class_term[classes + label]
        rest = max(known - rows, 0.0)
        if key[cell] != key[cell + 1] and rows >= least and rest >= least:
            allowed += 1
            after = mass(rows, summed, by_gini, terms) + mass(rest, right_summed, by_gini, terms)
            if after <= lowest + tie:
                if after < lowest - tie:
                    lowest, best, tied = after, cell + 1, 0
                else:
                    tied += 1
    return best, allowed, tied
