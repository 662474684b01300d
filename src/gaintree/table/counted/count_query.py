"""The one query that counts every attribute, value and class in many regions of the table at once.

Rows go down the tree by one join for each level, with a small table of routes. So a row costs the same
however wide the tree is, and one with a missing value matches every branch and counts in each by its share.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from gaintree.model.counts import Region
from gaintree.table.counted.bundles import Bundles
from gaintree.table.counted.coded_rows import CodedRows
from gaintree.table.counted.coding import Coding
from gaintree.table.engines.sql_engine import ROWS

ROUTE = ("route", "onward", "attribute", "bound", "first_key", "share")
"""A route leads to a split, and has that split's first route and its test; or else it leads to a region."""
NO_SIDE = 2
"""The way that a missing value takes at a threshold, whose sides are 0 and 1."""


class Routed(NamedTuple):
    """As SQL."""

    steps: dict[str, str]
    """Subqueries by name, each of which reads the one before."""
    rows: str
    """What follows FROM, to give the rows that reach a region."""
    first_key: str
    shares: list[str]


def count_query(
    table: CodedRows, bundles: Bundles, centre: float, regions: Sequence[Region]
) -> tuple[str, dict[str, str]]:
    """Its rows are keys of `bundles`, with their measures. The weights are left out if they are all 1."""
    engine = table.engine
    steps, rows, first_key, shares = _routed(table, bundles, regions)
    label = engine.apart(table.target) if table.classes else 0
    coded = [
        f"{first_key} + {label} * {bundles.class_width} AS first_key",
        *(f"{engine.apart(coding.sql)} AS code{at}" for at, coding in enumerate(table.codings)),
    ]
    measures = ["SUM(share)" if shares else "COUNT(*)"]
    if shares:
        coded.append(f"{' * '.join(shares)} AS share")
    if table.weight != "1" or not table.classes:
        coded.append(f"{' * '.join([*shares, table.weight])} AS weight")
        measures.append("SUM(weight)")
    if not table.classes:
        coded.append(f"{table.target} AS target")
        offset = f"(target - {engine.literal(centre)})"
        measures += [
            f"SUM(weight * {offset})",
            f"SUM(weight * {offset} * {offset})",
            "MIN(target)",
            "MAX(target)",
        ]
    return engine.grouped_by_each(
        f"SELECT {', '.join(coded)} FROM {rows}", bundles.keys(), ", ".join(measures)
    ), steps


def _routed(table: CodedRows, bundles: Bundles, regions: Sequence[Region]) -> Routed:
    engine, rows, codings, below = table.engine, table.rows, table.codings, _children_on_the_way(regions)
    first_keys = {region: number * bundles.width for number, region in enumerate(regions)}
    ways = max(*bundles.sizes, NO_SIDE + 1)
    steps, ends, shares = dict[str, str](), list[str](), list[str]()
    level = [region for region in below if region.parent is None]
    while level:
        depth, splits = len(steps), [below[region][0] for region in level]
        if depth:
            tests = (
                f"WHEN {at} THEN {_way(codings[at], f'bound{depth - 1}')}"
                for at in sorted({each.attribute for each in splits})
            )
            taken = f"onward{depth - 1} + CASE attribute{depth - 1} {' '.join(tests)} END"
        else:
            taken = _way(codings[splits[0].attribute], engine.literal(_bound(splits[0], codings)))
        steps[f"{ROWS}_{depth}"] = (
            f"SELECT *, {engine.apart(f'COALESCE({taken}, -1)')} AS taken{depth} FROM {rows}"
        )

        children = [(at, child) for at, region in enumerate(level) for child in below[region]]
        level, routes = [], []
        for at, child in children:
            if child in below:
                leads_to = [
                    len(level) * ways,
                    below[child][0].attribute,
                    _bound(below[child][0], codings),
                    -1,
                ]
                level.append(child)
            else:
                leads_to = [-1, -1, 0.0, first_keys[child]]
            for way, share in _ways(child, codings[child.attribute]):
                routes.append([engine.literal(each) for each in (at * ways + way, *leads_to, share)])
        joined = engine.values(routes, f"routes{depth}", [f"{name}{depth}" for name in ROUTE])
        goes_on = " OR ".join([f"route{depth} IS NOT NULL", *(f"{end} >= 0" for end in ends)])
        rows = f"{ROWS}_{depth} LEFT JOIN {joined} ON route{depth} = taken{depth} WHERE {goes_on}"
        if len(level) < len(children):
            ends.append(f"first_key{depth}")
        if any(0 < child.share < 1 for _, child in children):
            shares.append(f"COALESCE({engine.as_double(f'share{depth}')}, 1)")
    first_key = " ".join(f"WHEN {end} >= 0 THEN {end}" for end in ends)
    return Routed(steps, rows, f"CAST(CASE {first_key} END AS BIGINT)" if ends else "0", shares)


def _children_on_the_way(regions: Sequence[Region]) -> dict[Region, list[Region]]:
    """For each region above these, its children that lead to one."""
    below: dict[Region, list[Region]] = defaultdict(list)
    for region in regions:
        while region.parent:
            below[region.parent].append(region)
            if len(below[region.parent]) > 1:
                break
            region = region.parent
    return dict(below)


def _bound(region: Region, codings: Sequence[Coding]) -> float:
    return codings[region.attribute].bound(region.last_left) if region.last_left >= 0 else 0.0


def _way(coding: Coding, bound: str) -> str:
    """A row's side of the threshold, or its category's code."""
    if not coding.seen.column.ordered:
        return coding.sql
    return f"COALESCE(CAST({coding.compared} > {bound} AS INTEGER), {NO_SIDE})"


def _ways(region: Region, coding: Coding) -> list[tuple[int, float]]:
    """The ways that lead to a region, each with a row's share."""
    if region.last_left < 0:
        ways, missing = region.codes, coding.size
    else:
        ways, missing = tuple(int(code > region.last_left) for code in region.codes[:1]), NO_SIDE
    return [(way, 1.0) for way in ways] + ([(missing, region.share)] if region.share else [])
