"""What the SQL and the Python share: the tree as tables, and as nested tests if it is small."""

from collections.abc import Iterator
from itertools import compress
from textwrap import wrap
from typing import Literal, NamedTuple

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.conditions import Condition
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.runtime.control_characters import safe
from gaintree.version import __version__
from gaintree.wording.amounts import node_size
from gaintree.wording.formatting import percent
from gaintree.wording.words import Words, forms_of

MOST_NESTED_NODES = 600
MOST_NESTED_LEVELS = 12
"""SQLite's parser gives up on CASE nested not much deeper."""
COMMENT_WIDTH = 96


class Split(NamedTuple):
    node: int
    column: Column
    threshold: float
    children: dict[str, int]
    """By category, or by "<=" and ">"."""
    shares: dict[int, float]
    """By child: the part of a row that goes there when the value is missing."""
    unseen: int | None
    """In an imported tree, the child that takes a category which training did not have."""


def tested_columns(record: Record) -> list[Column]:
    return list(compress(record.schema.attributes, record.tested))


def splits(record: Record) -> Iterator[Split]:
    nodes, routes = record.nodes, record.routes
    start, code, child, share = (
        each.tolist() for each in (routes.start, routes.code, routes.child, nodes.share)
    )
    ids = np.flatnonzero(nodes.attribute >= 0)
    fields = ids, nodes.attribute[ids], nodes.threshold[ids], nodes.first_child[ids], nodes.child_count[ids]
    for id, at, threshold, first, count in zip(*(each.tolist() for each in fields), strict=True):
        column = record.schema.attributes[at]
        children = {"<=": first, ">": first + 1}
        if not column.ordered:
            children = {
                column.categories[code[each]]: first + child[each] for each in range(*start[id : id + 2])
            }
        unseen = int(record.source.unseen_child[id]) if record.source else -1
        shares = {each: share[each] for each in range(first, first + count)}
        yield Split(id, column, threshold, children, shares, None if unseen < 0 else first + unseen)


def outputs(record: Record, values: Floats) -> dict[int, dict[int, float]]:
    """The [node, class] values of the nodes where a row can end: leaves, and splits on categories.

    A class whose value is 0 is left out. A regression tree has one output, the mean.
    """
    can_end = np.isnan(record.nodes.threshold)[:, None]
    node, label = np.nonzero(can_end & ((values != 0) | record.schema.is_regression))
    found: dict[int, dict[int, float]] = {}
    for id, each, value in zip(node.tolist(), label.tolist(), values[node, label].tolist(), strict=True):
        found.setdefault(id, {})[each] = value
    return found


def kind_of(record: Record) -> str:
    """The part of the catalogue that has the comments for this kind of tree."""
    return "rules.numbers" if record.schema.is_regression else "rules.classes"


def can_nest(record: Record) -> bool:
    return len(record) <= MOST_NESTED_NODES and record.depth <= MOST_NESTED_LEVELS


def nested(record: Record) -> Iterator[tuple[Literal["enter", "leave"], Node]]:
    """Depth first, without the root. Only splits are left as well as entered."""
    waiting: list[tuple[Literal["enter", "leave"], Node]] = [
        ("enter", child) for child in reversed(Node(record, 0).children)
    ]
    while waiting:
        event, node = waiting.pop()
        yield event, node
        if event == "enter" and not node.is_leaf:
            waiting.append(("leave", node))
            waiting += [("enter", child) for child in reversed(node.children)]


def comparison(condition: Condition) -> tuple[str, float] | None:
    """The sign and threshold of a branch of an ordered column."""
    bounds = ("<=", condition.at_most), (">", condition.above)
    return next(((sign, bound) for sign, bound in bounds if bound is not None), None)


def leaf_note(node: Node, words: Words) -> str:
    if node.record.schema.is_regression:
        return words.text(
            "rules.numbers.leaf", node=node.id, size=node_size(node, words), **forms_of(node.record)
        )
    agreeing = percent(float(node.counts[node.label]) / node.rows, 0)
    return words.text("rules.classes.leaf", node=node.id, agreeing=agreeing, size=node_size(node, words))


def filled(items: list[str], indent: str, separator: str = ",") -> str:
    """As many items on a line as fit. No item is broken over lines."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < COMMENT_WIDTH:
            lines[-1] += f"{separator} {item}"
        else:
            lines.append(indent + item)
    return f"{separator}\n".join(lines)


def comment(sign: str, text: str) -> str:
    return "\n".join(f"{sign} {line}" for line in wrap(safe(text), COMMENT_WIDTH, break_on_hyphens=False))


def header(record: Record, words: Words, sign: str, *paragraphs: str) -> str:
    title = words.text(
        "rules.code.title",
        target=record.schema.target.name,
        table=record.provenance.name or words.text("comparison.unnamed"),
    )
    # Python looks for an encoding in the first two lines, so no name of the user's may stand there.
    maker = words.text("rules.code.maker", version=__version__)
    return f"\n{sign}\n".join(comment(sign, each) for each in (maker, title, *paragraphs))
