"""A table that stays in its engine, as a sample with a counter for the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl
from msgspec import structs

from gaintree.model.arrays import Floats
from gaintree.model.counts import Counts, Layout, Region
from gaintree.model.dataset import Dataset
from gaintree.model.parsing.date_text import DAY
from gaintree.model.provenance import Counted, Notice
from gaintree.model.record import Record
from gaintree.runtime.progress import announce
from gaintree.table.counted.bundles import Bundles
from gaintree.table.counted.coding import Coding, Seen
from gaintree.table.counted.count_query import count_query
from gaintree.table.counted.grouping import grouped
from gaintree.table.counted.quantiles import FEW_VALUES, quantile_cuts
from gaintree.table.counted.survey import Survey, survey
from gaintree.table.engines.sql_engine import Engine
from gaintree.table.match import match_table
from gaintree.table.raw_table import RawTable, Request
from gaintree.table.values.categories import examples

_OF_THE_SAMPLE = ("no_class", "no_number", "no_weight", "unseen")
"""Notices whose counts would be those of the sample."""


def counted_table(engine: Engine, request: Request, read: Callable[[RawTable], Dataset]) -> Dataset:
    """`read` reads some of its rows."""
    announce(f"Sampling the table in {engine.title}")
    found = survey(engine, request.options.fetch_rows, lambda rows: engine.as_table(rows, request), read)
    dataset, totals = found.dataset, found.totals
    schema = dataset.schema
    if schema.weighted and request.schema is None:
        schema = structs.replace(schema, row_weight=totals.weight / totals.rows)
    sample = match_table(
        engine.as_table(found.sample, request), schema, request.options, need_target=True, optional=()
    )
    cuts = {
        seen.column.name: quantile_cuts(
            _known(cells, more), seen.source.is_whole or seen.column.kind != "number"
        )
        for seen, cells, more in zip(found.attributes, sample.columns, dataset.columns, strict=True)
        if seen.column.ordered and not (seen.is_listed and len(_listed_values(seen)) <= FEW_VALUES)
    }
    weightless = engine.height - totals.without_target - totals.rows
    lacking = "no_number" if schema.is_regression else "no_class"
    left_out = [
        Notice("no_weight", {"count": weightless}, False),
        Notice(lacking, {"count": totals.without_target}),
    ]
    cut = [Notice("cut", {"engine": engine.title, "columns": examples(list(cuts), 10)})]
    provenance = structs.replace(
        dataset.provenance,
        rows=totals.rows,
        rows_without_class=totals.without_target,
        rows_without_weight=weightless,
        notices=(
            *(each for each in left_out if each.fields["count"]),
            *(each for each in dataset.provenance.notices if each.code not in _OF_THE_SAMPLE),
            *(cut if cuts and request.schema is None else ()),
        ),
        counted=Counted(engine=engine.title, sample_rows=len(sample), cuts={}),
    )
    set_aside = tuple(structs.replace(each, distinct=None) for each in dataset.set_aside)
    return TableCounter(found, replace(sample, provenance=provenance, set_aside=set_aside), cuts).sample


def _known(cells: Floats, more: Floats) -> Floats:
    """The sample's values or, if it has hardly any, also those of the rows that were added to it."""
    known: Floats = cells[~np.isnan(cells)]
    return known if len(known) >= FEW_VALUES else more[~np.isnan(more)]


def _listed_values(seen: Seen) -> Floats:
    values = np.unique(np.array(list(seen.meanings.values()), float))
    known: Floats = values[~np.isnan(values)]
    return known


class TableCounter:
    """See `model.counts.Counter`."""

    def __init__(self, found: Survey, sample: Dataset, cuts: Mapping[str, Sequence[float]]) -> None:
        self.survey, schema = found, sample.schema
        self.weight, self.lightest = found.totals.weight, found.totals.lightest
        self.centre = 0.0 if sample.targets is None else float(np.median(sample.targets))
        self.lowest: list[float] = []
        self.values: list[Floats] = []
        for seen, low, high in zip(found.attributes, found.totals.lowest, found.totals.highest, strict=True):
            values = (
                _listed_values(seen)
                if seen.column.ordered
                else np.arange(len(seen.column.categories), dtype=float)
            )
            if not seen.is_listed:
                values = np.array([low, high]) / (DAY if seen.column.kind == "date" else 1)
            self.lowest.append(float(values[0]) if len(values) else 0.0)
            if len(values) and (seen.column.name in cuts or not seen.is_listed):
                own = np.array(cuts.get(seen.column.name, ()), float)
                values = np.append(own[own < values[-1]], values[-1])
            self.values.append(values)
        self.layout = Layout(schema, [len(each) for each in self.values])
        assert sample.provenance.counted
        counted = structs.replace(
            sample.provenance.counted, cuts={name: tuple(each) for name, each in cuts.items()}
        )
        self.sample: Dataset = replace(
            sample, provenance=structs.replace(sample.provenance, counted=counted), counter=self
        )

    def with_cuts(self, cuts: Mapping[str, Sequence[float]]) -> Dataset:
        return TableCounter(self.survey, self.sample, cuts).sample

    def count(self, regions: Sequence[Region]) -> list[Counts]:
        found, classes = self.survey, len(self.sample.schema.classes)
        codings = [Coding(seen, values) for seen, values in zip(found.attributes, self.values, strict=True)]
        label = Coding(found.target, np.arange(classes, dtype=float)) if classes else None
        bundles = Bundles(self.layout, max(classes, 1), len(regions), found.totals.rows)
        result = found.engine.fetch(*count_query(found, codings, label, bundles, self.centre, regions))
        result = result.sort(result.columns[0])
        measures = result[:, 1:].cast(pl.Float64).to_numpy(order="c").reshape(len(result), result.width - 1)
        if measures.shape[1] == 1:  # The weights are just the numbers of rows.
            measures = measures.repeat(2, axis=1)
        return bundles.counts(result.to_series(0).cast(pl.Int64).to_numpy(), measures)

    def grouped(self, record: Record, by: str | None) -> Dataset:
        return grouped(self.survey, self.sample, self.values, record, by)
