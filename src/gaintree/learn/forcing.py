"""Reads `--force NODE=ATTRIBUTE`. A node's id is the one that it has once the lower ids are forced."""

import re
from dataclasses import replace
from itertools import pairwise

from gaintree.errors import GaintreeError, suggestion
from gaintree.learn.grow.dictated import DictatedSplit
from gaintree.learn.learner import Learner
from gaintree.model.nodes import Node
from gaintree.model.record import Stop


def with_forced_splits(learner: Learner) -> Learner:
    dictated_split = DictatedSplit()
    for id, attribute in sorted(_forced_attributes(learner).items()):
        record = replace(learner, dictated_split=dictated_split).fit_rows(
            learner.training.weights, audit=True
        )
        if id >= len(record):
            remedy = (
                " They are those of the pruned tree." if record.ledger and record.ledger.pruned.any() else ""
            )
            raise GaintreeError(
                f"--force: there is no node {id}; the ids run from 0 to {len(record) - 1}.{remedy}"
            )
        node = Node(record, id)
        if node.stop in (Stop.PURE, Stop.NEARLY_PURE):
            raise GaintreeError(f"--force: node {id} holds one class, so there is nothing to split.")
        place = dictated_split
        for parent, child in pairwise(node.lineage):
            key = int(record.nodes.attribute[parent]), int(record.nodes.branch[child])
            place = place.children.setdefault(key, DictatedSplit())
        place.attribute = attribute
        learner = replace(learner, dictated_split=dictated_split)
        if not node.candidates and not node.excluded:  # A limit stopped it before it was scored.
            node = Node(learner.fit_rows(learner.training.weights, audit=True), id)
        node.candidate(record.schema.names[attribute])  # Raises if the attribute cannot split this node.
    return learner


def _forced_attributes(learner: Learner) -> dict[int, int]:
    names = learner.training.dataset.schema.names
    dictated: dict[int, int] = {}
    for item in learner.settings.force:
        for order in (
            [item] if item.partition("=")[2] in names else re.split(r"[,，、](?=\s*#?\d+\s*=)", item)
        ):
            if not (match := re.fullmatch(r"\s*#?(\d+)\s*=(.+)", order, re.DOTALL)):
                raise GaintreeError(f"--force cannot be {order!r}. Write NODE=ATTRIBUTE, as in 0={names[0]}.")
            node, name = int(match[1]), match[2].strip()
            if name not in names:
                raise GaintreeError(f"--force: there is no attribute {name!r}. {suggestion(name, names)}")
            if dictated.setdefault(node, names.index(name)) != names.index(name):
                raise GaintreeError(f"--force names node {node} twice. Keep one.")
    return dictated
