"""The report on a tree. This module must be quick to import, so that `prepare_pdf` can run early."""

import os
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gaintree.api.boundary import public
from gaintree.errors import GaintreeError
from gaintree.options.conversion import pick
from gaintree.options.declarations import FIT_GROUPS, ReportOptions
from gaintree.options.fields import fields_of, only
from gaintree.runtime.files import check_output, located, spare_others, write_output
from gaintree.runtime.progress import announce

if TYPE_CHECKING:
    from gaintree.api.tree import Tree
    from gaintree.reporting.index import Summary
    from gaintree.reporting.report_context import Medium, ReportContext

MEDIA: "dict[str, Medium]" = {".pdf": "pdf", ".html": "html", ".htm": "html", ".md": "markdown"}


def prepare_pdf() -> None:
    """Start loading the PDF typesetter in a second process, and return at once.

    Calling this before a table is read saves half a second. That process ends with this one.
    """
    from gaintree.reporting.pdf import client

    client.start()


@public(ReportOptions, *FIT_GROUPS)
def report(source: Any, **options: Any) -> "Report":
    """A report on a tree, a saved model, or the tree of a table. Only a table takes the options of `fit`."""
    from gaintree.api.fitting import tree_from

    pick(ReportOptions, options)  # Refuse a bad option before a large table is read.
    tree = tree_from(source, options)
    return Report(tree, pick(ReportOptions, {**options, "lang": tree.lang}))


class Report:
    """A report on a tree. Each format is made when it is first asked for."""

    def __init__(self, tree: "Tree", options: ReportOptions, index_link: str | None = None) -> None:
        self.tree, self.options, self._index_link = tree, options, index_link

    @cached_property
    @public()
    def html(self) -> str:
        """One self-contained page."""
        from gaintree.reporting.documents import html_report

        return html_report(self._context("html"), self._index_link)

    @cached_property
    @public()
    def pdf(self) -> bytes:
        """The bytes of a PDF file."""
        prepare_pdf()
        from gaintree.reporting.documents import pdf_report

        return pdf_report(self._context("pdf"))

    @cached_property
    @public()
    def summary(self) -> "Summary":
        """The report's line in the index of a folder of reports."""
        from gaintree.reporting.index import summarise

        return summarise(self.tree.record, self.tree.study(self.options.full), self.options.lang)

    @public()
    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write a .pdf, .html or .md file. Markdown's pictures go in `<stem>_files`. Returns every file."""
        path = located(path)
        if (medium := MEDIA.get(path.suffix.lower())) is None:
            raise GaintreeError(
                f"A report cannot be written as {path.name!r}. End the name in .pdf, .html or .md."
            )
        inputs = [*self.tree.inputs, *(Path(each) for each in (self.options.notes, self.options.css) if each)]
        check_output(path, inputs)
        if medium != "markdown":
            return [write_output(path, self.pdf if medium == "pdf" else self.html.encode(), inputs)]
        from gaintree.reporting.markdown_document import markdown_report

        folder = path.with_name(f"{path.stem}_files")
        text, pictures = markdown_report(self._context(medium), folder.name)
        for name in pictures:
            spare_others(folder / name, "Move it, or give the report another name.")
        written = [write_output(folder / name, svg.encode(), inputs) for name, svg in pictures.items()]
        return [write_output(path, text.encode(), inputs), *written]

    def _context(self, medium: "Medium") -> "ReportContext":
        from gaintree.api.context import FitContext
        from gaintree.api.diagrams import curves_of
        from gaintree.reporting.report_context import ReportContext, check_full

        tree = self.tree
        if self.options.full:
            check_full(tree.record, medium)
        study = tree.study(self.options.full)
        announce("Laying out the report")
        digest = None if tree.record.provenance.sha256 else tree.rows_digest
        fit_options = only(tree.options, fields_of(*FIT_GROUPS))
        context = ReportContext(
            tree.record, self.options, medium, study, fit_options, rows_digest=digest, curves=curves_of(tree)
        )
        if not isinstance(tree.context, FitContext):
            return context
        grown = partial(tree.context.learner.before_pruning, tree.record)
        return replace(context, rows_at=cache(tree.rows), thresholds_of=tree.thresholds, before_pruning=grown)

    def __repr__(self) -> str:
        return f"<gaintree.Report on {self.tree!r}>"

    def _repr_html_(self) -> str:
        from gaintree.reporting.documents import framed

        return framed(self.html)
