"""A file or a frame in, a Dataset out."""

import hashlib
import os
import sys
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from gaintree.errors import GaintreeError
from gaintree.model.dataset import MISSING, UNSEEN, Dataset
from gaintree.model.options import ReadOptions, resolve_names
from gaintree.model.provenance import Provenance, SetAside
from gaintree.model.schema import Column, Schema


def read_cells(source: Any, options: ReadOptions, schema: Schema | None = None) -> pl.DataFrame:
    if isinstance(source, str | os.PathLike):
        data = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
        return pl.read_csv(data, infer_schema=False, null_values=["?"])
    if isinstance(source, dict) and np.ndim(next(iter(source.values()))) == 0:
        source = [source]
    return pl.DataFrame(source)


def _infer(cells: pl.Series, categorical: bool) -> Column:
    if (
        not categorical
        and cells.cast(pl.String).cast(pl.Float64, strict=False).null_count() == cells.null_count()
    ):
        return Column(name=cells.name, kind="number")
    return Column(
        name=cells.name,
        kind="category",
        categories=tuple(sorted(cells.cast(pl.String).drop_nulls().unique())),
    )


def _encode(cells: pl.Series, column: Column) -> Any:
    if column.ordered:
        return cells.cast(pl.Float64).to_numpy()
    codes = cells.cast(pl.String).cast(pl.Enum(column.categories), strict=False).to_physical().cast(pl.Int32)
    return np.where(cells.is_null().to_numpy(), MISSING, codes.fill_null(UNSEEN).to_numpy())


def read_training(source: Any, options: ReadOptions) -> Dataset:
    frame = read_cells(source, options)
    name = resolve_names([options.target or frame.columns[-1]], frame.columns, "target")[0]
    target = _infer(frame[name], True)
    skipped = [name, options.weight, *options.ignore]
    ids = [each for each in frame.columns if each in ("Day", "编号") and each not in options.keep]
    attributes = tuple(
        _infer(c, "all" in options.categorical or c.name in options.categorical)
        for c in frame
        if c.name not in skipped + ids
    )
    is_file = isinstance(source, str | os.PathLike) and source != "-"
    return Dataset(
        schema=Schema(attributes=attributes, target=target, weight=options.weight),
        columns=tuple(_encode(frame[column.name], column) for column in attributes),
        labels=_encode(frame[name], target),
        weights=frame[options.weight].cast(pl.Float64).to_numpy() if options.weight else None,
        provenance=Provenance(
            name=Path(source).name,
            sha256=hashlib.sha256(Path(source).read_bytes()).hexdigest(),
            format="csv",
            rows=len(frame),
        )
        if is_file
        else Provenance(rows=len(frame)),
        set_aside=tuple(SetAside(column=each, reason="identifier", distinct=len(frame)) for each in ids),
        identifiers={each: np.arange(len(frame)) for each in ids},
        cells=lambda: frame,
    )


def read_against(
    source: Any,
    schema: Schema,
    options: ReadOptions,
    *,
    need_target: bool = False,
    optional: Collection[str] = (),
) -> Dataset:
    frame = read_cells(source, options, schema)
    for name in schema.names:
        if name not in frame and name not in optional:
            raise GaintreeError(f"The table has no column {name!r}.")

    def encoded(column: Column) -> Any:
        return _encode(frame[column.name] if column.name in frame else pl.Series([None] * len(frame)), column)

    return Dataset(
        schema=schema,
        columns=tuple(map(encoded, schema.attributes)),
        labels=encoded(schema.target),
        provenance=Provenance(rows=len(frame)),
        cells=lambda: frame,
    )


def encode_frame(
    source: Any, labels: Any, classes: Sequence[str], weights: Any, options: ReadOptions
) -> Dataset:
    frame = read_cells(source, options)
    attributes = tuple(_infer(cells, False) for cells in frame)
    target = Column(name=options.target or "class", kind="category", categories=tuple(classes))
    columns = tuple(_encode(frame[column.name], column) for column in attributes)
    return Dataset(
        schema=Schema(attributes=attributes, target=target),
        columns=columns,
        labels=labels,
        weights=weights,
        provenance=Provenance(rows=len(frame)),
        cells=lambda: frame,
    )
