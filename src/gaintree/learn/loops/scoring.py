"""Scores one candidate from its cells. Nothing here looks at a row, so the cells may be counted anywhere."""

from gaintree.learn.loops.cuts import best_cut, rotate
from gaintree.learn.loops.groups import best_groups
from gaintree.learn.loops.impurity import (
    ENTROPY,
    GINI,
    L1,
    SLACK,
    SQUARED_ERROR,
    squared_error,
    term,
    total_impurity,
)
from gaintree.learn.loops.structs import Array, CellList, Codes, Dictation, ScoreArrays, Scratch, SplitRules
from gaintree.model.dataset import MISSING
from gaintree.model.record import Standing
from gaintree.model.settings import TIE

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
    dictated: Dictation,
    scores: ScoreArrays,
    kept: CellList,
    written: int,
) -> int:
    """Fill in scores[node, at] from the first `cells` of `scratch.cells`.

    The class counts of the candidate's branches are copied to `kept`, from the place `written` on. Returns
    how many cells that took.
    """
    key, labels, weight = scratch.cells
    missing, gaps, is_dictated = 0.0, 0, dictated.attribute[node] == at
    while cells and key[cells - 1] == codes.size[at]:
        cells -= 1
        gaps += 1
        missing += weight[cells]
    if cells and rules.score_missing:
        cells, missing = cells + gaps, 0.0
    else:
        gaps = 0
    if not cells or (key[0] == key[cells - 1] and not is_dictated):
        scores.standing[node, at] = SINGLE_VALUE if cells else ALL_MISSING
        return 0

    known = total_classes(scratch, cells, classes, missing > 0)
    if codes.ordered[at]:
        if is_dictated:
            scores.low[node, at] = scores.high[node, at] = dictated.place[node]
            cut, gaps_left = dictated_cut(key, cells, gaps, dictated, node)
        else:
            cut, gaps_left = find_cut(scratch, cells, gaps, classes, known, rules, scores, node, at)
        rotate(scratch.cells, cells, gaps_left)
        cells = merge_sides(scratch, cells, classes, cut + gaps_left)
    elif is_dictated:
        mark_dictated_groups(key, cells, gaps, dictated, node)
    elif rules.subsets:
        mark_best_groups(
            scratch, cells, gaps, classes, known, codes.ordinal[at], rules.one_against_rest[at], rules
        )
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


def dictated_cut(key: Array, cells: int, gaps: int, dictated: Dictation, node: int) -> tuple[int, int]:
    """How many cells of known values go left, and how many of the last `gaps`, which are of missing ones."""
    cut = 0
    while cut < cells - gaps and key[cut] <= dictated.place[node]:
        cut += 1
    return cut, gaps if dictated.missing_to[node] == 0 else 0


def find_cut(
    scratch: Scratch,
    cells: int,
    gaps: int,
    classes: int,
    known: float,
    rules: SplitRules,
    scores: ScoreArrays,
    node: int,
    at: int,
) -> tuple[int, int]:
    """As `dictated_cut`, for the best cut. Missing values are tried on the right and then on the left."""
    least = max(rules.min_rows, min(rules.min_share * known, rules.min_share_cap))
    cut, gaps_left, lowest = 0, 0, 1e308
    while True:
        for attempt in range(2 if gaps else 1):
            in_front = attempt * gaps
            found, allowed, tied, after = best_cut(scratch, cells, classes, known, least, rules)
            rotate(scratch.cells, cells, cells - gaps if attempt else gaps)  # To the front, and then back.
            if found > in_front and after < lowest - TIE * known:
                cut, gaps_left, lowest = found - in_front, in_front, after
                scores.cuts[node, at], scores.tied_cuts[node, at] = allowed, tied
        if cut or not least:
            break
        # It cannot win, but the audit still shows the best that it could do.
        scores.standing[node, at] = TOO_FEW_ROWS
        least = 0.0
    key = scratch.cells.key
    scores.low[node, at], scores.high[node, at] = key[cut - 1], key[min(cut, cells - gaps - 1)]
    return cut, gaps_left


def mark_dictated_groups(key: Array, cells: int, gaps: int, dictated: Dictation, node: int) -> None:
    """Make each key 2 × code + group."""
    for cell in range(cells - gaps):
        key[cell] = 2 * key[cell] + dictated.sides[dictated.place[node] + key[cell]]
    for cell in range(cells - gaps, cells):
        key[cell] = 2 * MISSING + dictated.missing_to[node]


def mark_best_groups(
    scratch: Scratch,
    cells: int,
    gaps: int,
    classes: int,
    known: float,
    ordinal: bool,
    alone: bool,
    rules: SplitRules,
) -> None:
    """The same for the best two groups. Missing values, if they are scored, are one more category."""
    least = rules.min_rows
    while not best_groups(scratch, cells, classes, known, least, ordinal, alone, rules) and least:
        least = 0.0
    key, value = scratch.cells.key, 0
    for cell in range(cells):
        if cell == scratch.first_cell[value + 1]:
            value += 1
        key[cell] = 2 * (key[cell] if cell < cells - gaps else MISSING) + scratch.side[value]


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
    if rules.impurity == SQUARED_ERROR:
        before = squared_error(known, summed, basis_terms[L1], rules.l2)
    else:
        before = total_impurity(known, summed, ENTROPY, terms)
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
    scores.branches[node, at] = large_branches
    if large_branches < 2:
        scores.standing[node, at] = TOO_FEW_ROWS


def without_noise(score: float) -> float:
    """A score that should be zero may come out as a tiny rounding error."""
    return score if score > 1e-14 else 0.0
