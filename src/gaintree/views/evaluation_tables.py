"""A tree's results on a test table: by class, by leaf, by group of --by, and by changed column."""

from collections.abc import Sequence

import numpy as np

from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, Evaluation, LeafCounts, TestTable
from gaintree.views.size_columns import size_keys, size_texts
from gaintree.views.table_view import TableView, ViewCell, ViewColumn, ViewRow, shown_count
from gaintree.wording.condition_text import condition_texts
from gaintree.wording.evaluation_text import shown_auc
from gaintree.wording.formatting import fixed, share_cell, significant, weight
from gaintree.wording.phrases import code, node_ref
from gaintree.wording.prediction_text import mean_text, prediction_text
from gaintree.wording.rule_text import premise_text
from gaintree.wording.weight_text import evaluation_is_weighted
from gaintree.wording.words import Words


def _figure_columns(keys: Sequence[str], words: Words, **fields: object) -> list[ViewColumn]:
    return [ViewColumn(key, words.text(f"new_rows.columns.{key}", **fields)) for key in keys]


def _sizes(rows: float, real_rows: int | None, weighted: bool) -> dict[str, str]:
    return dict(zip(size_keys(weighted, real_rows is not None), size_texts(rows, real_rows), strict=True))


def class_table(record: Record, evaluation: Evaluation, words: Words) -> TableView:
    weighted = evaluation_is_weighted(evaluation, record.schema)
    figures = [
        _sizes(score.rows, score.unweighted_rows, weighted)
        | {"recall": share_cell(score.recall), "precision": share_cell(score.precision)}
        for score in evaluation.classes
    ]
    columns = [
        ViewColumn("class", words.text("columns.true"), "text"),
        *_figure_columns(list(figures[0]), words),
    ]
    rows = [
        ViewRow([label, *own.values()]) for label, own in zip(record.schema.classes, figures, strict=True)
    ]
    return TableView("classes", columns, rows, [words.text("new_rows.class_note")])


def leaf_shift_table(record: Record, evaluation: AnyEvaluation, words: Words, limit: int) -> TableView:
    """The largest leaves in training and in the test. Unweighted test rows are compared with real rows."""
    test, schema, positive = evaluation.test_table, record.schema, record.positive_class
    assert test is not None
    weighted = evaluation_is_weighted(evaluation, schema)
    real = None if weighted else record.unweighted_counts
    counts, sizes = (record.class_counts, record.rows) if real is None else (real, real.sum(axis=1))
    share_then = sizes / sizes[0] * (record.nodes.attribute < 0)

    def outcomes(node: Node, leaf: LeafCounts) -> list[str]:
        if schema.is_regression:
            return [mean_text(node, node.mean), "–" if leaf.mean is None else mean_text(node, leaf.mean)]
        label = node.label if positive is None else positive
        then = counts[node.id, label] / sizes[node.id] if node.is_leaf and sizes[node.id] else None
        return [share_cell(then), share_cell(leaf.counts[label] / leaf.rows if leaf.rows else None)]

    def row(leaf: LeafCounts) -> ViewRow:
        node = Node(record, leaf.node)
        cells: list[ViewCell] = [node_ref(node.id), _premise(node, words)]
        if not schema.is_regression:
            cells.append(prediction_text(node))
        shares = share_cell(share_then[node.id]), share_cell(leaf.rows / evaluation.rows)
        return ViewRow([*cells, weight(leaf.rows), *shares, *outcomes(node, leaf)])

    largest = sorted(
        test.leaves, key=lambda each: -round(max(share_then[each.node], each.rows / evaluation.rows), 12)
    )
    shown = sorted(largest[: shown_count(len(largest), limit)], key=lambda each: each.node)
    outcome = "mean" if schema.is_regression else "right" if positive is None else "rate"
    columns = [
        ViewColumn("node", words.text("columns.leaf"), "label"),
        ViewColumn("premise", words.text("columns.premise"), "text"),
    ]
    if not schema.is_regression:
        columns.append(ViewColumn("prediction", words.text("new_rows.columns.prediction"), "text"))
    size = "weight_now" if weighted else "rows_now"
    columns += _figure_columns([size, "share_then", "share_now", f"{outcome}_then", f"{outcome}_now"], words)
    label = "" if positive is None else schema.classes[positive]
    notes = [words.phrase(f"new_rows.leaf_note.{outcome}", label=label)]
    if hidden := len(largest) - len(shown):
        notes.append(
            words.phrase(
                "new_rows.more_leaves", count=weight(hidden), option=code("gaintree evaluate --json")
            )
        )
    return TableView("leaves", columns, [row(leaf) for leaf in shown], notes)


def _premise(node: Node, words: Words) -> str:
    """A row ends at a split if its category has no branch there."""
    conditions = condition_texts(node.path)
    if not node.is_leaf:
        conditions.append(words.text("rules.any_other", attribute=node.column.name))
    return premise_text(conditions, words)


def group_table(record: Record, test: TestTable, words: Words) -> TableView:
    figures = [_measures(record, group.evaluation) for group in test.groups]
    keys = [key for key in figures[0] if any(each[key] for each in figures)]
    names = [words.text("new_rows.no_value") if each.value is None else each.value for each in test.groups]
    rows = [
        ViewRow([name, *(own[key] or "–" for key in keys)]) for name, own in zip(names, figures, strict=True)
    ]
    columns = [ViewColumn("group", test.by or "", "text"), *_figure_columns(keys, words)]
    return TableView(
        "groups", columns, rows, [words.text("new_rows.group_note", regression=record.schema.is_regression)]
    )


def _measures(record: Record, found: AnyEvaluation) -> dict[str, str]:
    """Empty text for a measure that is not defined."""
    sizes = _sizes(found.rows, found.unweighted_rows, evaluation_is_weighted(found, record.schema))
    if not isinstance(found, Evaluation):
        errors = {"rmse": found.rmse, "mae": found.mae, "baseline_rmse": found.baseline_rmse}
        r2 = "" if found.r2 is None else fixed(found.r2)
        return sizes | {key: significant(value) for key, value in errors.items()} | {"r2": r2}
    auc = shown_auc(record, found)
    return sizes | {
        "accuracy": share_cell(found.accuracy.value),
        "interval": f"{share_cell(found.accuracy.low)} – {share_cell(found.accuracy.high)}",
        "baseline": share_cell(found.baseline),
        "balanced_accuracy": share_cell(found.balanced_accuracy),
        "auc": "" if auc is None else fixed(auc),
        "cost": "" if found.cost is None else fixed(found.cost),
    }


def changed_columns_table(test: TestTable, words: Words) -> TableView:
    """The columns with unseen categories or missing cells, the most changed first."""
    missing = {name: test.missing.get(name, (0.0, 0.0)) for name in test.unseen | test.missing}
    names = sorted(missing, key=lambda name: (-test.unseen.get(name, 0), -np.ptp(missing[name])))
    columns = [
        ViewColumn("attribute", words.text("columns.attribute"), "text"),
        *_figure_columns(["unseen", "missing_then", "missing_now"], words),
    ]
    rows = [
        ViewRow([name, weight(test.unseen.get(name, 0)), *map(share_cell, missing[name])]) for name in names
    ]
    return TableView("columns", columns, rows, [words.text("new_rows.unseen_note")] if test.unseen else [])
