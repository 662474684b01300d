"""Impurity as sums over counts, and the scores of a candidate whose branches are settled."""

from gaintree.learn.loops.structs import Array, Rules, Scratch, Sheet
from gaintree.model.measures import xlog2x
from gaintree.model.record import Standing

TOO_FEW_ROWS = int(Standing.TOO_FEW_ROWS)

SLACK = 1 - 1e-9
"""Fractions of rows that should add up to a limit may fall short of it by a rounding error."""


def term(count: float, by_gini: bool, terms: Array) -> float:
    if by_gini:
        return count * count
    if count < len(terms):
        whole = int(count)
        if whole == count:
            return float(terms[whole])
    return xlog2x(count)


def mass(rows: float, summed_terms: float, by_gini: bool, terms: Array) -> float:
    """Rows × impurity, from the sum of `term` over the classes."""
    if by_gini:
        return rows - summed_terms / rows if rows > 0 else 0.0
    return term(rows, False, terms) - summed_terms


def measure(
    scratch: Scratch, cells: int, classes: int, missing: float, rules: Rules, sheet: Sheet, node: int, at: int
) -> None:
    """Write the scores of the branches in the first `cells` cells, whose keys are the branches."""
    key, _, weight = scratch.cells
    terms = rules.terms
    known = entropy_terms = gini_terms = 0.0
    for label in range(classes):
        count = scratch.total[label]
        known += count
        entropy_terms += term(count, False, terms)
        gini_terms += count * count
    entropy_before = mass(known, entropy_terms, False, terms)
    gini_before = mass(known, gini_terms, True, terms)

    entropy_after = gini_after = rows = entropy_terms = gini_terms = 0.0
    branch_terms = term(missing, False, terms)
    large_branches = 0
    for cell in range(cells):
        count = weight[cell]
        rows += count
        entropy_terms += term(count, False, terms)
        gini_terms += count * count
        if cell + 1 == cells or key[cell + 1] != key[cell]:
            entropy_after += mass(rows, entropy_terms, False, terms)
            gini_after += mass(rows, gini_terms, True, terms)
            branch_terms += term(rows, False, terms)
            large_branches += rows >= rules.min_rows * SLACK
            rows = entropy_terms = gini_terms = 0.0

    rows = known + missing
    gain = settled((entropy_before - entropy_after) / rows)
    sheet.gain[node, at] = gain
    sheet.score[node, at] = settled((gini_before - gini_after) / rows) if rules.by_gini else gain
    sheet.split_info[node, at] = settled(mass(rows, branch_terms, False, terms) / rows)
    sheet.gini[node, at] = settled(gini_after / known)
    sheet.known[node, at] = known / rows
    if large_branches < 2:
        sheet.standing[node, at] = TOO_FEW_ROWS


def settled(score: float) -> float:
    """What is left of a zero after rounding is zero."""
    return score if score > 1e-14 else 0.0
