"""A node in a line of text: the path to it, and the rows that it holds."""

from collections.abc import Sequence

import numpy as np

from gaintree.model.arrays import Floats
from gaintree.model.nodes import Node
from gaintree.wording.amounts import node_size, rows_text
from gaintree.wording.condition_text import condition_texts
from gaintree.wording.formatting import weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase
from gaintree.wording.prediction_text import mean_text, prediction_text, spread_text
from gaintree.wording.rule_text import premise_text
from gaintree.wording.scores import impurity_text
from gaintree.wording.verdicts import verdict
from gaintree.wording.words import Words, forms_of

MOST_CLASSES = 4


def class_counts(counts: Floats, classes: Sequence[str], words: Words, every: bool = False) -> str:
    """In class order. Where there are many classes, only the largest few."""
    present = np.flatnonzero(counts)
    shown = present
    if len(present) > MOST_CLASSES + 1 and not every:
        shown = np.sort(present[np.argsort(-counts[present], kind="stable")[:MOST_CLASSES]])
    parts = [f"{classes[label]}: {weight(counts[label])}" for label in shown.tolist()]
    if len(shown) < len(present):
        parts.append(words.text("audit.more_classes", count=len(present) - len(shown)))
    return str(words.listing(parts, "comma"))


def path_text(node: Node, words: Words) -> str:
    return premise_text(condition_texts(node.path), words) if node.id else words.text("audit.all_rows")


def node_facts(node: Node, words: Words, every_class: bool = False) -> str:
    """As in "14 rows (no: 5, yes: 9) · entropy 0.940". A weighted node has its real rows and its weights."""
    record, facts = node.record, []

    def with_classes(size: str, counts: Floats) -> str:
        classes = class_counts(counts, record.schema.classes, words, every_class)
        return words.text("audit.size_and_classes", size=size, classes=classes)

    if record.schema.is_regression:
        mean = words.text("audit.mean", value=mean_text(node, node.mean), spread=spread_text(node))
        facts += [node_size(node, words), mean]
    elif record.schema.weighted:
        if (real := node.unweighted_counts) is not None:
            facts.append(with_classes(rows_text(real.sum(), words), real))
        facts.append(with_classes(words.text("common.weight", weight=weight(node.rows)), node.counts))
    else:
        facts.append(with_classes(rows_text(node.rows, words), node.counts))
    facts.append(words.text(f"audit.{record.criterion.impurity.name}", value=impurity_text(node)))
    return " · ".join(facts)


def node_verdict(node: Node, words: Words) -> Phrase:
    """Why a split was chosen, or what a leaf predicts and why it is a leaf."""
    why = verdict(node, words)
    if not node.is_leaf:
        return why
    return words.phrase(
        "audit.leaf", label=quoted(prediction_text(node), words), why=why, **forms_of(node.record)
    )
