"""The leaves as rules."""

from collections.abc import Iterable
from dataclasses import dataclass

from gaintree.reporting.parts import Table
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.handout import with_empty_branches
from gaintree.reporting.view_layout import lay_out
from gaintree.views.leaf_table import leaf_table
from gaintree.wording.phrases import Phrase


@dataclass(frozen=True)
class Rules:
    intro: Phrase
    table: Table


def rules(context: ReportContext, wanted: Iterable[int] = ()) -> Rules:
    """The rules that tell most, and any leaf among `wanted`, to which something links."""
    limit = None if context.options.full else context.limits.rules
    intro, view = leaf_table(context.record, context.words, limit, wanted, with_empty_branches(context))
    return Rules(intro, lay_out(context, view, {"prediction": 14}))
