"""The path of one row through a tree, in words that are safe to print in a terminal."""

from functools import lru_cache
from weakref import WeakKeyDictionary

from gaintree.model.arrays import Floats
from gaintree.model.explanation import Explanation, Step, Trail
from gaintree.model.nodes import Node, condition_of
from gaintree.model.record import Record
from gaintree.options.declarations import Language
from gaintree.runtime.control_characters import safe
from gaintree.wording.amounts import node_size
from gaintree.wording.condition_text import branch_text, condition_text
from gaintree.wording.formatting import exact, percent, weight
from gaintree.wording.prediction_text import mean_text, prediction_text
from gaintree.wording.words import Words, forms_of

MOST_TRAILS = 5
MOST_STEPS = 24

_TextCache = dict[tuple[object, ...], str]
_caches: "WeakKeyDictionary[Record, _TextCache]" = WeakKeyDictionary()
"""A table's rows share their steps and leaves, so the words for each are put together once."""


def explanation_text(record: Record, explanation: Explanation, words: Words, one_line: bool = False) -> str:
    """With `one_line`, for a cell beside the prediction, only the paths."""
    trails, cache = explanation.trails, _caches.setdefault(record, {})
    paths = [_path(record, trail, words, cache) for trail in trails[:MOST_TRAILS]]
    if len(trails) > 1:
        paths = [
            words.text("explanations.part", weight=percent(trail.weight), path=path)
            for trail, path in zip(trails, paths, strict=False)
        ]
    if rest := trails[MOST_TRAILS:]:
        share = percent(sum(trail.weight for trail in rest))
        paths.append(words.text("explanations.more_parts", count=len(rest), weight=share))
    if one_line:
        return safe(" | ".join(paths))
    label, probability = explanation.prediction, ""
    if isinstance(label, str):
        probability = percent(explanation.probabilities[label])
    else:
        label = mean_text(Node(record, trails[0].end), label)
    head = words.text(
        "explanations.divided" if len(trails) > 1 else "explanations.whole",
        target=record.schema.target.name,
        label=label,
        probability=probability,
        **forms_of(record),
        count=len(trails),
    )
    return "\n  ".join(map(safe, [head, *paths]))


def _path(record: Record, trail: Trail, words: Words, cache: _TextCache) -> str:
    def step_text(step: Step) -> str:
        if step.how == "unseen":
            return _step(record, step, words)
        # A number differs from row to row, so it is added after the shared text.
        is_number = isinstance(step.value, float)
        key = words.lang, step.node, step.child, step.how, None if is_number else step.value
        text = cache.get(key) or cache.setdefault(key, _step(record, step, words))
        if not isinstance(step.value, float):
            return text
        kind = record.schema.attributes[record.nodes.attribute[step.node]].kind
        return text + _value_note(words.lang).format(value=exact(step.value, kind))

    steps, half = trail.steps, MOST_STEPS // 2
    if len(steps) > MOST_STEPS + 1:
        gap = words.text("explanations.more_steps", count=weight(len(steps) - MOST_STEPS))
        texts = [*map(step_text, steps[:half]), gap, *map(step_text, steps[-half:])]
    else:
        texts = [step_text(step) for step in steps]
    key = words.lang, trail.end
    return " → ".join([*texts, cache.get(key) or cache.setdefault(key, _end(Node(record, trail.end), words))])


@lru_cache
def _value_note(lang: Language) -> str:
    return Words(lang).text("explanations.value", value="{value}")


def _step(record: Record, step: Step, words: Words) -> str:
    name = record.schema.attributes[record.nodes.attribute[step.node]].name
    if step.child is None:
        return words.text(f"explanations.{step.how}", attribute=name, value=step.value)
    condition = condition_of(record, step.child)
    if step.how == "missing":
        branch = branch_text(condition)
        return words.text("explanations.missing", attribute=name, share=percent(step.share), branch=branch)
    return condition_text(condition) if condition.column.ordered else f"{name} = {step.value}"


def _end(node: Node, words: Words) -> str:
    def part_of(key: str, counts: Floats) -> str:
        agreeing, total = weight(counts[node.label]), weight(counts.sum())
        form = "shared_rows" if key == "rows" and "." in agreeing + total else key
        return words.text(f"explanations.{form}", agreeing=agreeing, count=total)

    if node.record.schema.is_regression:
        figures = node_size(node, words)
        if node.prediction == node.mean:  # Another library's leaf may predict something else.
            figures = words.text("explanations.mean", rows=figures)
        return words.text("explanations.end", label=prediction_text(node), node=node.id, figures=figures)
    parts = [part_of("weight" if node.record.schema.weighted else "rows", node.counts)]
    if (real := node.unweighted_counts) is not None:
        parts.append(part_of("rows", real))
    figures = words.text("verdicts.semicolon").join(parts)
    return words.text("explanations.end", label=node.prediction, node=node.id, figures=figures)
