"""The search for the best way to divide categories into two groups."""

from gaintree.learn.loops.impurity import SLACK, SQUARED_ERROR, term, total_impurity
from gaintree.learn.loops.structs import Array, Scratch, SplitRules
from gaintree.model.settings import TIE

EXHAUSTIVE = 10
"""Up to this many categories, every grouping is tried when there are more than two classes."""

NOT_ALLOWED = 1e308


def best_groups(
    scratch: Scratch,
    cells: int,
    classes: int,
    known: float,
    least: float,
    ordinal: bool,
    alone: bool,
    rules: SplitRules,
) -> bool:
    """Set `scratch.side` for each category. False if no grouping leaves `least` rows on each side."""
    key, first_cell, side = scratch.cells.key, scratch.first_cell, scratch.side
    values = 0
    for cell in range(cells):
        if cell == 0 or key[cell] != key[cell - 1]:
            first_cell[values] = cell
            values += 1
    first_cell[values] = cells
    if values <= EXHAUSTIVE and (classes > 2 or least > 0) and not ordinal and not alone:
        lowest = try_every_grouping(scratch, values, classes, known, least, rules)
    else:
        lowest = try_cuts_of_orders(scratch, values, classes, known, least, ordinal, alone, rules)
    flip = side[0]
    for value in range(values):
        side[value] ^= flip
    return lowest < NOT_ALLOWED


def try_every_grouping(
    scratch: Scratch, values: int, classes: int, known: float, least: float, rules: SplitRules
) -> float:
    """In Gray-code order, so that each step moves one category."""
    for label in range(classes):
        scratch.left[label] = 0.0
    lowest, best = NOT_ALLOWED, 1
    for step in range(1, 1 << (values - 1)):
        members = step ^ (step >> 1)
        moved = 0
        while not (step >> moved) & 1:
            moved += 1
        after = move(scratch, moved, 1.0 if (members >> moved) & 1 else -1.0, classes, least, rules)
        if after < lowest - TIE * known:
            lowest, best = after, members
    for value in range(values):
        scratch.side[value] = (best >> value) & 1
    return lowest


def try_cuts_of_orders(
    scratch: Scratch,
    values: int,
    classes: int,
    known: float,
    least: float,
    ordinal: bool,
    alone: bool,
    rules: SplitRules,
) -> float:
    """Put the categories in order and cut that order in two.

    Ordinal categories keep their own order. Others are ordered by the share of each class in turn, which is
    sure to find the best grouping if there are two classes. With `alone`, each category is instead tried
    by itself against the rest.
    """
    lowest = NOT_ALLOWED
    for label in range(1 if ordinal or alone or classes == 2 else classes):
        for value in range(values):
            scratch.order[value] = value
        if not ordinal and not alone:
            order_by_share(scratch, values, label)
        best = -1
        for place in range(values if alone else values - 1):
            if alone or place == 0:
                for other in range(classes):
                    scratch.left[other] = 0.0
            after = move(scratch, scratch.order[place], 1.0, classes, least, rules)
            if after < lowest - TIE * known:
                lowest, best = after, place
        if best >= 0:
            for place in range(values):
                scratch.side[scratch.order[place]] = 1 if place > best or (alone and place < best) else 0
    return lowest


def move(scratch: Scratch, value: int, sign: float, classes: int, least: float, rules: SplitRules) -> float:
    """Add a category to the left group, or take it out. Returns rows × impurity of the two groups."""
    impurity = rules.impurity
    terms = scratch.class_values if impurity == SQUARED_ERROR else rules.terms
    for cell in range(scratch.first_cell[value], scratch.first_cell[value + 1]):
        scratch.left[scratch.cells.label[cell]] += sign * scratch.cells.weight[cell]
    rows = rest = summed = right_summed = 0.0
    for label in range(classes):
        left = max(scratch.left[label], 0.0)
        right = max(scratch.total[label] - left, 0.0)
        rows += left
        rest += right
        summed += term(left, label, impurity, terms)
        right_summed += term(right, label, impurity, terms)
    if min(rows, rest) < least * SLACK:
        return NOT_ALLOWED
    return total_impurity(rows, summed, impurity, terms) + total_impurity(rest, right_summed, impurity, terms)


def order_by_share(scratch: Scratch, values: int, label: int) -> None:
    for value in range(values):
        rows = own = 0.0
        for cell in range(scratch.first_cell[value], scratch.first_cell[value + 1]):
            rows += scratch.cells.weight[cell]
            if scratch.cells.label[cell] == label:
                own = scratch.cells.weight[cell]
        scratch.ratio[value] = own / rows
    shell_sort(scratch.order, scratch.ratio, values)


def shell_sort(order: Array, by: Array, count: int) -> None:
    """In place, because NumPy's sorts allocate."""
    gap = count
    while gap > 1:
        gap = gap // 3 + 1 if gap > 2 else 1
        for place in range(gap, count):
            item, hole = order[place], place
            while hole >= gap and by[order[hole - gap]] > by[item]:
                order[hole] = order[hole - gap]
                hole -= gap
            order[hole] = item
