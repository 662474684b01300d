"""Pieces of a report for a documentation page or a notebook. They take their colours from the page."""

from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.options.declarations import Language, ReportOptions
from gaintree.reporting.rendering import Renderer
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.gains import candidates_table
from gaintree.reporting.sections.rules import rules
from gaintree.wording.verdicts import verdict


def fragment_css() -> str:
    """Once per page. Every rule in it is confined to the fragments."""
    return str(Renderer("html", "en").source("css/fragments.css"))


def gain_table_html(record: Record, node: int = 0, lang: Language = "en") -> str:
    """A node's verdict, and the scores of its candidates."""
    context, place = ReportContext(record, ReportOptions(lang=lang), "html"), Node(record, node)
    table = candidates_table(context, place) if place.candidates else None
    return Renderer("html", lang).render("fragment.html.j2", intro=verdict(place, context.words), table=table)


def rules_html(record: Record, lang: Language = "en", colors: tuple[str, ...] = ()) -> str:
    found = rules(ReportContext(record, ReportOptions(lang=lang, colors=colors), "html"))
    return Renderer("html", lang).render("fragment.html.j2", intro=found.intro, table=found.table)
