"""Pieces of a report for a documentation page or a notebook. They take their colours from the page."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gaintree.errors import GaintreeError
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.options.declarations import Language, ReportOptions
from gaintree.reporting.parts import ClassName, Table
from gaintree.reporting.rendering import Renderer
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.gains import candidates_table, working_lines, working_table
from gaintree.reporting.sections.rules import rules
from gaintree.runtime.control_characters import safe
from gaintree.wording.naming import candidate_name
from gaintree.wording.phrases import Phrase, node_ref
from gaintree.wording.verdicts import verdict


@dataclass(frozen=True)
class Fragment:
    intro: Phrase
    table: Table | None
    lang: Language

    def html(self) -> str:
        return Renderer("html", self.lang).render("fragment.html.j2", intro=self.intro, table=self.table)

    def cells(self) -> dict[str, Any]:
        """As plain text, without the bars."""
        table = self.table or Table("", [], [])
        kept = [at for at, heading in enumerate(table.headings) if heading.kind != "graphic"]
        return {
            "intro": _plain(self.intro),
            "titles": [_plain(table.headings[at].text) for at in kept],
            "rows": [[_plain(row.cells[at]) for at in kept] for row in table.rows],
            "chosen": [row.style == "chosen" for row in table.rows],
            "notes": list(map(_plain, table.notes)),
        }


def _plain(cell: object) -> str:
    return safe(cell.name if isinstance(cell, ClassName) else str(cell))


def gains_fragment(record: Record, node: int = 0, lang: Language = "en") -> Fragment:
    """A node's verdict, and the scores of its candidates."""
    context, place = ReportContext(record, ReportOptions(lang=lang), "html"), Node(record, node)
    table = candidates_table(context, place) if place.candidates else None
    return Fragment(verdict(place, context.words), table, lang)


def working_fragment(
    record: Record, node: int = 0, attribute: str | None = None, lang: Language = "en"
) -> Fragment:
    """The arithmetic of a split's winner, or of the candidate `attribute`."""
    context, place = ReportContext(record, ReportOptions(lang=lang), "html"), Node(record, node)
    if attribute is None and place.is_leaf:
        raise GaintreeError(f"Node {node} is a leaf, so it has no arithmetic. Give the id of a split.")
    candidate = place.winner if attribute is None else place.candidate(attribute)
    intro = context.words.phrase("explorer.working", candidate=candidate_name(candidate), node=node_ref(node))
    return Fragment(intro, working_table(context, working_lines(context, candidate), ""), lang)


def rules_fragment(record: Record, lang: Language = "en", colors: tuple[str, ...] = ()) -> Fragment:
    found = rules(ReportContext(record, ReportOptions(lang=lang, colors=colors), "html"))
    return Fragment(found.intro, found.table, lang)


FRAGMENTS: dict[str, Callable[..., Fragment]] = {
    "gains": gains_fragment,
    "working": working_fragment,
    "rules": rules_fragment,
}


def fragment_css() -> str:
    """Once per page. Every rule in it is confined to the fragments."""
    return str(Renderer("html", "en").source("css/fragments.css"))
