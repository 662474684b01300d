"""A report that is one of a folder of reports."""

from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from gaintree.api.boundary import public
from gaintree.api.reports import Report, report


class FolderReport(Report):
    """As HTML, it links back to the folder's index."""

    def __init__(self, alone: Report, index: str) -> None:
        super().__init__(alone.tree, alone.options)
        self.index = index

    @cached_property
    @public()
    def html(self) -> str:
        from gaintree.reporting.documents import html_report

        return html_report(self._scope("html"), self.index)


def report_in_folder(table: Path, options: Mapping[str, Any], index: str) -> Report:
    return FolderReport(report(table, **options), index)
