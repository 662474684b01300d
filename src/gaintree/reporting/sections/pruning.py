"""The pruning ledger: each subtree's two estimates, and the decision."""

from dataclasses import dataclass

from gaintree.drawing.figures import pruning_figure
from gaintree.reporting.parts import Picture, Table
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.captioned_charts import Chart
from gaintree.reporting.view_layout import lay_out
from gaintree.views.pruning_table import pruning_intro, pruning_table
from gaintree.views.table_view import shown_count
from gaintree.wording.formatting import weight
from gaintree.wording.phrases import Phrase

MOST_ROWS_TO_REGROW, MOST_NODES = 2000, 60
FIGURE_WIDTH, FIGURE_HEIGHT = 495.0, 480.0


@dataclass(frozen=True)
class Pruning:
    intro: Phrase
    table: Table
    figure: Chart | None
    """The tree before and after, in a handout."""


def pruning(context: ReportContext) -> Pruning | None:
    record, words, ledger = context.record, context.words, context.record.ledger
    if not (ledger and len(ledger.node)):
        return None
    view = pruning_table(record, words, shown_count(len(ledger.node), context.limits.pruning))
    widths = {column.key: 6.5 for column in view.columns if column.kind == "number"}
    return Pruning(pruning_intro(record, words), lay_out(context, view, widths), _before_and_after(context))


def _before_and_after(context: ReportContext) -> Chart | None:
    record = context.record
    if not (context.is_handout and context.before_pruning) or record.provenance.rows > MOST_ROWS_TO_REGROW:
        return None
    whole, ids = context.before_pruning()
    if not len(record) < len(whole) <= MOST_NODES:
        return None
    figure = pruning_figure(whole, ids, context.drawing_options, FIGURE_WIDTH, FIGURE_HEIGHT, context.medium)
    if not figure:
        return None
    caption = context.phrase(
        "tree.pruned", before=context.count("splits", whole.split_count), after=weight(record.split_count)
    )
    return Chart(Picture("pruning", figure.svg, figure.width, figure.height, figure.alt), caption)
