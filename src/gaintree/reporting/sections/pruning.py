"""The pruning ledger: each subtree's two estimates, and the decision."""

from dataclasses import dataclass

from gaintree.reporting.parts import Heading, Row, Table, Text
from gaintree.reporting.scope import Scope, kept
from gaintree.wording.formatting import weight
from gaintree.wording.ledger_text import ledger_entries, ledger_intro
from gaintree.wording.phrases import Phrase, code, node_ref


@dataclass(frozen=True)
class Pruning:
    intro: Phrase
    table: Table


def pruning(scope: Scope) -> Pruning | None:
    record, words, ledger = scope.record, scope.words, scope.record.ledger
    if not (ledger and len(ledger.node)):
        return None
    entries = ledger_entries(record, words, kept(int((~ledger.removed).sum()), scope.room.pruning))
    rows = [
        Row([node_ref(it.node), it.attribute, it.rows, it.leaves, it.as_leaf, it.as_subtree, it.decision])
        for it in entries
    ]
    headings = [
        Heading(words.text("ledger.columns.node"), "label"),
        Heading(words.text("ledger.columns.attribute"), "text"),
        *(
            Heading(words.text(f"ledger.columns.{key}"), ems=6.5)
            for key in ("rows", "leaves", "as_leaf", "as_subtree")
        ),
        Heading(words.text("ledger.columns.decision"), "label"),
    ]
    left = len(ledger.node) - len(entries)
    more = scope.say("pruning.more", count=weight(left), command=code("gaintree audit --json"))
    notes: list[Text] = [more] if left else []
    return Pruning(ledger_intro(record, words), Table("pruning", headings, rows, notes))
