"""Counts a node's entries by value and class, which gives the cells of an attribute. Nothing is scored here.

An attribute with few values is counted in a table, the tally. One with many is counted by sorting: each entry
is packed into one integer key, NumPy sorts the keys, and equal neighbours are added up.
"""

import numpy as np

from gaintree.learn.loops.structs import Array, Block, Codes, Frontier, Int64Matrix, Scratch

RANK_BITS = 31
AHEAD = 128


def number_classes(frontier: Frontier, first: int, last: int, scratch: Scratch) -> int:
    """Number the classes at this node from 0, and add up the weight of each. Returns how many there are."""
    labels, weights, local = frontier.label, frontier.weight, scratch.local
    classes, entry = 0, first
    while entry < last:
        label, total = labels[entry], 0.0
        while entry < last and labels[entry] == label:
            local[entry - first] = classes
            total += weights[entry]
            entry += 1
        scratch.classes[classes], scratch.node_total[classes] = label, total
        classes += 1
    return classes


def fetch_ahead(frontier: Frontier, entry: int, matrix: Array, block: Block) -> int:
    """Touch the next rows' codes in one tight loop, so that their cache misses overlap.

    On a large table this takes a quarter off the time to grow a tree.
    """
    touched, last_slot = 0, block.first_slot + len(block.attributes) - 1
    for ahead in range(entry, min(entry + AHEAD, len(frontier.row))):
        touched ^= matrix[frontier.row[ahead], block.first_slot] ^ matrix[frontier.row[ahead], last_slot]
    return touched


def tally(
    frontier: Frontier, first: int, last: int, codes: Codes, block: Block, classes: int, scratch: Scratch
) -> None:
    """Sum the weights by attribute, value and class. Compiled code runs `compiled_tally` in its place."""
    slots = slice(block.first_slot, block.first_slot + len(block.attributes))
    values = np.asarray(codes.tallied)[np.asarray(frontier.row[first:last]), slots] + block.offsets[:-1]
    places = values * classes + np.asarray(scratch.local[: last - first])[:, None]
    weights = np.repeat(frontier.weight[first:last], len(block.attributes))
    size = block.offsets[-1] * classes
    np.asarray(scratch.tally)[:size] = np.bincount(places.ravel(), weights, size)


def compiled_tally(
    frontier: Frontier, first: int, last: int, codes: Codes, block: Block, classes: int, scratch: Scratch
) -> None:
    """The `bincount` above without its temporary arrays. It adds in the same order, so to the same bits."""
    sums, offsets, slots = scratch.tally, block.offsets, len(block.attributes)
    for place in range(offsets[slots] * classes):
        sums[place] = 0.0
    for entry in range(first, last):
        if entry % AHEAD == 0:
            scratch.order[0] = fetch_ahead(frontier, entry, codes.tallied, block)
        row, label, weight = frontier.row[entry], scratch.local[entry - first], frontier.weight[entry]
        for slot in range(slots):
            sums[(offsets[slot] + codes.tallied[row, block.first_slot + slot]) * classes + label] += weight


def cells_from_tally(scratch: Scratch, offset: int, values: int, classes: int) -> int:
    key, labels, weight = scratch.cells
    sums = scratch.tally
    cells, place = 0, offset * classes
    for value in range(values):
        for label in range(classes):
            # Written whether or not it is kept: a branch here could not be predicted.
            key[cells], labels[cells], weight[cells] = value, label, sums[place]
            cells += sums[place] > 0
            place += 1
    return cells


def pack_keys(
    frontier: Frontier, nodes: tuple[int, int], codes: Codes, block: Block, entry_bits: int, keys: Int64Matrix
) -> int:
    """keys[slot, entry] = node, code and the entry's place in its node, from the high bits to the low.

    The result means nothing; it keeps the compiler from dropping `fetch_ahead`.
    """
    base, touched = frontier.start[nodes[0]], 0
    for node in range(nodes[0], nodes[1]):
        first = frontier.start[node]
        prefix = (node - nodes[0]) << (RANK_BITS + entry_bits)
        for entry in range(first, frontier.start[node + 1]):
            if entry % AHEAD == 0:
                touched ^= fetch_ahead(frontier, entry, codes.sorted, block)
            row = frontier.row[entry]
            for slot in range(len(block.attributes)):
                code = codes.sorted[row, block.first_slot + slot]
                keys[slot, entry - base] = prefix | (code << entry_bits) | (entry - first)
    return touched


def cells_from_keys(
    frontier: Frontier,
    first: int,
    last: int,
    keys: Array,
    slot: int,
    base: int,
    entry_bits: int,
    scratch: Scratch,
) -> int:
    """keys[slot] are sorted, and begin with the frontier's entry `base`."""
    key, labels, weight = scratch.cells
    local, weights = scratch.local, frontier.weight
    cells, last_value, last_label = 0, -1, -1
    for place in range(first - base, last - base):
        packed = keys[slot, place]
        value = (packed >> entry_bits) & ((1 << RANK_BITS) - 1)
        entry = packed & ((1 << entry_bits) - 1)
        label = local[entry]
        if value == last_value and label == last_label:
            weight[cells - 1] += weights[first + entry]
        else:
            key[cells], labels[cells], weight[cells] = value, label, weights[first + entry]
            cells += 1
            last_value, last_label = value, label
    return cells
