"""Sends rows through a tree, and presents the predictions."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np

from gaintree.api.results import RowPath
from gaintree.api.tables import read_rows
from gaintree.errors import GaintreeError
from gaintree.learn.predict import Router
from gaintree.model.dataset import Dataset
from gaintree.model.explanation import Explanation
from gaintree.model.record import Record
from gaintree.model.schema import Schema, ValueType
from gaintree.options.conversion import pick
from gaintree.options.declarations import Language, ReadOptions
from gaintree.options.name_lists import split_pairs
from gaintree.runtime.fork_guard import require_polars
from gaintree.runtime.progress import announce
from gaintree.wording.words import Words

if TYPE_CHECKING:
    import polars as pl

PARSERS: dict[ValueType, Callable[[str], Any]] = {
    "text": str,
    "integer": lambda text: int(text) if text.lstrip("-").isdecimal() else float(text),  # Such as 1e+20.
    "float": float,
    "boolean": lambda text: text.lower() == "true",
}


def typed_classes(schema: Schema) -> tuple[Any, ...]:
    """The record holds classes as text. These have the type that the target had in its table."""
    return tuple(map(PARSERS[schema.target.value_type], schema.classes))


def predictions_as_recorded(router: Router) -> Any:
    """An array of numbers, or of classes as text."""
    schema = router.record.schema
    return (
        router.numbers() if schema.is_regression else np.array(schema.classes, dtype=object)[router.classes()]
    )


def route_table(record: Record, rows: Any, options: Mapping[str, Any], lang: Language) -> Router:
    """Columns that the tree never tests may be absent."""
    untested = list(compress(record.schema.names, ~record.tested))
    announce("Reading the rows")
    routes_unseen = bool(record.source and (record.source.unseen_child >= 0).any())
    dataset = read_rows(rows, record.schema, pick(ReadOptions, options), lang, untested, routes_unseen)
    announce("Predicting")
    return Router(record, dataset)


def route_numbered_row(record: Record, table: Dataset, number: int) -> Router:
    if not 1 <= number <= len(table):
        raise GaintreeError(f"There is no row {number}: the rows run from 1 to {len(table)}.")
    return Router(record, table, np.array([number - 1]))


def route_pairs(record: Record, text: str, lang: Language) -> Router:
    """One row, written as "COL=VALUE,…"."""
    names = record.schema.names
    row = split_pairs(text, names, "row")
    return Router(record, read_rows(row, record.schema, ReadOptions(), lang, optional=names))


def only_path(router: Router, lang: Language) -> RowPath:
    from gaintree.wording.explanation_text import explanation_text

    if router.count != 1:
        raise GaintreeError(
            f"explain takes one row, not {router.count}. Use predictions(rows, explain=True)."
        )
    found = next(_explanations(router))
    schema = router.record.schema
    typed = dict(zip(schema.classes, typed_classes(schema), strict=True))
    return RowPath(
        prediction=typed[found.prediction] if isinstance(found.prediction, str) else found.prediction,
        probabilities={typed[name]: share for name, share in found.probabilities.items()},
        explanation=found,
        text=explanation_text(router.record, found, Words(lang)),
    )


def prediction_frame(router: Router, words: Words | None) -> "pl.DataFrame":
    """With `words`, it has a column that explains each prediction."""
    import polars as pl

    require_polars()
    assert router.dataset.cells is not None
    record, cells = router.record, router.dataset.cells()
    probabilities = router.probabilities()
    added: dict[str, Any] = {}
    if record.schema.is_regression:
        added["prediction"] = router.numbers()
    else:
        classes = pl.Series(typed_classes(record.schema), strict=False)
        added["prediction"] = classes.gather(record.statistics.prediction(probabilities))
    added |= {f"p({name})": probabilities[:, label] for label, name in enumerate(record.schema.classes)}
    added["leaf"] = router.leaves()
    if words:
        from gaintree.wording.explanation_text import explanation_text

        texts = [explanation_text(record, each, words, one_line=True) for each in _explanations(router)]
        added["explanation"] = pl.Series(texts, dtype=pl.String)
    return with_columns(cells, added)


def with_columns(frame: "pl.DataFrame", added: Mapping[str, Any]) -> "pl.DataFrame":
    """If the user has a column of the same name, the added one gets underscores after its name."""
    import polars as pl

    require_polars()
    columns = []
    for name, values in added.items():
        while name in frame.columns:
            name += "_"
        columns.append(pl.Series(name, values))
    return frame.hstack(columns) if columns else frame


def _explanations(router: Router) -> Iterator[Explanation]:
    from gaintree.learn.explain import explain

    assert router.dataset.cells is not None
    cells = cache(router.dataset.cells)
    return explain(router, lambda row, column: str(cells()[row, column]).strip())
