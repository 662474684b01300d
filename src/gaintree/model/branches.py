"""Reads the class counts of candidates' branches back out of a record's `Cells`."""

from typing import NamedTuple

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import MISSING
from gaintree.model.ragged import ranges
from gaintree.model.record import Record
from gaintree.model.statistics import HIGH, LOW

LOWEST_KEY = 2 * MISSING


class BranchCounts(NamedTuple):
    """One item per branch, in the order of the candidates that were asked for."""

    candidate: Ints
    code: Ints
    """The category's code or, for a threshold or two groups of categories, the side: 0 or 1."""
    counts: Floats
    """[branch, class], over the rows whose value is known."""
    rows: Floats
    means: Floats | None
    """For regression, where `counts` has no columns."""
    groups: dict[int, list[int]]
    """For each branch that is a group of categories, their codes. Missing values have none."""


def branch_counts(record: Record, nodes: Ints, attributes: Ints) -> BranchCounts:
    """Candidate i is attributes[i] at nodes[i]."""
    place = record.nodes.scored[nodes], attributes
    lengths = record.scores.cell_count[place]
    cells = ranges(record.scores.cell_start[place], lengths)
    candidate = np.arange(len(lengths)).repeat(lengths)
    key = record.cells.key[cells].astype(np.int64)
    columns = record.schema.attributes
    in_two_groups = np.array(
        [record.settings.subsets and not columns[at].ordered for at in attributes.tolist()], bool
    )[candidate]

    # Two numbers packed into one sort much faster than pairs do.
    code = np.where(in_two_groups, key % 2, key)
    packed, branch = np.unique(candidate << 32 | (code - LOWEST_KEY), return_inverse=True)
    width = 2 if record.schema.is_regression else len(record.schema.classes)
    sums = np.bincount(
        branch * width + record.cells.label[cells], record.cells.weight[cells], len(packed) * width
    )

    groups: dict[int, list[int]] = {each: [] for each in np.unique(branch[in_two_groups]).tolist()}
    for member in np.unique((branch << 32 | key // 2)[in_two_groups & (key >= 0)]).tolist():
        groups[member >> 32].append(member & 0xFFFFFFFF)
    counts, means = sums.astype(float).reshape(-1, width), None
    rows = counts.sum(axis=1)
    if record.schema.is_regression:
        low, high = record.nodes.counts[nodes[packed >> 32]][:, [LOW, HIGH]].T
        counts, means = counts[:, :0], low + (high - low) * (counts[:, 1] / rows)
        whole = np.rint(rows)  # The two parts of each row add up to it only within a rounding error.
        rows = np.where(np.isclose(rows, whole, rtol=1e-11, atol=0), whole, rows)
    return BranchCounts(packed >> 32, (packed & 0xFFFFFFFF) + LOWEST_KEY, counts, rows, means, groups)
