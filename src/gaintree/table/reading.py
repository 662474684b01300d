"""Reads a file, or a table in memory, as a Dataset.

A source is a path, "-" for standard input, a pandas, polars or Arrow table, a list of dicts, a dict of
columns, one dict as a row, or a 2-D array.
"""

from collections.abc import Collection, Sequence
from typing import Any

from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import Dataset
from gaintree.model.schema import Schema
from gaintree.options.declarations import ReadOptions
from gaintree.table.formats.sources import open_table
from gaintree.table.match import match_table
from gaintree.table.training_set import training_set, with_given_classes


def read_training(source: Any, options: ReadOptions) -> Dataset:
    """Decide what each column is, and leave out the rows and columns that a tree cannot use."""
    return training_set(open_table(source, options), options)


def read_against(
    source: Any,
    schema: Schema,
    options: ReadOptions,
    *,
    need_target: bool = False,
    optional: Collection[str] = (),
) -> Dataset:
    """Follow a model's schema. The attributes named in `optional` may be absent, and are then missing.

    With `need_target`, rows without a class or a weight are left out; otherwise every row is kept.
    """
    table = open_table(source, options, schema, keep_every_row=not need_target)
    return match_table(table, schema, options, need_target=need_target, optional=optional)


def encode_frame(
    source: Any, labels: Ints, classes: Sequence[str], weights: Floats | None, options: ReadOptions
) -> Dataset:
    """Attributes from a table, with class codes given apart. No row is dropped and no column set aside."""
    return with_given_classes(open_table(source, options), labels, classes, weights, options)
