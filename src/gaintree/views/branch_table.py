"""The branch table: where a split sends its rows, or where a losing candidate would have sent them."""

from collections.abc import Sequence
from math import sqrt

import numpy as np

from gaintree.model.candidates import Branch, Candidate
from gaintree.model.nodes import Node, condition_of
from gaintree.views.size_columns import size_cells, size_columns
from gaintree.views.table_view import (
    ClassMix,
    ColumnKind,
    TableView,
    ViewCell,
    ViewColumn,
    ViewRow,
    shown_count,
)
from gaintree.wording.amounts import amount_text
from gaintree.wording.condition_text import branch_text
from gaintree.wording.formatting import fixed, significant, weight
from gaintree.wording.phrases import Phrase, concat, name, node_ref
from gaintree.wording.prediction_text import mean_text, prediction_text
from gaintree.wording.scores import impurity_text
from gaintree.wording.words import Words

KINDS: dict[str, ColumnKind] = {"branch": "text", "bar": "graphic", "classes": "label", "then": "text"}
CLASS_PARTS = ("bar", "classes", "each_class")
SHORT_NAME = 20


def branch_table(node: Node, words: Words, parts: Sequence[str], limit: int | None = None) -> TableView:
    """The children of a split, or the `limit` largest. They include their shares of rows with no value.

    `parts` are the columns, in order: "branch", "node", "size", "impurity", "then" (what happens next), and
    the classes as a "bar", as one list ("classes") or with a column for each ("each_class").
    A regression tree has no classes, so it has a column of means in place of the first of those parts.
    """
    record, ids = node.record, np.array(node.child_ids)
    if record.schema.is_regression:
        parts = list(dict.fromkeys("mean" if part in CLASS_PARTS else part for part in parts))
    by_size = ids[np.argsort(-record.rows[ids], kind="stable")]
    shown, hidden = np.split(by_size, [shown_count(len(ids), limit)])
    present, weighted = np.flatnonzero(node.counts), record.schema.weighted

    def columns(part: str) -> list[ViewColumn]:
        if part == "size":
            return size_columns(record, words)
        if part == "each_class":
            return [ViewColumn("class", record.schema.classes[label]) for label in present]
        key = record.criterion.impurity.name if part == "impurity" else part
        return [ViewColumn(key, words.text(f"columns.{key}", weighted=weighted), KINDS.get(key, "number"))]

    def cells(part: str, child: Node) -> Sequence[ViewCell]:
        match part:
            case "branch":
                return [branch_text(condition_of(record, child.id))]
            case "node":
                return [node_ref(child.id)]
            case "size":
                return size_cells(child)
            case "impurity":
                return [impurity_text(child)]
            case "mean":
                return [mean_text(child, child.mean)]
            case "then":
                return [_outcome(child, words)]
            case "each_class":
                return [weight(count) for count in child.counts[present]]
        return [ClassMix(child.counts)]

    children = [Node(record, id) for id in np.sort(shown)]
    rows = [ViewRow([cell for part in parts for cell in cells(part, child)]) for child in children]
    notes = []
    if len(hidden):
        real = None if record.unweighted_counts is None else record.unweighted_counts[hidden].sum()
        size = amount_text(record.rows[hidden].sum(), weighted, words, real)
        notes.append(words.text("tables.more_branches", count=weight(len(hidden)), rows=size))
    return TableView("branches", [column for part in parts for column in columns(part)], rows, notes)


def _outcome(child: Node, words: Words) -> str | Phrase:
    if child.is_leaf:
        return concat(
            name(f"→ {prediction_text(child)}"), words.text(f"tables.stop.{child.stop.name.lower()}")
        )
    key = "splits_on" if len(child.column.name) <= SHORT_NAME else "splits"
    return words.text(f"tables.{key}", attribute=child.column.name)


def candidate_branch_table(candidate: Candidate, words: Words) -> TableView:
    """The branches that a candidate would have, over the rows whose value is known."""
    schema, node = candidate.record.schema, Node(candidate.record, candidate.node)

    def figures(branch: Branch) -> list[ViewCell]:
        if not schema.is_regression:
            return [ClassMix(branch.counts), fixed(branch.entropy), fixed(branch.gini)]
        return ["–" if branch.mean is None else significant(branch.mean, sqrt(node.variance))]

    size = "known_rows" if candidate.known < 1 else "weight" if schema.weighted else "rows"
    keys = [size, "mean"] if schema.is_regression else [size, "classes", "entropy", "gini"]
    columns = [ViewColumn("branch", candidate.name, "text")]
    columns += [
        ViewColumn(key, words.text(f"columns.{key}", weighted=schema.weighted), KINDS.get(key, "number"))
        for key in keys
    ]
    rows = [ViewRow([branch_text(it.condition), weight(it.rows), *figures(it)]) for it in candidate.branches]
    return TableView("branches", columns, rows)
