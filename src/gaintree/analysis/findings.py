"""The few things about a tree and its table that a reviewer should know, most serious first."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import sqrt

import numpy as np

from gaintree.analysis.agreement import agreement, contradictions, giveaways, own_splits
from gaintree.analysis.members import Membership
from gaintree.learn.prune.subtrees import training_errors
from gaintree.learn.training import Training
from gaintree.learn.weighing import effective_rows
from gaintree.model.arrays import Floats
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Record, Standing, Stop
from gaintree.model.study import Evaluation, Finding, Profile, Stability

LEAK = 0.98
LEAK_ERRORS, DWARFING_LEAK_ERRORS = 0.04, 0.08
"""As shares of the errors that naming the majority class makes."""
PLAIN_NOISE = 0.25
SURE_BITS = 10
"""Gain times rows. Noise adds this much to twice its average about once in ten thousand times."""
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
        deepest = 0 if self._one_column_decides else HIGH_DEPTH
        top = np.flatnonzero((nodes.depth <= deepest) & (nodes.attribute >= 0))
        for id in top[nodes.counts[top].sum(axis=1) >= HIGH_SHARE * nodes.counts[0].sum()].tolist():
            yield Node(self.record, id)

    @cached_property
    def _row_weight(self) -> float:
        """What one independent row weighs."""
        weights = self.training.weights
        return 1.0 if self.training.weights_are_counts else float(weights.sum()) / effective_rows(weights)

    def _enough(self, weight: float) -> bool:
        return weight >= ENOUGH_ROWS * self._row_weight * (1 - 1e-9)

    @property
    def _one_column_decides(self) -> bool:
        """That the rest of the tree fits noise is then no news; the evaluation says what it costs."""
        root = Node(self.record, 0)
        leaking = [each.fields["attribute"] for each in self._leaks]
        return not root.is_leaf and (root.column.name in leaking or self._plain_noise is not None)

    @cached_property
    def _plain_noise(self) -> float | None:
        """The error left by a root split whose column is the whole story: no other then beats chance."""
        root = Node(self.record, 0)
        errors = training_errors(self.record.nodes)
        left = float(errors[root.child_ids].sum())
        if 0 not in self.stability or not self._enough(root.rows):
            return None
        if left > min(errors[0] * 0.6, PLAIN_NOISE * root.rows):
            return None
        others = [
            child
            for node in own_splits(root, len(self.stability))
            for child in node.children
            if child.id in self.stability and child.attribute != root.attribute
        ]
        matter = (
            each.attribute != root.attribute and self._clearly_gains(each, node)
            for node in others
            for each in node.candidates
        )
        return None if any(matter) else left / root.rows

    def _clearly_gains(self, candidate: Candidate, node: Node) -> bool:
        """Far beyond its own luck. The lowest p that resampling can give is reached by noise too often."""
        if node.id not in self.stability:
            return False
        rows = self.stability[node.id].sample_rows or node.rows / self._row_weight
        return bool(candidate.gain > 2 * self.chance[node.id][candidate.attribute] + SURE_BITS / rows)

    def _leak(self) -> Iterator[Finding]:
        yield from self._leaks

    @cached_property
    def _leaks(self) -> list[Finding]:
        """The first column whose values alone settle the class, and not merely because it has many."""
        root = Node(self.record, 0)
        rows = root.rows if self.training.weights_are_counts else len(self.training.labels)
        if rows < ENOUGH_ROWS or not root.entropy:
            return []
        leaders = sorted(root.candidates, key=lambda each: -each.gain)
        for candidate in leaders:
            # A lone strong column is just a good one. Far above others that do matter, it is suspect sooner.
            dwarfs = candidate is leaders[0] and any(
                self._clearly_gains(second, root) and second.gain < candidate.gain * 2 / 3
                for second in leaders[1:2]
            )
            for found in giveaways(self.training, candidate):
                if (
                    found.settled >= LEAK
                    or found.errors_at_most <= LEAK_ERRORS
                    or (dwarfs and found.errors <= DWARFING_LEAK_ERRORS)
                ):
                    fields: dict[str, str | int | float] = {"attribute": candidate.name, "share": found.share}
                    return [Finding(kind="leak", nodes=(0,), fields=fields)]
        return []

    def _many_values(self) -> Iterator[Finding]:
        if self.record.settings.c45_rules:
            return
        for id, chance in self.chance.items():
            node = Node(self.record, id)
            if (
                node.dictated
                or not self._enough(node.rows)
                or node.rows < HIGH_SHARE * Node(self.record, 0).rows
            ):
                continue
            winner = node.winner
            rivals = [each for each in node.ranked[1:] if each.standing == Standing.ELIGIBLE]
            if len(winner.column.categories) < MANY_VALUES or not rivals:
                continue
            members = self.membership.at(id).rows
            ranks = np.unique(self.training.ranks[node.attribute][members])
            values = int((ranks < len(self.training.values[node.attribute])).sum())
            if values < MANY_VALUES:
                continue
            rows = node.rows if self.training.weights_are_counts else len(members)
            sampled = (self.stability[id].sample_rows or rows) / rows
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
            if not self._enough(node.rows) or node.depth > 1:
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
            if not stability or stability.sample_rows or node.dictated or not self._enough(node.rows):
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
        if found and self._enough(found.rows) and found.accuracy.value <= found.baseline < 1:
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
        counts = np.bincount(self.training.labels, self.training.weights)
        present = np.flatnonzero(counts)
        counts = counts[present]
        rarest, rows = int(present[counts.argmin()]), float(counts.min())
        if rows < IMBALANCE * counts.mean() and rows <= 0.1 * counts.max():
            label = self.record.schema.classes[rarest]
            share = rows / float(counts.sum())
            yield Finding(kind="imbalance", nodes=(0,), fields={"label": label, "share": share, "rows": rows})

    def _missing(self) -> Iterator[Finding]:
        """Only in columns that the tree tests. Someone else's tree does not share such rows out."""
        if not self.record.settings.share_missing:
            return
        tested = self.record.nodes.attribute
        training = self.training
        shares = np.zeros(len(self.profiles))
        for at in np.flatnonzero([profile.missing for profile in self.profiles]).tolist():
            shares[at] = np.average(training.ranks[at] == len(training.values[at]), weights=training.weights)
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
        if share >= CONTRADICTION and rows > expected + 3 * sqrt(expected * self._row_weight):
            errors = (training_errors(nodes) / nodes.counts[0].sum()).round(12) * (nodes.attribute < 0)
            stuck = errors * (nodes.stop == Stop.NO_CANDIDATE)
            errors = stuck if stuck.any() else errors
            worst = np.argsort(-errors, kind="stable")[: min(NAMED_NODES, np.count_nonzero(errors))]
            yield Finding(
                kind="contradiction", nodes=tuple(worst.tolist()), fields={"rows": rows, "share": share}
            )

    def _few_rows(self) -> Iterator[Finding]:
        nodes = self.record.nodes
        thin = np.flatnonzero(
            (nodes.attribute >= 0) & (nodes.counts.sum(axis=1) < (FEW_ROWS - 1e-9) * self.training.lightest)
        )
        if len(thin) and len(thin) >= 0.1 * self.record.split_count and not self._one_column_decides:
            where = tuple(thin[:NAMED_NODES].tolist())
            yield Finding(kind="few_rows", nodes=where, fields={"count": len(thin), "rows": FEW_ROWS})
