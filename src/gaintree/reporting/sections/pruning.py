"""The pruning ledger: each subtree's two estimates, and the decision."""

from dataclasses import dataclass

from gaintree.reporting.parts import Table
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.view_layout import lay_out
from gaintree.views.pruning_table import pruning_intro, pruning_table
from gaintree.views.table_view import shown_count
from gaintree.wording.phrases import Phrase


@dataclass(frozen=True)
class Pruning:
    intro: Phrase
    table: Table


def pruning(context: ReportContext) -> Pruning | None:
    record, words, ledger = context.record, context.words, context.record.ledger
    if not (ledger and len(ledger.node)):
        return None
    view = pruning_table(record, words, shown_count(int((~ledger.removed).sum()), context.limits.pruning))
    widths = {column.key: 6.5 for column in view.columns if column.kind == "number"}
    return Pruning(pruning_intro(record, words), lay_out(context, view, widths))
