"""Answers the learner's questions about a table in an engine."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import polars as pl
from msgspec import structs

from gaintree.model.arrays import Floats
from gaintree.model.counts import Counts, Layout, Region
from gaintree.model.dataset import Dataset
from gaintree.model.parsing.date_text import DAY
from gaintree.model.record import Record
from gaintree.table.counted.bundles import Bundles
from gaintree.table.counted.coded_rows import CodedRows, Totals, coded_rows
from gaintree.table.counted.count_query import count_query
from gaintree.table.counted.grouping import grouped
from gaintree.table.counted.survey import Survey
from gaintree.table.engines.sql_engine import ROWS


def code_values(found: Survey, cuts: Mapping[str, Sequence[float]]) -> list[Floats]:
    """See `Counter.values`."""
    values = []
    for seen, cells in zip(found.attributes, found.dataset.columns, strict=True):
        if not seen.column.ordered:
            values.append(np.arange(len(seen.column.categories), dtype=float))
        elif seen.is_listed and seen.column.name not in cuts:
            values.append(seen.listed_values)
        else:
            own = np.array(cuts.get(seen.column.name, ()), float)
            values.append(np.append(own, np.nanmax([*np.nextafter(own, np.inf), np.fmax.reduce(cells)])))
    return values


class TableCounter:
    """See `model.counts.Counter`."""

    def __init__(self, found: Survey, coded: CodedRows, totals: Totals, sample: Dataset) -> None:
        self.survey, self.coded, self.totals = found, coded, totals
        self.weight, self.lightest = totals.weight, totals.lightest
        self.centre = 0.0 if sample.targets is None else float(np.median(sample.targets))
        self.values = [each.values for each in coded.codings]
        self.layout = Layout(sample.schema, [len(each) for each in self.values])
        self.sample: Dataset = replace(sample, counter=self)

    @cached_property
    def extremes(self) -> list[tuple[float, float]]:
        """They cost a pass over the table, and only a report needs them."""
        found = self.survey
        unlisted = [seen for seen in found.attributes if not seen.is_listed]
        ends = ", ".join(f"MIN({seen.number}), MAX({seen.number})" for seen in unlisted)
        row = (
            found.engine.fetch(f"SELECT {ends} FROM {ROWS} WHERE {found.usable}") if ends else pl.DataFrame()
        )
        fetched = iter(row.cast(pl.Float64).to_numpy().reshape(-1, 2))
        extremes = []
        for seen in found.attributes:
            unit = DAY if seen.column.kind == "date" else 1
            values = seen.listed_values if seen.is_listed else next(fetched) / unit
            extremes.append((float(values.min(initial=np.inf)), float(values.max(initial=-np.inf))))
        return extremes

    def with_cuts(self, cuts: Mapping[str, Sequence[float]]) -> Dataset:
        provenance, cuts = self.sample.provenance, {name: tuple(each) for name, each in cuts.items()}
        assert provenance.counted
        if cuts == provenance.counted.cuts:
            return self.sample
        provenance = structs.replace(provenance, counted=structs.replace(provenance.counted, cuts=cuts))
        coded = coded_rows(self.survey, code_values(self.survey, cuts)).kept()
        return TableCounter(
            self.survey, coded, self.totals, replace(self.sample, provenance=provenance)
        ).sample

    def count(self, regions: Sequence[Region]) -> list[Counts]:
        table = self.coded
        if self.totals.rows < self.survey.engine.height:
            table = table._replace(rows=f"{table.rows} WHERE {table.usable}")
        bundles = Bundles(self.layout, max(table.classes, 1), len(regions), self.totals.rows)
        result = table.engine.fetch(*count_query(table, bundles, self.centre, regions))
        result = result.sort(result.columns[0])
        measures = result[:, 1:].cast(pl.Float64).to_numpy(order="c").reshape(len(result), result.width - 1)
        if measures.shape[1] == 1:  # The weights are just the numbers of rows.
            measures = measures.repeat(2, axis=1)
        return bundles.counts(result.to_series(0).cast(pl.Int64).to_numpy(), measures)

    def grouped(self, record: Record, by: str | None) -> Dataset:
        return grouped(self.survey, self.sample, self.values, record, by)
