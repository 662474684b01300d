"""Checks a record against a table, and compares two trees."""

import hashlib
import os
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from gaintree.analysis.difference import partings
from gaintree.analysis.verification import first_mismatch, rows_digest
from gaintree.api.fitting import is_model_file, load, path_of, read_labelled, tree_from
from gaintree.api.predicting import router_for
from gaintree.api.results import ShownDifference, ShownVerification
from gaintree.api.tree import Tree, Workshop
from gaintree.errors import GaintreeError
from gaintree.learn.forcing import with_forced_splits
from gaintree.learn.grow.dictated import script_of
from gaintree.learn.learner import Learner
from gaintree.learn.training import Training
from gaintree.model.comparison import Mismatch, Verification
from gaintree.model.dataset import UNSEEN, Dataset
from gaintree.model.record import Record, Standing
from gaintree.options.declarations import FIT_GROUPS, LanguageOptions, ReadOptions, pick, reject_unknown
from gaintree.runtime.progress import announce

LAYOUT_OPTIONS = ("sheet", "encoding", "header", "names", "separator", "decimal", "date_order")
"""What says how a file is laid out, as against what a tree makes of it."""


def verify(model: Any, table: Any, validation: Any = None, **options: Any) -> Verification:
    """Grow the tree again from `table` and compare every number. The result is true if all agree."""
    reject_unknown(options, ReadOptions, LanguageOptions)
    tree = model if isinstance(model, Tree) else load(model)
    record = tree.record
    given = {name: value for name, value in options.items() if value not in (None, ())}
    reading = pick(ReadOptions, _recorded_layout(tree, table) | given)
    announce("Reading the table")
    dataset = read_labelled(table, record.schema, reading)
    assert dataset is not None
    mismatch = _unknown_value(dataset) or _recompute(tree, dataset, _validation(tree, validation, reading))
    hashes = record.provenance.sha256, dataset.provenance.sha256
    return ShownVerification(
        nodes=len(record),
        candidates=int((record.scores.standing < Standing.SINGLE_VALUE).sum()),
        same_bytes=hashes[0] == hashes[1] if all(hashes) else None,
        mismatch=mismatch,
        lang=options.get("lang") or tree.lang,
    )


def _recorded_layout(tree: Tree, table: Any) -> dict[str, Any]:
    """The very file is read as it was then. Another may have been saved in any way, on the same sheet."""
    layout = {name: tree.options[name] for name in LAYOUT_OPTIONS if name in tree.options}
    path = path_of(table)
    if layout and path and path.is_file() and os.access(path, os.R_OK):
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() == tree.record.provenance.sha256:
                return layout
    return {"sheet": layout.get("sheet")}


def _validation(tree: Tree, source: Any, reading: ReadOptions) -> Dataset | None:
    ledger = tree.record.ledger
    if not ledger or ledger.validation_rows is None or ledger.held_out:
        if source is not None:
            raise GaintreeError("This tree was not pruned against a second table. Leave out --validation.")
        return None
    if source is not None:
        return read_labelled(source, tree.record.schema, reading)
    if isinstance(tree.basis, Workshop):
        return tree.basis.learner.validation
    name = tree.options.get("validation", "FILE")
    raise GaintreeError(f"This tree was pruned against a second table. Add --validation {name}.")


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


def _recompute(tree: Tree, dataset: Dataset, validation: Dataset | None) -> Mismatch | None:
    record = tree.record
    announce("Growing the tree again")
    learner = Learner(
        Training(dataset),
        record.settings,
        script_of(record) if record.settings.imported else None,
        validation,
    )
    try:
        learner = with_forced_splits(learner)
    except GaintreeError:
        # On other rows a dictated split may be impossible; the comparison then names the node.
        learner = replace(learner, script=None)
    mismatch = first_mismatch(record, learner.fit())
    recorded, recomputed = tree.rows_digest, rows_digest(learner.training)
    if mismatch is None and recorded != recomputed:
        return Mismatch(
            node=0, field="digest of the rows", recorded=recorded[:16], recomputed=recomputed[:16]
        )
    return mismatch


def diff(first: Any, second: Any, table: Any = None, **options: Any) -> ShownDifference:
    """Where two trees, models or tables part; and, given a table, how many rows they class differently."""
    reject_unknown(options, *FIT_GROUPS, LanguageOptions)
    grown = [isinstance(source, Tree) or is_model_file(source) for source in (first, second)]
    # With no table to grow from, an option that would change a tree is refused.
    for_grown = {name: options[name] for name in options if all(grown) and name not in LAYOUT_OPTIONS}
    one, other = (
        tree_from(source, for_grown if is_grown else options).record
        for source, is_grown in zip((first, second), grown, strict=True)
    )
    lang = pick(LanguageOptions, options).lang
    found = ShownDifference(partings=partings(one, other), records=(one, other), lang=lang)
    if table is None:
        return found
    layout = {name: options[name] for name in LAYOUT_OPTIONS if name in options}
    differs = _classes(one, table, layout) != _classes(other, table, layout)
    return structs.replace(found, rows=len(differs), changed=int(differs.sum()))


def _classes(record: Record, table: Any, layout: dict[str, Any]) -> Any:
    return np.array(record.schema.classes, dtype=object)[router_for(record, table, layout).classes()]
