"""The audit of a tree, or of one node, in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from gaintree.export.candidate_arrays import selection
from gaintree.export.terminal.split_tables import BRANCH_COLUMNS, GAIN_COLUMNS, arithmetic, lay_out
from gaintree.export.terminal.styles import (
    QUIET,
    heading,
    node_facts,
    paragraphs,
    path_text,
    styled,
)
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.study import Study
from gaintree.model.traversal import heaviest_splits
from gaintree.views.branch_table import branch_table, candidate_branch_table
from gaintree.views.gain_table import gain_table
from gaintree.views.pruning_table import pruning_intro, pruning_table
from gaintree.views.table_view import TableView
from gaintree.wording import verdicts
from gaintree.wording.amounts import node_size
from gaintree.wording.finding_text import finding_words
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import algorithm_name, candidate_name, quoted, some_names
from gaintree.wording.phrases import Phrase, concat
from gaintree.wording.stability_text import stability_sentence
from gaintree.wording.weight_text import evaluation_is_weighted, unweighted_accuracy, weight_sentences
from gaintree.wording.words import Words

WHOLE_TREE = 24
"""Up to this many splits, all are shown."""
LARGEST_SPLITS = 12
"""How many are shown of a larger tree."""
MOST_CANDIDATES = 8
MOST_BRANCHES = 10
MOST_DECISIONS = 20
MOST_FINDINGS = 5


def audit_view(
    record: Record,
    words: Words,
    node: int | None = None,
    attribute: str | None = None,
    study: Study | None = None,
) -> RenderableType:
    selection(record, node, attribute)
    audit = _Audit(record, words, attribute, study)
    return paragraphs(audit.tree() if node is None else audit.node(Node(record, node), alone=True))


class _Audit:
    def __init__(self, record: Record, words: Words, attribute: str | None, study: Study | None) -> None:
        self.record, self.words, self.attribute, self.study = record, words, attribute, study

    def tree(self) -> Iterator[RenderableType | None]:
        record, words = self.record, self.words
        yield Group(*map(styled, self._summary()))
        if self.study and self.study.findings:
            yield heading(words.text("audit.findings"))
            for finding in self.study.findings[:MOST_FINDINGS]:
                title, body = finding_words(finding, words, record.schema)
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

    def _summary(self) -> Iterator[Phrase]:
        record, words, root = self.record, self.words, Node(self.record, 0)
        title = words.phrase("audit.title", target=quoted(record.schema.target.name, words))
        yield concat(title, f" · {record.provenance.name}" if record.provenance.name else "")
        yield words.phrase(
            "audit.size",
            rows=node_size(root, words),
            algorithm=algorithm_name(record, words),
            measure=verdicts.measure_name(record.settings, words),
            splits=words.text("common.splits", count=weight(record.split_count)),
            leaves=words.text("common.leaves", count=weight(record.leaf_count)),
            depth=weight(record.depth),
        )
        yield from weight_sentences(record.schema, words)
        for each in record.set_aside:
            if each.gain is not None:
                yield words.phrase(
                    "audit.identifier", column=quoted(each.column, words), gain=fixed(each.gain)
                )
        if others := [each.column for each in record.set_aside if each.gain is None]:
            yield words.phrase("audit.left_out", columns=some_names(others, words, 8))
        if self.study:
            yield from self._accuracy(self.study)

    def _accuracy(self, study: Study) -> Iterator[Phrase]:
        words, schema = self.words, self.record.schema
        if evaluation := study.evaluation:
            accuracy = evaluation.accuracy
            yield words.phrase(
                "audit.accuracy",
                weighted=evaluation_is_weighted(evaluation, schema),
                value=percent(accuracy.value),
                low=percent(accuracy.low),
                high=percent(accuracy.high),
                method=words.text(f"audit.method.{evaluation.method}", folds=evaluation.folds),
                baseline=percent(evaluation.baseline),
            )
            if note := unweighted_accuracy(evaluation, schema, words):
                yield note
        if what_if := study.what_if:
            yield words.phrase(
                "audit.what_if" if what_if.accuracy else "audit.what_if_untested",
                leaves=words.text("common.leaves", count=weight(what_if.leaves)),
                depth=what_if.depth,
                accuracy=percent(what_if.accuracy.value) if what_if.accuracy else "",
                changed=words.text(
                    "common.share_of_rows", weighted=schema.weighted, share=percent(what_if.changed)
                ),
            )

    def node(self, node: Node, alone: bool) -> Iterator[RenderableType | None]:
        words = self.words
        verdict = verdicts.verdict(node, words)
        if node.is_leaf:
            verdict = words.phrase("audit.leaf", label=quoted(node.prediction, words), why=verdict)
        title = heading(words.text("audit.node", node=node.id))
        yield Group(
            title,
            styled(path_text(node, words), "bold"),
            styled(node_facts(node, words, every_class=alone), QUIET),
        )
        yield styled(verdict)
        if alone and self.attribute:
            yield self._table(gain_table(node, words, GAIN_COLUMNS, only=self.attribute))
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
