"""A tree's leaves as a frame. The columns are described in docs/record.md."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import polars as pl

from gaintree.model.arrays import Ints
from gaintree.model.measures import shares
from gaintree.model.record import Record
from gaintree.runtime.fork_guard import require_polars
from gaintree.wording.rule_text import paths, premise_text
from gaintree.wording.words import Words


def leaf_frame(record: Record, typed_classes: Sequence[Any], words: Words) -> pl.DataFrame:
    """A row for each leaf, in id order."""
    require_polars()
    ids, real = np.flatnonzero(record.nodes.attribute < 0), record.unweighted_counts
    rules = {id: premise_text([text for _, text in path.values()], words) for id, path in paths(record)}
    fields: dict[str, Any] = {
        "node": ids,
        "rule": [rules[id] for id in ids.tolist()],
        "rows": record.rows[ids],
    }
    if record.schema.weighted:  # A model of format 1 did not record its real rows.
        fields["rows"] = (
            pl.Series([None] * len(ids), dtype=pl.Float64) if real is None else real[ids].sum(axis=1)
        )
        fields["weight"] = record.rows[ids]
    fields["share"] = record.rows[ids] / record.rows[0]
    if record.schema.is_regression:
        fields["prediction"] = record.outputs(ids)[:, 0]
        return pl.DataFrame(fields | {"mean": record.means[ids], "std": np.sqrt(record.variances[ids])})
    fields["prediction"] = pl.Series(typed_classes, strict=False).gather(record.nodes.prediction[ids])
    return pl.DataFrame(fields | _class_fields(record, ids))


def _class_fields(record: Record, ids: Ints) -> dict[str, Any]:
    counts, rates = record.class_counts, shares(record.class_counts)
    by_class = {"n": record.unweighted_counts, "weight": counts} if record.schema.weighted else {"n": counts}
    fields = {
        f"{figure}({name})": values[ids, label]
        for figure, values in (by_class | {"p": record.outputs()}).items()
        if values is not None
        for label, name in enumerate(record.schema.classes)
    }
    if (label := record.positive_class) is not None:
        fields["rate"] = rates[ids, label]
        fields["lift"] = rates[ids, label] / (rates[0, label] or np.nan)
    return fields
