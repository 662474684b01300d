"""The leaf table: each leaf as a rule, with the rows that it covers and what they hold."""

from collections.abc import Iterable

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.conditions import Condition
from gaintree.model.nodes import Node
from gaintree.model.record import Record, Stop
from gaintree.views.group_figures import figure_columns, figure_keys, figures, premise_of
from gaintree.views.outcomes import Outcome, class_information, is_textbook, main_outcome
from gaintree.views.table_view import (
    ClassLabel,
    Premise,
    TableView,
    ViewCell,
    ViewColumn,
    ViewRow,
    shown_count,
)
from gaintree.wording.condition_text import condition_texts
from gaintree.wording.formatting import percent, weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase, code, concat, node_ref
from gaintree.wording.prediction_text import prediction_text
from gaintree.wording.verdicts import stop_reason
from gaintree.wording.words import Words

LEAVES_OF_A_NOTE = 8
FIGURES = {
    "classes": ["row_share", "rate", "real_rate"],
    "positive": ["count", "rate", "real_rate", "lift", "class_share"],
    "regression": ["row_share", "mean", "spread"],
}
RULE_TITLES = {"row_share": "support", "rate": "confidence", "real_rate": "unweighted_confidence"}
"""The usual names of these figures, where each rule is about its own class."""


def leaf_table(
    record: Record,
    words: Words,
    limit: int | None,
    wanted: Iterable[int] = (),
    empty_under: Iterable[Node] = (),
) -> tuple[Phrase, TableView]:
    """Sentences that introduce the table, and the table: the `limit` leaves that tell most, and `wanted`.

    Each split in `empty_under` adds a rule for its empty branches.
    """
    outcome = None if is_textbook(record) else main_outcome(record)
    kind = "classes" if not outcome else "regression" if outcome.label is None else "positive"
    telling = _telling(record, outcome)
    ids = np.flatnonzero(record.nodes.attribute < 0)
    best = ids[np.argsort(-telling[ids], kind="stable")][: shown_count(len(ids), limit)].tolist()
    order = telling
    if outcome:
        order = outcome.values if outcome.label is None else 1.0 * (outcome.values > outcome.values[0])
    shown = sorted(
        {*best, *(id for id in wanted if record.nodes.attribute[id] < 0)},
        key=lambda id: (-order[id], -telling[id], id),
    )
    leaves = [Node(record, id) for id in shown]

    keys = figure_keys(record, FIGURES[kind])
    columns = figure_columns(record, outcome.label if outcome else None, keys, words)
    if not outcome:
        titles = {
            key: words.text(f"columns.{title}", weighted=record.schema.weighted)
            for key, title in RULE_TITLES.items()
        }
        columns = [each._replace(title=titles.get(each.key, each.title)) for each in columns]
    # Another library's leaf may predict a median, or a step of boosting.
    predicts_means = record.schema.is_regression and all(leaf.prediction == leaf.mean for leaf in leaves)
    if record.schema.is_regression and not predicts_means:
        kind = "other_values"
        columns.insert(0, ViewColumn("value", words.text("groups.columns.prediction")))
    if not record.schema.is_regression:
        title = words.text("groups.columns.prediction") if outcome else record.schema.target.name
        columns.insert(0, ViewColumn("prediction", title, "label"))
    columns[:0] = [
        ViewColumn("leaf", words.text("columns.leaf"), "label"),
        ViewColumn("premise", words.text("columns.premise"), "text"),
    ]
    rows = [_row(leaf, outcome or Outcome(record, leaf.label), columns, words) for leaf in leaves]
    rows += [_empty_row(split, columns, words) for split in empty_under]
    notes = _stop_reasons(leaves, words, len(leaves) if limit is None else LEAVES_OF_A_NOTE)
    return _intro(record, words, kind, shown), TableView("rules", columns, rows, notes)


def _telling(record: Record, outcome: Outcome | None) -> Floats:
    if outcome:
        return outcome.telling
    return record.rows.round(9) if is_textbook(record) else class_information(record)


def _intro(record: Record, words: Words, kind: str, shown: list[int]) -> Phrase:
    if not record.split_count:
        return words.phrase("groups.rules.single")
    schema, positive = record.schema, record.positive_class
    fields = {
        "weighted": schema.weighted,
        "count": weight(len(shown)),
        "all": weight(record.leaf_count),
        "share": percent(record.rows[shown].sum() / record.rows[0], 0),
        "command": code("gaintree rules"),
        "subject": quoted(schema.target.name if positive is None else schema.classes[positive], words),
    }
    keys = ["some", kind] if len(shown) < record.leaf_count else [kind]
    return words.sentences(words.phrase(f"groups.rules.{key}", **fields) for key in keys)


def _row(leaf: Node, outcome: Outcome, columns: list[ViewColumn], words: Words) -> ViewRow:
    cells: dict[str, ViewCell] = {
        "leaf": f"#{leaf.id}",
        "premise": premise_of(leaf, words),
        "prediction": ClassLabel(leaf.label, str(leaf.prediction)),
        "value": prediction_text(leaf),
        **figures(outcome, [leaf.id]),
    }
    return ViewRow([cells[column.key] for column in columns], node=leaf.id)


def _empty_row(split: Node, columns: list[ViewColumn], words: Words) -> ViewRow:
    codes = tuple(map(split.column.categories.index, split.empty))
    conditions = condition_texts([*split.path, Condition(split.column, codes)])
    cells: dict[str, ViewCell] = {
        "premise": Premise(conditions, words.text("rules.and")),
        "prediction": ClassLabel(split.label, str(split.prediction)),
        "mean": prediction_text(split),
        "rows": "0",
    }
    return ViewRow([cells.get(column.key, "–") for column in columns], "quiet")


def _stop_reasons(leaves: list[Node], words: Words, most_named: int) -> list[Phrase]:
    """Why the leaves that are not pure were split no further: one note for each reason."""
    groups: dict[Stop, list[Node]] = {}
    for leaf in leaves:
        if leaf.stop != Stop.PURE:
            groups.setdefault(leaf.stop, []).append(leaf)
    notes = []
    for group in groups.values():
        items: list[str | Phrase] = [node_ref(id) for id in sorted(leaf.id for leaf in group)[:most_named]]
        if len(group) > most_named:
            items.append(words.text("tables.more", count=len(group) - most_named))
        named = words.phrase("tables.stopped", nodes=words.listing(items, "comma"))
        notes.append(concat(named, stop_reason(group[0], words, len(group))))
    return notes
