"""Joins the grower's levels into one record."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gaintree.learn.grow.dictated import DictatedSplit
from gaintree.learn.grow.score_log import ScoreLog, new_log
from gaintree.learn.loops import engine
from gaintree.learn.loops.structs import ScoreArrays, Splits
from gaintree.learn.training import LARGE, TrainingData
from gaintree.model.arrays import Floats, Ints
from gaintree.model.ragged import starts
from gaintree.model.record import Cells, Nodes, Record, Routes, Scores, Standing
from gaintree.model.settings import Settings
from gaintree.model.statistics import statistics_of


class NewNodes(NamedTuple):
    """All nodes of a level, before any is scored."""

    parent: Ints
    branch: Ints
    share: Floats
    stop: Ints


class LevelSplits(NamedTuple):
    """What was decided for the open nodes of a level."""

    ids: Ints
    stop: Ints
    splits: Splits
    next_id: int
    neighbours: Ints
    """[node, 2]: the ranks on either side of a winning cut."""
    followed: dict[int, DictatedSplit]
    """By node id, the dictated splits that could be made."""


def assemble(
    training: TrainingData,
    settings: Settings,
    created: list[NewNodes],
    counts: Floats,
    levels: list[LevelSplits],
    log: ScoreLog | None,
) -> Record:
    parent, branch, share, stop = map(np.concatenate, zip(*created, strict=True))
    ids = _joined([level.ids for level in levels])

    def per_node(parts: Sequence[Ints], elsewhere: int) -> Ints:
        """From an array for each level's open nodes, one array for all nodes."""
        full = np.full((len(parent), *(parts[0].shape[1:] if parts else ())), elsewhere)
        full[ids] = _joined(parts)
        return full

    stop[ids] = _joined([level.stop for level in levels])
    attribute = per_node([level.splits.attribute for level in levels], -1)
    scores, cells = _scores(training, log or new_log(len(training.ranks)))
    statistics = statistics_of(training.dataset.schema, settings.class_costs)
    pieces = np.array_split(counts, 1 + counts.size // 200_000)
    nodes = Nodes(
        parent=parent,
        depth=np.arange(len(created)).repeat([len(level.stop) for level in created]),
        branch=branch,
        share=share,
        counts=counts,
        entropy=np.concatenate(engine.each(statistics.entropy, pieces, large=True))
        if log
        else np.zeros(len(parent)),
        prediction=np.concatenate(engine.each(statistics.prediction, pieces, large=True)),
        attribute=attribute,
        threshold=_winning_thresholds(
            training, attribute, per_node([level.neighbours for level in levels], 0)
        ),
        first_child=per_node([level.next_id + level.splits.first_child for level in levels], 0)
        * (attribute >= 0),
        child_count=per_node([level.splits.child_count for level in levels], 0),
        stop=stop,
        scored=per_node([np.arange(len(ids))], -1) if log else np.full(len(parent), -1),
        dictated=np.zeros(len(parent), bool),
    )
    for level in levels:
        for node, dictated_split in level.followed.items():
            nodes.dictated[node] = True
            if dictated_split.threshold is not None:
                nodes.threshold[node] = dictated_split.threshold
                if log:
                    scores.threshold[nodes.scored[node], dictated_split.attribute] = dictated_split.threshold
    routes = Routes(
        start=starts(per_node([np.diff(level.splits.route_start) for level in levels], 0)),
        code=_joined([level.splits.route_code for level in levels]),
        child=_joined([level.splits.route_child for level in levels]),
    )
    dataset = training.dataset
    return Record(
        schema=dataset.schema,
        settings=settings,
        nodes=nodes,
        routes=routes,
        scores=scores,
        cells=cells,
        provenance=dataset.provenance,
    )


def _joined(parts: Sequence[Ints]) -> Ints:
    return np.concatenate(parts) if parts else np.empty(0, np.int64)


def _winning_thresholds(training: TrainingData, attribute: Ints, neighbours: Ints) -> Floats:
    threshold = np.full(len(attribute), np.nan)
    cut = np.flatnonzero(np.append(training.codes.ordered, False)[attribute])
    if len(cut):
        threshold[cut] = training.thresholds(attribute[cut], *neighbours[cut].T)
    return threshold


def _scores(training: TrainingData, log: ScoreLog) -> tuple[Scores, Cells]:
    scores = ScoreArrays(*log.scores.filled())
    threshold = np.zeros(scores.gain.shape)
    step = max(1, LARGE // 4 // max(1, threshold.shape[1]))

    def fill(first: int) -> None:
        rows = slice(first, first + step)
        cut = (scores.standing[rows] < Standing.SINGLE_VALUE.value) & training.codes.ordered
        threshold[rows][cut] = training.thresholds(
            cut.nonzero()[1], scores.low[rows][cut], scores.high[rows][cut]
        )

    if training.codes.ordered.any():
        engine.each(fill, range(0, len(threshold), step), large=True)
    written = {
        name: field for name, field in scores._asdict().items() if name not in ("low", "high", "branches")
    }
    key, label, weight = log.cells.filled()
    return Scores(threshold=threshold, **written), Cells(key=key, label=label.view(np.int16), weight=weight)
