"""Runs every part of the study of a tree."""

from dataclasses import replace

import numpy as np

from gaintree.analysis.distributions import curve, profiles
from gaintree.analysis.evaluation import EvaluationPlan, evaluate
from gaintree.analysis.findings import findings
from gaintree.analysis.findings.evidence import Evidence
from gaintree.analysis.importance import importance
from gaintree.analysis.members import Membership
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
    examiner = SplitExaminer(record, learner, resampler)
    splits = {}
    for number, node in enumerate(nodes, 1):
        announce(f"Examining split {number} of {len(nodes)}")
        splits[node.id] = examiner.examine(node)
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
    return SplitExaminer(node.record, learner, resampler).examine(node)


def every_threshold(candidate: Candidate, learner: Learner, membership: Membership) -> Curve | None:
    rows, fractions = membership.at(candidate.node)
    return curve(learner.training, candidate, rows, fractions * learner.grown_on()[rows], most=None)


class SplitExaminer:
    def __init__(self, record: Record, learner: Learner, resampler: Resampler) -> None:
        self.training, self.resampler = learner.training, resampler
        self.weights = learner.grown_on()
        self.membership = Membership(record, self.training.dataset, np.flatnonzero(self.weights))
        self.chance: dict[int, Floats] = {}

    def examine(self, node: Node) -> SplitStudy:
        rows, fractions = self.membership.at(node.id)
        weights, stability = fractions * self.weights[rows], None
        if self.resampler.resamples:
            stability, self.chance[node.id] = self.resampler.stability(node, rows, weights)
        return SplitStudy(
            stability=stability,
            curve=curve(self.training, node.winner, rows, weights) if node.column.ordered else None,
        )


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
