"""Has the engine group a test table's rows by how a tree treats them, so that a few rows stand for all.

Each node where a row can stop has a random number, and a row's signature is the sum over the nodes that it
reaches. Rows of one signature meet the same conditions on each attribute, so the lowest code of each
attribute in the group makes a row that meets them too.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from gaintree.model.arrays import Floats, Ints
from gaintree.model.counts import Groups
from gaintree.model.dataset import MISSING, UNSEEN, Dataset
from gaintree.model.record import Record
from gaintree.table import limits
from gaintree.table.counted.coded_rows import coded_rows
from gaintree.table.counted.coding import Coding
from gaintree.table.counted.survey import Survey
from gaintree.table.roles import require_group_column

MOST_GROUPS = 3_000_000
STEPS_A_DEVIATION = 1_000
"""A numeric target is grouped into steps of this part of its standard deviation, each with its own mean."""


def grouped(
    survey: Survey, sample: Dataset, values: Sequence[Floats], record: Record, by: str | None
) -> Dataset:
    engine, schema, nodes = survey.engine, sample.schema, record.nodes
    cuts = list(values)
    for at, seen in enumerate(survey.attributes):
        if seen.column.ordered:
            thresholds = np.unique(nodes.threshold[nodes.attribute == at])
            cuts[at] = np.append(
                thresholds, max([*np.nextafter(thresholds, np.inf), *values[at][-1:]], default=0)
            )
    table = coded_rows(survey, cuts)
    codings, kind = table.codings, "target"
    if schema.is_regression:
        step = float(np.sqrt(record.variances[0])) / STEPS_A_DEVIATION or 1.0
        kind = f"ROUND((target - {engine.literal(float(record.means[0]))}) / {engine.literal(step)})"
    if by is not None:
        require_group_column(by, survey.table_names)
    coded = [
        f"{'0' if by is None else f'c{survey.table_names.index(by)}'} AS own_group",
        f"{table.target} AS target",
        f"{survey.weight} AS weight",
        *(f"{engine.apart(coding.sql)} AS code{at}" for at, coding in enumerate(codings)),
    ]
    rows = f"SELECT {', '.join(coded)} FROM {table.rows} WHERE {survey.usable}{engine.once}"
    sums = [
        "own_group",
        "COUNT(*)",
        "SUM(weight)",
        "SUM(weight * weight)",
        "MIN(target)",
        "MAX(target)",
        "SUM(weight * target)",
    ]
    for at, coding in enumerate(codings):
        sums += [
            f"MIN(code{at})",
            *(f"COUNT(CASE WHEN code{at} = {code} THEN 1 END)" for code in (coding.size, UNSEEN)),
        ]
    found = engine.fetch(
        f"SELECT {', '.join(sums)} FROM ({rows}) AS coded "
        f"GROUP BY own_group, {kind}, {_signature(record, codings)} LIMIT {MOST_GROUPS + 1}"
    )
    limits.check(
        len(found), MOST_GROUPS, "The test rows take at least {} ways down the tree", "Test on fewer rows."
    )
    found = found.sort(found.columns[1:])
    numbers = found[:, 1:].cast(pl.Float64).to_numpy().T
    counts, weights, squares, low, high, summed = numbers[:6]
    codes, missing, unseen = (numbers[6 + part :: 3].astype(np.int64) for part in range(3))
    groups = found.to_series(0).alias(by or "")
    return replace(
        sample,
        columns=tuple(map(_cells, codings, codes)),
        labels=np.zeros(len(low), np.int8) if schema.is_regression else low.astype(np.int64),
        targets=(summed / weights).clip(low, high) if schema.is_regression else None,
        weights=weights,
        cells=groups.to_frame,
        counter=None,
        groups=Groups(counts, squares, missing.sum(axis=1), unseen.sum(axis=1)),
    )


def _cells(coding: Coding, codes: Ints) -> Floats | Ints:
    if coding.seen.column.ordered:
        return np.append(coding.values, np.nan)[codes]
    return np.where(codes == coding.size, MISSING, codes)


def _signature(record: Record, codings: Sequence[Coding]) -> str:
    nodes, routes = record.nodes, record.routes
    marks = np.random.default_rng(0).integers(1 << 32, (1 << 62) // (len(record) + 1), len(record))
    below = list(map(str, marks.tolist()))
    for node in np.flatnonzero(nodes.attribute >= 0)[::-1].tolist():
        at, children = nodes.attribute[node], range(nodes.child_count[node])
        code, missing = f"code{at}", codings[at].size
        if codings[at].seen.column.ordered:
            last = codings[at].values.searchsorted(nodes.threshold[node])
            tests = [f"{code} <= {last} OR {code} = {missing}", f"{code} > {last}"]
        else:
            span = slice(routes.start[node], routes.start[node + 1])
            codes = [
                [*routes.code[span][routes.child[span] == child].tolist(), missing] for child in children
            ]
            if record.source and (child := record.source.unseen_child[node]) >= 0:
                codes[child].append(UNSEEN)
            tests = [f"{code} IN ({', '.join(map(str, each))})" for each in codes]
        parts = (
            f"CASE WHEN {test} THEN {below[nodes.first_child[node] + child]} ELSE 0 END"
            for child, test in zip(children, tests, strict=True)
        )
        below[node] = " + ".join([below[node], *parts])
    return f"0 * code0 + {below[0]}"
