"""The pruning ledger in words."""

from typing import NamedTuple

import numpy as np

from gaintree.model.record import Record
from gaintree.wording.formatting import fixed, weight
from gaintree.wording.phrases import Phrase
from gaintree.wording.words import Words


class LedgerEntry(NamedTuple):
    node: int
    attribute: str
    rows: str
    leaves: str
    as_leaf: str
    as_subtree: str
    pruned: bool
    decision: str


def ledger_intro(record: Record, words: Words) -> Phrase:
    """What the estimates are, the rule that compares them, and how many subtrees fell."""
    ledger = record.ledger
    assert ledger is not None
    rows = words.text("common.rows", count=weight(ledger.validation_rows or 0))
    method = words.text(
        f"ledger.method.{ledger.method}",
        alpha=f"{ledger.alpha or 0:.4g}",
        rows=words.text("ledger.held_out" if ledger.held_out else "ledger.validation", rows=rows),
    )
    cut = weight(int((ledger.pruned & ~ledger.removed).sum()))
    return words.phrase("ledger.intro", method=method, count=weight(len(ledger.node)), cut=cut)


def ledger_entries(
    record: Record, words: Words, limit: int | None = None, node: int | None = None
) -> list[LedgerEntry]:
    """The decisions at the final tree's nodes, in id order; with a limit, those on the most rows."""
    ledger = record.ledger
    assert ledger is not None
    items = np.flatnonzero(~ledger.removed & (node is None or ledger.node == node))
    items = np.sort(items[np.argsort(-ledger.rows[items], kind="stable")[:limit]])
    entries = []
    for item in items.tolist():
        pruned, as_leaf, as_subtree = bool(ledger.pruned[item]), ledger.as_leaf[item], ledger.as_subtree[item]
        if pruned:
            decision = "no_better" if ledger.no_better[item] else "pruned"
        else:
            decision = "protected" if as_leaf < as_subtree - 1e-9 else "kept"
        number = weight if ledger.validation_rows is not None else lambda value: fixed(value, 2)
        entries.append(
            LedgerEntry(
                int(ledger.node[item]),
                record.schema.attributes[ledger.attribute[item]].name,
                weight(ledger.rows[item]),
                weight(ledger.leaves[item]),
                number(as_leaf),
                number(as_subtree),
                pruned,
                words.text(f"ledger.decision.{decision}"),
            )
        )
    return entries
