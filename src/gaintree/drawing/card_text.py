"""The pieces of text that cards and tooltips are made of, in the reader's language."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import accumulate
from math import sqrt

import numpy as np

from gaintree.drawing.folding import Box
from gaintree.drawing.highlight import Highlight
from gaintree.drawing.text_metrics import shortened
from gaintree.model.arrays import Floats, Ints
from gaintree.model.nodes import Node, condition_of
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.traversal import leaves_under
from gaintree.wording.condition_text import branch_text, condition_text
from gaintree.wording.formatting import exact, fixed, percent, significant, weight
from gaintree.wording.verdicts import stop_reason, verdict
from gaintree.wording.words import Words, forms_of

MAX_LIST_LENGTH = 60
"""The most characters for a list of categories in a tab."""
TOOLTIP_LINE = 500


class DiagramWording:
    def __init__(
        self, record: Record, words: Words, highlight: Highlight, pruned_ids: Ints | None = None
    ) -> None:
        self.pruned_ids = pruned_ids
        """In a picture of an unpruned tree, each node's id after pruning, or −1 if it was removed."""
        self.record, self.words, self.highlight = record, words, highlight
        self.node = cache(partial(Node, record))
        """A node by its id. It is kept, because ranking its candidates takes time."""
        self.given = forms_of(record)["given"]
        self.task = "number" if record.schema.is_regression else "class"
        """Which form of a message to use."""

    def message(self, key: str, /, **fields: object) -> str:
        return self.words.text(f"diagram.{key}", given=self.given, **fields)

    def amount(self, noun: str, count: float) -> str:
        return self.words.text(f"common.{noun}", count=weight(count))

    @cached_property
    def leaves(self) -> Ints:
        return leaves_under(self.record.nodes)

    def sizes(self, ids: tuple[int, ...], label: int | None = None) -> list[str]:
        """The weight of these nodes if rows have weights, then their real rows if those are known."""
        record = self.record
        total = self.rows(ids) if label is None else self.counts(ids)[label]
        if not record.schema.weighted:
            return [self.amount("rows", total)]
        sizes = [self.message("weighted.weight", weight=weight(total))]
        if record.unweighted_counts is not None:
            real = _total(record.unweighted_counts, ids)
            sizes.append(self.amount("rows", real.sum() if label is None else real[label]))
        return sizes

    def class_size(self, ids: tuple[int, ...], label: int) -> str:
        if self.record.schema.weighted:
            return " · ".join(self.sizes(ids, label))
        return weight(self.counts(ids)[label])

    def classes_in(self, ids: tuple[int, ...]) -> list[int]:
        """The classes that these nodes have, the commonest first."""
        counts = self.counts(ids).tolist()
        return sorted(
            (label for label, count in enumerate(counts) if count), key=lambda label: -counts[label]
        )

    def rows(self, ids: tuple[int, ...]) -> float:
        return float(_total(self.record.rows, ids))

    def counts(self, ids: tuple[int, ...]) -> Floats:
        return _total(self.record.class_counts, ids)

    def label(self, ids: tuple[int, ...]) -> int:
        """The class that these nodes would predict as one leaf."""
        if len(ids) == 1 or self.record.schema.is_regression:
            return int(self.record.nodes.prediction[ids[0]])
        return int(self.record.statistics.prediction(self.counts(ids)))

    @cached_property
    def predicted(self) -> Floats:
        """Per node of a regression tree: its mean, unless an imported tree predicts something else."""
        return self.record.outputs()[:, 0]

    def average(self, values: Floats, ids: tuple[int, ...]) -> float:
        return float(values[list(ids)] @ (self.record.rows[list(ids)] / self.rows(ids)))

    def spread(self, ids: tuple[int, ...]) -> str:
        """The standard deviation of the target over the rows of all these nodes."""
        record, nodes = self.record, list(ids)
        squares = record.variances[nodes] + (record.means[nodes] - self.average(record.means, ids)) ** 2
        return self.message("spread", sd=significant(sqrt(np.average(squares, weights=record.rows[nodes]))))

    def prediction(self, ids: tuple[int, ...]) -> str:
        record = self.record
        if record.schema.is_regression:
            return significant(self.average(self.predicted, ids), sqrt(record.variances[0]))
        return self.class_name(self.label(ids))

    def class_name(self, label: int) -> str:
        return shortened(self.record.schema.classes[label], self.record.schema.classes)

    def attribute(self, column: Column) -> str:
        return shortened(column.name, self.record.schema.names)

    def final_ids(self, ids: Sequence[int]) -> list[int]:
        """The ids that a reader knows these nodes by. A node that pruning removed has none."""
        if self.pruned_ids is None:
            return list(ids)
        return [id for id in self.pruned_ids[list(ids)].tolist() if id >= 0]

    def is_cut(self, node: Node) -> bool:
        """Whether pruning removed a split's branches."""
        return not (node.is_leaf or self.final_ids(node.child_ids[:1]))

    def ids(self, ids: tuple[int, ...]) -> str:
        return (
            " ".join(f"#{id}" for id in self.final_ids(ids))
            if len(ids) <= 2
            else self.amount("leaves", len(ids))
        )

    def tally(self, ids: tuple[int, ...]) -> str:
        """The rows of each class, or the mean and the spread."""
        if self.record.schema.is_regression:
            return f"{self.message('mean', mean=self.prediction(ids))} · {self.spread(ids)}"
        key = "class" if self.record.schema.weighted else "class_count"
        sizes = [
            self.message(key, name=self.class_name(label), size=self.class_size(ids, label))
            for label in self.classes_in(ids)
        ]
        return self.listed(sizes, 200)

    def tooltip(self, box: Box) -> list[str]:
        lines = self._tooltip_lines(box)
        return [line if len(line) <= TOOLTIP_LINE else f"{line[:TOOLTIP_LINE]}…" for line in lines]

    def _tooltip_lines(self, box: Box) -> list[str]:
        node = self.node(box.ids[0])
        if box.kind == "empty":
            values = self.listed(list(box.values), 300)
            return [self.message(f"empty_tip.{self.task}", values=values, name=self.prediction(box.ids))]
        tally = self.tally(box.ids)
        if len(box.ids) > 1:
            branches = [f"#{each} {branch_text(condition_of(self.record, each))}" for each in box.ids]
            return [self.listed(branches, 400), tally]
        heading = f"#{node.id} {condition_text(node.condition)}" if node.condition else "#0"
        reason = stop_reason(node, self.words) if node.is_leaf else verdict(node, self.words)
        return [heading, tally, str(reason)]

    def tab(self, box: Box) -> str:
        """The condition that leads to a box."""
        if box.kind == "empty":
            return self.categories(self.node(box.ids[0]).column, box.values)
        if box.ids == (0,):
            return ""
        if box.kind == "rest":
            return self.message("otherwise")
        conditions = [condition_of(self.record, node) for node in box.ids]
        if box.level == 0:
            column = conditions[0].column
            return condition_text(conditions[0]).replace(column.name, self.attribute(column), 1)
        if conditions[0].column.ordered:
            return branch_text(conditions[0])
        return self.categories(
            conditions[0].column, [name for each in conditions for name in each.categories]
        )

    def categories(self, column: Column, names: Sequence[str]) -> str:
        return self.listed([shortened(name, column.categories) for name in names])

    def listed(self, values: list[str], room: int = MAX_LIST_LENGTH) -> str:
        """As many as fit in `room` characters, and the number of the others."""
        kept = max(1, sum(end <= room for end in accumulate(len(value) + 2 for value in values)))
        if kept >= len(values) - 1:
            return str(self.words.listing(values, "comma"))
        shown = self.words.listing(values[:kept], "comma")
        return self.message("and_more", values=shown, count=weight(len(values) - kept))

    def scores(self, node: Node) -> str:
        criterion, winner = self.record.criterion_key, node.winner
        if self.record.schema.is_regression:
            return self.message(
                f"scores.{criterion}", fall=significant(winner.gain), share=percent(winner.score, 0)
            )
        return self.message(f"scores.{criterion}", impurity=fixed(node.impurity), score=fixed(winner.score))

    def tie(self, node: Node) -> str:
        rivals = node.tied_with
        return self.message("tie", count=len(rivals), name=self.attribute(rivals[0].column)) if rivals else ""

    def folded(self, box: Box) -> str:
        return self.message("folded", leaves=self.amount("leaves", self.leaves[list(box.ids)].sum()))

    def row_notes(self, split: Node | None, reach: float) -> tuple[str, ...]:
        notes = [self.message("row.share", share=percent(reach))] if 0 < reach < 1 - 1e-9 else []
        if split and (step := self.highlight.steps.get(split.id)):
            if step.value is None:
                notes.append(self.message("row.missing"))
            elif not isinstance(step.value, str):
                notes.append(self.message("row.value", value=exact(step.value, split.column.kind)))
        return tuple(notes)


def _total(values: Floats, ids: tuple[int, ...]) -> Floats:
    total: Floats = values[ids[0]] if len(ids) == 1 else values[list(ids)].sum(axis=0)
    return total
