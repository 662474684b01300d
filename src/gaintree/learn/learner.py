"""Grows and prunes by the settings. The final tree and the tree of every fold come from here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from msgspec import structs

from gaintree.learn.grow.dictated import DictatedSplit
from gaintree.learn.grow.grower import grow
from gaintree.learn.grow.scorer import Scorer
from gaintree.learn.predict import Router
from gaintree.learn.prune.bits import early_stop, prune_bits
from gaintree.learn.prune.cost_complexity import FoldTree, prune_cost_complexity
from gaintree.learn.prune.error_based import prune_error_based
from gaintree.learn.prune.folds import count_folds, independent_rows
from gaintree.learn.prune.leaf_limit import limit_leaves
from gaintree.learn.prune.on_validation import prune_on_validation
from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.provenance import SetAside
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.settings import Settings
from gaintree.model.traversal import levels, subtree_sums

TUNING_FOLDS = 10
HOLD_OUT_ONE_IN = 3
ON_VALIDATION = ("pre", "reduced-error")


@dataclass(frozen=True)
class Learner:
    training: TrainingData
    settings: Settings
    dictated_split: DictatedSplit | None = None
    validation: Dataset | None = None

    def fit(self, grown: Record | None = None) -> Record:
        """The tree of the whole table. `grown` saves the work if `grow_and_prune` has already been run."""
        record = self._limited(grown or self.grow_and_prune(self.training.weights, audit=True))
        return replace(
            record,
            settings=self.settings,
            set_aside=_with_gains(self.training.dataset),
            unweighted_counts=self._unweighted_counts(record),
        )

    def _unweighted_counts(self, record: Record) -> Floats | None:
        if not record.schema.weighted:
            return None
        if table := self.training.whole_table:
            return np.array([part.real_rows for part in table.parts_of(record, self.grown_on())]).round(9)
        rows = self.training.canonical_order[self.grown_on()[self.training.canonical_order] > 0]
        ending = Router(record, self.training.dataset, rows).ending_counts(np.ones(len(rows)))
        return subtree_sums(record.nodes, ending[:, :-1]).round(9)  # Parts of rows add up to whole ones.

    def fit_rows(self, weights: Floats, *, audit: bool = False) -> Record:
        """Rows whose weight is 0 play no part, in growing or in pruning."""
        return self._limited(self.grow_and_prune(weights, audit))

    def _limited(self, record: Record) -> Record:
        most = self.settings.max_leaves
        return record if most is None else limit_leaves(record, most)

    def grow_and_prune(self, weights: Floats, audit: bool) -> Record:
        method = self.settings.prune
        if method in ON_VALIDATION:
            return self._fit_with_validation(weights, audit)
        if method == "bits":
            stop_early = early_stop(self.training.dataset.schema)
            return prune_bits(
                grow(self.training, self.settings, weights, self.dictated_split, stop_early=stop_early)
            )
        record = grow(self.training, self.settings, weights, self.dictated_split, audit=audit)
        if method == "error-based":
            return prune_error_based(record)
        if method == "cost-complexity":
            cases = independent_rows(weights, self.training.weights_are_counts)
            return prune_cost_complexity(record, self._tuning_folds(weights), cases)
        return record

    def before_pruning(self, pruned: Record) -> tuple[Record, Ints]:
        """The tree as it was grown, and for each of its nodes the id in `pruned`, or −1 if it was removed."""
        whole = grow(self.training, self.settings, self.grown_on(), self.dictated_split)
        ids = np.full(len(whole), -1)
        ids[0] = 0
        for level in levels(whole.nodes)[1:]:
            parent = whole.nodes.parent[level]
            stays = (ids[parent] >= 0) & (pruned.nodes.attribute[ids[parent]] >= 0)
            place = np.arange(level.start, level.stop) - whole.nodes.first_child[parent]
            ids[level] = np.where(stays, pruned.nodes.first_child[ids[parent]] + place, -1)
        return whole, ids

    def grown_on(self) -> Floats:
        """The weights that the final tree is grown on: all, unless some are held out for pruning."""
        holds_out = self.settings.prune in ON_VALIDATION and self.validation is None
        return self._hold_out(self.training.weights)[0] if holds_out else self.training.weights

    def _hold_out(self, weights: Floats) -> tuple[Floats, Floats]:
        kept, held = next(count_folds(self.training, weights, HOLD_OUT_ONE_IN, self.settings.seed))
        return (kept, held) if kept.any() else (held, kept)

    def _fit_with_validation(self, weights: Floats, audit: bool) -> Record:
        if self.validation is None:
            weights, held = self._hold_out(weights)
            dataset = self.training.dataset
        else:
            dataset = self.validation
            held = dataset.row_weights()
        record = grow(self.training, self.settings, weights, self.dictated_split, audit=audit)
        as_leaf, own = _errors(record, dataset, held)
        return prune_on_validation(
            record,
            as_leaf,
            own,
            float(held.sum()),
            self.validation is None,
            self.validation.provenance.sha256 if self.validation else None,
        )

    def _tuning_folds(self, weights: Floats) -> Iterator[FoldTree]:
        # Only the rows of a sample can be held out, so each must stand for its part of the table.
        table = self.training.whole_table
        scale = (table.weight - (self.training.weights - weights).sum()) / weights.sum() if table else 1
        folds = count_folds(self.training, weights, TUNING_FOLDS, self.settings.seed)
        if table and table.is_too_large_to_grow_whole:  # Each fold would take many more passes over it.
            folds, scale = islice(count_folds(self.training, weights, 2, self.settings.seed), 1), 2 * scale
        for kept, held in folds:
            if kept.any() and held.any():
                record = grow(self.training, self.settings, kept, self.dictated_split, audit=False)
                yield record, *_errors(record, self.training.dataset, held * scale)


def _errors(record: Record, dataset: Dataset, weights: Floats) -> tuple[Floats, Floats]:
    rows = np.flatnonzero(weights)
    return Router(record, dataset, rows).errors(weights[rows])


def _with_gains(dataset: Dataset) -> tuple[SetAside, ...]:
    """Score the identifier columns at the root, as if they were categories."""
    if not dataset.identifiers:
        return dataset.set_aside
    columns = tuple(Column(name=name, kind="category") for name in dataset.identifiers)
    schema = structs.replace(dataset.schema, attributes=columns)
    training = TrainingData(replace(dataset, schema=schema, columns=tuple(dataset.identifiers.values())))
    scored = Scorer(training, Settings(criterion="variance" if schema.is_regression else "gain")).score(
        training.root(training.weights)
    )
    gains = dict(zip(dataset.identifiers, scored.scores.gain[0].tolist(), strict=True))
    return tuple(structs.replace(each, gain=gains.get(each.column)) for each in dataset.set_aside)
