"""Sends rows down splits. Growth, pruning, prediction and explanation all go through `child_for`."""

from gaintree.learn.loops.structs import (
    Array,
    Codes,
    Float64Matrix,
    Float64s,
    Frontier,
    Int32s,
    Int64s,
    Splits,
)

EVERY_CHILD = -1
NO_CHILD = -2


def child_for(splits: Splits, node: int, value: float) -> int:
    """Counted from the first child. A missing value (NaN, or the code −1) takes every child."""
    threshold = splits.threshold[node]
    if threshold == threshold:
        return int(value > threshold) if value == value else EVERY_CHILD
    code = int(value)
    if code == -1:
        return EVERY_CHILD
    low, end = splits.route_start[node], splits.route_start[node + 1]
    if code >= 0 and low + code < end and splits.route_code[low + code] == code:
        return int(splits.route_child[low + code])
    high = end
    while low < high:
        middle = (low + high) // 2
        if splits.route_code[middle] < code:
            low = middle + 1
        else:
            high = middle
    return int(splits.route_child[low]) if low < end and splits.route_code[low] == code else NO_CHILD


def count_children(
    frontier: Frontier,
    nodes: tuple[int, int],
    codes: Codes,
    splits: Splits,
    missing_to: Int64s,
    way: Int32s,
    children: tuple[Float64Matrix, Float64s, Int64s],
) -> None:
    """Write each entry's child into `way`, and add up the children's counts, shares and entries.

    Here thresholds are ranks. `missing_to` is the one child that takes missing values, or −1.
    """
    counts, share, size = children
    rows, labels, weights = frontier.row, frontier.label, frontier.weight
    for node in range(nodes[0], nodes[1]):
        at = splits.attribute[node]
        if at < 0:
            continue
        is_wide, slot, absent = codes.is_wide[at], codes.slot[at], codes.size[at]
        first_child = splits.first_child[node]
        missing = 0
        for entry in range(frontier.start[node], frontier.start[node + 1]):
            # A loop of its own, so that the cache misses overlap.
            way[entry] = codes.wide[rows[entry], slot] if is_wide else codes.narrow[rows[entry], slot]
        for entry in range(frontier.start[node], frontier.start[node + 1]):
            code = way[entry]
            if code == absent:
                way[entry] = EVERY_CHILD
                missing += 1
            else:
                way[entry] = child = first_child + child_for(splits, node, float(code))
                counts[child, labels[entry]] += weights[entry]
                size[child] += 1

        family = range(first_child, first_child + splits.child_count[node])
        known = 0.0
        for child in family:
            for label in range(counts.shape[1]):
                share[child] += counts[child, label]
            known += share[child]
        for child in family:
            if missing_to[node] < 0:
                share[child] /= known
            else:
                share[child] = 1.0 if child - first_child == missing_to[node] else 0.0
            if share[child] > 0:
                size[child] += missing
        if missing:
            for entry in range(frontier.start[node], frontier.start[node + 1]):
                if way[entry] == EVERY_CHILD:
                    for child in family:
                        counts[child, labels[entry]] += weights[entry] * share[child]


def fill_children(
    frontier: Frontier,
    nodes: tuple[int, int],
    splits: Splits,
    way: Int32s,
    share: Float64s,
    cursor: Int64s,
    below: Frontier,
) -> None:
    """Copy entries to the children that stay open. `cursor` is where each goes on in `below`, or −1."""
    for node in range(nodes[0], nodes[1]):
        if splits.attribute[node] < 0:
            continue
        for entry in range(frontier.start[node], frontier.start[node + 1]):
            child = way[entry]
            if child != EVERY_CHILD:
                append(frontier, entry, 1.0, child, cursor, below)
                continue
            for child in range(splits.first_child[node], splits.first_child[node] + splits.child_count[node]):
                if share[child] > 0:
                    append(frontier, entry, share[child], child, cursor, below)


def append(frontier: Frontier, entry: int, share: float, child: int, cursor: Array, below: Frontier) -> None:
    place = cursor[child]
    if place >= 0:
        below.row[place] = frontier.row[entry]
        below.label[place] = frontier.label[entry]
        below.weight[place] = frontier.weight[entry] * share
        cursor[child] = place + 1


def advance(splits: Splits, values: Float64Matrix, reached: Int32s, moving: Int32s) -> None:
    """Take each row of values[attribute, row] down for as long as it has one way to go.

    Many rows step together, so that the processor overlaps their waits for memory.
    """
    for group in range((len(reached) + len(moving) - 1) // len(moving)):
        first = group * len(moving)
        count = min(len(moving), len(reached) - first) if splits.attribute[0] >= 0 else 0
        for place in range(count):
            moving[place] = first + place
        while count:
            still = 0
            for place in range(count):
                row = moving[place]
                node = reached[row]
                child = child_for(splits, node, values[splits.attribute[node], row])
                if child >= 0:
                    reached[row] = node = splits.first_child[node] + child
                    moving[still] = row
                    still += splits.attribute[node] >= 0
            count = still


def descend(
    splits: Splits,
    share: Float64s,
    values: Float64Matrix,
    reached: Int32s,
    first_row: int,
    room: int,
    stack: tuple[Int64s, Float64s],
    ends: tuple[Int64s, Int64s, Float64s],
) -> int:
    """Finish what `advance` began: follow every branch that a row with missing values is shared among.

    Each place where part of a row stops is written to `ends`, until about `room` are written. Returns how
    many were written.
    """
    waiting_node, waiting_weight = stack
    end_row, end_node, end_weight = ends
    written = 0
    for row in range(first_row, values.shape[1]):
        if written >= room:
            break
        node, weight, waiting = reached[row], 1.0, 0
        while True:
            at = splits.attribute[node]
            child = child_for(splits, node, values[at, row]) if at >= 0 else NO_CHILD
            if child >= 0:
                node = splits.first_child[node] + child
                continue
            if child == NO_CHILD:
                end_row[written], end_node[written], end_weight[written] = row, node, weight
                written += 1
            else:
                first = splits.first_child[node]
                for child in range(first + splits.child_count[node] - 1, first - 1, -1):
                    if share[child] > 0:
                        waiting_node[waiting], waiting_weight[waiting] = child, weight * share[child]
                        waiting += 1
            if not waiting:
                break
            waiting -= 1
            node, weight = waiting_node[waiting], waiting_weight[waiting]
    return written
