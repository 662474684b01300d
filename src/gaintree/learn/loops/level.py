"""Counts and then scores a block of attributes at a run of open nodes."""

from gaintree.learn.loops.counting import cells_from_keys, cells_from_tally, number_classes, tally
from gaintree.learn.loops.impurity import L1, L2, SQUARED_ERROR
from gaintree.learn.loops.scoring import score_candidate
from gaintree.learn.loops.structs import (
    Block,
    CellList,
    Codes,
    Dictation,
    Float64s,
    Frontier,
    Int64Matrix,
    ScoreArrays,
    Scratch,
    SplitRules,
)


def count_and_score(
    frontier: Frontier,
    high: Float64s,
    nodes: tuple[int, int],
    codes: Codes,
    block: Block,
    keys: Int64Matrix,
    entry_bits: int,
    rules: SplitRules,
    dictated: Dictation,
    scratch: Scratch,
    scores: ScoreArrays,
    kept: CellList,
) -> int:
    """Fill in `scores`, copy the branch counts to `kept`, and return how many cells that took.

    Without `keys`, the entries are tallied.
    """
    base = frontier.start[nodes[0]]
    written = 0
    for node in range(nodes[0], nodes[1]):
        first, last = frontier.start[node], frontier.start[node + 1]
        classes = number_classes(frontier, high, first, last, scratch)
        if rules.impurity == SQUARED_ERROR:
            for place in range(L1 + 1):
                scratch.class_values[place] = rules.class_values[node, place]
        if not len(keys):
            tally(frontier, high, first, last, codes, block, classes, scratch)
        for slot in range(len(block.attributes)):
            at = block.attributes[slot]
            scratch.class_values[L2] = rules.branch_l2[at]
            if len(keys):
                cells = cells_from_keys(frontier, high, first, last, keys, slot, base, entry_bits, scratch)
            else:
                cells = cells_from_tally(scratch, block, slot, classes)
            written += score_candidate(
                scratch, cells, classes, node, at, codes, rules, dictated, scores, kept, written
            )
    return written
