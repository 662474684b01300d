"""Runs every part of the study of a tree."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from gaintree.analysis.distributions import CURVE_POINTS, NodeRows, curve, profiles
from gaintree.analysis.evaluation import EvaluationPlan, evaluate
from gaintree.analysis.findings import findings
from gaintree.analysis.findings.evidence import Evidence
from gaintree.analysis.importance import importance
from gaintree.analysis.members import Members, Membership
from gaintree.analysis.metrics import Predictions
from gaintree.analysis.regression_metrics import PredictedNumbers
from gaintree.analysis.stability import Resampler
from gaintree.learn.learner import Learner
from gaintree.learn.loops import engine
from gaintree.learn.predict import Router
from gaintree.model.arrays import Floats
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.study import Curve, SplitStudy, Study, WhatIf
from gaintree.model.traversal import heaviest_splits
from gaintree.runtime.progress import announce

STUDIED_SPLITS = 24
METHOD_VERSION = 2
FEWEST_SAMPLED_ROWS = 50
"""A node of a counted table is resampled only if the sample has this many of its rows."""


def study(record: Record, plan: EvaluationPlan, resamples: int, *, every_split: bool) -> Study:
    learner = plan.learner
    training = learner.training
    ids = heaviest_splits(record, None if every_split else STUDIED_SPLITS)
    ids += [id for id in record.forced_splits if id not in ids]
    nodes = [Node(record, id) for id in ids]
    resampler = Resampler(training, record.settings, resamples)
    engine.expect_repeats(plan.fold_fits)

    columns = profiles(training)
    evaluation = evaluate(plan, record, columns)
    examiner = SplitExaminer(record, learner)
    splits = {}
    for number, node in enumerate(nodes, 1):
        announce(f"Examining split {number} of {len(nodes)}")
        splits[node.id] = examiner.examine(node, resampler)
    stability = {id: split.stability for id, split in splits.items() if split.stability}
    evidence = Evidence(record, training, examiner.membership, evaluation, stability, examiner.chance)
    return Study(
        evaluation=evaluation,
        importance=tuple(importance(record).tolist()),
        profiles=columns,
        splits=splits,
        findings=findings(evidence),
        what_if=_what_if(record, plan) if record.settings.force else None,
        method_version=METHOD_VERSION,
    )


def study_split(node: Node, learner: Learner, resamples: int) -> SplitStudy:
    resampler = Resampler(learner.training, learner.settings, resamples)
    return SplitExaminer(node.record, learner).examine(node, resampler)


class SplitExaminer:
    def __init__(self, record: Record, learner: Learner) -> None:
        self.training, self.weights = learner.training, learner.grown_on()
        self.membership = Membership(record, self.training.dataset, np.flatnonzero(self.weights))
        self.chance: dict[int, Floats] = {}
        table = self.training.whole_table
        self.parts = table.parts_of(record, self.weights) if table else None

    def examine(self, node: Node, resampler: Resampler) -> SplitStudy:
        rows, fractions = members = self.membership.at(node.id)
        stability = None
        if resampler.resamples and (not self.parts or len(rows) >= FEWEST_SAMPLED_ROWS):
            stability, self.chance[node.id] = resampler.stability(node, rows, fractions * self.weights[rows])
            if self.parts:
                stability = structs.replace(stability, sample_rows=stability.sample_rows or len(rows))
        found = self.curve(node.winner, members) if node.column.ordered else None
        return SplitStudy(stability=stability, curve=found)

    def curve(self, candidate: Candidate, members: Members, most: int | None = CURVE_POINTS) -> Curve | None:
        dataset, at = self.training.dataset, candidate.attribute
        rows, fractions = members
        targets = None if dataset.targets is None else dataset.targets[rows]
        own = NodeRows(
            dataset.columns[at][rows], self.training.labels[rows], targets, fractions * self.weights[rows]
        )
        if not self.parts:
            return curve(candidate, own, most)
        part = self.parts[candidate.node]
        counted = NodeRows(*part.as_rows(at), are_cuts=bool(part.sample.is_cut[at]))
        found = curve(candidate, counted, most)
        if not (found and counted.are_cuts and len(rows)):
            return found
        # The gains are those of the whole table. The shape of a column that is cut comes from the sample.
        shape = curve(
            candidate, own._replace(weights=own.weights * counted.weights.sum() / own.weights.sum())
        )
        if not shape:
            return found
        low, high = min(shape.low, found.low), max(shape.high, found.thresholds[-1])
        return structs.replace(found, low=low, high=high, histogram=shape.histogram)


def _what_if(record: Record, plan: EvaluationPlan) -> WhatIf:
    learner = replace(plan.learner, dictated_split=None)
    training = learner.training
    free = learner.fit_rows(training.weights)
    own, other = (Router(each, training.dataset) for each in (record, free))
    differs = (
        own.numbers() != other.numbers() if record.schema.is_regression else own.classes() != other.classes()
    )
    tested = plan.run(learner, free) if plan.test or plan.fold_fits else None
    return WhatIf(
        leaves=free.leaf_count,
        depth=free.depth,
        accuracy=tested.accuracy if isinstance(tested, Predictions) else None,
        rmse=tested.rmse if isinstance(tested, PredictedNumbers) else None,
        changed=float(np.average(differs, weights=training.weights)),
    )
