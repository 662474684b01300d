"""The columns that say how large a node is. A sum of weights never stands under the title "Rows"."""

from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.views.table_view import ViewColumn
from gaintree.wording.amounts import real_rows
from gaintree.wording.formatting import weight
from gaintree.wording.words import Words


def size_keys(weighted: bool, has_real_rows: bool) -> list[str]:
    if not weighted:
        return ["rows"]
    return ["rows", "weight"] if has_real_rows else ["weight"]


def size_columns(record: Record, words: Words) -> list[ViewColumn]:
    keys = size_keys(record.schema.weighted, record.unweighted_counts is not None)
    return [ViewColumn(key, words.text(f"columns.{key}")) for key in keys]


def size_texts(total: float, real: float | None) -> list[str]:
    """In the order of `size_keys`."""
    return [weight(size) for size in (real, total) if size is not None]


def size_cells(node: Node) -> list[str]:
    return size_texts(node.rows, real_rows(node))
