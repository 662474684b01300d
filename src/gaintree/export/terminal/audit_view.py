"""The audit of a tree, or of one node, in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from gaintree.export.candidate_arrays import selection
from gaintree.export.terminal.split_tables import (
    BRANCH_COLUMNS,
    GAIN_COLUMNS,
    arithmetic,
    in_columns,
    lay_out,
)
from gaintree.export.terminal.styles import (
    QUIET,
    heading,
    paragraphs,
    styled,
)
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.study import Curve, Study
from gaintree.model.traversal import heaviest_splits
from gaintree.views.branch_table import branch_table, candidate_branch_table
from gaintree.views.gain_table import gain_table
from gaintree.views.pruning_table import pruning_intro, pruning_table
from gaintree.views.table_view import TableView
from gaintree.views.threshold_table import threshold_table, thresholds_title
from gaintree.wording import verdicts
from gaintree.wording.amounts import node_size
from gaintree.wording.evaluation_text import costs_sentence, evaluation_sentences, what_if_sentence
from gaintree.wording.finding_text import finding_words
from gaintree.wording.formatting import weight
from gaintree.wording.import_text import import_sentences
from gaintree.wording.naming import algorithm_name, candidate_name, quoted, some_names
from gaintree.wording.node_text import node_facts, node_verdict, path_text
from gaintree.wording.phrases import Phrase, concat
from gaintree.wording.scores import measure_text
from gaintree.wording.stability_text import stability_sentence
from gaintree.wording.weight_text import weight_sentences
from gaintree.wording.words import Words, forms_of

WHOLE_TREE = 24
"""Up to this many splits, all are shown."""
LARGEST_SPLITS = 12
"""How many are shown of a larger tree."""
MOST_CANDIDATES = 8
MOST_BRANCHES = 10
MOST_DECISIONS = 20
MOST_FINDINGS = 5
LONGEST_COLUMN = 40
"""More thresholds than this are set side by side."""


def audit_view(
    record: Record,
    words: Words,
    node: int | None = None,
    attribute: str | None = None,
    study: Study | None = None,
    curve: Curve | None = None,
) -> RenderableType:
    """`curve` has every threshold of `attribute` at `node`."""
    selection(record, node, attribute)
    audit = _Audit(record, words, attribute, study, curve)
    if node is None:
        return paragraphs(audit.tree())
    return paragraphs([*audit.node(Node(record, node), alone=True), audit.import_notes()])


class _Audit:
    def __init__(
        self, record: Record, words: Words, attribute: str | None, study: Study | None, curve: Curve | None
    ) -> None:
        self.record, self.words, self.attribute, self.study = record, words, attribute, study
        self.curve = curve

    def tree(self) -> Iterator[RenderableType | None]:
        record, words = self.record, self.words
        yield Group(*map(styled, filter(None, self._summary())))
        yield self.import_notes()
        if self.study and self.study.evaluation:
            yield Group(*map(styled, evaluation_sentences(record, self.study.evaluation, words)))
        if self.study and self.study.what_if:
            yield styled(what_if_sentence(record, self.study.what_if, words))
        if self.study and self.study.findings:
            yield heading(words.text("audit.findings"))
            for finding in self.study.findings[:MOST_FINDINGS]:
                title, body = finding_words(finding, words, record)
                yield Group(styled(title, "bold"), styled(body))
        shown = heaviest_splits(record, LARGEST_SPLITS if record.split_count > WHOLE_TREE else None)
        shown = sorted({0, *shown, *record.forced_splits})
        for id in shown:
            yield from self.node(Node(record, id), alone=False)
        if record.ledger and len(record.ledger.node):
            yield heading(words.text("ledger.title"))
            yield from self._ledger(None)
        if len(shown) < record.split_count:
            yield styled(words.text("audit.rest", shown=len(shown), count=weight(record.split_count)))
        elif record.split_count:
            yield styled(words.text("audit.hint"), QUIET)

    def import_notes(self) -> RenderableType | None:
        notes = import_sentences(self.record, self.words)
        return styled(self.words.sentences(notes)) if notes else None

    def _summary(self) -> Iterator[Phrase | None]:
        record, words, root = self.record, self.words, Node(self.record, 0)
        title = words.phrase(
            "audit.title", target=quoted(record.schema.target.name, words), **forms_of(record)
        )
        yield concat(title, f" · {record.provenance.name}" if record.provenance.name else "")
        yield words.phrase(
            "audit.size",
            rows=node_size(root, words),
            algorithm=algorithm_name(record, words),
            measure=verdicts.criterion_name(record, words),
            splits=words.text("common.splits", count=weight(record.split_count)),
            leaves=words.text("common.leaves", count=weight(record.leaf_count)),
            depth=weight(record.depth),
        )
        yield verdicts.default_tree_sentence(record, words)
        yield costs_sentence(record, words)
        yield from weight_sentences(record.schema, words)
        for each in record.set_aside:
            if each.gain is not None:
                gain = measure_text(root, record.criterion.impurity.decrease_measure, each.gain)
                yield words.phrase(
                    "audit.identifier", column=quoted(each.column, words), gain=gain, **forms_of(record)
                )
        if others := [each.column for each in record.set_aside if each.gain is None]:
            yield words.phrase("audit.left_out", columns=some_names(others, words, 8))

    def node(self, node: Node, alone: bool) -> Iterator[RenderableType | None]:
        words = self.words
        title = heading(words.text("audit.node", node=node.id))
        yield Group(
            title,
            styled(path_text(node, words), "bold"),
            styled(node_facts(node, words, every_class=alone), QUIET),
        )
        yield styled(node_verdict(node, words))
        if alone and self.attribute:
            yield self._table(gain_table(node, words, GAIN_COLUMNS, only=self.attribute))
            if self.curve:
                yield from self._thresholds(node.candidate(self.attribute), self.curve)
            yield from self._working(node, alone)
            return
        if node.candidates:
            yield self._table(gain_table(node, words, GAIN_COLUMNS, None if alone else MOST_CANDIDATES))
        if not node.is_leaf:
            yield self._table(branch_table(node, words, BRANCH_COLUMNS, None if alone else MOST_BRANCHES))
        if notes := [note for note in self._notes(node) if note]:
            yield Group(*(styled(note, QUIET) for note in notes))
        yield from self._working(node, alone)
        if alone and self.record.ledger:
            yield from self._ledger(node.id)

    def _thresholds(self, candidate: Candidate, curve: Curve) -> Iterator[RenderableType]:
        is_short = len(curve.thresholds) <= LONGEST_COLUMN
        view = threshold_table(candidate, curve, self.words, bars=is_short)
        yield styled(thresholds_title(candidate, curve, self.words))
        yield self._table(view) if is_short else in_columns(view)

    def _notes(self, node: Node) -> Iterator[Phrase | None]:
        yield verdicts.exclusions(node, self.words)
        yield verdicts.empty_branches(node, self.words)
        split = self.study.splits.get(node.id) if self.study else None
        if split and split.stability:
            yield stability_sentence(node, split.stability, self.words)

    def _working(self, node: Node, alone: bool) -> Iterator[RenderableType]:
        """The arithmetic of the attribute that was asked for, or else of the winner of a node shown alone."""
        asked = self.attribute is not None
        for candidate in node.candidates:
            is_wanted = (candidate.name == self.attribute) if asked else (alone and candidate.chosen)
            if is_wanted:
                name = self.words.phrase("verdicts.name", name=candidate_name(candidate))
                yield styled(self.words.phrase("audit.working", attribute=name), "bold")
                if asked:
                    yield self._table(candidate_branch_table(candidate, self.words), every_class=True)
                yield arithmetic(candidate, self.words, in_full=asked and alone)

    def _ledger(self, node: int | None) -> Iterator[RenderableType]:
        view = pruning_table(self.record, self.words, MOST_DECISIONS, node)
        if view.rows:
            yield styled(pruning_intro(self.record, self.words))
            yield self._table(view)

    def _table(self, view: TableView, every_class: bool = False) -> RenderableType:
        return lay_out(view, self.record.schema.classes, self.words, every_class)
