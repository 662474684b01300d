"""Reads SPSS and Stata files, with their value labels."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gaintree.errors import GaintreeError
from gaintree.model.parsing.typography import tidy
from gaintree.model.provenance import Provenance
from gaintree.table.cells import Cells, text_of
from gaintree.table.formats.python_values import ListColumn
from gaintree.table.layout.header import final_names
from gaintree.table.raw_table import RawTable, Request, from_columns

_FEW_UNLABELLED = 10
"""More values than this without a label are measurements, such as ages beside 99 = "No answer"."""


def read_statistics_file(data: bytes, name: str, program: str, request: Request) -> RawTable:
    """`program` is "SPSS" or "Stata"."""
    try:
        import pyreadstat
    except ImportError:
        raise GaintreeError(
            f"{name} was saved by {program}. Run pip install 'gaintree[stats]', or export it as CSV."
        ) from None
    read = pyreadstat.read_sav if program == "SPSS" else pyreadstat.read_dta
    try:
        values, about = read(io.BytesIO(data), output_format="dict", encoding=request.options.encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, ValueError):
        raise GaintreeError(
            f"{name} is a damaged {program} file, or its text needs another --encoding. Save it again."
        ) from None
    labels, measures = about.variable_value_labels, about.variable_measure
    columns = [
        _column(list(cells), labels.get(each, {}), measures.get(each)) for each, cells in values.items()
    ]
    height = len(columns[0].values) if columns else 0
    return from_columns(
        final_names(values, request), columns, height, provenance=Provenance(format=program.lower())
    )


@dataclass(frozen=True)
class _LabelledColumn(ListColumn):
    order: tuple[str, ...]
    ordinal: bool

    def cells(self) -> Cells:
        texts = super().cells().texts()
        return replace(texts, categorical=True, order=self.order, ordinal=self.ordinal, marks_missing=True)


def _column(values: Sequence[Any], labels: Mapping[Any, str], measure: str | None) -> ListColumn:
    held = {value for value in values if text_of(value)}
    if held.isdisjoint(labels):
        return ListColumn(values)
    if len(held - labels.keys()) > _FEW_UNLABELLED:
        # The label stays a word among numbers, so that its code is never taken for a measurement.
        return ListColumn([labels.get(value, value) for value in values])
    words = {value: tidy(labels.get(value) or text_of(value)) for value in sorted(held)}
    order = tuple(dict.fromkeys(words.values()))
    return _LabelledColumn([words.get(value, "") for value in values], order, measure == "ordinal")
