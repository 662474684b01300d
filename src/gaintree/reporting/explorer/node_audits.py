"""Each node's verdict and whole gain table, and the branches that each candidate would have."""

from functools import cache
from typing import Any

import numpy as np

from gaintree.model.arrays import Ints
from gaintree.model.branches import branch_counts
from gaintree.model.conditions import Condition
from gaintree.model.nodes import Node
from gaintree.model.record import Record, Standing
from gaintree.reporting.explorer.node_lists import class_mixes, compact
from gaintree.reporting.explorer.text_pool import TextPool
from gaintree.reporting.report_context import ReportContext
from gaintree.views.gain_table import gain_table
from gaintree.views.table_view import ScoreBar
from gaintree.wording.condition_text import branch_text
from gaintree.wording.verdicts import empty_branches, exclusions, verdict

PARTS = "candidate", "known", "steps", "score", "bar", "wins"
NODE_BYTES, CANDIDATE_BYTES, COUNT_BYTES = 150, 40, 8
"""About what a gain table adds to the file: for itself, for each candidate, and for each count in a branch."""


def audited_nodes(record: Record, count: int, room: int) -> tuple[Ints, int]:
    """The largest of the first `count` nodes whose gain tables fit in `room` bytes; and how many do not."""
    ids = np.flatnonzero(record.nodes.scored[:count] >= 0)
    ids = ids[np.argsort(-record.rows[ids], kind="stable")]
    scored = record.nodes.scored[ids]
    is_candidate = record.scores.standing[scored] < Standing.SINGLE_VALUE
    sizes = (is_candidate * (CANDIDATE_BYTES + COUNT_BYTES * record.scores.cell_count[scored])).sum(axis=1)
    fitting = int(np.searchsorted(np.cumsum(NODE_BYTES + sizes), room, "right"))
    return np.sort(ids[:fitting]), len(ids) - fitting


def node_audits(context: ReportContext, count: int, audited: Ints, pool: TextPool) -> dict[str, Any]:
    """`verdicts` has an item for each node, and `tables` one for each of `audited` that has a candidate."""
    record, words = context.record, context.words
    branches = _candidate_branches(record, audited, pool)
    studied = context.study.splits if context.study else {}
    layouts: dict[object, int] = {}
    verdicts: list[list[int]] = []
    tables = {}
    for id in range(count):
        node = Node(record, id)
        verdicts.append(pool.phrase(verdict(node, words)) if node.is_leaf or id in branches else [])
        if id not in branches:
            continue
        view = gain_table(node, words, PARTS, stability=studied[id].stability if id in studied else None)
        rows = [
            [
                candidate.attribute,
                pool.text(row.style),
                branches[id][candidate.attribute],
                *(round(100 * it.share) if isinstance(it, ScoreBar) else pool.text(it) for it in row.cells),
            ]
            for candidate, row in zip(node.ranked, view.rows, strict=True)
        ]
        notes = filter(None, [*view.notes, empty_branches(node, words), exclusions(node, words)])
        layout = layouts.setdefault(tuple(view.columns), len(layouts))
        tables[id] = [layout, rows, [pool.phrase(note) for note in notes]]
    return {"verdicts": verdicts, "tables": tables, "layouts": list(layouts)}


def _candidate_branches(record: Record, ids: Ints, pool: TextPool) -> dict[int, dict[int, list[list[float]]]]:
    """By node and attribute. A branch is its text and then its class mix or, for regression, rows and mean."""
    at, attributes = np.nonzero(record.scores.standing[record.nodes.scored[ids]] < Standing.SINGLE_VALUE)
    nodes = ids[at]
    found = branch_counts(record, nodes, attributes)
    thresholds = record.scores.threshold[record.nodes.scored[nodes], attributes].tolist()
    if found.means is None:
        contents = class_mixes(found.counts)
    else:
        contents = [list(pair) for pair in zip(compact(found.rows), compact(found.means), strict=True)]

    @cache
    def text(attribute: int, codes: tuple[int, ...], threshold: float | None) -> int:
        column = record.schema.attributes[attribute]
        if threshold is None:
            return pool.text(branch_text(Condition(column, codes)))
        side = Condition(column, above=threshold) if codes[0] else Condition(column, at_most=threshold)
        return pool.text(branch_text(side))

    ordered = [column.ordered for column in record.schema.attributes]
    candidates: list[list[list[float]]] = [[] for _ in nodes]
    attribute_of = attributes.tolist()
    for branch, (candidate, code) in enumerate(zip(found.candidate.tolist(), found.code.tolist(), strict=True)):
        attribute, codes = attribute_of[candidate], tuple(found.groups.get(branch, [code]))
        threshold = thresholds[candidate] if ordered[attribute] else None
        candidates[candidate].append([text(attribute, codes, threshold), *contents[branch]])
    by_node: dict[int, dict[int, list[list[float]]]] = {}
    for node, attribute, branches in zip(nodes.tolist(), attribute_of, candidates, strict=True):
        by_node.setdefault(node, {})[attribute] = branches
    return by_node
