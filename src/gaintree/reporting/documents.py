"""The HTML report and the PDF."""

import logging
import re
from functools import partial

from markupsafe import Markup

from gaintree.drawing.font_families import font_stack
from gaintree.drawing.fonts import require_fonts
from gaintree.model.record import Record
from gaintree.reporting import view
from gaintree.reporting.markup import as_html
from gaintree.reporting.notes import style_sheet
from gaintree.reporting.paging import paged
from gaintree.reporting.pdf import client
from gaintree.reporting.pdf.jobs import Attachment, Job
from gaintree.reporting.rendering import Renderer
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.drawings import drawings

LONGEST_NAME, CUT_NAME_END = 300, 40
"""In characters. In a PDF, a longer name keeps only its two ends."""
ATTACHMENT = "audit.csv"
MOST_ATTACHED = 60_000
"""Candidates. Beyond this the report gives the command that exports them."""


def html_report(context: ReportContext, index_link: str | None = None) -> str:
    """`index_link` is the file name of the index of the folder that the report is in."""
    from gaintree.reporting.explorer.page_data import explorer

    renderer, tree = _renderer(context), explorer(context)
    body = view.body(context, drawings(context, 680, 900, 900, context.limits.figures))
    places = body.anchors
    renderer.anchors = places.union(tree.nodes)
    parts = {"opening": view.opening(context), "body": body, "explorer": tree, "index_link": index_link}
    html = renderer.render("report.html.j2", **parts, **_look(context))

    def target(link: re.Match[str]) -> str:
        """Without scripts, a link to a node that only the explorer has leads to the diagram."""
        return link[0] if int(link[1]) in places else f'href="#tree" data-node="{link[1]}"'

    return re.sub(r'href="#node-(\d+)"', target, html)


def pdf_report(context: ReportContext) -> bytes:
    require_fonts("", context.options.font)
    renderer, look = _renderer(context), _look(context)
    css = str(renderer.source("css/base.css", "css/print.css"))
    attaches = 0 < context.record.scores.standing.size <= MOST_ATTACHED

    opening, figures = paged(context, view.opening(context))
    body = view.body(context, figures, ATTACHMENT if attaches else None)
    renderer.anchors = body.anchors
    html = renderer.render("report.html.j2", opening=opening, body=body, **look)
    html = _with_short_names(html, context.record)
    job = Job(html, css, has_built_in_look=not (context.options.css or context.options.templates))
    result = client.run(job, partial(_attachment, context) if attaches else None)

    for warning in result.warnings:
        logging.getLogger("gaintree").warning(f"WeasyPrint: {warning}")
    return result.pdf


def _with_short_names(html: str, record: Record) -> str:
    """Cuts the longest names. They would fill pages, and WeasyPrint takes minutes to break a long word."""
    columns = *record.schema.attributes, record.schema.target
    names = {name for column in columns for name in (column.name, *column.categories)}
    names |= {each.column for each in record.set_aside} | {record.schema.weight or ""}
    for name in sorted((name for name in names if len(name) > LONGEST_NAME), key=lambda it: (-len(it), it)):
        html = html.replace(as_html(name), as_html(f"{name[:CUT_NAME_END]}…{name[-CUT_NAME_END:]}"))
    return html


def _renderer(context: ReportContext) -> Renderer:
    return Renderer(context.medium, context.options.lang, context.options.templates)


def _look(context: ReportContext) -> dict[str, object]:
    options = context.options
    own_css = style_sheet(options.css) if options.css else None
    return {"fonts": font_stack(options.font), "paper": options.paper, "own_css": own_css}


def _attachment(context: ReportContext) -> Attachment:
    from gaintree.export.audit_data import audit_frame
    from gaintree.export.csv import csv_bytes

    return Attachment(ATTACHMENT, context.text("closing.attachment"), csv_bytes(audit_frame(context.record)))


def framed(html: str) -> str:
    """For a notebook: in a frame, the report's styles and ids cannot meet those of the page."""
    frame = Markup('<iframe title="gaintree" sandbox="allow-scripts" style="{}" srcdoc="{}"></iframe>')
    return str(frame.format("width:100%;height:720px;border:0", html))
