"""Has the loops count and score all open nodes of a level, in batches that are shared among the cores."""

import threading
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gaintree.learn.grow.dictated import dictation
from gaintree.learn.grow.numeric_target import as_two_classes
from gaintree.learn.grow.score_log import CELL_TYPES, ScoreLog, new_log
from gaintree.learn.loops import engine
from gaintree.learn.loops.counting import pack_keys
from gaintree.learn.loops.impurity import IMPURITIES, L2
from gaintree.learn.loops.level import count_and_score
from gaintree.learn.loops.structs import (
    Block,
    CellList,
    Dictation,
    Frontier,
    ScoreArrays,
    Scratch,
    SplitRules,
)
from gaintree.learn.training import LARGE, TrainingData
from gaintree.model.arrays import Floats, Ints
from gaintree.model.criteria import CRITERIA
from gaintree.model.ragged import starts
from gaintree.model.settings import Settings
from gaintree.model.statistics import Moments

BATCH_BITS = 15
ENTRIES_A_NODE = 50
"""A node costs about as much to score as this many entries."""
TALLIED_FOR_AN_ENTRY = 8
"""Sorting an entry costs about as much as reading this many places of a tally."""
LARGEST_TALLY = 1 << 19
C45_SHARE_OF_A_CLASS, C45_MOST_ROWS = 0.1, 25.0
"""C4.5 wants a tenth of an average class on each side of a threshold, but never more than 25 rows."""
NO_CLASS_VALUES, NO_HIGH = np.empty((0, 3)), np.empty(0)
NO_KEYS = np.empty((0, 0), np.int64)


class Scored(NamedTuple):
    scores: ScoreArrays
    cells: CellList


class Entries(NamedTuple):
    """The entries of the open nodes, and the attributes that they are counted for."""

    frontier: Frontier
    blocks: list[Block]
    high: Floats = NO_HIGH


def batches(frontier: Frontier, shared: bool) -> list[tuple[int, int]]:
    """Runs of nodes with under 2 ** BATCH_BITS entries between them, or a single larger node.

    If they are to be `shared` among the threads, they are small enough for each thread to get several.
    """
    start, nodes = frontier.start, len(frontier.start) - 1
    half = 1 << (BATCH_BITS - 1)
    if shared:
        half = min(half, int(start[-1]) // (2 * engine.THREADS) + 1)
    elif start[-1] <= half:
        return [(0, nodes)]
    crossing = np.flatnonzero(np.diff(start // half))
    large = crossing[start[crossing + 1] - start[crossing] >= half]
    return list(pairwise(sorted({0, nodes, *(crossing + 1).tolist(), *large.tolist()})))


def empty_cells(count: int) -> CellList:
    return CellList(*(np.empty(count, dtype) for dtype in CELL_TYPES))


class Scorer:
    def __init__(self, training: TrainingData, settings: Settings) -> None:
        self.training, self.settings = training, settings
        self._space = threading.local()
        size = training.codes.size
        self._most_cells = (
            np.where(training.codes.ordered, 2, size + settings.score_missing) * training.classes
        )
        self._most_categories = int(size[~training.codes.ordered].max(initial=0)) if settings.subsets else 0
        columns = training.dataset.schema.attributes
        self._alone = np.array([column.name in settings.one_against_rest for column in columns], bool)
        self._branch_l2 = np.array([settings.branch_l2(column) for column in columns], float)

    def _is_large(self, frontier: Frontier) -> bool:
        return (len(frontier.row) + ENTRIES_A_NODE * len(frontier.start)) * len(self._most_cells) > LARGE

    def score(
        self,
        frontier: Frontier,
        dictated: Dictation | None = None,
        log: ScoreLog | None = None,
        target_rows: Ints | None = None,
    ) -> Scored:
        """`target_rows` says whose numeric target each entry has, if not its own row's."""
        dictated = dictated or dictation({}, len(frontier.start) - 1, self.training.values)
        blocks = self.training.blocks
        if (targets := self.training.dataset.targets) is None:
            return self._score_classes([Entries(frontier, blocks)], NO_CLASS_VALUES, dictated, log)
        targets = targets[frontier.row if target_rows is None else target_rows]
        moments = Moments().of_groups(frontier.start, targets, frontier.weight)
        return self._score_numbers([(frontier, targets, blocks)], moments, dictated, log)

    def score_counted(
        self,
        frontiers: Sequence[Frontier],
        means: Sequence[Floats],
        statistics: Floats,
        dictated: Dictation,
        log: ScoreLog | None,
    ) -> Scored:
        """From a frontier for each attribute, whose entries each stand for all rows of one value and class.

        For regression, `means` has the mean target of each entry, and `statistics` are the nodes' moments.
        """
        blocks = [[block] for block in self.training.single_blocks]
        if self.training.dataset.targets is None:
            return self._score_classes(list(map(Entries, frontiers, blocks)), NO_CLASS_VALUES, dictated, log)
        return self._score_numbers(
            list(zip(frontiers, means, blocks, strict=True)), statistics, dictated, log
        )

    def _score_numbers(
        self,
        entries: Sequence[tuple[Frontier, Floats, list[Block]]],
        moments: Floats,
        dictated: Dictation,
        log: ScoreLog | None,
    ) -> Scored:
        as_classes = []
        for frontier, targets, blocks in entries:
            two = as_two_classes(frontier, targets, moments, self.settings.boosting)
            as_classes.append(Entries(frontier, blocks, two.high))
        scored = self._score_classes(as_classes, two.class_values, dictated, log)
        scored.scores.gain[:] *= two.gain_of_whole[:, None]
        scored.scores.gini[:] = 0
        return scored

    def _score_classes(
        self,
        entries: Sequence[Entries],
        class_values: Floats,
        dictated: Dictation,
        log: ScoreLog | None,
    ) -> Scored:
        training, settings = self.training, self.settings
        nodes = len(entries[0].frontier.start) - 1
        large = engine.compiled and self._is_large(entries[0].frontier)
        log = log or new_log(len(self._most_cells))
        scores = ScoreArrays(*log.scores.extend(nodes))
        rules = SplitRules(
            IMPURITIES[CRITERIA[settings.criterion].impurity.name],
            settings.subsets,
            float(settings.min_rows * training.row_weight),
            C45_SHARE_OF_A_CLASS / training.classes if settings.c45_rules else 0.0,
            C45_MOST_ROWS * training.row_weight,
            training.terms,
            class_values,
            float(settings.boosting.l2) if settings.boosting else 0.0,
            self._branch_l2,
            self._alone,
            settings.score_missing,
        )
        tasks = [
            (each, batch, block)
            for each in entries
            for batch in batches(each.frontier, large)
            for block in each.blocks
        ]
        parts = engine.each(lambda task: self._score_task(*task, rules, dictated, scores), tasks, large=large)
        offsets = log.cells.count + starts(np.array([len(part.key) for part in parts], np.int64))
        log.cells.extend(int(offsets[-1] - offsets[0]))
        cells = CellList(*log.cells.filled())

        def copy_in(task: int) -> None:
            _, batch, block = tasks[task]
            columns = slice(None) if len(block.attributes) == len(self._most_cells) else block.attributes
            scores.cell_start[slice(*batch), columns] += offsets[task]
            for whole, part in zip(cells, parts[task], strict=True):
                whole[offsets[task] : offsets[task + 1]] = part

        engine.each(copy_in, range(len(tasks)), large=offsets[-1] - offsets[0] > LARGE)
        return Scored(scores, cells)

    def _score_task(
        self,
        counted: Entries,
        batch: tuple[int, int],
        block: Block,
        rules: SplitRules,
        dictated: Dictation,
        scores: ScoreArrays,
    ) -> CellList:
        frontier, codes = counted.frontier, self.training.codes
        nodes, entries = batch[1] - batch[0], int(frontier.start[batch[1]] - frontier.start[batch[0]])
        entry_bits = BATCH_BITS if nodes > 1 else 31
        keys = NO_KEYS
        tally = int(block.offsets[-1]) * self.training.classes
        if tally > min(LARGEST_TALLY, TALLIED_FOR_AN_ENTRY * len(block.attributes) * entries / nodes):
            keys = self._keys(len(block.attributes) * entries).reshape(-1, entries)
            engine.run(pack_keys, frontier, batch, codes, block, entry_bits, keys)
            keys.sort()
        most = 2 * entries if len(counted.high) else entries
        kept = empty_cells(np.minimum(self._most_cells[block.attributes] * nodes, most).sum())
        scratch = self._scratch(most)
        count = engine.run(
            count_and_score,
            frontier,
            counted.high,
            batch,
            codes,
            block,
            keys,
            entry_bits,
            rules,
            dictated,
            scratch,
            scores,
            kept,
        )
        return CellList(*(field[:count] for field in kept))

    def _keys(self, count: int) -> Ints:
        if len(getattr(self._space, "keys", ())) < count:
            self._space.keys = np.empty(count, np.int64)
        keys: Ints = self._space.keys[:count]
        return keys

    def _scratch(self, entries: int) -> Scratch:
        """Each thread keeps its own from level to level, because fresh memory is slow to touch."""
        scratch: Scratch | None = getattr(self._space, "scratch", None)
        if scratch is None or len(scratch.local) < entries:
            classes, categories = self.training.classes, self._most_categories + 2
            scratch = self._space.scratch = Scratch(
                empty_cells(entries + 1),
                *(np.empty(count, np.uint16) for count in (entries, classes)),
                *(
                    np.empty(count)
                    for count in (LARGEST_TALLY, classes, classes, classes, 2 * classes, classes, L2 + 1)
                ),
                *(np.zeros(categories, dtype) for dtype in ("i8", "i8", "f8", "i8")),
            )
        return scratch
