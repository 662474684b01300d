"""A naive ID3, written straight from the rules on lists of rows. It shares no code with gaintree."""

from collections import deque
from itertools import combinations, pairwise
from math import log2

TIE = 1e-12


def entropy(weights):
    total = sum(weights)
    return -sum(weight / total * log2(weight / total) for weight in weights if weight)


def gini(weights):
    return 1 - sum((weight / sum(weights)) ** 2 for weight in weights)


def tally(rows, classes):
    return [sum(weight for row, weight in rows if row["class"] == label) for label in classes]


def midpoint(low, high):
    rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(6, 18))
    return next((each for each in rounded if low < each < high), low)


def scores(rows, parts, classes):
    counts = {branch: tally(part, classes) for branch, part in parts.items()}
    sizes = [sum(each) for each in counts.values()]
    total, known = sum(weight for _, weight in rows), sum(sizes)
    before = [sum(column) for column in zip(*counts.values(), strict=True)]
    gain = (
        known / total * (entropy(before) - sum(sum(each) / known * entropy(each) for each in counts.values()))
    )
    index = sum(sum(each) / known * gini(each) for each in counts.values())
    split_info = entropy([*sizes, max(total - known, 0)])
    return {
        "gain": gain,
        "split_info": split_info,
        "gain-ratio": gain / split_info,
        "gini_index": index,
        "gini": known / total * (gini(before) - index),
        "known": known / total,
        "counts": counts,
        "parts": parts,
    }


def candidate(rows, name, classes, criterion):
    known = [(row, weight) for row, weight in rows if row[name] is not None]
    values = sorted({row[name] for row, _ in known})
    if len(values) < 2:
        return None
    if isinstance(values[0], str):
        parts = {value: [each for each in known if each[0][name] == value] for value in values}
        return scores(rows, parts, classes) | {"name": name, "threshold": None}
    options = []
    for low, high in pairwise(values):
        parts = {
            "<=": [each for each in known if each[0][name] <= low],
            ">": [each for each in known if each[0][name] > low],
        }
        options.append(scores(rows, parts, classes) | {"name": name, "threshold": midpoint(low, high)})
    return best_of(options, "gini" if criterion == "gini" else "gain")


def best_of(options, measure):
    highest = max(option[measure] for option in options)
    return next(option for option in options if option[measure] >= highest - TIE)


def best_grouping(rows, name, classes):
    """The highest fall in Gini of any two groups of categories."""
    values = sorted({row[name] for row, _ in rows if row[name] is not None})
    groups = [group for size in range(1, len(values)) for group in combinations(values[1:], size)]
    known = [each for each in rows if each[0][name] is not None]
    splits = (
        {side: [each for each in known if (each[0][name] in group) == side] for side in (False, True)}
        for group in groups
    )
    return max(scores(rows, parts, classes)["gini"] for parts in splits)


def grow(table, weights, criterion="gain"):
    """The nodes, breadth-first. `table` is a list of dicts whose target is "class"."""
    names = [name for name in table[0] if name != "class"]
    classes = sorted({row["class"] for row in table})
    sliver = 0.1 * min(1, *weights)
    nodes, waiting = [], deque([(None, list(zip(table, weights, strict=True)))])
    while waiting:
        parent, rows = waiting.popleft()
        counts = tally(rows, classes)
        label = next(
            label for label, count in zip(classes, counts, strict=True) if count >= max(counts) - 1e-11
        )
        node = {"parent": parent, "counts": counts, "entropy": entropy(counts), "prediction": label}
        node |= {"candidates": [], "winner": None}
        nodes.append(node)
        if sum(counts) - max(counts) < sliver - 1e-11:
            continue
        node["candidates"] = [each for name in names if (each := candidate(rows, name, classes, criterion))]
        if not node["candidates"]:
            continue
        winner = node["winner"] = best_of(node["candidates"], criterion)
        known = sum(map(sum, winner["counts"].values()))
        for branch, part in winner["parts"].items():
            share = sum(winner["counts"][branch]) / known
            divided = [(row, weight * share) for row, weight in rows if row[winner["name"]] is None]
            waiting.append((len(nodes) - 1, part + divided))
    return nodes
