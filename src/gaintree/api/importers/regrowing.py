"""Audits a tree of any library: our grower repeats its splits, and records the other candidates."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from gaintree.api.boundary import LOGGER
from gaintree.api.context import FitContext
from gaintree.api.importers.arguments import NOT_ITS_ROWS, Arguments, target_column
from gaintree.api.importers.attributes import Attributes, feature_attributes
from gaintree.api.importers.source_rows import as_grown_on, canonical_order, with_weighted_rows
from gaintree.api.importers.source_splits import Translation, short_thresholds, translate
from gaintree.api.importers.source_tree import SourceTree, limits_named
from gaintree.api.importers.tracing import Tracer, Untraceable
from gaintree.api.tables import absolute_paths, read_second_table
from gaintree.api.tree import Tree
from gaintree.errors import GaintreeError
from gaintree.learn.learner import Learner
from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.provenance import Notice, Provenance
from gaintree.model.ranking import contests
from gaintree.model.record import Record, Source
from gaintree.model.schema import Column, Schema
from gaintree.model.settings import Settings
from gaintree.model.traversal import subtree_sums
from gaintree.options.conversion import pick
from gaintree.options.declarations import LanguageOptions, ReadOptions, StudyOptions, WeightType
from gaintree.table.weights import with_weights
from gaintree.wording.import_text import import_sentence
from gaintree.wording.words import Words


class OtherRows(GaintreeError):
    """The rows do not give the figures that the library recorded."""


def imported_tree(
    given: Arguments, source: SourceTree, weight_type: WeightType, options: Mapping[str, Any]
) -> Tree:
    studying, lang = pick(StudyOptions, {**options, "test": None}), pick(LanguageOptions, options).lang
    if source.residuals and options.get("test") is not None:
        raise GaintreeError(
            "One tree of a boosted model does not predict y, so it cannot be tested. Leave out test."
        )
    grown = None
    if given.steps:
        with suppress(Untraceable, OtherRows):
            grown = _regrow(given, source, Tracer(given, source).attributes(), weight_type)
    learner, record, rows = grown or _regrow(given, source, feature_attributes(given, source), weight_type)
    for note in record.import_notes:
        if note.code in ("unknown_rows", "transformed"):
            LOGGER.warning(str(import_sentence(note, Words(lang))))

    def refit(weights: Floats, held_out: Ints) -> Floats:
        assert source.refit
        every_weight = np.zeros(len(given.y))
        every_weight[rows] = weights
        return source.refit(every_weight, rows[held_out])

    recorded: dict[str, Any] = {"sample_weight": True} if (source.weights != 1).any() else {}
    if source.by_class is not None:
        recorded["class_weight"] = source.by_class.tolist()
    test = read_second_table(options.get("test"), "test", record.schema, ReadOptions(), lang)
    context = FitContext(
        learner, studying if source.refit else structs.replace(studying, folds=0), test, refit
    )
    return Tree(record, context, recorded, absolute_paths(options.get("test")), lang)


def _regrow(
    given: Arguments, source: SourceTree, attributes: Attributes, weight_type: WeightType
) -> tuple[Learner, Record, Ints]:
    """Also returns the rows of X that the tree was grown on."""
    table = with_weighted_rows(_table(given, source, attributes), source.weights)
    draws, residuals, target = source.draws, source.residuals, table.schema.target
    used = source.weights > 0
    if draws is not None or residuals:
        listed = np.flatnonzero(used)[canonical_order(table)]
        draws = None if draws is None else draws[listed]
        residuals = residuals and replace(residuals, target=target, earlier=residuals.earlier[listed])
    if source.by_class is not None:
        used &= source.by_class[given.labels(source.classes)] > 0
    if source.draws is not None:
        used &= source.draws > 0
    if not used.any():
        raise _other_rows(source)

    dataset = as_grown_on(table, source.by_class, draws, residuals)
    schema = table.schema
    if residuals:
        schema = structs.replace(
            schema, target=Column(name=_free(f"residual of {target.name}", schema.positions), kind="number")
        )
    are_as_given = np.array_equal(dataset.row_weights(), table.row_weights())
    schema = with_weights(schema, dataset.weights, weight_type if are_as_given else "relative")
    training = TrainingData(replace(dataset, schema=schema))

    translation = translate(source, attributes)
    learner = Learner(training, _settings(source, attributes, training), translation.root)
    record = learner.fit()
    if len(record) != len(translation.source_ids):
        raise _other_rows(source)
    differing_gains = _check_figures(record, source, translation.source_ids)
    kept = Source(
        short_thresholds=_short_thresholds(record, training),
        unseen_child=translation.unseen_child,
        outputs=_outputs(record, source, translation),
        draws=draws,
        residuals=residuals,
    )
    notes = tuple(_notes(record, source, attributes, training, differing_gains))
    record = replace(record, origin=source.origin, source=kept, import_notes=notes)
    return learner, with_source_predictions(record), np.flatnonzero(used)


def with_source_predictions(record: Record) -> Record:
    """Each node names the class that its library does, which of equal ones is the first."""
    if record.source is None or record.source.outputs is None:
        return record
    return replace(record, nodes=replace(record.nodes, prediction=record.source.outputs.argmax(axis=1)))


def _table(given: Arguments, source: SourceTree, attributes: Attributes) -> Dataset:
    table, is_regression = attributes.table, source.classes is None
    name = _free(given.target or ("target" if is_regression else "class"), table.names)
    return Dataset(
        schema=Schema(
            attributes=tuple(each.column for each in attributes.items),
            target=target_column(name, source.classes),
            positions=tuple(table.names),
            header=table.named,
        ),
        columns=tuple(each.values for each in attributes.items),
        labels=np.zeros(len(given.y), np.int8) if is_regression else given.labels(source.classes),
        targets=given.numbers() if is_regression else None,
        provenance=Provenance(rows=len(given.y)),
        cells=table.frame,
    )


def _free(name: str, taken: Any) -> str:
    while name in taken:
        name += "_"
    return name


def _weighs_rows_equally(training: TrainingData) -> bool:
    return bool(np.ptp(training.weights) == 0)


def _settings(source: SourceTree, attributes: Attributes, training: TrainingData) -> Settings:
    """With the library's limits on a branch, so that a cut which it could not make does not seem better."""
    # The libraries count whole rows, and the grower adds up weights.
    rows = max(source.min_rows.values(), default=0) if _weighs_rows_equally(training) else 0
    least = max(source.min_weight, rows * float(training.weights[0]) if rows > 1 else 0)
    alone = [
        each.column.name
        for each in attributes.items
        if not each.column.ordered
        and (len(each.features) > 1 or each.features[0] in source.features.one_against_rest)
    ]
    return structs.replace(
        source.settings,
        algorithm="cart",
        min_rows=round(least / training.row_weight, 9),
        subsets=any(not each.column.ordered for each in attributes.items),
        one_against_rest=tuple(alone),
        share_missing=False,
        score_missing=True,
        imported=True,
    )


def _check_figures(record: Record, source: SourceTree, ids: Ints) -> bool:
    """Refuse rows that are not the model's. Returns whether gains differ because of `other_gains`."""
    if source.unknown_rows or not source.nodes.weight.any():
        return False
    theirs, counts = source.nodes, record.nodes.counts
    mean_square = record.variances + record.means**2 if record.schema.is_regression else 1
    # XGBoost and LightGBM keep their figures in float32.
    agrees = np.allclose(
        record.rows,
        theirs.weight[ids],
        rtol=1e-3 if record.settings.boosting else 1e-7,
        atol=1e-7 * record.rows[0],
    )
    if theirs.impurity is not None:
        agrees &= np.allclose(
            record.criterion.impurity.of(counts), theirs.impurity[ids], atol=1e-8 * np.max(mean_square)
        )
    if not source.has_own_outputs:
        agrees &= np.allclose(record.outputs(), theirs.outputs[ids], atol=1e-8 * np.sqrt(np.max(mean_square)))
    gains_differ = False
    if theirs.gain is not None:
        splits = np.flatnonzero(record.nodes.attribute >= 0)
        gains = record.scores.gain[record.nodes.scored[splits], record.nodes.attribute[splits]]
        rounding = 1e-5 * (record.rows * mean_square)[splits] + 1e-6
        gains_differ = not np.isclose(gains, theirs.gain[ids[splits]], rtol=1e-3, atol=rounding).all()
    if not agrees or (gains_differ and not source.other_gains):
        raise _other_rows(source)
    return gains_differ


def _other_rows(source: SourceTree) -> OtherRows:
    problem = f"These rows do not give the figures that {source.origin} recorded in the tree's nodes."
    return OtherRows(f"{problem} {NOT_ITS_ROWS} {source.other_causes}".strip())


def _outputs(record: Record, source: SourceTree, translation: Translation) -> Floats | None:
    theirs, is_leaf = source.nodes.outputs[translation.source_ids], record.nodes.attribute < 0
    if not source.has_own_outputs:
        # Classes that weigh the same but for a rounding error are a tie for us, and not for the library.
        return None if (theirs.argmax(axis=1) == record.nodes.prediction)[is_leaf].all() else theirs
    rows = record.rows[:, None]
    average = subtree_sums(record.nodes, np.where(is_leaf[:, None], theirs * rows, 0)) / rows
    return np.where(is_leaf[:, None], theirs, average)


def _short_thresholds(record: Record, training: TrainingData) -> Floats:
    nodes, short = record.nodes, np.zeros(len(record))
    for at in np.flatnonzero(record.tested & training.codes.ordered):
        splits = nodes.attribute == at
        short[splits] = short_thresholds(nodes.threshold[splits], training.values[at])
    return short


def _notes(
    record: Record, source: SourceTree, attributes: Attributes, training: TrainingData, gains_differ: bool
) -> Iterator[Notice]:
    yield from source.notes
    if boosting := record.settings.boosting:
        yield Notice("gain", {"origin": source.origin, "l2": boosting.l2})
        if boosting.l1:
            yield Notice("l1", {"l1": boosting.l1})
        if any(record.settings.branch_l2(each) > boosting.l2 for each in record.schema.attributes):
            yield Notice("category_l2", {"l2": boosting.category_l2})
    yield from attributes.notes
    if source.unknown_rows:
        yield Notice("unknown_rows", {"origin": source.origin, "parameter": ", ".join(source.unknown_rows)})
    if gains_differ:
        yield Notice("other_gains", {"origin": source.origin, "parameter": ", ".join(source.other_gains)})
    lead = contests(record, np.flatnonzero(record.nodes.attribute >= 0)).lead
    if behind := int((lead < 0).sum()):
        yield Notice("behind", {"count": behind})
        unapplied = {
            name: rows > 1 and not _weighs_rows_equally(training) for name, rows in source.min_rows.items()
        }
        limits = [*source.limits, *limits_named("whole_rows", unapplied), *attributes.limits]
        if source.unknown_rows:
            limits.append(Notice("other_rows"))
        yield from limits or [Notice("float32", {"origin": source.origin})]
