"""The levels that the grower wrote down go in; one record comes out."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gaintree.learn.grow.dictated import Script
from gaintree.learn.grow.score_log import Book, new_book
from gaintree.learn.loops import engine
from gaintree.learn.loops.structs import Sheet, Tests
from gaintree.learn.training import LARGE, Training
from gaintree.model import measures
from gaintree.model.arrays import Floats, Ints
from gaintree.model.ragged import starts
from gaintree.model.record import Cells, Nodes, Record, Routes, Scores, Standing
from gaintree.model.settings import Settings


class Born(NamedTuple):
    """All nodes of a level, as they are when their parents split."""

    parent: Ints
    branch: Ints
    share: Floats
    stop: Ints


class Decided(NamedTuple):
    """The open nodes of a level, once scored."""

    ids: Ints
    stop: Ints
    tests: Tests
    next_id: int
    neighbours: Ints
    """[node, 2]: the ranks on either side of a winning cut."""
    obeyed: dict[int, Script]


def assemble(
    training: Training,
    settings: Settings,
    born: list[Born],
    counts: Floats,
    levels: list[Decided],
    book: Book | None,
) -> Record:
    parent, branch, share, stop = map(np.concatenate, zip(*born, strict=True))
    ids = _joined([level.ids for level in levels])

    def spread(parts: Sequence[Ints], elsewhere: int) -> Ints:
        full = np.full((len(parent), *(parts[0].shape[1:] if parts else ())), elsewhere)
        full[ids] = _joined(parts)
        return full

    stop[ids] = _joined([level.stop for level in levels])
    attribute = spread([level.tests.attribute for level in levels], -1)
    scores, cells = _scores(training, book or new_book(len(training.ranks)))
    pieces = np.array_split(counts, 1 + counts.size // 200_000)
    nodes = Nodes(
        parent=parent,
        depth=np.arange(len(born)).repeat([len(level.stop) for level in born]),
        branch=branch,
        share=share,
        counts=counts,
        entropy=np.concatenate(engine.each(measures.entropy, pieces, large=True))
        if book
        else np.zeros(len(parent)),
        prediction=np.concatenate(engine.each(measures.majority, pieces, large=True)),
        attribute=attribute,
        threshold=_winning_thresholds(training, attribute, spread([level.neighbours for level in levels], 0)),
        first_child=spread([level.next_id + level.tests.first_child for level in levels], 0)
        * (attribute >= 0),
        child_count=spread([level.tests.child_count for level in levels], 0),
        stop=stop,
        scored=spread([np.arange(len(ids))], -1) if book else np.full(len(parent), -1),
        dictated=np.zeros(len(parent), bool),
    )
    for level in levels:
        for node, script in level.obeyed.items():
            nodes.dictated[node] = True
            if script.threshold is not None:
                nodes.threshold[node] = script.threshold
                if book:
                    scores.threshold[nodes.scored[node], script.attribute] = script.threshold
    routes = Routes(
        start=starts(spread([np.diff(level.tests.route_start) for level in levels], 0)),
        code=_joined([level.tests.route_code for level in levels]),
        child=_joined([level.tests.route_child for level in levels]),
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


def _winning_thresholds(training: Training, attribute: Ints, neighbours: Ints) -> Floats:
    threshold = np.full(len(attribute), np.nan)
    cut = np.flatnonzero(np.append(training.codes.ordered, False)[attribute])
    if len(cut):
        threshold[cut] = training.thresholds(attribute[cut], *neighbours[cut].T)
    return threshold


def _scores(training: Training, book: Book) -> tuple[Scores, Cells]:
    sheet = Sheet(*book.sheet.filled())
    threshold = np.zeros(sheet.gain.shape)
    step = max(1, LARGE // 4 // max(1, threshold.shape[1]))

    def fill(first: int) -> None:
        rows = slice(first, first + step)
        cut = (sheet.standing[rows] < Standing.SINGLE_VALUE.value) & training.codes.ordered
        threshold[rows][cut] = training.thresholds(
            cut.nonzero()[1], sheet.low[rows][cut], sheet.high[rows][cut]
        )

    if training.codes.ordered.any():
        engine.each(fill, range(0, len(threshold), step), large=True)
    written = {name: field for name, field in sheet._asdict().items() if name not in ("low", "high")}
    key, label, weight = book.cells.filled()
    return Scores(threshold=threshold, **written), Cells(key=key, label=label.view(np.int16), weight=weight)
