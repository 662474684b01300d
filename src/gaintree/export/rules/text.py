"""One rule per leaf, and one for each split's empty branches."""

from typing import NamedTuple

from gaintree.model.conditions import Condition
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.runtime.control_characters import safe
from gaintree.views.outcomes import class_information, is_textbook, main_outcome
from gaintree.wording.amounts import node_size
from gaintree.wording.condition_text import condition_text
from gaintree.wording.formatting import fixed, percent
from gaintree.wording.import_text import import_sentences
from gaintree.wording.prediction_text import prediction_text, spread_text
from gaintree.wording.rule_text import Path, paths, premise_text, rule_from
from gaintree.wording.verdicts import reachable_empty
from gaintree.wording.words import Words, forms_of

MOST_EMPTY = 6


class _Positive(NamedTuple):
    label: int
    name: str
    overall_rate: float


def _positive(record: Record) -> _Positive | None:
    """The class whose rate and lift each rule gives, if there is one."""
    label = record.positive_class
    if label is None or not record.split_count or not record.class_counts[0, label]:
        return None
    return _Positive(
        label, record.schema.classes[label], float(record.class_counts[0, label] / record.rows[0])
    )


def text_rules(record: Record, words: Words) -> str:
    """Those that tell most come first. A textbook's small table keeps the order of the diagram."""
    forms, in_diagram_order = forms_of(record), is_textbook(record)
    positive = None if in_diagram_order else _positive(record)
    rules: dict[int, str] = {}
    for id, path in paths(record):
        if (node := Node(record, id)).is_leaf:
            rules[id] = _leaf_rule(node, path, positive, words)
        elif empty := reachable_empty(node):
            rules[id] = _empty_rule(node, path, empty, words)
    order, notes = list(rules), [words.text("text_rules.figures", **forms)]
    if record.split_count and not in_diagram_order:
        outcome = main_outcome(record)
        telling = outcome.telling if outcome else class_information(record)
        order.sort(key=lambda id: (record.nodes.attribute[id] >= 0, -telling[id]))
        if positive:
            notes.append(words.text("text_rules.lift_note", label=positive.name))
        notes.append(words.text("text_rules.order"))
    if record.settings.class_costs:
        notes.append(words.text("text_rules.cheapest"))
    if record.split_count:
        missing = "missing" if record.settings.share_missing else "missing_one_way"
        unseen = "unseen_imported" if record.source and (record.source.unseen_child >= 0).any() else "unseen"
        notes += [words.text(f"text_rules.{unseen}", **forms), words.text(f"rules.notes.{missing}")]
    notes += map(str, import_sentences(record, words))
    return "".join(f"{safe(line)}\n" for line in [*(rules[id] for id in order), "", *notes])


def _leaf_rule(node: Node, path: Path, positive: _Positive | None, words: Words) -> str:
    record, rule = node.record, rule_from(node, [text for _, text in path.values()], words)
    shares = words.text(
        "text_rules.shares",
        support=percent(rule.support),
        confidence=percent(rule.confidence),
        spread=spread_text(node) if record.schema.is_regression else "",
        **forms_of(record),
    )
    if rule.unweighted_confidence is not None:
        shares += words.text("text_rules.unweighted", confidence=percent(rule.unweighted_confidence))
    if positive:
        rate = float(node.counts[positive.label]) / (node.rows or 1)
        lift = fixed(rate / positive.overall_rate, 2)
        shares += words.text("text_rules.lift", label=positive.name, rate=percent(rate), lift=lift)
    return words.text(
        "text_rules.rule" if path else "text_rules.only_rule",
        premise=rule.premise,
        target=record.schema.target.name,
        label=rule.prediction,
        node=node.id,
        rows=node_size(node, words),
        shares=shares,
    )


def _empty_rule(node: Node, path: Path, empty: list[str], words: Words) -> str:
    column = node.column
    if len(empty) > MOST_EMPTY:
        last = words.text("rules.any_other", attribute=column.name)
    else:
        last = condition_text(Condition(column, tuple(map(column.categories.index, empty))))
    conditions = [*(text for name, (_, text) in path.items() if name != column.name), last]
    if len(empty) > MOST_EMPTY and column.name in path:
        conditions.insert(-1, path[column.name][1])
    return words.text(
        "text_rules.empty",
        premise=premise_text(conditions, words),
        target=node.record.schema.target.name,
        label=prediction_text(node),
        node=node.id,
        regression=node.record.schema.is_regression,
    )
