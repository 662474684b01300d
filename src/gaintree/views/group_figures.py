"""The columns that describe a group of rows, for the groups on page one and for the rules."""

from collections.abc import Iterable, Sequence
from math import isnan, sqrt

from gaintree.model.measures import wilson_interval
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.views.outcomes import Outcome
from gaintree.views.size_columns import size_keys
from gaintree.views.table_view import Premise, ViewColumn
from gaintree.wording.condition_text import condition_texts
from gaintree.wording.formatting import percent, share_cell, weight
from gaintree.wording.words import Words

LONGEST_CLASS = 12
"""In characters. A class with a longer name is not named in a column's title."""


def premise_of(node: Node, words: Words) -> Premise:
    return Premise(condition_texts(node.path) or [words.text("rules.always")], words.text("rules.and"))


def figure_keys(record: Record, wanted: Iterable[str]) -> list[str]:
    """The size of a group, then those of `wanted` that this tree's weights allow."""
    weighted, has_real_rows = record.schema.weighted, record.unweighted_counts is not None
    allowed = {"count": has_real_rows or not weighted, "interval": not weighted, "real_rate": has_real_rows}
    return [*size_keys(weighted, has_real_rows), *(key for key in wanted if allowed.get(key, True))]


def figure_columns(record: Record, label: int | None, keys: Iterable[str], words: Words) -> list[ViewColumn]:
    """`label` is the class that every row of the table is about, if there is one."""
    name = "" if label is None else record.schema.classes[label]
    form = "named" if 0 < len(name) <= LONGEST_CLASS else "unnamed"

    def title(key: str) -> str:
        path = f"{key}.{form}" if key in ("count", "rate", "class_share") else key
        return words.text(f"groups.columns.{path}", label=name, weighted=record.schema.weighted)

    return [ViewColumn(key, title(key)) for key in keys]


def figures(outcome: Outcome, ids: Sequence[int], places: int = 2) -> dict[str, str]:
    """By key, every figure of the rows of these nodes taken together. `places` is for parts of rows."""
    record, ids = outcome.record, list(ids)
    size, real_rows = float(record.rows[ids].sum()), float(outcome.real_rows[ids].sum())
    value = pooled(outcome, ids)
    found = {
        "rows": weight(real_rows, places),
        "weight": weight(size),
        "row_share": share_cell(size / record.rows[0]),
    }
    if outcome.label is None:
        variance = record.rows[ids] @ (outcome.variances[ids] + (outcome.values[ids] - value) ** 2) / size
        difference = outcome.text(value - outcome.values[0])
        return found | {
            "mean": outcome.text(value),
            "spread": outcome.text(sqrt(variance)),
            "difference": f"+{difference}" if value > outcome.values[0] else difference.replace("-", "−", 1),
        }
    real = record.class_counts if record.unweighted_counts is None else record.unweighted_counts
    count, overall = float(real[ids, outcome.label].sum()), float(outcome.values[0])
    lift = value / overall if overall else 0.0
    return found | {
        "count": weight(count, places),
        "rate": share_cell(value),
        "real_rate": share_cell(count / real_rows if real_rows else None),
        "interval": _interval_text(value, size),
        "lift": f"{lift:.2f}×" if 0 < lift < 0.1 else f"{lift:.1f}×",
        "class_share": share_cell(lift * size / record.rows[0]),
    }


def pooled(outcome: Outcome, ids: list[int]) -> float:
    rows = outcome.record.rows[ids]
    return float(rows / rows.sum() @ outcome.values[ids])


def _interval_text(rate: float, rows: float) -> str:
    low, high = wilson_interval(rate, rows)
    return f"{100 * low:.0f}–{100 * high:.0f}%" if high >= 0.1 else f"{100 * low:.1f}–{percent(high)}"


def value_cell(outcome: Outcome, value: float) -> str:
    return "–" if isnan(value) else outcome.text(value)
