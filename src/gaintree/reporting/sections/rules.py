"""The leaves as rules."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from gaintree.model.nodes import Node
from gaintree.model.record import Stop
from gaintree.reporting.parts import Heading, Premise, Row, Table, Text, share_cell, shorten
from gaintree.reporting.scope import Scope, kept
from gaintree.reporting.sections.gains import LONGEST_LABEL
from gaintree.wording.formatting import percent, weight
from gaintree.wording.phrases import Phrase, code, concat, node_ref
from gaintree.wording.rule_text import rule_for
from gaintree.wording.verdicts import stop_reason

LEAVES_OF_A_NOTE = 8


@dataclass(frozen=True)
class Rules:
    intro: Phrase
    table: Table


def rules(scope: Scope, wanted: Iterable[int] = ()) -> Rules:
    """The rules that cover the most rows, and any leaf among `wanted`, to which something links."""
    record, nodes = scope.record, scope.record.nodes
    ids = np.flatnonzero(nodes.attribute < 0)
    rows = record.rows
    ids = ids[np.argsort(-rows[ids].round(9), kind="stable")]
    shown = ids[: kept(len(ids), scope.room.rules)].tolist()
    shown += sorted(
        {id for id in wanted if nodes.attribute[id] < 0} - set(shown), key=lambda id: (-rows[id], id)
    )
    leaves = [Node(record, id) for id in shown]
    intro = scope.say(
        "rules.all" if len(shown) == len(ids) else "rules.some",
        count=weight(len(shown)),
        all=weight(len(ids)),
        share=percent(rows[shown].sum() / rows[0], 0),
        command=code("gaintree rules"),
    )
    headings = [
        Heading(scope.text("columns.leaf"), "label"),
        Heading(scope.text("columns.premise"), "text"),
        Heading(record.schema.target.name, "label", 14),
        *(Heading(scope.text(f"columns.{key}")) for key in ("rows", "support", "confidence")),
    ]
    return Rules(
        intro, Table("rules", headings, [_row(scope, leaf) for leaf in leaves], _stops(scope, leaves))
    )


def _row(scope: Scope, leaf: Node) -> Row:
    rule = rule_for(leaf, scope.words)
    conditions = [shorten(each, LONGEST_LABEL) for each in rule.conditions] or [rule.premise]
    premise = Premise(conditions, scope.words.text("rules.and"))
    numbers = weight(rule.rows), share_cell(rule.support), share_cell(rule.confidence)
    return Row([f"#{leaf.id}", premise, scope.classes[leaf.label], *numbers], node=leaf.id)


def _stops(scope: Scope, leaves: list[Node]) -> list[Text]:
    """Why the leaves that are not pure were split no further."""
    groups: dict[Phrase, list[int]] = {}
    for leaf in leaves:
        if leaf.stop != Stop.PURE:
            groups.setdefault(stop_reason(leaf, scope.words), []).append(leaf.id)
    notes: list[Text] = []
    for reason, ids in groups.items():
        shown = len(ids) if scope.options.full else LEAVES_OF_A_NOTE
        items: list[Text] = [node_ref(id) for id in sorted(ids)[:shown]]
        items += [scope.text("more", count=len(ids) - shown)] if len(ids) > shown else []
        notes.append(concat(scope.say("rules.stopped", nodes=scope.words.listing(items, "comma")), reason))
    return notes
