"""Open nodes go in; every attribute's scores and branch counts at each of them come out."""

from gaintree.learn.loops.cuts import best_cut
from gaintree.learn.loops.gathering import cells_from_keys, cells_from_tally, number_classes, tally
from gaintree.learn.loops.groups import best_groups
from gaintree.learn.loops.structs import Array, Block, CellList, Codes, Frontier, Rules, Scratch, Sheet
from gaintree.learn.loops.sums import TOO_FEW_ROWS, measure
from gaintree.model.record import Standing

SINGLE_VALUE = int(Standing.SINGLE_VALUE)
ALL_MISSING = int(Standing.ALL_MISSING)
MOST_ROWS_ASKED = 25.0


def score_block(
    frontier: Frontier,
    nodes: tuple[int, int],
    codes: Codes,
    block: Block,
    keys: Array,
    entry_bits: int,
    rules: Rules,
    scratch: Scratch,
    sheet: Sheet,
    kept: CellList,
) -> int:
    """Fill in `sheet`, copy the branch counts to `kept`, and return how many cells that took."""
    base = frontier.start[nodes[0]]
    key, labels, weight = scratch.cells
    written = 0
    for node in range(nodes[0], nodes[1]):
        first, last = frontier.start[node], frontier.start[node + 1]
        classes = number_classes(frontier, first, last, scratch)
        weights = frontier.weight[first:last]
        if not block.wide:
            tally(frontier, first, last, codes, block, classes, scratch)
        for slot in range(len(block.attributes)):
            at = block.attributes[slot]
            if block.wide:
                cells = cells_from_keys(scratch, weights, keys, slot, (first - base, last - base), entry_bits)
            else:
                cells = cells_from_tally(scratch, block.offsets[slot], codes.size[at] + 1, classes)
            missing = 0.0
            while cells and key[cells - 1] == codes.size[at]:
                cells -= 1
                missing += weight[cells]
            if not cells or (key[0] == key[cells - 1] and rules.fixed_attribute[node] != at):
                sheet.standing[node, at] = SINGLE_VALUE if cells else ALL_MISSING
                continue

            known = total_classes(scratch, cells, classes, missing > 0)
            if codes.ordered[at]:
                cells = split_at_threshold(scratch, cells, classes, known, rules, sheet, node, at)
            elif rules.subsets:
                mark_groups(scratch, cells, classes, known, rules)
            for cell in range(cells):
                kept.key[written + cell] = key[cell]
                kept.label[written + cell] = scratch.classes[labels[cell]]
                kept.weight[written + cell] = weight[cell]
            sheet.cell_start[node, at], sheet.cell_count[node, at] = written, cells
            written += cells
            if rules.subsets and not codes.ordered[at]:
                cells = merge_sides(scratch, cells, classes, -1)
            measure(scratch, cells, classes, missing, rules, sheet, node, at)
    return written


def total_classes(scratch: Scratch, cells: int, classes: int, any_missing: bool) -> float:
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
    scratch: Scratch, cells: int, classes: int, known: float, rules: Rules, sheet: Sheet, node: int, at: int
) -> int:
    key = scratch.cells.key
    cut = 0
    if rules.fixed_attribute[node] == at:
        sheet.low[node, at] = sheet.high[node, at] = rules.fixed_rank[node]
        while cut < cells and key[cut] <= rules.fixed_rank[node]:
            cut += 1
        return merge_sides(scratch, cells, classes, cut)
    least = max(rules.min_rows, min(rules.min_share * known, MOST_ROWS_ASKED))
    while True:
        cut, sheet.cuts[node, at], sheet.tied_cuts[node, at] = best_cut(
            scratch, cells, classes, known, least, rules
        )
        if cut or not least:
            break
        # It cannot win, but the audit still shows the best that it could do.
        sheet.standing[node, at] = TOO_FEW_ROWS
        least = 0.0
    sheet.low[node, at], sheet.high[node, at] = key[cut - 1], key[cut]
    return merge_sides(scratch, cells, classes, cut)


def mark_groups(scratch: Scratch, cells: int, classes: int, known: float, rules: Rules) -> None:
    """Make each key 2 × code + group."""
    least = rules.min_rows
    while not best_groups(scratch, cells, classes, known, least, rules) and least:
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
