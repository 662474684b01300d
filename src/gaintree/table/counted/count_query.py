"""The one query that counts every attribute, value and class in many regions of the table at once.

Rows go down the tree by one join for each level, with a small table of routes. So the query's length does not
grow with the tree's, and a row with a missing value matches every branch and is counted in each by its share.
"""

from collections import defaultdict
from collections.abc import Sequence

from gaintree.model.counts import Region
from gaintree.table.counted.bundles import Bundles
from gaintree.table.counted.coding import Coding
from gaintree.table.counted.survey import Survey
from gaintree.table.engines.engine import ROWS

ROUTE = ("route", "onward", "attribute", "bound", "first_key", "share")
"""Where a row goes on, the routes of that node and what they test; or else the region that it ends in."""


def count_query(
    survey: Survey,
    codings: Sequence[Coding],
    label: Coding | None,
    bundles: Bundles,
    centre: float,
    regions: Sequence[Region],
) -> str:
    """Its rows are keys of `bundles`, with their measures. The weights are left out if they are all 1."""
    engine = survey.engine
    joins, first_key, shares, kept = _routes(survey, codings, bundles, regions)
    coded = [
        f"{first_key} AS first_key",
        f"{engine.apart(label.sql) if label else 0} AS label",
        *(f"{engine.apart(coding.sql)} AS code{at}" for at, coding in enumerate(codings)),
    ]
    measures = ["SUM(share)" if shares else "COUNT(*)"]
    coded += [f"{' * '.join(shares)} AS share"] if shares else []
    has_weights = survey.weight != "1"
    if has_weights or not label:
        coded.append(f"{' * '.join([*shares, survey.weight])} AS weight")
        measures.append("SUM(weight)")
    if not label:
        coded.append(f"CAST({survey.target.source.sql} AS {engine.double}) AS target")
        offset = f"(target - {engine.literal(centre)})"
        measures += [
            f"SUM(weight * {offset})",
            f"SUM(weight * {offset} * {offset})",
            "MIN(target)",
            "MAX(target)",
        ]
    kept += [survey.usable] if survey.totals.rows < engine.height else []
    lookups = "".join(each.join for each in (*codings, label) if each)
    rows = f"SELECT {', '.join(coded)} FROM {ROWS}{lookups}{joins} WHERE {' AND '.join(kept)}"
    return engine.grouped_by_each(rows, bundles.keys(), ", ".join(measures))


def _routes(
    survey: Survey, codings: Sequence[Coding], bundles: Bundles, regions: Sequence[Region]
) -> tuple[str, str, list[str], list[str]]:
    """The joins, the first key of a row's region, the factors of its share, and the tests that it has one."""
    if regions[0].parent is None:
        return "", "0", [], ["1 = 1"]
    engine, numbers = survey.engine, {region: number for number, region in enumerate(regions)}
    below: dict[Region, list[Region]] = defaultdict(list)
    for region in regions:
        while region.parent:
            below[region.parent].append(region)
            if len(below[region.parent]) > 1:
                break
            region = region.parent
    ways = max(bundles.sizes) + 1
    level = [next(region for region in below if region.parent is None)]
    joins, ends, shares, kept = "", list[str](), list[str](), list[str]()
    while level:
        following = [child for region in level for child in below[region] if child in below]
        place = {region: at for at, region in enumerate(following)}
        routes = []
        for at, region in enumerate(level):
            for child in below[region]:
                if child in below:
                    split = below[child][0]
                    leads_to = [place[child] * ways, split.attribute, _bound(split, codings), -1]
                else:
                    leads_to = [-1, -1, 0.0, numbers[child] * bundles.width]
                for way, share in _ways(child, below[region][0]):
                    routes.append([engine.literal(each) for each in (at * ways + way + 1, *leads_to, share)])
        name, above = f"level{len(kept)}", f"level{len(kept) - 1}"
        first = below[level[0]][0]
        if kept:
            tests = (
                f"WHEN {at} THEN {_way(codings[at], f'{above}.bound')}"
                for at in sorted({below[region][0].attribute for region in level})
            )
            route = f"{above}.onward + 1 + CASE {above}.attribute {' '.join(tests)} END"
        else:
            route = f"1 + {_way(codings[first.attribute], engine.literal(_bound(first, codings)))}"
        joins += f" LEFT JOIN {engine.values(routes, name, ROUTE)} ON {name}.route = {route}"
        # A test for each level lets the engine drop a row as soon as it leaves the routes.
        kept.append("(" + " OR ".join([f"{name}.route IS NOT NULL", *(f"{end} >= 0" for end in ends)]) + ")")
        if any(child not in below for region in level for child in below[region]):
            ends.append(f"{name}.first_key")
        if any(child.share for region in level for child in below[region]):
            shares.append(f"COALESCE(CAST({name}.share AS {engine.double}), 1)")
        level = following
    first_key = f"CASE {' '.join(f'WHEN {end} >= 0 THEN {end}' for end in ends)} END"
    return joins, f"CAST({first_key} AS BIGINT)", shares, kept


def _bound(region: Region, codings: Sequence[Coding]) -> float:
    return codings[region.attribute].bound(region.last_left) if region.last_left >= 0 else 0.0


def _way(coding: Coding, bound: str) -> str:
    """A row's side of the threshold or its category's code, and −1 if the value is missing."""
    if not coding.seen.column.ordered:
        return f"COALESCE({coding.compared}, -1)"
    return (
        f"CASE WHEN {coding.compared} <= {bound} THEN 0 WHEN {coding.compared} > {bound} THEN 1 ELSE -1 END"
    )


def _ways(region: Region, sibling: Region) -> list[tuple[int, float]]:
    """The ways that lead to a region, each with a row's share. `sibling` sets the threshold."""
    ways = region.codes if region.last_left < 0 else [int(region.codes[0] > sibling.last_left)]
    return [(way, 1.0) for way in ways] + ([(-1, region.share)] if region.share else [])
