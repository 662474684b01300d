"""A record and its table go in; the whole study comes out."""

from dataclasses import replace

import numpy as np

from gaintree.analysis.distributions import curve, profile
from gaintree.analysis.evaluation import Trial, evaluate, is_pruned_c45
from gaintree.analysis.findings import Review
from gaintree.analysis.importance import importance
from gaintree.analysis.members import Membership
from gaintree.analysis.stability import Resampler
from gaintree.learn import engine
from gaintree.learn.prediction import Router
from gaintree.model.arrays import Floats
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.shape import heaviest_splits
from gaintree.model.study import SplitStudy, Stability, Study, WhatIf
from gaintree.progress import announce

STUDIED_SPLITS = 24


def study(record: Record, trial: Trial, resamples: int, *, every_split: bool) -> Study:
    learner = trial.learner
    training = learner.training
    ids = heaviest_splits(record, None if every_split else STUDIED_SPLITS)
    ids += [
        id for id in np.flatnonzero(record.nodes.dictated).tolist() if not record.origin and id not in ids
    ]
    nodes = [Node(record, id) for id in ids]
    resampler = Resampler(training, record.settings, resamples)
    growths = trial.fold_fits * (learner.growths + (not is_pruned_c45(learner)))
    one_growth = training.seconds_to_score(_rows_visited(record), record.split_count)
    engine.expect(growths * one_growth + sum(map(resampler.seconds, nodes)))

    evaluation = evaluate(trial, record)
    weights = learner.grown_on()
    membership = Membership(record, training.dataset, np.flatnonzero(weights))
    splits: dict[int, SplitStudy] = {}
    stability: dict[int, Stability] = {}
    chance: dict[int, Floats] = {}
    for number, node in enumerate(nodes, 1):
        announce(f"Resampling split {number} of {len(nodes)}")
        rows, fractions = membership.at(node.id)
        here = fractions * weights[rows]
        if resamples:
            stability[node.id], chance[node.id] = resampler.stability(node, rows, here)
        chart = curve(training, node, rows, here) if node.column.ordered else None
        splits[node.id] = SplitStudy(stability=stability.get(node.id), curve=chart)

    profiles = tuple(profile(training, at) for at in range(len(training.ranks)))
    return Study(
        evaluation=evaluation,
        importance=tuple(importance(record).tolist()),
        profiles=profiles,
        splits=splits,
        findings=Review(record, training, membership, profiles, stability, chance).findings(),
        what_if=_what_if(record, trial) if record.settings.force else None,
    )


def _rows_visited(record: Record) -> float:
    return float(record.nodes.counts[record.nodes.scored >= 0].sum() / record.nodes.counts[0].sum()) * (
        record.provenance.rows
    )


def _what_if(record: Record, trial: Trial) -> WhatIf:
    learner = replace(trial.learner, script=None)
    training = learner.training
    free = learner.fit_rows(training.weights)
    differs = Router(free, training.dataset).classes() != Router(record, training.dataset).classes()
    return WhatIf(
        leaves=free.leaf_count,
        depth=free.depth,
        accuracy=trial.run(learner, free).accuracy if trial.test or trial.fold_fits else None,
        changed=float(np.average(differs, weights=training.weights)),
    )
