"""The few things about a tree and its table that a reviewer should know, most serious first."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from gaintree.analysis.agreement import agreement, contradictions, settled_share
from gaintree.analysis.members import Membership
from gaintree.learn.pruning import training_errors
from gaintree.learn.training import Training
from gaintree.model.arrays import Floats
from gaintree.model.nodes import Node
from gaintree.model.record import Record, Standing, Stop
from gaintree.model.study import Evaluation, Finding, Profile, Stability

LEAK = 0.98
MANY_VALUES = 8
NEAR_COPY = 0.9
HIGH_DEPTH, HIGH_SHARE = 2, 0.2
UNSTABLE = 0.5
LIKE_CHANCE = 0.2
ENOUGH_ROWS = 20
FEW_ROWS = 5
CONTRADICTION = 0.01
IMBALANCE = 0.2
MUCH_MISSING = 0.15
NAMED_NODES = 5


@dataclass(frozen=True)
class Review:
    record: Record
    training: Training
    membership: Membership
    evaluation: Evaluation | None
    profiles: tuple[Profile, ...]
    stability: dict[int, Stability]
    chance: dict[int, Floats]
    """By node, each attribute's average gain on shuffled classes."""

    def findings(self) -> tuple[Finding, ...]:
        """One of each kind at most, and one about any one choice."""
        found: list[Finding] = []
        for check in (
            self._leak,
            self._many_values,
            self._near_copy,
            self._tie,
            self._chance,
            self._unstable,
        ):
            taken = {finding.nodes[0] for finding in found}
            found += [finding for finding in check() if finding.nodes[0] not in taken][:1]
        for check in (self._no_skill, self._imbalance, self._missing, self._contradiction, self._few_rows):
            found += check()
        return tuple(found)

    def _high_splits(self) -> Iterator[Node]:
        """The splits near the root that much of the table passes through."""
        nodes = self.record.nodes
        deepest = HIGH_DEPTH if self._plain_noise is None else 0
        top = np.flatnonzero((nodes.depth <= deepest) & (nodes.attribute >= 0))
        for id in top[nodes.counts[top].sum(axis=1) >= HIGH_SHARE * nodes.counts[0].sum()].tolist():
            yield Node(self.record, id)

    @cached_property
    def _plain_noise(self) -> float | None:
        """The error left by a root split that is the whole story: no split under it beats chance.

        That the rest of the tree fits noise is then no news; the evaluation says what it costs.
        """
        root = Node(self.record, 0)
        errors = training_errors(self.record.nodes)
        left = float(errors[root.child_ids].sum())
        under = [child.id for child in root.children if not child.is_leaf]
        if root.is_leaf or root.rows < ENOUGH_ROWS or left > min(errors[0] / 2, 0.2 * root.rows):
            return None
        # The lowest p that resampling can give is 1 / (resamples + 1), and noise reaches it too often.
        tested = [(self.stability.get(id), Node(self.record, id).winner.gain) for id in under]
        by_chance = all(stability and gain <= 2 * stability.chance_best for stability, gain in tested)
        return left / root.rows if by_chance else None

    def _leak(self) -> Iterator[Finding]:
        """A column whose values alone settle the class, and not merely because it has many."""
        root = Node(self.record, 0)
        if root.rows < ENOUGH_ROWS or not root.entropy:
            return
        for candidate in root.ranked:
            share = settled_share(self.training, candidate)
            if share >= LEAK:
                yield Finding(kind="leak", nodes=(0,), fields={"attribute": candidate.name, "share": share})

    def _many_values(self) -> Iterator[Finding]:
        if self.record.settings.c45_rules:
            return
        for id, chance in self.chance.items():
            node = Node(self.record, id)
            if node.dictated or node.rows < max(ENOUGH_ROWS, HIGH_SHARE * Node(self.record, 0).rows):
                continue
            winner = node.winner
            values = len(np.unique(self.training.ranks[node.attribute][self.membership.at(id).rows]))
            rivals = [each for each in node.ranked[1:] if each.standing == Standing.ELIGIBLE]
            if winner.column.ordered or values < MANY_VALUES or not rivals:
                continue
            sampled = (self.stability[id].sample_rows or node.rows) / node.rows
            rival = max(rivals, key=lambda each: each.gain - chance[each.attribute] * sampled)
            own, theirs = chance[node.attribute] * sampled, chance[rival.attribute] * sampled
            mostly_chance = own > winner.gain / 2
            if (
                own > 2 * theirs
                and mostly_chance
                and (
                    rival.gain - theirs > winner.gain - own
                    or winner.gain <= self.stability[id].chance_own * sampled
                )
            ):
                yield Finding(
                    kind="many_values",
                    nodes=(id,),
                    fields={"attribute": winner.name, "values": values, "rival": rival.name},
                )

    def _near_copy(self) -> Iterator[Finding]:
        for node in self._high_splits():
            if node.rows < ENOUGH_ROWS or node.depth > 1:
                continue
            winner = node.winner
            for rival in node.ranked[1:4]:
                if (
                    rival.gain >= winner.gain / 2
                    and (share := agreement(self.training, winner, rival)) >= NEAR_COPY
                ):
                    yield Finding(
                        kind="near_copy",
                        nodes=(node.id,),
                        fields={"attribute": winner.name, "rival": rival.name, "share": share},
                    )

    def _tie(self) -> Iterator[Finding]:
        for node in self._high_splits():
            if (rivals := node.tied_with) and not node.dictated:
                yield Finding(
                    kind="tie",
                    nodes=(node.id,),
                    fields={"attribute": node.column.name, "rival": rivals[0].name, "count": len(rivals)},
                )

    def _chance(self) -> Iterator[Finding]:
        for node in self._high_splits():
            stability = self.stability.get(node.id)
            if not stability or stability.sample_rows or node.dictated or node.rows < ENOUGH_ROWS:
                continue
            # With few resamples no p is low; and XOR shows that a split may only prepare the next.
            fruitful = any(self._beats_chance(child.id) for child in node.children)
            if stability.p_value > LIKE_CHANCE and stability.resamples >= 20 and not fruitful:
                yield Finding(
                    kind="chance",
                    nodes=(node.id,),
                    fields={"attribute": node.column.name, "share": stability.p_value},
                )

    def _beats_chance(self, id: int) -> bool:
        return id in self.stability and self.stability[id].p_value <= 0.05

    def _no_skill(self) -> Iterator[Finding]:
        found = self.evaluation
        if found and found.rows >= ENOUGH_ROWS and found.accuracy.value <= found.baseline < 1:
            label = Node(self.record, 0).prediction
            yield Finding(kind="no_skill", nodes=(0,), fields={"label": label, "share": found.baseline})

    def _unstable(self) -> Iterator[Finding]:
        for node in self._high_splits():
            if node.id not in self.stability or node.dictated or node.depth > 1:
                continue
            wins = dict(self.stability[node.id].wins)
            share = wins.pop(node.column.name, 0.0)
            if share < UNSTABLE and wins:
                yield Finding(
                    kind="unstable",
                    nodes=(node.id,),
                    fields={"attribute": node.column.name, "rival": next(iter(wins)), "share": share},
                )

    def _imbalance(self) -> Iterator[Finding]:
        counts = self.record.nodes.counts[0]
        rarest, rows = int(counts.argmin()), float(counts.min())
        if rows < IMBALANCE * counts.mean() and rows <= 0.1 * counts.max():
            label = self.record.schema.classes[rarest]
            share = rows / float(counts.sum())
            yield Finding(kind="imbalance", nodes=(0,), fields={"label": label, "share": share, "rows": rows})

    def _missing(self) -> Iterator[Finding]:
        """Only in columns that the tree tests."""
        tested = self.record.nodes.attribute
        shares = np.array([profile.missing for profile in self.profiles]) / len(self.training.labels)
        if gappy := [at for at in np.flatnonzero(shares >= MUCH_MISSING).tolist() if at in tested]:
            at = max(gappy, key=shares.__getitem__)
            name = self.record.schema.names[at]
            nodes = tuple(np.flatnonzero(tested == at)[:1].tolist())
            yield Finding(
                kind="missing",
                nodes=nodes,
                fields={"attribute": name, "share": float(shares[at]), "count": len(gappy)},
            )

    def _contradiction(self) -> Iterator[Finding]:
        """Rows that agree in every attribute and not in class. Only the commonest class can be right."""
        nodes = self.record.nodes
        rows, repeats = contradictions(self.training)
        share = rows / float(self.training.weights.sum())
        # Two rows that differ only by noise disagree at under twice its rate.
        expected = 2 * (self._plain_noise or 0) * repeats
        if share >= CONTRADICTION and rows > expected + 3 * sqrt(expected):
            errors = training_errors(nodes).round(9) * (nodes.attribute < 0)
            stuck = errors * (nodes.stop == Stop.NO_CANDIDATE)
            errors = stuck if stuck.any() else errors
            worst = np.argsort(-errors, kind="stable")[: min(NAMED_NODES, np.count_nonzero(errors))]
            yield Finding(
                kind="contradiction", nodes=tuple(worst.tolist()), fields={"rows": rows, "share": share}
            )

    def _few_rows(self) -> Iterator[Finding]:
        nodes = self.record.nodes
        thin = np.flatnonzero(
            (nodes.attribute >= 0) & (nodes.counts.sum(axis=1) < FEW_ROWS * self.training.lightest - 1e-9)
        )
        if len(thin) and len(thin) >= 0.1 * self.record.split_count and self._plain_noise is None:
            where = tuple(thin[:NAMED_NODES].tolist())
            yield Finding(kind="few_rows", nodes=where, fields={"count": len(thin), "rows": FEW_ROWS})
