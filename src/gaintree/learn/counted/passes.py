"""Gets the counts of a level's nodes in one pass over the table, counting as few rows as it can.

The database counts the leaves that are guessed under each node, and those counts are added up for the nodes
above them. Wherever the whole table then chooses as guessed, the children's counts are already there. A wrong
guess costs time, and never changes the tree.
"""

from collections.abc import Sequence
from math import isclose
from typing import NamedTuple

import numpy as np

from gaintree.learn.counted import count_arithmetic
from gaintree.learn.counted.guesses import guess
from gaintree.learn.counted.node_parts import Part, table_changed
from gaintree.model.arrays import Flags
from gaintree.model.counts import Counts, Region
from gaintree.model.settings import Settings
from gaintree.runtime.progress import announce


class Derived(NamedTuple):
    """A region whose counts follow from those of others."""

    region: Region
    added: list[Region]
    subtracted: list[Region]


class Plan(NamedTuple):
    counted: list[Region]
    derived: list[Derived]


def count(
    families: Sequence[tuple[list[Part], list[Part]]], settings: Settings, has_gaps: Flags, exact: bool
) -> None:
    """Count the open nodes. Each family of siblings is a list of its open nodes, and one of all its parts.

    `exact` says that the rows' weights are whole numbers. Only then can counts be subtracted without error.
    """
    plans, new = list[Plan](), list[Part]()
    for opened, family in families:
        if wanted := [part for part in opened if not part.region.counts]:
            subtracts = exact and not _has_fractions(wanted[0].region)
            moved = _moved_threshold(family) if subtracts else None
            plans.append(moved or _guessed(wanted, family, settings, has_gaps, subtracts))
            new += family if moved else wanted
    if not new:
        return
    announce(f"Counting at depth {new[0].depth}")
    counted = [region for plan in plans for region in plan.counted]
    for region, counts in zip(counted, new[0].sample.counter.count(counted), strict=True):
        region.counts = counts
    for region, added, subtracted in (each for plan in plans for each in plan.derived):
        region.counts = (
            count_arithmetic.without(_total(added), _total(subtracted)) if subtracted else _total(added)
        )
        if not region.counts:
            raise table_changed()
    for part in new:
        _add_up(part.region, part)
        if not isclose(part.by_code(_total([part.region]), 0).sum(), part.weight, rel_tol=1e-9):
            raise table_changed()


def _guessed(
    wanted: list[Part], family: list[Part], settings: Settings, has_gaps: Flags, subtracts: bool
) -> Plan:
    """The largest leaf need not be counted, since it is what the rest leave of their parent."""
    leaves = {region: weight for part in wanted for region, weight in guess(part, settings, has_gaps).items()}
    largest, parent = max(leaves, key=leaves.__getitem__), wanted[0].region.parent
    others = [part for part in family if part not in wanted]
    uncounted = [part for part in others if not part.region.counts]
    if not (subtracts and parent and leaves[largest] > sum(part.weight for part in uncounted)):
        return Plan(list(leaves), [])
    del leaves[largest]
    rest = [*leaves, *(part.region for part in others)]
    return Plan([*leaves, *(part.region for part in uncounted)], [Derived(largest, [parent], rest)])


def _moved_threshold(family: list[Part]) -> Plan | None:
    """If a guess missed only by its threshold, keep the rest of it, and count the rows that change sides."""
    parent, at, last_left = (new := family[0].region).parent, new.attribute, new.last_left
    before = [each for each in parent.guessed if each.codes] if parent else []
    if last_left < 0 or not before or before[0].attribute != at or any(part.region.counts for part in family):
        return None
    assert parent
    low, high = sorted((before[0].last_left, last_left))
    if 2 * family[0].by_code(_total([parent]), at)[low + 1 : high + 1].sum() > min(
        part.weight for part in family
    ):
        return None
    up_to_high, plan = Region(parent, at, (high,), high), Plan([], [])
    for side, (old, part) in enumerate(zip(before, family, strict=True)):
        gains_rows = (last_left == high) == (side == 0)
        waiting = [(old, part.region, Region(up_to_high, at, (high,), low))]
        for was, now, moved in waiting:
            now.guessed = [_like(each, now) for each in was.guessed]
            waiting += zip(
                was.guessed, now.guessed, (_like(each, moved) for each in was.guessed), strict=True
            )
            if not was.guessed:
                plan.counted.append(moved)
                plan.derived.append(
                    Derived(now, [was, moved], []) if gains_rows else Derived(now, [was], [moved])
                )
    return plan


def _like(region: Region, parent: Region) -> Region:
    return Region(parent, region.attribute, region.codes, region.last_left, region.share)


def _add_up(region: Region, part: Part) -> None:
    """Once the guessed leaves are counted. Each child is then filed under the codes that it really has."""
    for child in region.guessed:
        _add_up(child, part)
        codes = tuple(np.flatnonzero(part.by_code(_total([child]), child.attribute)[:-1]).tolist())
        region.children[child.attribute, codes, 0.0] = child
    if region.guessed:
        region.counts = _total(region.guessed)


def _total(regions: Sequence[Region]) -> Counts:
    counts = [region.counts for region in regions if region.counts]
    assert len(counts) == len(regions)
    return count_arithmetic.total(counts)


def _has_fractions(region: Region | None) -> bool:
    """Whether a split on the way to the region shared rows among its branches."""
    while region and not region.share:
        region = region.parent
    return region is not None
