"""Scores all open nodes of a level, in batches that fit the cache and keep every core busy."""

import threading
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gaintree.learn.grow.score_log import CELL_TYPES, Book, new_book
from gaintree.learn.loops import engine
from gaintree.learn.loops.gathering import pack_keys
from gaintree.learn.loops.scoring import score_block
from gaintree.learn.loops.structs import Block, CellList, Frontier, Rules, Scratch, Sheet
from gaintree.learn.training import LARGE, Training
from gaintree.model.arrays import Ints
from gaintree.model.ragged import starts
from gaintree.model.settings import Settings

BATCH_BITS = 15
SMALL_BATCH = 1024
ENTRIES_A_NODE = 50
"""A node costs about as much to score as this many entries."""
NO_KEYS = np.empty((0, 0), np.int64)


class Scored(NamedTuple):
    sheet: Sheet
    cells: CellList


def batches(frontier: Frontier) -> list[tuple[int, int]]:
    """Runs of nodes with under 2 ** BATCH_BITS entries between them, or a single larger node."""
    start, nodes = frontier.start, len(frontier.start) - 1
    if start[-1] <= min(SMALL_BATCH, 1 << BATCH_BITS):
        return [(0, nodes)]
    half = min(1 << (BATCH_BITS - 1), int(start[-1]) // (2 * engine.CORES) + 1)
    crossing = np.flatnonzero(np.diff(start // half))
    large = crossing[start[crossing + 1] - start[crossing] >= half]
    return list(pairwise(sorted({0, nodes, *(crossing + 1).tolist(), *large.tolist()})))


def empty_cells(count: int) -> CellList:
    return CellList(*(np.empty(count, dtype) for dtype in CELL_TYPES))


class Scorer:
    def __init__(self, training: Training, settings: Settings) -> None:
        self.training, self.settings = training, settings
        self._space = threading.local()
        size = training.codes.size
        self._most_cells = np.where(training.codes.ordered, 2, size) * training.classes
        self._most_categories = int(size[~training.codes.ordered].max(initial=0)) if settings.subsets else 0

    def is_large(self, frontier: Frontier) -> bool:
        return (len(frontier.row) + ENTRIES_A_NODE * len(frontier.start)) * len(self._most_cells) > LARGE

    def score(
        self, frontier: Frontier, fixed: tuple[Ints, Ints] | None = None, book: Book | None = None
    ) -> Scored:
        """`fixed` holds, per node, an attribute whose cut is dictated (or −1) and the rank to cut after."""
        training, settings = self.training, self.settings
        nodes = len(frontier.start) - 1
        book = book or new_book(len(self._most_cells))
        sheet = Sheet(*book.sheet.extend(nodes))
        free = np.full(nodes, -1)
        rules = Rules(
            settings.criterion == "gini",
            settings.subsets,
            float(settings.min_rows),
            0.1 / training.classes if settings.c45_rules else 0.0,
            training.terms,
            *(fixed or (free, free)),
        )
        tasks = [(batch, block) for batch in batches(frontier) for block in training.blocks]
        parts = engine.each(
            lambda task: self._score_task(frontier, *task, rules, sheet), tasks, large=self.is_large(frontier)
        )
        offsets = book.cells.count + starts(np.array([len(part.key) for part in parts], np.int64))
        book.cells.extend(int(offsets[-1] - offsets[0]))
        cells = CellList(*book.cells.filled())

        def copy_in(task: int) -> None:
            batch, block = tasks[task]
            columns = slice(None) if len(training.blocks) == 1 else block.attributes
            sheet.cell_start[slice(*batch), columns] += offsets[task]
            for whole, part in zip(cells, parts[task], strict=True):
                whole[offsets[task] : offsets[task + 1]] = part

        engine.each(copy_in, range(len(tasks)), large=offsets[-1] - offsets[0] > LARGE)
        return Scored(sheet, cells)

    def _score_task(
        self, frontier: Frontier, batch: tuple[int, int], block: Block, rules: Rules, sheet: Sheet
    ) -> CellList:
        codes = self.training.codes
        nodes, entries = batch[1] - batch[0], int(frontier.start[batch[1]] - frontier.start[batch[0]])
        entry_bits = BATCH_BITS if nodes > 1 else 31
        keys = NO_KEYS
        if block.wide:
            keys = self._keys(len(block.attributes) * entries).reshape(-1, entries)
            engine.run(pack_keys, frontier, batch, codes, block, entry_bits, keys)
            keys.sort()
        kept = empty_cells(np.minimum(self._most_cells[block.attributes] * nodes, entries).sum())
        scratch = self._scratch(entries)
        count = engine.run(
            score_block, frontier, batch, codes, block, keys, entry_bits, rules, scratch, sheet, kept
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
            classes, categories = self.training.classes, self._most_categories + 1
            tally = max((block.offsets[-1] for block in self.training.blocks if not block.wide), default=0)
            scratch = self._space.scratch = Scratch(
                empty_cells(entries + 1),
                *(np.empty(count, np.uint16) for count in (entries, classes)),
                *(np.empty(count) for count in (tally * classes, classes, classes, classes, 2 * classes)),
                *(np.zeros(categories, dtype) for dtype in ("i8", "i8", "f8", "i8")),
            )
        return scratch
