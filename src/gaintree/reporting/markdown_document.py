"""The Markdown report, with its pictures as files."""

import re

from gaintree.reporting import view
from gaintree.reporting.rendering import Renderer
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.drawings import drawings


def markdown_report(context: ReportContext, folder: str) -> tuple[str, dict[str, str]]:
    """The text, and the SVG files that it expects in `folder`, by name."""
    renderer = Renderer(context.medium, context.options.lang, context.options.templates)
    body = view.body(context, drawings(context, 640, 760, 760, context.limits.figures))
    renderer.anchors = body.anchors
    text = renderer.render("report.md.j2", opening=view.opening(context), body=body, folder=folder)
    return re.sub(r"\n{3,}", "\n\n", text), {f"{picture.name}.svg": picture.svg for picture in body.pictures}
