"""Counts a node's entries by value and class, which gives the cells of an attribute. Nothing is scored here.

Where a node has many entries for each value, they are counted in a table, the tally. Otherwise they are
counted by sorting: each entry is packed into one integer key, NumPy sorts the keys, and equal neighbours are
added up. Both ways add in the same order, and so give the same bits.

For regression, `high` is the part of each entry's weight that counts as the second of two classes; see
`grow.numeric_target`. Otherwise it is empty.
"""

import numpy as np

from gaintree.learn.loops.structs import Array, Block, Codes, Frontier, Int64Matrix, Scratch

RANK_BITS = 31
AHEAD = 128


def number_classes(frontier: Frontier, high: Array, first: int, last: int, scratch: Scratch) -> int:
    """Number the classes at this node from 0, and add up the weight of each. Returns how many there are."""
    labels, weights, local = frontier.label, frontier.weight, scratch.local
    if len(high):
        low_total = high_total = 0.0
        for entry in range(first, last):
            local[entry - first] = 0
            low_total += weights[entry] - high[entry]
            high_total += high[entry]
        scratch.classes[0], scratch.node_total[0] = 0, low_total
        scratch.classes[1], scratch.node_total[1] = 1, high_total
        return 2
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


def code_at(codes: Codes, block: Block, row: int, slot: int) -> int:
    slot += block.first_slot
    code: int = codes.wide[row, slot] if block.is_wide else codes.narrow[row, slot]
    return code


def fetch_ahead(frontier: Frontier, entry: int, codes: Codes, block: Block) -> int:
    """Touch the next rows' codes in one tight loop, so that their cache misses overlap.

    On a large table this takes a quarter off the time to grow a tree. The result means nothing, but the
    compiler would drop the loop if it were not used.
    """
    touched, last_slot = 0, len(block.attributes) - 1
    for ahead in range(entry, min(entry + AHEAD, len(frontier.row))):
        row = frontier.row[ahead]
        touched ^= code_at(codes, block, row, 0) ^ code_at(codes, block, row, last_slot)
    return touched


def tally(
    frontier: Frontier,
    high: Array,
    first: int,
    last: int,
    codes: Codes,
    block: Block,
    classes: int,
    scratch: Scratch,
) -> None:
    """Sum the weights by class, attribute and value. Compiled code runs `compiled_tally` in its place."""
    slots, values = len(block.attributes), block.offsets[-1]
    matrix = np.asarray(codes.wide if block.is_wide else codes.narrow)
    places = (
        matrix[frontier.row[first:last], block.first_slot : block.first_slot + slots] + block.offsets[:-1]
    )
    weights = np.asarray(frontier.weight[first:last])
    if len(high):
        places, weights = (
            np.append(places, places + values),
            np.append(weights - high[first:last], high[first:last]),
        )
    else:
        places += np.multiply(scratch.local[: last - first], values, dtype=np.int64)[:, None]
    size = classes * values
    np.asarray(scratch.tally)[:size] = np.bincount(places.ravel(), weights.repeat(slots), size)


def compiled_tally(
    frontier: Frontier,
    high: Array,
    first: int,
    last: int,
    codes: Codes,
    block: Block,
    classes: int,
    scratch: Scratch,
) -> None:
    """The `bincount` above without its temporary arrays."""
    sums, offsets, slots = scratch.tally, block.offsets, len(block.attributes)
    values = offsets[slots]
    for place in range(classes * values):
        sums[place] = 0.0
    for entry in range(first, last):
        if entry % AHEAD == 0:
            scratch.order[0] = fetch_ahead(frontier, entry, codes, block)
        row, begin, weight = (
            frontier.row[entry],
            scratch.local[entry - first] * values,
            frontier.weight[entry],
        )
        if len(high):
            part = high[entry]
            weight -= part
            for slot in range(slots):
                sums[values + offsets[slot] + code_at(codes, block, row, slot)] += part
        for slot in range(slots):
            sums[begin + offsets[slot] + code_at(codes, block, row, slot)] += weight


def cells_from_tally(scratch: Scratch, block: Block, slot: int, classes: int) -> int:
    key, labels, weight = scratch.cells
    sums, begin, values = scratch.tally, block.offsets[slot], block.offsets[len(block.attributes)]
    cells, each_class = 0, range(classes)
    for value in range(block.offsets[slot + 1] - begin):
        for label in each_class:
            # Written whether or not it is kept: a branch here could not be predicted.
            weight[cells] = count = sums[label * values + begin + value]
            key[cells], labels[cells] = value, label
            cells += count > 0
    return cells


def pack_keys(
    frontier: Frontier, nodes: tuple[int, int], codes: Codes, block: Block, entry_bits: int, keys: Int64Matrix
) -> int:
    """keys[slot, entry] = node, code and the entry's place in its node, from the high bits to the low."""
    base, touched = frontier.start[nodes[0]], 0
    for node in range(nodes[0], nodes[1]):
        first = frontier.start[node]
        prefix = (node - nodes[0]) << (RANK_BITS + entry_bits)
        for entry in range(first, frontier.start[node + 1]):
            if entry % AHEAD == 0:
                touched ^= fetch_ahead(frontier, entry, codes, block)
            row = frontier.row[entry]
            for slot in range(len(block.attributes)):
                code = code_at(codes, block, row, slot)
                keys[slot, entry - base] = prefix | (code << entry_bits) | (entry - first)
    return touched


def cells_from_keys(
    frontier: Frontier,
    high: Array,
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
    cells, count, high_count = 0, 0.0, 0.0
    for place in range(first - base, last - base):
        packed = keys[slot, place]
        entry = packed & ((1 << entry_bits) - 1)
        label = local[entry]
        part = high[first + entry] if len(high) else 0.0
        count += weights[first + entry] - part
        high_count += part
        if place + 1 < last - base:
            following = keys[slot, place + 1]
            if following >> entry_bits == packed >> entry_bits and local[following - packed + entry] == label:
                continue
        value = (packed >> entry_bits) & ((1 << RANK_BITS) - 1)
        if count > 0:
            key[cells], labels[cells], weight[cells] = value, label, count
            cells += 1
        if high_count > 0:
            key[cells], labels[cells], weight[cells] = value, 1, high_count
            cells += 1
        count = high_count = 0.0
    return cells
