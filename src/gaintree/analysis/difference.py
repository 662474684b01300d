"""Walks two trees side by side and notes where they differ."""

from collections import deque

from gaintree.model.comparison import Parting, PartingReason
from gaintree.model.nodes import Node
from gaintree.model.record import Record


def partings(first: Record, second: Record) -> tuple[Parting, ...]:
    found = []
    pairs = deque([(Node(first, 0), Node(second, 0))])
    while pairs:
        one, other = pairs.popleft()
        if reason := _reason(one, other):
            found.append(Parting(first=one.id, second=other.id, reason=reason))
        if not one.is_leaf and reason in (None, "branches", "prediction"):
            theirs = _by_branch(other)
            pairs.extend((child, theirs[key]) for key, child in _by_branch(one).items() if key in theirs)
    return tuple(found)


def _reason(one: Node, other: Node) -> PartingReason | None:
    if one.is_leaf != other.is_leaf:
        return "leaf"
    if not one.is_leaf:
        if one.column.name != other.column.name:
            return "attribute"
        if one.column.ordered and other.column.ordered and one.threshold != other.threshold:
            return "threshold"
        if _by_branch(one).keys() != _by_branch(other).keys():
            return "branches"
    # A split's own class matters only to rows that find no branch.
    decides = one.is_leaf or one.empty or other.empty
    return "prediction" if decides and one.prediction != other.prediction else None


def _by_branch(node: Node) -> dict[object, Node]:
    """Keyed by the categories' text, because two tables need not code them alike."""
    return {
        frozenset(child.condition.categories) or place: child
        for place, child in enumerate(node.children)
        if child.condition
    }
