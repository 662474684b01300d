"""Reads rows against a tree's schema, and lays out what the tree makes of them."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import compress
from typing import Any

import numpy as np
import polars as pl

from gaintree.api.results import RowPath
from gaintree.errors import GaintreeError
from gaintree.learn.explain import explain
from gaintree.learn.predict import Router
from gaintree.model import measures
from gaintree.model.dataset import Dataset
from gaintree.model.explanation import Explanation
from gaintree.model.record import Record
from gaintree.options.declarations import Language, ReadOptions, pick, reject_unknown, resolve_names
from gaintree.runtime.progress import announce
from gaintree.table.reading import read_against
from gaintree.wording.words import Words


def router_for(record: Record, rows: Any, options: Mapping[str, Any]) -> Router:
    """Columns that the tree never tests may be absent."""
    reject_unknown(options, ReadOptions)
    optional = list(compress(record.schema.names, ~record.tested))
    announce("Reading the rows")
    dataset = read_against(rows, record.schema, pick(ReadOptions, options), optional=optional)
    announce("Predicting")
    return Router(record, dataset)


def router_for_text(record: Record, text: str, table: Dataset | None) -> Router:
    if table is not None:
        if not 1 <= int(text) <= len(table):
            raise GaintreeError(f"There is no row {int(text)}: the rows run from 1 to {len(table)}.")
        return Router(record, table, np.array([int(text) - 1]))
    names = record.schema.names
    next_name = "|".join(map(re.escape, names))
    row = {}
    for pair in re.split(rf",\s*(?=(?:{next_name}|[^,=<>]+)\s*=)", text):
        match = re.fullmatch(rf"\s*({next_name}|[^=]+?)\s*=(.*)", pair, re.DOTALL)
        if not match:
            raise GaintreeError(
                f"--row cannot be {pair!r}. Give a row's number, or COL=VALUE pairs with commas."
            )
        row[resolve_names([match[1]], names, "row", "attribute")[0]] = match[2].strip()
    return Router(record, read_against(row, record.schema, ReadOptions(), optional=names))


def only_path(router: Router, lang: Language) -> RowPath:
    from gaintree.wording.explanation_text import explanation_text

    if router.count != 1:
        raise GaintreeError(
            f"explain takes one row, not {router.count}. Use predictions(rows, explain=True)."
        )
    found = next(_explanations(router))
    text = explanation_text(router.record, found, Words(lang))
    return RowPath(found.prediction, found.probabilities, found.trails, text)


def prediction_frame(router: Router, words: Words | None) -> pl.DataFrame:
    record = router.record
    classes = record.schema.classes
    probabilities = router.probabilities()
    added: dict[str, Any] = {
        "prediction": pl.Series(classes, dtype=pl.String).gather(measures.majority(probabilities))
    }
    added |= {f"p({name})": probabilities[:, label] for label, name in enumerate(classes)}
    if words:
        from gaintree.wording.explanation_text import explanation_text

        texts = [explanation_text(record, each, words, one_line=True) for each in _explanations(router)]
        added["explanation"] = pl.Series(texts, dtype=pl.String)
    assert router.dataset.cells is not None
    return with_columns(router.dataset.cells(), added)


def with_columns(frame: pl.DataFrame, added: Mapping[str, Any]) -> pl.DataFrame:
    """A new column never replaces one of the user's: it takes trailing underscores until its name is free."""
    columns = []
    for name, values in added.items():
        while name in frame.columns:
            name += "_"
        columns.append(pl.Series(name, values))
    return frame.hstack(columns) if columns else frame


def _explanations(router: Router) -> Iterator[Explanation]:
    assert router.dataset.cells is not None
    cells = cache(router.dataset.cells)
    return explain(router, lambda row, column: str(cells()[row, column]).strip())
