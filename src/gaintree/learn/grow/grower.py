"""The one grower. It works a level at a time, so node ids come out breadth-first and nothing recurses."""

from collections.abc import Callable, Iterator

import numpy as np

from gaintree.learn.grow.assembly import LevelSplits, NewNodes, assemble
from gaintree.learn.grow.choosing import Chooser
from gaintree.learn.grow.dictated import DictatedSplit, dictation
from gaintree.learn.grow.open_rows import OpenRows, RowsInMemory
from gaintree.learn.grow.score_log import MOST_RESERVED, GrowingArrays, ScoreLog, new_log
from gaintree.learn.grow.scorer import Scored
from gaintree.learn.loops.structs import Splits
from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.measures import BITS_A_BRANCH, split_bits
from gaintree.model.ragged import ranges, starts
from gaintree.model.ranking import candidate_counts
from gaintree.model.record import Record, Standing, Stop
from gaintree.model.settings import Settings

ROWS_A_SPLIT = 4
"""A guess at how many rows a table has for each split of its tree, for reserving memory."""

StopEarly = Callable[[Floats, Floats | float], Flags]
"""Given the nodes' sums and the price of their splits in bits, those splits that pruning is sure to undo.

The first such split on a path is grown all the same, because the pruning ledger shows what it would cost.
"""


def grow(
    training: TrainingData,
    settings: Settings,
    weights: Floats,
    dictated_split: DictatedSplit | None = None,
    *,
    audit: bool = True,
    stop_early: StopEarly | None = None,
) -> Record:
    """Grow on the rows whose weight is not 0. Without `audit`, as for a fold, the scores are not kept."""
    if training.whole_table:
        return training.whole_table.grow(settings, weights, dictated_split, stop_early)
    splits_every_row = training.has_missing or training.dataset.schema.is_regression
    expected = len(weights) // (1 if splits_every_row else ROWS_A_SPLIT) + 64
    log = new_log(len(training.ranks), expected) if audit else None
    rows = RowsInMemory(training, settings, weights)
    return Grower(training, settings, rows, dictated_split, stop_early).grow(log)


class Grower:
    """Holds the deepest level so far: its open nodes, their rows, and what is dictated for them."""

    def __init__(
        self,
        training: TrainingData,
        settings: Settings,
        rows: OpenRows,
        dictated_split: DictatedSplit | None,
        stop_early: StopEarly | None,
    ) -> None:
        self.training, self.settings, self.rows, self.stop_early = training, settings, rows, stop_early
        self.created: list[NewNodes] = []
        self.to_be_pruned = np.zeros(1, bool)
        """Per node of the deepest level: pruning will undo a split above it or, once chosen, its own."""
        room = min(2 * len(training.weights), MOST_RESERVED // training.statistics.width)
        self.counts = GrowingArrays(("f8",), room, training.statistics.width)
        (counts,) = self.counts.extend(1)
        counts[:] = rows.root()
        self.chooser = Chooser(training, settings, float(training.statistics.rows(counts[0])))
        self._add_nodes(
            np.array([-1]), np.array([0]), np.ones(1), counts, {0: dictated_split} if dictated_split else {}
        )

    def grow(self, log: ScoreLog | None) -> Record:
        levels = list(self._levels(log))
        return assemble(self.training, self.settings, self.created, self.counts.filled()[0], levels, log)

    def _levels(self, log: ScoreLog | None) -> Iterator[LevelSplits]:
        while len(self.open):
            decided = self._decide(log)
            yield decided
            if not decided.splits.child_count.any():
                break
            self._divide(decided.splits)

    def _add_nodes(
        self,
        parent: Ints,
        branch: Ints,
        share: Floats,
        counts: Floats,
        dictated_splits: dict[int, DictatedSplit],
    ) -> None:
        """Record a new level, and find which of its nodes stay open."""
        stop = self.chooser.stop_before_scoring(counts, len(self.created))
        if self.stop_early and len(asked := np.flatnonzero(self.to_be_pruned & (stop == 0))):
            stop[asked[self.stop_early(counts[asked], BITS_A_BRANCH)]] = Stop.PRUNED
        for node, dictated_split in dictated_splits.items():
            if dictated_split.attribute is not None and dictated_split.attribute >= 0:
                stop[node] = Stop.NONE
        self.rows.move_on(stop)
        self.created.append(NewNodes(parent, branch, share, stop))
        is_open: Flags = stop == 0
        places = np.flatnonzero(is_open)
        self.open = self.counts.count - len(stop) + places
        self.node_weights = self.training.statistics.rows(counts)[places]
        self.to_be_pruned = self.to_be_pruned[places]
        self.dictated_splits = {
            int(places.searchsorted(node)): each for node, each in dictated_splits.items() if is_open[node]
        }

    def _decide(self, log: ScoreLog | None) -> LevelSplits:
        """Score every attribute at the open nodes, and choose each node's split unless it is dictated."""
        dictated = dictation(self.dictated_splits, len(self.open), self.training.values)
        self.missing_to = dictated.missing_to
        scored = self.rows.score(dictated, log)
        winner, stop = self.chooser.choose(scored.scores, self.node_weights)
        if self.stop_early:
            self._stop_splits_that_cannot_pay(self.stop_early, scored, winner, stop)
        followed = {}
        for node, dictated_split in self.dictated_splits.items():
            if (attribute := dictated_split.attribute) is None:
                continue
            if attribute >= 0 and self._can_split(scored, node, attribute):
                winner[node], stop[node] = attribute, Stop.NONE
                followed[int(self.open[node])] = dictated_split
            elif self.settings.imported:
                winner[node], stop[node] = -1, stop[node] or Stop.DICTATED
        neighbours = np.zeros((len(winner), 2), np.int64)
        if len(at := np.flatnonzero(winner >= 0)):
            neighbours[at, 0], neighbours[at, 1] = (
                scored.scores.low[at, winner[at]],
                scored.scores.high[at, winner[at]],
            )
        return LevelSplits(
            self.open, stop, self._splits(winner, scored), self.counts.count, neighbours, followed
        )

    def _stop_splits_that_cannot_pay(
        self, stop_early: StopEarly, scored: Scored, winner: Ints, stop: Ints
    ) -> None:
        scores, nodes = scored.scores, np.flatnonzero(winner >= 0)
        if self.dictated_splits:
            nodes = np.setdiff1d(nodes, list(self.dictated_splits))
        won = nodes, winner[nodes]
        price = split_bits(candidate_counts(scores.standing)[nodes], scores.cuts[won], scores.branches[won])
        undone = nodes[stop_early(self.counts.filled()[0][self.open[nodes]], price)]
        removed = undone[self.to_be_pruned[undone]]
        winner[removed], stop[removed] = -1, Stop.PRUNED
        self.to_be_pruned[undone] = True

    def _can_split(self, scored: Scored, node: int, attribute: int) -> bool:
        """In a fold, a forced attribute may have one value, or a forced threshold every row on one side."""
        scores = scored.scores
        if scores.standing.item(node, attribute) >= Standing.SINGLE_VALUE:
            return False
        first = scores.cell_start[node, attribute]
        keys = scored.cells.key[first : first + scores.cell_count[node, attribute]]
        in_groups = self.settings.subsets and not self.training.codes.ordered[attribute]
        branches = {key % 2 if in_groups else key for key in keys.tolist()}
        # Missing values that take one branch, but are left out of the scores, may fill that branch alone.
        has_unscored_branch = not (self.settings.share_missing or self.settings.score_missing)
        return len(branches) > 1 or has_unscored_branch

    def _splits(self, winner: Ints, scored: Scored) -> Splits:
        """The winners' splits. Thresholds are ranks, and children are numbered within the next level."""
        scores, nodes = scored.scores, len(winner)
        splitting = np.flatnonzero(winner >= 0)
        ordered = self.training.codes.ordered[winner[splitting]]
        cut, grouped = splitting[ordered], splitting[~ordered]
        threshold = np.full(nodes, np.nan)
        threshold[cut] = scores.low[cut, winner[cut]]

        # A categorical winner has a route for each category that its cells name.
        lengths = scores.cell_count[grouped, winner[grouped]]
        key = scored.cells.key[ranges(scores.cell_start[grouped, winner[grouped]], lengths)].astype(np.int64)
        owner = grouped.repeat(lengths)
        new = np.ones(len(key), bool)
        new[1:] = (key[1:] != key[:-1]) | (owner[1:] != owner[:-1])
        key, owner = self._with_dictated_groups(key[new], owner[new], winner)
        child_count = np.bincount(owner, minlength=nodes)
        route_start = starts(child_count)
        if self.settings.subsets:
            code, child = np.divmod(key, 2)
            child_count[grouped] = 2
        else:
            code, child = key, np.arange(len(key)) - route_start[owner]
        child_count[cut] = 2
        return Splits(winner, threshold, starts(child_count)[:-1], child_count, route_start, code, child)

    def _with_dictated_groups(self, key: Ints, owner: Ints, winner: Ints) -> tuple[Ints, Ints]:
        """Dictated groups also have routes for the categories that no row at the node has."""
        routes = {
            node: (2 * np.arange(len(split.sides)) + split.sides)[split.sides >= 0]
            for node, split in self.dictated_splits.items()
            if split.sides is not None and winner[node] >= 0
        }
        if not routes:
            return key, owner
        # Only an imported tree has dictated groups, and all of its splits are dictated.
        nodes = sorted(routes)
        keys = [routes[node] for node in nodes]
        return np.concatenate(keys), np.repeat(nodes, list(map(len, keys)))

    def _divide(self, splits: Splits) -> None:
        """Add the children of the open nodes as the next level."""
        children = int(splits.child_count.sum())
        (counts,) = self.counts.extend(children)
        share = self.rows.divide(splits, self.missing_to, counts)
        branch = np.arange(children) - splits.first_child.repeat(splits.child_count)
        if not self.settings.subsets:
            branch[np.isnan(splits.threshold).repeat(splits.child_count)] = splits.route_code
        dictated_splits = {
            child: dictated_split.children[key]
            for node, dictated_split in self.dictated_splits.items()
            for child in range(splits.first_child[node], splits.first_child[node] + splits.child_count[node])
            if (key := (splits.attribute[node], branch[child])) in dictated_split.children
        }
        self.to_be_pruned = self.to_be_pruned.repeat(splits.child_count)
        self._add_nodes(self.open.repeat(splits.child_count), branch, share, counts, dictated_splits)
