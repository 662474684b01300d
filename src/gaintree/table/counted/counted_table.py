"""A table that stays in its engine, as a sample with a counter for the rest."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import polars as pl
from msgspec import structs

from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats
from gaintree.model.dataset import Dataset
from gaintree.model.provenance import Counted, Notice
from gaintree.runtime.progress import announce
from gaintree.table.counted.coded_rows import coded_rows
from gaintree.table.counted.quantiles import FEW_VALUES, quantile_cuts
from gaintree.table.counted.sampling import draw_sample, new_rows
from gaintree.table.counted.survey import Survey, survey
from gaintree.table.counted.table_counter import TableCounter, code_values
from gaintree.table.engines.sql_engine import Engine
from gaintree.table.match import match_table
from gaintree.table.raw_table import RawTable, Request
from gaintree.table.values.categories import examples

_OF_THE_SAMPLE = ("no_class", "no_number", "no_weight")
"""Notices that the sample may lack, and whose counts would be its own."""


def counted_table(engine: Engine, request: Request, read: Callable[[RawTable], Dataset]) -> Dataset:
    """`read` reads some of its rows."""
    announce(f"Sampling the table in {engine.title}")
    rows = drawn = draw_sample(engine, request.options.fetch_rows)
    asked = ""
    while True:
        table = replace(engine.as_table(rows, request), is_sample=True)
        found = survey(engine, rows, table, dataset := read(table))
        if found.is_new == asked:
            raise _cannot_count(found)
        sample = match_table(
            engine.as_table(drawn, request), dataset.schema, request.options, need_target=True, optional=()
        )
        cuts = _cuts(found, sample)
        coded = coded_rows(found, code_values(found, cuts))
        # Only a tree's own table is counted again and again.
        coded = coded if request.schema else coded.kept()
        if not (totals := coded.totals()).new_rows:
            break
        asked, rows = found.is_new, pl.concat([rows, new_rows(found)], how="vertical_relaxed")

    schema = dataset.schema
    if schema.weighted and request.schema is None:
        schema = structs.replace(schema, row_weight=totals.weight / totals.rows)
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
            *_other_notices(found),
            *(cut if cuts and request.schema is None else ()),
        ),
        counted=Counted(engine=engine.title, sample_rows=len(sample), cuts=cuts),
    )
    set_aside = tuple(structs.replace(each, distinct=None) for each in dataset.set_aside)
    sample = replace(sample, schema=schema, provenance=provenance, set_aside=set_aside)
    return TableCounter(found, coded, totals, sample).sample


def _cannot_count(found: Survey) -> GaintreeError:
    new = found.rows_where({seen.column.name: seen.is_new for seen in found.watched})
    columns = examples([name for name, rows in new.items() if rows], 5) or "the table"
    return GaintreeError(
        f"Values in {columns} change as {found.engine.title} reads them, or have a type that cannot be "
        "counted in place. Cast them to numbers or text, or raise --fetch-rows."
    )


def _other_notices(found: Survey) -> list[Notice]:
    notices = [each for each in found.dataset.provenance.notices if each.code not in _OF_THE_SAMPLE]
    unseen = found.rows_where(
        {
            seen.column.name: seen.source.is_among(keys)
            for seen in found.attributes
            if (keys := seen.unseen_keys)
        }
    )
    return [
        structs.replace(each, fields={**each.fields, "count": unseen[str(each.fields["column"])]})
        if each.code == "unseen"
        else each
        for each in notices
    ]


def _cuts(found: Survey, sample: Dataset) -> dict[str, tuple[float, ...]]:
    return {
        seen.column.name: quantile_cuts(
            _known(cells, more), seen.source.is_whole or seen.column.kind != "number"
        )
        for seen, cells, more in zip(found.attributes, sample.columns, found.dataset.columns, strict=True)
        if seen.column.ordered and not (seen.is_listed and len(seen.listed_values) <= FEW_VALUES)
    }


def _known(cells: Floats, more: Floats) -> Floats:
    """The sample's values or, if it has hardly any, also those of the rows that were added to it."""
    known: Floats = cells[~np.isnan(cells)]
    return known if len(known) >= FEW_VALUES else more[~np.isnan(more)]
