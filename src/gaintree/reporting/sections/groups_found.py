"""What the tree found in a real table: the groups on page one, and the sentences that sum them up."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gaintree.model.nodes import Node
from gaintree.reporting.parts import Bar, Cell, Heading, Row, Table, Text, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.view_layout import short_premise
from gaintree.views.group_figures import figure_columns, figure_keys, figures, pooled, premise_of, value_cell
from gaintree.views.groups import choose_groups
from gaintree.views.outcomes import Outcome, main_outcome
from gaintree.views.table_view import RowStyle
from gaintree.wording.amounts import node_size
from gaintree.wording.formatting import percent, weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase, node_ref

MEAN_COLOUR = "#4a8fc7"
MAIN_IMPORTANCE = 0.1
POSITIVE_GROUPS, EXTREME_GROUPS, MARKED_CLASSES = 5, 3, 8
LONGEST_NAME = 24
"""In ems, for a class or a target inside a sentence that repeats it."""


@dataclass(frozen=True)
class Found:
    sentences: Sequence[Phrase | None]
    table: Table | None = None
    """None if no group stands out."""
    nodes: Sequence[int] = ()


@dataclass(frozen=True)
class Group:
    outcome: Outcome
    ids: list[int]
    """One node, or several that are added up."""
    title: str = ""
    """In place of the conditions."""
    style: RowStyle = ""


def found(context: ReportContext) -> Found:
    outcome = main_outcome(context.record)
    if not outcome:
        return _for_classes(context)
    return _for_numbers(context, outcome) if outcome.label is None else _for_positive(context, outcome)


def _phrase(context: ReportContext, key: str, **fields: object) -> Phrase:
    record, words = context.record, context.words
    target = quoted(shorten(record.schema.target.name, LONGEST_NAME), words)
    rows = node_size(Node(record, 0), words)
    return words.phrase(f"groups.{key}", weighted=record.schema.weighted, target=target, rows=rows, **fields)


def _for_positive(context: ReportContext, outcome: Outcome) -> Found:
    record = context.record
    assert outcome.label is not None
    label = quoted(shorten(record.schema.classes[outcome.label], LONGEST_NAME), context.words)
    opening = _phrase(context, "positive.overall", label=label, rate=percent(outcome.values[0]))
    high, low = choose_groups(outcome, 1, POSITIVE_GROUPS), choose_groups(outcome, -1, 1)
    if not (high or low):
        return Found([opening, _phrase(context, "none")])
    groups = [Group(outcome, [id]) for id in high]
    if len(high) > 1:
        groups.append(Group(outcome, high, str(_phrase(context, "together", count=len(high))), "chosen"))
    groups += [Group(outcome, [id]) for id in low]
    groups.append(Group(outcome, [0], str(_phrase(context, "everything")), "quiet"))
    ids, counts = high or low, record.class_counts[:, outcome.label]
    answer = _phrase(
        context,
        "positive.high" if high else "positive.low",
        count=len(ids),
        label=label,
        rate=percent(pooled(outcome, ids), 0),
        row_share=percent(record.rows[ids].sum() / record.rows[0], 0),
        class_share=percent(counts[ids].sum() / counts[0], 0),
    )
    keys = ["count", "rate", "real_rate", "interval", "lift", "class_share"]
    notes = [_phrase(context, "positive.lowest", label=label, node=node_ref(id)) for id in low if high]
    notes.append(_phrase(context, "lift"))
    return _with_table(context, [opening, answer], groups, keys, notes)


def _for_classes(context: ReportContext) -> Found:
    record, counts = context.record, context.record.class_counts[0]
    labels = np.argsort(-counts, kind="stable")[: min(MARKED_CLASSES, np.count_nonzero(counts))].tolist()
    groups, unmarked = [], []
    for label in labels:
        outcome = Outcome(record, label)
        ids = choose_groups(outcome, 1, 2 if len(labels) <= MARKED_CLASSES // 2 else 1)
        groups += [Group(outcome, [id]) for id in ids]
        if not ids:
            unmarked.append(label)
    opening = _phrase(context, "classes.overall", count=weight(len(counts)))
    if not groups:
        return Found([opening, _phrase(context, "none")])
    (first, _), *others = context.importance[:3]
    main = [first, *(name for name, share in others if share >= MAIN_IMPORTANCE)]
    names = context.words.listing(quoted(shorten(name, LONGEST_NAME), context.words) for name in main)
    answer = _phrase(context, "classes.marked", columns=names)
    notes = [_phrase(context, "classes.reading"), _phrase(context, "lift")]
    if unmarked:
        sizes = (
            _phrase(
                context,
                "classes.share",
                label=context.classes[at].name,
                share=percent(counts[at] / counts.sum()),
            )
            for at in unmarked
        )
        notes.append(_phrase(context, "classes.unmarked", classes=context.words.listing(sizes, "or")))
    if np.count_nonzero(counts) > len(labels):
        notes.append(_phrase(context, "classes.commonest", count=len(labels)))
    keys = ["rate", "real_rate", "interval", "lift", "class_share"]
    return _with_table(context, [opening, answer], groups, keys, notes)


def _for_numbers(context: ReportContext, outcome: Outcome) -> Found:
    sentences = [_phrase(context, "numbers.overall", mean=outcome.text(outcome.values[0]))]
    high, low = choose_groups(outcome, 1, EXTREME_GROUPS), choose_groups(outcome, -1, EXTREME_GROUPS)
    if not (high or low):
        return Found([*sentences, _phrase(context, "none")])
    leaf_means = outcome.values[context.record.nodes.attribute < 0]
    extremes = [(high, leaf_means.max()), (low, leaf_means.min())]
    if any(ids and outcome.values[ids[0]] != extreme for ids, extreme in extremes):
        sentences.append(_phrase(context, "numbers.small_leaves"))
    for key, ids in (("highest", high), ("lowest", low)):
        for id in ids[:1]:
            premise = shorten(str(premise_of(Node(context.record, id), context.words)), 70)
            sentences.append(
                _phrase(context, f"numbers.{key}", premise=premise, mean=outcome.text(outcome.values[id]))
            )
    groups = [Group(outcome, [id]) for id in high]
    groups.append(Group(outcome, [0], str(_phrase(context, "everything")), "quiet"))
    groups += [Group(outcome, [id]) for id in reversed(low)]
    keys = ["row_share", "mean", "difference", "spread"]
    return _with_table(context, sentences, groups, keys, [_phrase(context, "numbers.reading")])


def _with_table(
    context: ReportContext,
    sentences: list[Phrase],
    groups: list[Group],
    wanted: list[str],
    notes: list[Phrase],
) -> Found:
    """Without a positive class, each group of a classification tree names its own."""
    record, words, evaluation = context.record, context.words, context.evaluation
    test = evaluation.test_table if evaluation and evaluation.method != "training" else None
    is_regression, label = record.schema.is_regression, record.positive_class
    columns = figure_columns(record, label, figure_keys(record, wanted), words)
    headings = {
        "node": Heading(context.title("node"), "label"),
        "premise": Heading(words.text("groups.columns.group"), "text"),
    }
    if label is None and not is_regression:
        headings = {"class": Heading(words.text("groups.columns.class"), "label", 11), **headings}
    if record.settings.class_costs and label is not None:
        headings["prediction"] = Heading(words.text("groups.columns.prediction"), "label", 9)
    for column in columns:
        headings[column.key] = Heading(column.title, ems=4.2)
        if column.key in ("rate", "mean") and not (
            test or record.schema.weighted or "prediction" in headings
        ):
            headings["bar"] = Heading("", "graphic", 6.5)
    if test and evaluation:
        where = words.text(f"groups.columns.{evaluation.method}")
        sizes = "test_weight" if context.evaluation_is_weighted else "test_rows"
        for key, title in (
            ("test_rows", sizes),
            ("test_value", "test_mean" if is_regression else "test_rate"),
        ):
            headings[key] = Heading(words.text(f"groups.columns.{title}", where=where))
    values = [pooled(group.outcome, group.ids) for group in groups]

    def row(group: Group, value: float) -> Row:
        outcome, node = group.outcome, Node(record, group.ids[0])
        cells: dict[str, Cell] = {
            "node": "" if group.title else node_ref(node.id),
            "premise": group.title or short_premise(premise_of(node, words)),
            **figures(outcome, group.ids, places=0),
        }
        if outcome.label is None:
            low, high = min(*values, 0), max(*values, 0)
            cells["bar"] = Bar((((value - low) / (high - low), None if group.title else MEAN_COLOUR),))
        else:
            cells["class"] = context.classes[outcome.label]
            cells["prediction"] = "" if group.title else context.classes[node.label]
            cells["bar"] = Bar(
                ((value, None if group.style == "quiet" else context.classes[outcome.label].colour),)
            )
        if test:
            rows, tested = (each[group.ids] for each in outcome.on_test(test))
            cells["test_rows"] = weight(rows.sum(), 0)
            cells["test_value"] = value_cell(outcome, np.nansum(rows * tested) / (rows.sum() or np.nan))
        return Row([cells[key] for key in headings], group.style)

    if any(round(group.outcome.real_rows[group.ids[0]], 6) % 1 for group in groups):
        notes = [*notes, _phrase(context, "shared")]
    caution = f"flatter.{evaluation.method}" if test and evaluation else "flatter.training"
    figure = words.text("groups.means" if is_regression else "groups.rates")
    note: list[Text] = [words.sentences([*notes, _phrase(context, caution, figures=figure)])]
    table = Table("groups", list(headings.values()), list(map(row, groups, values)), note)
    return Found(sentences, table, [group.ids[0] for group in groups if not group.title])
