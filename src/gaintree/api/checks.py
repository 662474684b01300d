"""Checks a record against a table, and compares two trees."""

import hashlib
import os
import sys
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from gaintree.analysis.difference import partings
from gaintree.analysis.verification import first_mismatch, rows_digest
from gaintree.analysis.verify_study import check_study
from gaintree.api.boundary import public
from gaintree.api.context import FitContext, SavedContext
from gaintree.api.fitting import is_grown, language_of, load, tree_from
from gaintree.api.importers.regrowing import with_source_predictions
from gaintree.api.importers.source_rows import as_grown_on
from gaintree.api.predicting import predictions_as_recorded, route_table
from gaintree.api.results import ShownDifference, ShownVerification
from gaintree.api.tables import is_in_memory, path_of, read_second_table, with_notices_logged
from gaintree.api.tree import Tree
from gaintree.errors import GaintreeError
from gaintree.learn.fit_tree import fit_tree
from gaintree.learn.grow.dictated import dictated_splits_of
from gaintree.learn.learner import Learner
from gaintree.learn.training import TrainingData
from gaintree.model.comparison import Mismatch, StudyPart
from gaintree.model.dataset import UNSEEN, Dataset
from gaintree.model.record import Record, Source, Standing
from gaintree.options.conversion import checked, pick
from gaintree.options.declarations import (
    FIT_GROUPS,
    LAYOUT_OPTIONS,
    SETTLED_BY_MODEL,
    LanguageOptions,
    ReadOptions,
)
from gaintree.options.fields import only
from gaintree.runtime.progress import announce
from gaintree.table.joining import read_against_apart
from gaintree.table.reading import read_as_counted
from gaintree.table.weights import weight_type


@public(ReadOptions, LanguageOptions, unlisted=SETTLED_BY_MODEL - {"weight"})
def verify(
    model: Any, table: Any, validation: Any = None, *, test: Any = None, y: Any = None, **options: Any
) -> ShownVerification:
    """Grow the tree again from `table` and compare every number. The result is true if all agree.

    `model` is a tree or the path of a saved model. If its classes or weights were given apart from the table,
    pass them again as `y` and `weight`. `validation` is the table that the tree was pruned against, if any,
    and `test` the one that it was evaluated on.
    """
    tree = (
        tree_from(model, only(options, {"lang"}))
        if isinstance(model, Tree)
        else load(model, options.get("lang"))
    )
    record = tree.record
    weights = options.pop("weight") if is_in_memory(options.get("weight")) else None
    reading = pick(ReadOptions, _recorded_layout(tree, table) | checked(options, ReadOptions))
    announce("Reading the table")
    schema, source = record.schema, record.source
    if source and source.residuals:
        schema = structs.replace(schema, target=source.residuals.target)
    if source and source.draws is not None and not tree.options.get("sample_weight"):
        # The forest used the weights only to draw its rows.
        weights, reading = None, structs.replace(reading, weight=None)
    counted = record.provenance.counted
    dataset = read_as_counted(table, schema, reading, counted) if counted else None
    dataset = with_notices_logged(
        dataset or read_against_apart(table, y, weights, schema, reading), tree.lang
    )
    _check_has_weights(dataset, tree, reading.weight)
    mismatch = _unknown_value(dataset) or _other_length(dataset, source)
    unchecked: tuple[StudyPart, ...] = ()
    if mismatch is None:
        learner, fresh = _grow_again(
            record, _as_grown_on(dataset, tree), _validation(tree, validation, reading)
        )
        mismatch = first_mismatch(record, fresh) or (None if counted else _other_rows(tree, learner))
    if counted:
        unchecked = (
            "evaluation",
            "stability",
            "findings",
        )  # They rest on a sample, which may now be another.
    elif mismatch is None and isinstance(tree.context, SavedContext):
        test_rows = read_second_table(test, "test", record.schema, reading, tree.lang)
        mismatch, unchecked = check_study(tree.context.study, record, learner, test_rows)
    hashes = record.provenance.sha256, dataset.provenance.sha256
    return ShownVerification(
        nodes=len(record),
        candidates=int((record.scores.standing < Standing.SINGLE_VALUE).sum()),
        same_bytes=hashes[0] == hashes[1] if all(hashes) else None,
        mismatch=mismatch,
        unchecked=unchecked,
        lang=tree.lang,
    )


def _recorded_layout(tree: Tree, table: Any) -> dict[str, Any]:
    """The original file is read with the original options. For any other, only the sheet or query is kept."""
    layout = only(tree.options, LAYOUT_OPTIONS)
    path = path_of(table)
    if layout and path and path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == tree.record.provenance.sha256:
                return layout
    # A table that was read whole must be read whole again.
    whole = {} if tree.record.provenance.counted else {"fetch_rows": sys.maxsize}
    return only(layout, ("sheet", "query", "fetch_rows")) | whole


def _check_has_weights(dataset: Dataset, tree: Tree, column: str | None) -> None:
    schema = tree.record.schema
    column = column or schema.weight
    if dataset.weights is None and column:
        raise GaintreeError(
            f"The table has no column {column!r} of weights. Name the right one with --weight."
        )
    has_own_weights = tree.options.get("class_weight") or tree.record.source
    if dataset.weights is None and (
        tree.options.get("sample_weight") or (schema.weighted and not has_own_weights)
    ):
        raise GaintreeError(
            "This tree was grown with weights from outside its table. Give the same ones with --weight."
        )


def _other_length(table: Dataset, source: Source | None) -> Mismatch | None:
    """An imported tree may keep a number for each row."""
    if source is None:
        return None
    kept = source.residuals.earlier if source.residuals else source.draws
    if kept is None or len(kept) == len(table):
        return None
    return Mismatch(node=0, field="rows of the table", recorded=str(len(kept)), recomputed=str(len(table)))


def _as_grown_on(table: Dataset, tree: Tree) -> Dataset:
    """With the class weights, the bootstrap sample and the residuals of an imported tree."""
    source, by_class = tree.record.source, tree.options.get("class_weight")
    try:
        by_class = np.array(by_class, float).reshape(len(table.schema.classes)) if by_class else None
    except (ValueError, TypeError):
        raise GaintreeError("The model is damaged: it does not have a weight for each class.") from None
    dataset = as_grown_on(table, by_class, *((source.draws, source.residuals) if source else (None, None)))
    return replace(dataset, schema=tree.record.schema)


def _validation(tree: Tree, source: Any, reading: ReadOptions) -> Dataset | None:
    ledger = tree.record.ledger
    if not ledger or ledger.validation_rows is None or ledger.held_out:
        if source is not None:
            raise GaintreeError("This tree was not pruned against a second table. Leave out --validation.")
        return None
    if source is not None:
        return read_second_table(source, "validation", tree.record.schema, reading, tree.lang)
    if isinstance(tree.context, FitContext):
        return tree.context.learner.validation
    name = f", {tree.options['validation']!r}" if "validation" in tree.options else ""
    raise GaintreeError(f"This tree was pruned against a second table{name}. Give it with --validation.")


def _unknown_value(dataset: Dataset) -> Mismatch | None:
    schema = dataset.schema
    for column, codes in zip(
        (schema.target, *schema.attributes), (dataset.labels, *dataset.columns), strict=True
    ):
        if not column.ordered and (unseen := int((codes == UNSEEN).sum())):
            return Mismatch(
                node=0, field="unknown values", attribute=column.name, recorded="0", recomputed=str(unseen)
            )
    return None


def _grow_again(record: Record, dataset: Dataset, validation: Dataset | None) -> tuple[Learner, Record]:
    announce("Growing the tree again")
    if record.schema.weight_type == "unknown" and dataset.weights is not None:
        kind = weight_type(dataset.weights, dataset.labels, dataset.columns)
        dataset = replace(dataset, schema=structs.replace(dataset.schema, weight_type=kind))
    if record.settings.imported:
        learner = Learner(TrainingData(dataset), record.settings, dictated_splits_of(record))
        return learner, with_source_predictions(replace(learner.fit(), source=record.source))
    try:
        return fit_tree(dataset, record.settings, validation)
    except GaintreeError:
        # A forced split may be impossible on other rows. The comparison will then name its node.
        return fit_tree(dataset, structs.replace(record.settings, force=()), validation)


def _other_rows(tree: Tree, learner: Learner) -> Mismatch | None:
    recorded, recomputed = tree.rows_digest, rows_digest(learner.training)
    if recorded == recomputed:
        return None
    return Mismatch(node=0, field="digest of the rows", recorded=recorded[:16], recomputed=recomputed[:16])


@public(*FIT_GROUPS, LanguageOptions)
def diff(first: Any, second: Any, table: Any = None, **options: Any) -> ShownDifference:
    """Find where two trees differ. With `table`, also count the rows that they classify differently.

    `first` and `second` are trees, saved models or tables. The options grow the tree of a table.
    """
    lang, layout = language_of(options), only(options, LAYOUT_OPTIONS)
    # If neither is a table, the options go to `tree_from`, which refuses those that would change a tree.
    unused = only(options, options.keys() - layout) if is_grown(first) and is_grown(second) else {}
    one, other = (tree_from(each, unused if is_grown(each) else options).record for each in (first, second))
    found = ShownDifference(partings=partings(one, other), records=(one, other), lang=lang)
    if table is None:
        return found
    ours, theirs = (predictions_as_recorded(route_table(each, table, layout, lang)) for each in (one, other))
    return structs.replace(found, rows=len(ours), changed=int((ours != theirs).sum()))
