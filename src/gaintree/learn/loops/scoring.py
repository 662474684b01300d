"""Scores one candidate from its cells. Nothing here looks at a row, so the cells may be counted anywhere."""

from gaintree.learn.loops.cuts import best_cut
from gaintree.learn.loops.groups import best_groups
from gaintree.learn.loops.impurity import ENTROPY, GINI, SLACK, SQUARED_ERROR, term, total_impurity
from gaintree.learn.loops.structs import CellList, Codes, ScoreArrays, Scratch, SplitRules
from gaintree.model.record import Standing

TOO_FEW_ROWS = int(Standing.TOO_FEW_ROWS)
SINGLE_VALUE = int(Standing.SINGLE_VALUE)
ALL_MISSING = int(Standing.ALL_MISSING)


def score_candidate(
    scratch: Scratch,
    cells: int,
    classes: int,
    node: int,
    at: int,
    codes: Codes,
    rules: SplitRules,
    scores: ScoreArrays,
    kept: CellList,
    written: int,
) -> int:
    """Fill in scores[node, at] from the first `cells` of `scratch.cells`.

    The class counts of the candidate's branches are copied to `kept`, from the place `written` on. Returns
    how many cells that took.
    """
    key, labels, weight = scratch.cells
    missing = 0.0
    while cells and key[cells - 1] == codes.size[at]:
        cells -= 1
        missing += weight[cells]
    if not cells or (key[0] == key[cells - 1] and rules.dictated_attribute[node] != at):
        scores.standing[node, at] = SINGLE_VALUE if cells else ALL_MISSING
        return 0

    known = total_classes(scratch, cells, classes, missing > 0)
    if codes.ordered[at]:
        cells = split_at_threshold(scratch, cells, classes, known, rules, scores, node, at)
    elif rules.subsets:
        mark_groups(scratch, cells, classes, known, codes.ordinal[at], rules)
    for cell in range(cells):
        kept.key[written + cell] = key[cell]
        kept.label[written + cell] = scratch.classes[labels[cell]]
        kept.weight[written + cell] = weight[cell]
    scores.cell_start[node, at], scores.cell_count[node, at] = written, cells

    in_two_groups = rules.subsets and not codes.ordered[at]
    branch_cells = merge_sides(scratch, cells, classes, -1) if in_two_groups else cells
    score_branches(scratch, branch_cells, classes, missing, rules, scores, node, at)
    return cells


def total_classes(scratch: Scratch, cells: int, classes: int, any_missing: bool) -> float:
    """Fill in `scratch.total`, and return the weight of the rows whose value is known."""
    _, labels, weight = scratch.cells
    total = scratch.total
    for label in range(classes):
        total[label] = 0.0 if any_missing else scratch.node_total[label]
    if any_missing:
        for cell in range(cells):
            total[labels[cell]] += weight[cell]
    known = 0.0
    for label in range(classes):
        known += total[label]
    return known


def split_at_threshold(
    scratch: Scratch,
    cells: int,
    classes: int,
    known: float,
    rules: SplitRules,
    scores: ScoreArrays,
    node: int,
    at: int,
) -> int:
    """Find the best cut, or take the dictated one. Returns the number of cells that its two sides have."""
    key = scratch.cells.key
    cut = 0
    if rules.dictated_attribute[node] == at:
        scores.low[node, at] = scores.high[node, at] = rules.dictated_rank[node]
        while cut < cells and key[cut] <= rules.dictated_rank[node]:
            cut += 1
        return merge_sides(scratch, cells, classes, cut)
    least = max(rules.min_rows, min(rules.min_share * known, rules.min_share_cap))
    while True:
        cut, scores.cuts[node, at], scores.tied_cuts[node, at] = best_cut(
            scratch, cells, classes, known, least, rules
        )
        if cut or not least:
            break
        # It cannot win, but the audit still shows the best that it could do.
        scores.standing[node, at] = TOO_FEW_ROWS
        least = 0.0
    scores.low[node, at], scores.high[node, at] = key[cut - 1], key[cut]
    return merge_sides(scratch, cells, classes, cut)


def mark_groups(
    scratch: Scratch, cells: int, classes: int, known: float, ordinal: bool, rules: SplitRules
) -> None:
    """Find the best two groups of categories, and make each key 2 × code + group."""
    least = rules.min_rows
    while not best_groups(scratch, cells, classes, known, least, ordinal, rules) and least:
        least = 0.0
    value = 0
    for cell in range(cells):
        if cell == scratch.first_cell[value + 1]:
            value += 1
        scratch.cells.key[cell] = 2 * scratch.cells.key[cell] + scratch.side[value]


def merge_sides(scratch: Scratch, cells: int, classes: int, cut: int) -> int:
    """Sum the cells into two branches: at the cell `cut` or, if that is −1, by the keys' lowest bit."""
    key, labels, weight = scratch.cells
    sums = scratch.term
    for place in range(2 * classes):
        sums[place] = 0.0
    if cut < 0:
        for cell in range(cells):
            sums[(key[cell] & 1) * classes + labels[cell]] += weight[cell]
    else:
        # Cuts are often lopsided: add up the short side, and the long one is what is left.
        short = classes if 2 * cut > cells else 0
        for cell in range(cut if short else 0, cells if short else cut):
            sums[short + labels[cell]] += weight[cell]
        for label in range(classes):
            rest = scratch.total[label] - sums[short + label]
            sums[classes - short + label] = rest if rest > scratch.total[label] * 1e-14 else 0.0
    cells = 0
    for side in range(2):
        for label in range(classes):
            if sums[side * classes + label] > 0:
                key[cells], labels[cells], weight[cells] = side, label, sums[side * classes + label]
                cells += 1
    return cells


def score_branches(
    scratch: Scratch,
    cells: int,
    classes: int,
    missing: float,
    rules: SplitRules,
    scores: ScoreArrays,
    node: int,
    at: int,
) -> None:
    """Compute the gain and the other measures, from cells whose keys are the branches."""
    key, labels, weight = scratch.cells
    terms = rules.terms
    # Gain is the decrease in entropy or, for regression, in squared error.
    basis, basis_terms = ENTROPY, terms
    if rules.impurity == SQUARED_ERROR:
        basis, basis_terms = SQUARED_ERROR, scratch.class_values
    known = summed = gini_terms = 0.0
    for label in range(classes):
        count = scratch.total[label]
        known += count
        summed += term(count, label, basis, basis_terms)
        gini_terms += count * count
    before = total_impurity(known, summed, basis, basis_terms)
    gini_before = total_impurity(known, gini_terms, GINI, terms)

    after = gini_after = rows = summed = gini_terms = 0.0
    branch_terms = term(missing, 0, ENTROPY, terms)
    large_branches = 0
    for cell in range(cells):
        count = weight[cell]
        rows += count
        summed += term(count, labels[cell], basis, basis_terms)
        gini_terms += count * count
        if cell + 1 == cells or key[cell + 1] != key[cell]:
            after += total_impurity(rows, summed, basis, basis_terms)
            gini_after += total_impurity(rows, gini_terms, GINI, terms)
            branch_terms += term(rows, 0, ENTROPY, terms)
            large_branches += rows >= rules.min_rows * SLACK
            rows = summed = gini_terms = 0.0

    # Dividing by all the rows, and not only the known ones, multiplies a gain by the known share.
    rows = known + missing
    scores.gain[node, at] = gain = without_noise((before - after) / rows)
    scores.score[node, at] = (
        without_noise((gini_before - gini_after) / rows) if rules.impurity == GINI else gain
    )
    scores.split_info[node, at] = without_noise(total_impurity(rows, branch_terms, ENTROPY, terms) / rows)
    scores.gini[node, at] = without_noise(gini_after / known)
    scores.known[node, at] = known / rows
    if large_branches < 2:
        scores.standing[node, at] = TOO_FEW_ROWS


def without_noise(score: float) -> float:
    """A score that should be zero may come out as a tiny rounding error."""
    return score if score > 1e-14 else 0.0
