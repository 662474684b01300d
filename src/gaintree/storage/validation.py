"""Checks the structure of a loaded model: that every index is in range, and that the nodes form a tree."""

from functools import partial
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from gaintree.errors import GaintreeError
from gaintree.model.dataset import MISSING
from gaintree.model.ragged import ranges, starts
from gaintree.model.record import Record, Standing, Stop
from gaintree.model.statistics import VARIANCE, WEIGHT
from gaintree.model.study import Evaluation, Histogram, Study
from gaintree.options.name_lists import resolve_names
from gaintree.storage.json_codec import Damage, members
from gaintree.wording.finding_text import finding_words
from gaintree.wording.import_text import import_sentence
from gaintree.wording.notice_text import notice_text
from gaintree.wording.words import Words

LARGEST = 1e305
PRINTABLE = {
    "date": (-719_162, 2_932_897),  # from the year 1 to the year 9999
    "datetime": (-719_162 * 86_400, 2_932_897 * 86_400),
    "time": (0, 86_401),
    "duration": (-1e300, 1e300),
}


def check_record(record: Record) -> None:
    _check_schema(record)
    _check_lengths(record)
    _check_tree(record)
    _check_routes(record)
    _check_scores(record)
    if (unweighted := record.unweighted_counts) is not None:
        _require(
            unweighted.shape == (len(record), _classes(record)), "unweighted_counts has the wrong length"
        )
        _within("unweighted_counts", unweighted, 0, LARGEST)
    _check_source(record)
    if ledger := record.ledger:
        _within("ledger.node", ledger.node, 0, len(record))
        _within("ledger.attribute", ledger.attribute, 0, len(record.schema.attributes))


def _check_source(record: Record) -> None:
    for note in record.import_notes:
        _check_wording(import_sentence, note, "a note on the import")
    if boosting := record.settings.boosting:
        _within("settings.boosting", np.array(structs.astuple(boosting)), 0, LARGEST)
    if not (source := record.source):
        return
    size, outputs, residuals = (len(record),), source.outputs, source.residuals
    _require(
        source.short_thresholds.shape == source.unseen_child.shape == size, "source has the wrong length"
    )
    groups = np.diff(record.routes.start) > 0
    _within("source.unseen_child", source.unseen_child, -1, record.nodes.child_count * groups)
    _require(outputs is None or outputs.shape == (*size, _classes(record)), "source has the wrong length")
    if source.draws is not None:
        _require(source.draws.ndim == 1 and source.draws.any(), "source.draws has no rows")
        _within("source.draws", source.draws, 0, LARGEST)
    if residuals:
        labels = range(len(residuals.target.categories)) or [None]
        fits = residuals.label in labels and residuals.earlier.ndim == 1 and residuals.hessian_scale > 0
        _require(fits and record.schema.is_regression, "source.residuals does not fit the target")


def _classes(record: Record) -> int:
    """The rows of a regression tree count as one class."""
    return max(len(record.schema.classes), 1)


def _require(condition: Any, problem: str) -> None:
    if not np.all(condition):
        raise Damage(problem)


def _within(name: str, values: NDArray[Any], low: Any, end: Any) -> None:
    _require((low <= values) & (values < end), f"{name} has a value out of range")


def _check_schema(record: Record) -> None:
    schema = record.schema
    _require(bool(schema.classes) != schema.is_regression, "the classes do not fit the target")
    _require(
        (record.settings.criterion == "variance") == schema.is_regression,
        "the criterion does not fit the target",
    )
    _require(schema.row_weight > 0, "schema.row_weight is not positive")
    if schema.target.value_type in ("integer", "float"):
        try:
            list(map(int if schema.target.value_type == "integer" else float, schema.classes))
        except ValueError:
            raise Damage("the classes are not of the target's type") from None
    costs = np.array(record.settings.class_costs)
    _require(len(costs) in (0, len(schema.classes)) and (costs > 0).all(), "the costs do not fit the classes")
    _require(record.settings.positive in (None, *schema.classes), "settings.positive names no class")
    for names in (schema.names, schema.classes, *(column.categories for column in schema.attributes)):
        _require(len(set(names)) == len(names), "the schema has a name twice")
    try:
        resolve_names(record.settings.tie_order, schema.names, "tie-order")
    except GaintreeError:
        raise Damage("settings.tie_order names no attribute") from None
    for notice in record.provenance.notices:
        _check_wording(notice_text, notice, "a notice")


def _check_wording(put: Any, item: Any, what: str) -> None:
    try:
        put(item, Words())
    except (LookupError, TypeError, ValueError):
        raise Damage(f"{what} is of no known kind, or lacks a field") from None


def _check_lengths(record: Record) -> None:
    size, schema = len(record), record.schema
    _require(size > 0, "it has no nodes")
    shapes: dict[str, tuple[int, ...]] = {
        "nodes": (size,),
        "nodes.counts": (size, record.statistics.width),
        "routes": (len(record.routes.code),),
        "routes.start": (size + 1,),
        "scores": (len(record.scores.standing), len(schema.attributes)),
        "cells": (len(record.cells.key),),
    }
    if record.ledger:
        shapes["ledger"] = (len(record.ledger.node),)
    for part in (part for part in shapes if "." not in part):
        for name, array in members(getattr(record, part)).items():
            if isinstance(array, np.ndarray):
                expected = shapes.get(f"{part}.{name}", shapes[part])
                _require(array.shape == expected, f"{part}.{name} has the wrong length")


def _check_tree(record: Record) -> None:
    nodes, size = record.nodes, len(record)
    _within("nodes.attribute", nodes.attribute, -1, len(record.schema.attributes))
    _within("nodes.child_count", nodes.child_count, 0, size)
    _within("nodes.prediction", nodes.prediction, 0, _classes(record))
    _within("nodes.stop", nodes.stop, 0, len(Stop))
    _within("nodes.scored", nodes.scored, -1, len(record.scores.standing))
    _within("nodes.counts", nodes.counts, -LARGEST, LARGEST)
    never_negative = [WEIGHT, VARIANCE] if record.schema.is_regression else slice(None)
    _within("nodes.counts", nodes.counts[:, never_negative], 0, LARGEST)
    _within("nodes.share", nodes.share, 0, 1 + 1e-9)
    _require(record.rows[0] > 0, "the root has no rows")

    ids, splits = np.arange(size), nodes.attribute >= 0
    not_a_tree = "its nodes do not form a tree"
    _require(nodes.child_count.sum() == size - 1, not_a_tree)
    _require(nodes.parent == np.append(-1, ids.repeat(nodes.child_count)), not_a_tree)
    _require((nodes.parent < ids) & (splits == (nodes.child_count > 0)), not_a_tree)
    _require(nodes.first_child == (1 + nodes.child_count.cumsum() - nodes.child_count) * splits, not_a_tree)
    _require(
        nodes.depth == np.append(0, nodes.depth[nodes.parent[1:]] + 1), "nodes.depth does not fit the tree"
    )
    _require(splits == (nodes.stop == Stop.NONE), "nodes.stop does not fit the tree")
    shared = np.bincount(nodes.parent[1:], nodes.share[1:], size)
    _require(shared[splits] > 0, "nodes.share leaves a missing value nowhere to go")


def _check_routes(record: Record) -> None:
    nodes, routes, columns = record.nodes, record.routes, record.schema.attributes
    cut = np.array([*(column.ordered for column in columns), False])[nodes.attribute]
    categories = np.array([*(len(column.categories) for column in columns), 0])[nodes.attribute]
    grouped = (nodes.attribute >= 0) & ~cut
    _require(cut == ~np.isnan(nodes.threshold), "nodes.threshold does not fit the attributes")
    two_way = cut | (grouped & record.settings.subsets)
    _require(nodes.child_count[two_way] == 2, "a two-way split does not have two children")

    _within("routes.start", routes.start, 0, len(routes.code) + 1)
    lengths = np.diff(routes.start)
    _require(np.where(grouped, lengths > 0, lengths == 0), "routes.start does not fit the tree")
    _require(lengths.sum() == len(routes.code), "routes.start does not fit the tree")
    owner = np.arange(len(record)).repeat(lengths)
    _within("routes.code", routes.code, 0, categories[owner])
    _within("routes.child", routes.child, 0, nodes.child_count[owner])
    _require((np.diff(routes.code) > 0) | (np.diff(owner) > 0), "routes.code is out of order")

    reached, parent = nodes.first_child[owner] + routes.child, nodes.parent[1:]
    branch = np.arange(1, len(record)) - nodes.first_child[parent]
    # In an imported tree, a child may take only missing values.
    is_reached = (np.bincount(reached, minlength=len(record)) > 0) | (
        nodes.share == 1
    ) & record.settings.score_missing
    _require(is_reached[1:][grouped[parent]], "routes.child skips a child")
    if not record.settings.subsets:
        _require(np.diff(reached) > 0, "routes.child is out of order")
        branch[reached - 1] = routes.code
    _require(nodes.branch[1:] == branch, "nodes.branch does not fit the routes")


def _check_scores(record: Record) -> None:
    nodes, scores, cells = record.nodes, record.scores, record.cells
    _within("scores.standing", scores.standing, 0, len(Standing))
    _within("cells.label", cells.label, 0, len(record.schema.classes) or 2)
    _within("cells.weight", cells.weight, 0, LARGEST)
    is_candidate = scores.standing < Standing.SINGLE_VALUE
    _within("scores.cell_count", scores.cell_count, is_candidate, len(cells.key) + 1)
    _within("scores.cell_start", scores.cell_start, 0, len(cells.key) - scores.cell_count + 1)
    _require(scores.cell_count.sum() <= len(cells.key), "scores.cell_count exceeds the cells")

    splits, scored = nodes.attribute >= 0, nodes.scored >= 0
    _require(nodes.scored[scored] == np.arange(scored.sum()), "nodes.scored is out of order")
    _require(scored[splits], "a split has no scores")
    _require(record.rows[scored] > 0, "a node with scores has no rows")
    _require(
        is_candidate[nodes.scored[splits], nodes.attribute[splits]], "a split's attribute is no candidate"
    )
    for at, column in enumerate(record.schema.attributes):
        start, count = (each[is_candidate[:, at], at] for each in (scores.cell_start, scores.cell_count))
        first, items = starts(count)[:-1], ranges(start, count)
        keys = 2 if column.ordered else len(column.categories) * (1 + record.settings.subsets)
        lowest = 2 * MISSING if record.settings.score_missing and not column.ordered else 0
        _within("cells.key", cells.key[items], lowest, keys)
        _require(np.add.reduceat(cells.weight[items], first) > 0, "a candidate has no rows")
        if column.kind in PRINTABLE:
            _within("scores.threshold", scores.threshold[:, at], *PRINTABLE[column.kind])
            _within("nodes.threshold", nodes.threshold[nodes.attribute == at], *PRINTABLE[column.kind])


def check_study(study: Study, record: Record) -> None:
    attributes, classes = len(record.schema.attributes), len(record.schema.classes)
    _require(len(study.importance) == len(study.profiles) == attributes, "the study does not fit the schema")
    if evaluation := study.evaluation:
        is_for_classes = isinstance(evaluation, Evaluation)
        _require(is_for_classes != record.schema.is_regression, "the evaluation does not fit the target")
        if isinstance(evaluation, Evaluation):
            _require(len(evaluation.classes) == classes, "the evaluation does not fit the classes")
            pairs = np.array([cell[:2] for cell in evaluation.confusion])
            _within("study.evaluation.confusion", pairs, 0, classes)
        for leaf in evaluation.test_table.leaves if evaluation.test_table else ():
            _require(
                0 <= leaf.node < len(record) and len(leaf.counts) == classes, "a tested leaf does not fit"
            )
    for profile in study.profiles:
        _check_histogram(profile.histogram, 1)
    for node, split in study.splits.items():
        _require(0 <= node < len(record) and record.nodes.attribute[node] >= 0, "study.splits names no split")
        if curve := split.curve:
            _require(len(curve.thresholds) == len(curve.gains) > 0, "a gain curve has the wrong length")
            _require(not np.isnan(record.nodes.threshold[node]), "a gain curve belongs to no threshold")
            _check_histogram(curve.histogram, _classes(record))
    for finding in study.findings:
        _within("a finding's nodes", np.array(finding.nodes), 0, len(record))
        _check_wording(partial(finding_words, record=record), finding, "a finding")


def _check_histogram(histogram: Histogram | None, width: int) -> None:
    if histogram:
        fits = len(histogram.edges) == len(histogram.counts) + 1
        _require(
            fits and all(len(row) == width for row in histogram.counts), "a histogram has the wrong length"
        )
