"""The leaf table: each leaf as a rule, with the rows that it covers and how often it is right."""

from collections.abc import Iterable

import numpy as np

from gaintree.model.nodes import Node
from gaintree.model.record import Record, Stop
from gaintree.views.size_columns import size_cells, size_columns
from gaintree.views.table_view import ClassLabel, Premise, TableView, ViewColumn, ViewRow, shown_count
from gaintree.wording.formatting import percent, share_cell, weight
from gaintree.wording.phrases import Phrase, code, concat, node_ref
from gaintree.wording.rule_text import rule_for
from gaintree.wording.verdicts import stop_reason
from gaintree.wording.words import Words

LEAVES_OF_A_NOTE = 8


def leaf_table(
    record: Record, words: Words, limit: int | None, wanted: Iterable[int] = ()
) -> tuple[Phrase, TableView]:
    """A sentence that introduces the table, and the table: the `limit` largest leaves, then any `wanted`."""
    is_leaf, sizes, weighted = record.nodes.attribute < 0, record.rows, record.schema.weighted
    ids = np.flatnonzero(is_leaf)
    shown = ids[np.argsort(-sizes[ids].round(9), kind="stable")][: shown_count(len(ids), limit)].tolist()
    shown += sorted({id for id in wanted if is_leaf[id]} - set(shown), key=lambda id: (-sizes[id], id))
    leaves = [Node(record, id) for id in shown]
    intro = words.phrase(
        "tables.leaves.all" if len(shown) == len(ids) else "tables.leaves.some",
        weighted=weighted,
        count=weight(len(shown)),
        all=weight(len(ids)),
        share=percent(sizes[shown].sum() / sizes[0], 0),
        command=code("gaintree rules"),
    )
    shares = ["support", "confidence"]
    if record.unweighted_counts is not None:
        shares.append("unweighted_confidence")
    columns = [
        ViewColumn("leaf", words.text("columns.leaf"), "label"),
        ViewColumn("premise", words.text("columns.premise"), "text"),
        ViewColumn("prediction", record.schema.target.name, "label"),
        *size_columns(record, words),
        *(ViewColumn(key, words.text(f"columns.{key}", weighted=weighted)) for key in shares),
    ]
    notes = _stop_reasons(leaves, words, len(leaves) if limit is None else LEAVES_OF_A_NOTE)
    return intro, TableView("rules", columns, [_row(leaf, shares, words) for leaf in leaves], notes)


def _row(leaf: Node, shares: list[str], words: Words) -> ViewRow:
    rule = rule_for(leaf, words)
    premise = Premise(rule.conditions or [rule.premise], words.text("rules.and"))
    figures = *size_cells(leaf), *(share_cell(getattr(rule, key)) for key in shares)
    return ViewRow([f"#{leaf.id}", premise, ClassLabel(leaf.label, leaf.prediction), *figures], node=leaf.id)


def _stop_reasons(leaves: list[Node], words: Words, most_named: int) -> list[Phrase]:
    """Why the leaves that are not pure were split no further: one note for each reason."""
    groups: dict[Phrase, list[int]] = {}
    for leaf in leaves:
        if leaf.stop != Stop.PURE:
            groups.setdefault(stop_reason(leaf, words), []).append(leaf.id)
    notes = []
    for reason, ids in groups.items():
        items: list[str | Phrase] = [node_ref(id) for id in sorted(ids)[:most_named]]
        if len(ids) > most_named:
            items.append(words.text("tables.more", count=len(ids) - most_named))
        notes.append(concat(words.phrase("tables.stopped", nodes=words.listing(items, "comma")), reason))
    return notes
