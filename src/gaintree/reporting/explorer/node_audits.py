"""Each node's verdict and whole gain table."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from gaintree.model.arrays import Ints
from gaintree.model.nodes import Node
from gaintree.model.ranking import Contests, contests
from gaintree.model.record import Record, Standing
from gaintree.options.declarations import Language
from gaintree.reporting.explorer.candidate_branches import candidate_branches
from gaintree.reporting.explorer.text_pool import TextPool
from gaintree.reporting.report_context import ReportContext
from gaintree.views.gain_table import gain_table
from gaintree.views.table_view import ScoreBar
from gaintree.wording.verdicts import empty_branches, verdict
from gaintree.wording.words import Words

PARTS = "candidate", "known", "steps", "score", "bar", "wins"
NODE_BYTES, CANDIDATE_BYTES, COUNT_BYTES = 100, 40, 10
"""About what a gain table takes before compression: for itself, each candidate and each class count."""


class CachedWords(Words):
    """Thousands of nodes ask for the same titles and names."""

    def __init__(self, lang: Language) -> None:
        super().__init__(lang)
        vars(self).update(phrase=lru_cache(typed=True)(self.phrase), text=lru_cache(typed=True)(self.text))


def audited_nodes(record: Record, count: int, room: int) -> tuple[Ints, int]:
    """The largest of the first `count` nodes whose gain tables fit in `room` bytes; and how many do not."""
    ids = np.flatnonzero(record.nodes.scored[:count] >= 0)
    ids = ids[np.argsort(-record.rows[ids], kind="stable")]
    scored = record.nodes.scored[ids]
    is_candidate = record.scores.standing[scored] < Standing.SINGLE_VALUE
    sizes = (is_candidate * (CANDIDATE_BYTES + COUNT_BYTES * record.scores.cell_count[scored])).sum(axis=1)
    fitting = int(np.searchsorted(np.cumsum(NODE_BYTES + sizes), room, "right"))
    return np.sort(ids[:fitting]), len(ids) - fitting


def _nodes_with_contests(record: Record, ids: list[int]) -> Iterator[Node]:
    """To find how a thousand splits were won takes little longer than for one, so each node is told."""
    splits = [id for id in ids if record.nodes.attribute[id] >= 0]
    found, places = contests(record, np.array(splits, int)), {id: at for at, id in enumerate(splits)}
    for id in ids:
        node = Node(record, id)
        if (at := places.get(id)) is not None:
            node._contest = Contests._make(field[at : at + 1] for field in found)
        yield node


def node_audits(context: ReportContext, count: int, audited: Ints, pool: TextPool) -> dict[str, Any]:
    """The verdict, rows and notes of each of `audited` that has a candidate, and the reasons for leaves."""
    record, words = context.record, CachedWords(context.options.lang)
    studied = context.study.splits if context.study else {}
    layouts: dict[object, int] = {}
    audits = {}
    by_node = candidate_branches(record, audited, pool)
    for node in _nodes_with_contests(record, list(by_node)):
        id, branches = node.id, by_node[node.id]
        view = gain_table(node, words, PARTS, stability=studied[id].stability if id in studied else None)
        rows = [
            [
                candidate.attribute,
                row.style,
                branches[candidate.attribute],
                *(round(100 * it.share) if isinstance(it, ScoreBar) else pool.text(it) for it in row.cells),
            ]
            for candidate, row in zip(node.ranked, view.rows, strict=True)
        ]
        notes = [pool.phrase(note) for note in (*view.notes, empty_branches(node, words)) if note]
        layout = layouts.setdefault(tuple(view.columns), len(layouts))
        audits[id] = [layout, rows, notes, pool.phrase(verdict(node, words))]
    stops, examples = np.unique(record.nodes.stop[:count], return_index=True)
    reasons = {
        int(stop): pool.phrase(verdict(Node(record, id), words))
        for stop, id in zip(stops, examples, strict=True)
        if stop
    }
    return {"audits": audits, "layouts": list(layouts), "stopReasons": reasons}
