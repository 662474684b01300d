"""The one grower. It works a level at a time, so node ids come out breadth-first and nothing recurses."""

import time
from collections.abc import Iterator

import numpy as np

from gaintree.errors import GaintreeError
from gaintree.learn.grow import choosing
from gaintree.learn.grow.assembly import Born, Decided, assemble
from gaintree.learn.grow.dictated import Script
from gaintree.learn.grow.score_log import MOST_RESERVED, Book, Columns, new_book
from gaintree.learn.grow.scorer import Scored, Scorer, batches
from gaintree.learn.loops import engine
from gaintree.learn.loops.routing import count_children, fill_children
from gaintree.learn.loops.structs import Frontier, Tests
from gaintree.learn.training import LARGE, Training
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.ragged import ranges, starts
from gaintree.model.record import Record, Standing, Stop
from gaintree.model.settings import Settings

MOST_FRAGMENTS = 100_000_000
ROWS_A_SPLIT = 4
"""Only a guess, for reserving room."""


def grow(
    training: Training,
    settings: Settings,
    weights: Floats,
    script: Script | None = None,
    *,
    audit: bool = True,
) -> Record:
    """Grow on the rows that weigh something. Without `audit`, as for a fold, no measures are kept."""
    expected = len(weights) // (1 if training.has_missing else ROWS_A_SPLIT) + 64
    book = new_book(len(training.ranks), expected) if audit else None
    grower = Grower(training, settings, weights, script)
    levels = list(grower.levels(book))
    return assemble(training, settings, grower.born, grower.counts.filled()[0], levels, book)


class Grower:
    """Holds the deepest level so far: its open nodes, their rows, and what is dictated for them."""

    def __init__(
        self, training: Training, settings: Settings, weights: Floats, script: Script | None
    ) -> None:
        self.training, self.settings = training, settings
        self.scorer = Scorer(training, settings)
        self.frontier = training.root(weights)
        self.born: list[Born] = []
        room = min(2 * len(weights), MOST_RESERVED // training.classes)
        self.counts = Columns(("f8",), room, training.classes)
        (counts,) = self.counts.extend(1)
        counts[0] = np.bincount(self.frontier.label, self.frontier.weight, training.classes)
        self.ranking = choosing.tie_ranking(training.dataset.schema, settings)
        self.many_valued = choosing.many_valued(training.dataset.schema, counts.sum())
        self._add_nodes(np.array([-1]), np.array([0]), np.ones(1), counts, {0: script} if script else {})

    def levels(self, book: Book | None) -> Iterator[Decided]:
        engine.expect(self.training.seconds_to_grow())
        began = time.perf_counter()
        while len(self.open):
            ahead = self.training.seconds_to_score(len(self.frontier.row), len(self.open))
            engine.expect(ahead, spent=time.perf_counter() - began)
            decided = self._decide(book)
            yield decided
            if not decided.tests.child_count.any():
                break
            self._divide(decided.tests)

    def _add_nodes(
        self, parent: Ints, branch: Ints, share: Floats, counts: Floats, scripts: dict[int, Script]
    ) -> Flags:
        """Record a new level. Returns which of its nodes stay open."""
        stop = choosing.stop_unscored(counts, len(self.born), self.training.lightest, self.settings)
        for node, script in scripts.items():
            if script.attribute is not None and script.attribute >= 0:
                stop[node] = Stop.NONE
        self.born.append(Born(parent, branch, share, stop))
        is_open: Flags = stop == 0
        places = np.flatnonzero(is_open)
        self.open, self.rows = self.counts.count - len(stop) + places, counts[places].sum(axis=1)
        self.scripts = {
            int(places.searchsorted(node)): each for node, each in scripts.items() if is_open[node]
        }
        return is_open

    def _decide(self, book: Book | None) -> Decided:
        orders = {node: script for node, script in self.scripts.items() if script.attribute is not None}
        scored = self.scorer.score(self.frontier, self._fixed_cuts(orders), book)
        leading = choosing.judge(scored.sheet, self.rows, self.many_valued, self.settings)
        winner, stop = choosing.choose(scored.sheet, leading, self.ranking, self.settings)
        obeyed = {}
        for node, script in orders.items():
            if script.attribute == -1:
                winner[node], stop[node] = -1, stop[node] or Stop.DICTATED
            elif (
                script.attribute is not None
                and scored.sheet.standing[node, script.attribute] < Standing.SINGLE_VALUE
            ):
                winner[node], stop[node] = script.attribute, Stop.NONE
                obeyed[int(self.open[node])] = script
        neighbours = np.zeros((len(winner), 2), np.int64)
        if len(at := np.flatnonzero(winner >= 0)):
            neighbours[at, 0], neighbours[at, 1] = (
                scored.sheet.low[at, winner[at]],
                scored.sheet.high[at, winner[at]],
            )
        return Decided(self.open, stop, self._tests(winner, scored), self.counts.count, neighbours, obeyed)

    def _fixed_cuts(self, orders: dict[int, Script]) -> tuple[Ints, Ints]:
        attribute, rank = np.full((2, len(self.open)), -1)
        for node, script in orders.items():
            if script.attribute is not None and script.threshold is not None:
                attribute[node] = script.attribute
                rank[node] = (
                    self.training.values[script.attribute].searchsorted(script.threshold, "right") - 1
                )
        return attribute, rank

    def _tests(self, winner: Ints, scored: Scored) -> Tests:
        """The winners as tests, with ranks for thresholds and children counted within the next level."""
        sheet, nodes = scored.sheet, len(winner)
        splits = np.flatnonzero(winner >= 0)
        ordered = self.training.codes.ordered[winner[splits]]
        cut, grouped = splits[ordered], splits[~ordered]
        threshold = np.full(nodes, np.nan)
        threshold[cut] = sheet.low[cut, winner[cut]]

        lengths = sheet.cell_count[grouped, winner[grouped]]
        key = scored.cells.key[ranges(sheet.cell_start[grouped, winner[grouped]], lengths)].astype(np.int64)
        owner = grouped.repeat(lengths)
        new = np.ones(len(key), bool)
        new[1:] = (key[1:] != key[:-1]) | (owner[1:] != owner[:-1])
        key, owner = key[new], owner[new]
        child_count = np.bincount(owner, minlength=nodes)
        route_start = starts(child_count)
        if self.settings.subsets:
            code, child = np.divmod(key, 2)
            child_count[grouped] = 2
        else:
            code, child = key, np.arange(len(key)) - route_start[owner]
        child_count[cut] = 2
        return Tests(winner, threshold, starts(child_count)[:-1], child_count, route_start, code, child)

    def _divide(self, tests: Tests) -> None:
        """Send the rows down to the next level."""
        frontier, codes = self.frontier, self.training.codes
        children = int(tests.child_count.sum())
        large = len(frontier.row) > LARGE
        parts = batches(frontier) if large else [(0, len(self.open))]
        missing_to = np.full(len(self.open), -1)
        for node, script in self.scripts.items():
            missing_to[node] = script.missing_to
        way = np.empty(len(frontier.row), np.int32)
        (counts,), share = self.counts.extend(children), np.zeros(children)
        size = np.zeros(children, np.int64)
        found = counts, share, size
        engine.each(
            lambda part: engine.run(count_children, frontier, part, codes, tests, missing_to, way, found),
            parts,
            large=large,
        )

        branch = np.arange(children) - tests.first_child.repeat(tests.child_count)
        if not self.settings.subsets:
            branch[np.isnan(tests.threshold).repeat(tests.child_count)] = tests.route_code
        scripts = {
            child: script.children[key]
            for node, script in self.scripts.items()
            for child in range(tests.first_child[node], tests.first_child[node] + tests.child_count[node])
            if (key := (tests.attribute[node], branch[child])) in script.children
        }
        is_open = self._add_nodes(self.open.repeat(tests.child_count), branch, share, counts, scripts)

        below = self.frontier = self._empty_frontier(size[is_open])
        cursor = np.full(children, -1)
        cursor[is_open] = below.start[:-1]
        engine.each(
            lambda part: engine.run(fill_children, frontier, part, tests, way, share, cursor, below),
            parts,
            large=large,
        )

    def _empty_frontier(self, sizes: Ints) -> Frontier:
        start = starts(sizes)
        if start[-1] > max(MOST_FRAGMENTS, 10 * len(self.training.labels)):
            raise GaintreeError(
                f"At depth {len(self.born) - 1}, missing values cut the rows into {start[-1]:,} fragments. "
                "Use --ignore on columns with many categories and many gaps, or set --max-depth."
            )
        return Frontier(
            start, np.empty(start[-1], np.int32), np.empty(start[-1], np.int16), np.empty(start[-1])
        )
