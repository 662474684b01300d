"""Amounts of rows in words. A sum of relative weights is called a weight, with the real rows beside it."""

from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.wording.formatting import weight
from gaintree.wording.words import Words


def rows_text(count: float, words: Words) -> str:
    """A number of real rows. It has a fraction where rows with missing values were shared out."""
    text = weight(count)
    return words.text("common.shared_rows" if "." in text else "common.rows", count=text)


def amount_text(total: float, weighted: bool, words: Words, real: float | None = None) -> str:
    """As in "375 rows", "375 rows (total weight 1,039)" or "rows of total weight 1,039"."""
    if not weighted:
        return rows_text(total, words)
    if real is None:
        return words.text("common.weight_only", weight=weight(total))
    return words.text("common.rows_and_weight", rows=rows_text(real, words), weight=weight(total))


def real_rows(node: Node) -> float | None:
    """None if the tree is not weighted, or if its model file did not record the rows."""
    counts = node.unweighted_counts
    return None if counts is None else float(counts.sum())


def node_size(node: Node, words: Words) -> str:
    return amount_text(node.rows, node.record.schema.weighted, words, real_rows(node))


def min_rows_text(record: Record, words: Words) -> str:
    """What --min-rows asks of a branch."""
    limit = record.settings.min_rows
    if record.schema.weighted:
        return words.text("common.a_weight", weight=weight(limit * record.schema.row_weight))
    return rows_text(limit, words)
