"""How a test table differs from the training rows: in each group of --by, in each leaf, and in its cells."""

from dataclasses import dataclass, replace

from gaintree.reporting.parts import Table, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.view_layout import lay_out
from gaintree.views.evaluation_tables import changed_columns_table, group_table, leaf_shift_table
from gaintree.views.table_view import TableView
from gaintree.wording.evaluation_text import MODERATE_PSI, psi_sentence
from gaintree.wording.naming import some_names
from gaintree.wording.phrases import Phrase

CHANGE_IN_MISSING = 0.05


@dataclass(frozen=True)
class Part:
    heading: str
    intro: Phrase | None
    table: Table


def shift_parts(context: ReportContext) -> list[Part]:
    record, words, evaluation = context.record, context.words, context.evaluation
    if not (evaluation and (test := evaluation.test_table)):
        return []
    parts = []
    if test.by:
        heading = words.text("new_rows.groups", column=shorten(test.by, 30))
        parts.append(Part(heading, None, _laid_out(context, group_table(record, test, words))))
    if evaluation.method == "training":
        return parts
    if record.split_count and not context.is_textbook:
        leaves = _laid_out(context, leaf_shift_table(record, evaluation, words, 2 * context.limits.rules))
        parts.append(Part(words.text("new_rows.leaves"), psi_sentence(record, evaluation, words), leaves))
    if test.unseen or test.missing:
        columns = _laid_out(context, changed_columns_table(test, words))
        parts.append(Part(words.text("new_rows.cells"), None, columns))
    return parts


def shift_warning(context: ReportContext) -> Phrase | None:
    """For page one: the ways in which the test rows differ from the training rows."""
    evaluation = context.evaluation
    if not (evaluation and (test := evaluation.test_table)) or context.is_textbook:
        return None
    sentences = [psi_sentence(context.record, evaluation, context.words)] if test.psi >= MODERATE_PSI else []
    changed = [name for name, (then, now) in test.missing.items() if abs(now - then) >= CHANGE_IN_MISSING]
    for key, names in (("unseen", list(test.unseen)), ("missing", changed)):
        if names:
            sentences.append(context.phrase(f"shift.{key}", columns=some_names(names, context.words)))
    return context.words.sentences(sentences) or None


def _laid_out(context: ReportContext, view: TableView) -> Table:
    """The prediction is a short label here, so that the conditions take the spare width."""
    columns = [each._replace(kind="label") if each.key == "prediction" else each for each in view.columns]
    widths = {each.key: 5.5 for each in columns if each.kind == "number"} | {"prediction": 10}
    return replace(lay_out(context, view._replace(columns=columns), widths), style="shift")
