"""A report that is one of a folder of reports."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gaintree.api.reports import Report, report


def report_in_folder(table: Path, options: Mapping[str, Any], index: str) -> Report:
    """As HTML, it links back to the folder's index."""
    alone = report(table, **options)
    return Report(alone.tree, alone.options, index)
