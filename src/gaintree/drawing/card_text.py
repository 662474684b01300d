"""The text of each card and of its tooltip, in the reader's language."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from gaintree.drawing.folding import Box
from gaintree.drawing.highlight import Highlight
from gaintree.model import measures
from gaintree.model.arrays import Floats, Ints
from gaintree.model.nodes import Node, condition_of
from gaintree.model.record import Record
from gaintree.model.traversal import leaves_under
from gaintree.wording.condition_text import branch_text, condition_text
from gaintree.wording.formatting import exact, fixed, percent, weight
from gaintree.wording.verdicts import stop_reason, verdict
from gaintree.wording.words import Words

MAX_LIST_LENGTH = 60
"""The most characters for a list of categories in a tab."""
TOOLTIP_LINE = 500


@dataclass(frozen=True, eq=False)
class CardText:
    tab: str
    """The condition that leads here."""
    title: str
    scores: str = ""
    weight: str = ""
    """The total weight, if the rows have weights."""
    footer: str = ""
    remark: str = ""
    """A tie, or the size of what is folded."""
    badge: str = ""
    row_notes: tuple[str, ...] = ()
    counts: Floats | None = None
    label: int = 0
    highlighted: bool = False


class DiagramWording:
    def __init__(self, record: Record, words: Words, highlight: Highlight) -> None:
        self.record, self.words, self.highlight = record, words, highlight

    def message(self, key: str, /, **fields: object) -> str:
        return self.words.text(f"diagram.{key}", **fields)

    def amount(self, noun: str, count: float) -> str:
        return self.words.text(f"common.{noun}", count=weight(count))

    @cached_property
    def leaves(self) -> Ints:
        return leaves_under(self.record.nodes)

    def sizes(self, ids: tuple[int, ...], label: int | slice = slice(None)) -> list[str]:
        """The weight of these nodes if rows have weights, then their real rows if those are known."""
        record = self.record
        total = record.class_counts[list(ids), label].sum()
        if not record.schema.weighted:
            return [self.amount("rows", total)]
        sizes = [self.message("weighted.weight", weight=weight(total))]
        if record.unweighted_counts is not None:
            sizes.append(self.amount("rows", record.unweighted_counts[list(ids), label].sum()))
        return sizes

    def class_size(self, ids: tuple[int, ...], label: int) -> str:
        if self.record.schema.weighted:
            return " · ".join(self.sizes(ids, label))
        return weight(self.record.class_counts[list(ids), label].sum())

    def classes_in(self, ids: tuple[int, ...]) -> list[int]:
        """The classes that these nodes have, the commonest first."""
        counts = self.record.class_counts[list(ids)].sum(axis=0)
        return [int(label) for label in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]]

    def content(self, box: Box) -> CardText:
        node = Node(self.record, box.ids[0])
        if box.kind == "empty":
            return self._empty_branch(box, node)
        counts = self.record.class_counts[list(box.ids)].sum(axis=0)
        label = int(measures.majority(counts)) if len(box.ids) > 1 else node.label
        name, share = self.record.schema.classes[label], float(measures.shares(counts)[label])
        shown_share = percent(share, 0)
        if self.record.schema.weighted:
            shown_share = self.message("weighted.share", share=shown_share)
        mostly = self.message("mostly", name=name, share=shown_share)
        sizes = self.sizes(box.ids)
        size = sizes.pop()
        count = len(box.ids)
        ids = " ".join(f"#{id}" for id in box.ids) if count <= 2 else self.amount("leaves", count)
        reach = sum(self.highlight.reach.get(each, 0.0) for each in box.ids)
        common = CardText(
            tab=self._tab(box),
            title=name,
            weight=sizes[0] if sizes else "",
            footer=f"{ids} · {size}",
            row_notes=self._row_notes(node if box.kind == "split" else None, reach),
            counts=counts,
            label=label,
            highlighted=reach > 0,
        )
        if box.kind == "leaf":
            return replace(common, scores=shown_share) if np.count_nonzero(counts) > 1 else common
        if box.kind == "rest":
            title = self.message("rest", count=weight(count))
            return replace(common, title=title, scores=mostly, footer=size, remark=self._folded(box))
        # In an imported tree every split is dictated, which the legend says once.
        badge = self.message("dictated") if node.forced else ""
        is_open = box.kind == "split"
        scores, remark = (self._scores(node), self._tie(node)) if is_open else (mostly, self._folded(box))
        return replace(common, title=node.column.name, scores=scores, remark=remark, badge=badge)

    def tooltip(self, box: Box) -> list[str]:
        lines = self._tooltip_lines(box)
        return [line if len(line) <= TOOLTIP_LINE else f"{line[:TOOLTIP_LINE]}…" for line in lines]

    def _tooltip_lines(self, box: Box) -> list[str]:
        node = Node(self.record, box.ids[0])
        if box.kind == "empty":
            values = self._listed(list(box.values), 300)
            return [self.message("empty_tip", values=values, name=node.prediction)]
        classes, key = self.record.schema.classes, "class" if self.record.schema.weighted else "class_count"
        sizes = [
            self.message(key, name=classes[label], size=self.class_size(box.ids, label))
            for label in self.classes_in(box.ids)
        ]
        tally = self._listed(sizes, 200)
        if len(box.ids) > 1:
            branches = [f"#{each} {branch_text(condition_of(self.record, each))}" for each in box.ids]
            return [self._listed(branches, 400), tally]
        heading = f"#{node.id} {condition_text(node.condition)}" if node.condition else "#0"
        reason = stop_reason(node, self.words) if node.is_leaf else verdict(node, self.words)
        return [heading, tally, str(reason)]

    def _empty_branch(self, box: Box, node: Node) -> CardText:
        highlighted = self.highlight.unmatched_value(node.id) in box.values
        unseen = highlighted and self.highlight.steps[node.id].how == "unseen"
        return CardText(
            self._listed(list(box.values)),
            node.prediction,
            footer=self.message("unseen" if unseen else "empty"),
            row_notes=self._row_notes(None, self.highlight.reach[node.id]) if highlighted else (),
            label=node.label,
            highlighted=highlighted,
        )

    def _tab(self, box: Box) -> str:
        if box.ids == (0,):
            return ""
        if box.kind == "rest":
            return self.message("otherwise")
        conditions = [condition_of(self.record, node) for node in box.ids]
        if box.level == 0:
            return condition_text(conditions[0])
        if conditions[0].column.ordered:
            return branch_text(conditions[0])
        return self._listed([value for condition in conditions for value in condition.categories])

    def _listed(self, values: list[str], room: int = MAX_LIST_LENGTH) -> str:
        """As many as fit in `room` characters, and the number of the others."""
        ends = np.cumsum([len(value) + 2 for value in values])
        kept = max(1, int(np.searchsorted(ends, room, side="right")))
        if kept >= len(values) - 1:
            return str(self.words.listing(values, "comma"))
        shown = self.words.listing(values[:kept], "comma")
        return self.message("and_more", values=shown, count=weight(len(values) - kept))

    def _scores(self, node: Node) -> str:
        criterion, winner = self.record.settings.criterion, node.winner
        return self.message(f"scores.{criterion}", impurity=fixed(node.impurity), score=fixed(winner.score))

    def _tie(self, node: Node) -> str:
        rivals = node.tied_with
        return self.message("tie", count=len(rivals), name=rivals[0].name) if rivals else ""

    def _folded(self, box: Box) -> str:
        return self.message("folded", leaves=self.amount("leaves", self.leaves[list(box.ids)].sum()))

    def _row_notes(self, split: Node | None, reach: float) -> tuple[str, ...]:
        notes = [self.message("row.share", share=percent(reach))] if 0 < reach < 1 - 1e-9 else []
        if split and (step := self.highlight.steps.get(split.id)):
            if step.value is None:
                notes.append(self.message("row.missing"))
            elif not isinstance(step.value, str):
                notes.append(self.message("row.value", value=exact(step.value, split.column.kind)))
        return tuple(notes)
