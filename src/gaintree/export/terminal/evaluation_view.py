"""The result of `evaluate` in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from gaintree.export.terminal.split_tables import lay_out
from gaintree.export.terminal.styles import heading, paragraphs, styled
from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, Evaluation
from gaintree.views import evaluation_tables as tables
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
        yield lay_out(tables.class_table(record, evaluation, words), (), words)
    if test.groups:
        yield heading(words.text("new_rows.groups", column=test.by))
        yield lay_out(tables.group_table(record, test, words), (), words)
    if record.split_count:
        yield heading(words.text("new_rows.leaves"))
        yield styled(psi_sentence(record, evaluation, words))
        yield lay_out(tables.leaf_shift_table(record, evaluation, words, MOST_LEAVES), (), words)
    yield heading(words.text("new_rows.cells"))
    if test.unseen or test.missing:
        yield lay_out(tables.changed_columns_table(test, words), (), words)
    else:
        yield styled(words.text("new_rows.no_change"))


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
