"""A table, a saved model or a tree goes in; a report comes out. Light to import, for `prepare_pdf`."""

import os
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from gaintree.errors import GaintreeError
from gaintree.runtime.files import check_output, write_output
from gaintree.runtime.progress import announce

if TYPE_CHECKING:
    from gaintree.api.tree import Tree
    from gaintree.options.declarations import ReportOptions
    from gaintree.reporting.index import Summary
    from gaintree.reporting.scope import Medium, Scope

MEDIA: "dict[str, Medium]" = {".pdf": "pdf", ".html": "html", ".htm": "html", ".md": "markdown"}


def prepare_pdf() -> None:
    """Start loading the PDF typesetter in a second process, and return at once.

    Calling this before a table is read saves half a second. That process ends with this one.
    """
    from gaintree.reporting.pdf import client

    client.start()


def report(source: Any, **options: Any) -> "Report":
    """The write-up of a table, a saved model or a tree. The options are those of the command."""
    from gaintree.api.fitting import tree_from
    from gaintree.options.declarations import FIT_GROUPS, ReportOptions, pick, reject_unknown

    reject_unknown(options, *FIT_GROUPS, ReportOptions)
    pick(ReportOptions, options)  # a bad option is refused before a large table is read
    tree = tree_from(source, options)
    return Report(tree, pick(ReportOptions, {**options, "lang": tree.lang}))


class Report:
    """Each form is made when it is first asked for."""

    def __init__(self, tree: "Tree", options: "ReportOptions") -> None:
        self.tree, self.options = tree, options

    @cached_property
    def html(self) -> str:
        """One self-contained page."""
        from gaintree.reporting.documents import html_report

        return html_report(self._scope("html"))

    @cached_property
    def pdf(self) -> bytes:
        prepare_pdf()
        from gaintree.reporting.documents import pdf_report

        return pdf_report(self._scope("pdf"))

    @cached_property
    def summary(self) -> "Summary":
        """The report in a line, for an index."""
        from gaintree.reporting.index import summarise

        return summarise(self.tree.record, self.tree.study(self.options.full), self.options.lang)

    def save(self, path: str | os.PathLike[str]) -> list[Path]:
        """Write a .pdf, .html or .md file. Markdown's pictures go in `<stem>_files`. Returns every file."""
        path = Path(path)
        if (medium := MEDIA.get(path.suffix.lower())) is None:
            raise GaintreeError(
                f"A report cannot be written as {path.name!r}. End the name in .pdf, .html or .md."
            )
        inputs = [*self.tree.inputs, *(Path(each) for each in (self.options.notes, self.options.css) if each)]
        check_output(path, inputs)
        if medium != "markdown":
            return [write_output(path, self.pdf if medium == "pdf" else self.html.encode(), inputs)]
        from gaintree.reporting.documents import markdown_report

        folder = path.with_name(f"{path.stem}_files")
        text, pictures = markdown_report(self._scope(medium), folder.name)
        written = [write_output(folder / name, svg.encode(), inputs) for name, svg in pictures.items()]
        return [write_output(path, text.encode(), inputs), *written]

    def _scope(self, medium: "Medium") -> "Scope":
        from gaintree.reporting.scope import Scope, check_full

        tree = self.tree
        if self.options.full:
            check_full(tree.record, medium)
        study = tree.study(self.options.full)
        announce("Setting the report")
        rows_at = cache(tree.rows) if tree.has_table else None
        digest = None if tree.record.provenance.sha256 else tree.rows_digest
        return Scope(tree.record, self.options, medium, study, tree.options, rows_at, digest)

    def __repr__(self) -> str:
        return f"<gaintree.Report on {self.tree!r}>"

    def _repr_html_(self) -> str:
        from gaintree.reporting.documents import framed

        return framed(self.html)
