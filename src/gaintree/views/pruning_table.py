"""The pruning ledger: each subtree's estimated errors as a leaf and as it stands, and the decision."""

import numpy as np

from gaintree.model.nodes import Node
from gaintree.model.record import Ledger, Record
from gaintree.views.size_columns import size_cells, size_columns
from gaintree.views.table_view import TableView, ViewColumn, ViewRow
from gaintree.wording.amounts import amount_text
from gaintree.wording.formatting import fixed, weight
from gaintree.wording.phrases import Phrase, code, name, node_ref
from gaintree.wording.words import Words


def pruning_intro(record: Record, words: Words) -> Phrase:
    """What the estimates are, the rule that compares them, and how many subtrees were cut."""
    ledger, weighted = record.ledger, record.schema.weighted
    assert ledger is not None
    rows = amount_text(ledger.validation_rows or 0, weighted, words)
    method = words.text(
        f"ledger.method.{ledger.method}",
        weighted=weighted,
        alpha=f"{ledger.alpha or 0:.4g}",
        rows=words.text("ledger.held_out" if ledger.held_out else "ledger.validation", rows=rows),
    )
    count, cut = weight(len(ledger.node)), weight(int((ledger.pruned & ~ledger.removed).sum()))
    return words.phrase("ledger.intro", weighted=weighted, method=method, count=count, cut=cut)


def pruning_table(
    record: Record, words: Words, limit: int | None = None, node: int | None = None
) -> TableView:
    """The decisions at the final tree's nodes, in id order: the `limit` largest, or the one at `node`."""
    ledger = record.ledger
    assert ledger is not None
    wanted = np.flatnonzero(~ledger.removed & (node is None or ledger.node == node))
    items = sorted(wanted[np.argsort(-ledger.rows[wanted], kind="stable")[:limit]].tolist())
    columns = [
        ViewColumn("node", words.text("columns.node"), "label"),
        ViewColumn("split_on", words.text("columns.split_on"), "text"),
        *size_columns(record, words),
        *(
            ViewColumn(key, words.text(f"columns.{key}", weighted=record.schema.weighted))
            for key in ("leaves", "as_leaf", "as_subtree")
        ),
        ViewColumn("decision", words.text("columns.decision"), "label"),
    ]
    notes = []
    if node is None and (hidden := len(ledger.node) - len(items)):
        notes.append(words.phrase("ledger.more", count=weight(hidden), command=code("gaintree audit --json")))
    return TableView("pruning", columns, [_row(record, ledger, item, words) for item in items], notes)


def _row(record: Record, ledger: Ledger, item: int, words: Words) -> ViewRow:
    as_leaf, as_subtree = ledger.as_leaf[item], ledger.as_subtree[item]
    if ledger.pruned[item]:
        decision = "no_better" if ledger.no_better[item] else "pruned"
    else:
        decision = "protected" if as_leaf < as_subtree - 1e-9 else "kept"
    verdict = words.text(f"ledger.decision.{decision}")
    are_counts = ledger.validation_rows is not None
    node = Node(record, ledger.node[item])
    return ViewRow(
        [
            node_ref(node.id),
            record.schema.attributes[ledger.attribute[item]].name,
            *size_cells(node),
            weight(ledger.leaves[item]),
            *(weight(errors) if are_counts else fixed(errors, 2) for errors in (as_leaf, as_subtree)),
            name(verdict) if ledger.pruned[item] else verdict,
        ]
    )
