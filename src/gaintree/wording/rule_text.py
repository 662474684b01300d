"""A node as a rule: the conditions that lead to it, its class, and how far to trust it."""

from collections.abc import Iterator
from dataclasses import dataclass

from gaintree.model.conditions import Condition, merge
from gaintree.model.nodes import Node, condition_of
from gaintree.model.record import Record
from gaintree.wording.condition_text import condition_text
from gaintree.wording.prediction_text import prediction_text
from gaintree.wording.words import Words

Path = dict[str, tuple[Condition, str]]
"""By column: the merged condition and its text."""


@dataclass(frozen=True)
class Rule:
    node: int
    conditions: list[str]
    """One per attribute; none at the root."""
    premise: str
    """The conditions joined by "and"."""
    prediction: str
    support: float
    """The share of all training rows that the rule covers."""
    confidence: float
    """The share of those that have its class, or 0 in regression. With weights, both are shares of weight."""
    unweighted_confidence: float | None
    """In a weighted tree, the share of the real rows that have its class."""


def rule_from(node: Node, conditions: list[str], words: Words) -> Rule:
    real = None if node.record.schema.is_regression else node.unweighted_counts
    return Rule(
        node.id,
        conditions,
        premise_text(conditions, words),
        prediction_text(node),
        node.rows / float(node.record.rows[0]),
        float(node.counts[node.label]) / node.rows if node.counts.any() else 0.0,
        float(real[node.label] / real.sum()) if real is not None and real.any() else None,
    )


def premise_text(conditions: list[str], words: Words) -> str:
    return words.text("rules.and").join(conditions) or words.text("rules.always")


def paths(record: Record) -> Iterator[tuple[int, Path]]:
    """Every node with the path to it, in the order of the diagram. A split comes after the nodes below it."""
    nodes = record.nodes
    waiting: list[tuple[int, Path, bool]] = [(0, {}, False)]
    while waiting:
        id, path, is_opened = waiting.pop()
        if is_opened or nodes.attribute[id] < 0:
            yield id, path
            continue
        children = range(nodes.first_child[id], nodes.first_child[id] + nodes.child_count[id])
        waiting.append((id, path, True))
        waiting += [(child, extended(path, condition_of(record, child)), False) for child in children[::-1]]


def extended(path: Path, condition: Condition) -> Path:
    """The path one step further down."""
    name = condition.column.name
    if name in path:
        (condition,) = merge([path[name][0], condition])
    return path | {name: (condition, condition_text(condition))}
