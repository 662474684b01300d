"""The result of `evaluate` in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from gaintree.export.terminal.split_tables import lay_out
from gaintree.export.terminal.styles import QUIET, heading, paragraphs, styled
from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, Evaluation
from gaintree.views import evaluation_tables as tables
from gaintree.views.table_view import TableView
from gaintree.wording.amounts import amount_text
from gaintree.wording.evaluation_text import evaluation_sentences, psi_sentence
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase
from gaintree.wording.weight_text import evaluation_is_weighted
from gaintree.wording.words import Words

MOST_LEAVES = 50


def evaluation_view(record: Record, evaluation: AnyEvaluation, words: Words) -> RenderableType:
    return paragraphs(_parts(record, evaluation, words))


def _parts(record: Record, evaluation: AnyEvaluation, words: Words) -> Iterator[RenderableType]:
    test = evaluation.test_table
    assert test is not None
    yield Group(*map(styled, _summary(record, evaluation, words)))
    if isinstance(evaluation, Evaluation):
        yield from _table(tables.class_table(record, evaluation, words), words)
    if test.groups:
        yield heading(words.text("new_rows.groups", column=test.by))
        yield from _table(tables.group_table(record, test, words), words)
    if record.split_count:
        yield heading(words.text("new_rows.leaves"))
        yield styled(psi_sentence(record, evaluation, words))
        yield from _table(tables.leaf_shift_table(record, evaluation, words, MOST_LEAVES), words)
    yield heading(words.text("new_rows.cells"))
    if test.unseen or test.missing:
        yield from _table(tables.changed_columns_table(test, words), words)
    else:
        yield styled(words.text("new_rows.no_change"))


def _table(view: TableView, words: Words) -> Iterator[RenderableType]:
    """Its notes are whole sentences, so they are a paragraph of their own."""
    yield lay_out(view._replace(notes=()), (), words)
    if view.notes:
        yield Group(*(styled(note, QUIET) for note in view.notes))


def _summary(record: Record, evaluation: AnyEvaluation, words: Words) -> Iterator[Phrase]:
    weighted = evaluation_is_weighted(evaluation, record.schema)
    yield words.phrase(
        "new_rows.title",
        target=quoted(record.schema.target.name, words),
        table=evaluation.test_name or words.text("comparison.unnamed"),
        rows=amount_text(evaluation.rows, weighted, words, evaluation.unweighted_rows),
    )
    yield from evaluation_sentences(record, evaluation, words)
    if isinstance(evaluation, Evaluation) and evaluation.unknown_class_rows:
        yield words.phrase(
            "new_rows.unknown_class", rows=amount_text(evaluation.unknown_class_rows, weighted, words)
        )
