"""One rule per leaf, and one for each split's empty branches, in the order of the diagram."""

from collections.abc import Iterator

from gaintree.model.conditions import Condition, merge
from gaintree.model.nodes import Node, condition_of
from gaintree.model.record import Record
from gaintree.runtime.control_characters import safe
from gaintree.wording.amounts import node_size
from gaintree.wording.condition_text import condition_text
from gaintree.wording.formatting import percent
from gaintree.wording.rule_text import rule_from
from gaintree.wording.verdicts import reachable_empty
from gaintree.wording.words import Words

MOST_EMPTY = 6

Path = dict[str, tuple[Condition, str]]
"""By column: the merged condition and its text."""


def text_rules(record: Record, words: Words) -> str:
    missing = "missing" if record.settings.share_missing else "missing_one_way"
    lines = [*_rules(record, words), "", words.text("text_rules.figures", weighted=record.schema.weighted)]
    if record.split_count:
        lines += [words.text("rules.notes.unseen"), words.text(f"rules.notes.{missing}")]
    return "".join(f"{safe(line)}\n" for line in lines)


def _rules(record: Record, words: Words) -> Iterator[str]:
    target = record.schema.target.name
    waiting: list[str | tuple[int, Path]] = [(0, {})]
    while waiting:
        if isinstance(item := waiting.pop(), str):
            yield item
            continue
        node, path = Node(record, item[0]), item[1]
        if not node.is_leaf:
            if empty := reachable_empty(node):
                waiting.append(_empty_rule(node, path, empty, words))
            waiting += [
                (child, _extended(path, condition_of(record, child))) for child in node.child_ids[::-1]
            ]
            continue
        rule = rule_from(node, [text for _, text in path.values()], words)
        shares = words.text(
            "text_rules.shares",
            weighted=record.schema.weighted,
            support=percent(rule.support),
            confidence=percent(rule.confidence),
        )
        if rule.unweighted_confidence is not None:
            shares += words.text("text_rules.unweighted", confidence=percent(rule.unweighted_confidence))
        yield words.text(
            "text_rules.rule" if path else "text_rules.only_rule",
            premise=rule.premise,
            target=target,
            label=rule.prediction,
            node=node.id,
            rows=node_size(node, words),
            shares=shares,
        )


def _extended(path: Path, condition: Condition) -> Path:
    name = condition.column.name
    if name in path:
        (condition,) = merge([path[name][0], condition])
    return path | {name: (condition, condition_text(condition))}


def _empty_rule(node: Node, path: Path, empty: list[str], words: Words) -> str:
    column = node.column
    if len(empty) > MOST_EMPTY:
        last = words.text("rules.any_other", attribute=column.name)
    else:
        last = condition_text(Condition(column, tuple(map(column.categories.index, empty))))
    conditions = [*(text for name, (_, text) in path.items() if name != column.name), last]
    if len(empty) > MOST_EMPTY and column.name in path:
        conditions.insert(-1, path[column.name][1])
    premise, target = rule_from(node, conditions, words).premise, node.record.schema.target.name
    return words.text("rules.empty", premise=premise, target=target, label=node.prediction, node=node.id)
