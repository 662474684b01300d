"""Reads --force. A node's id is the one that it has once the lower ids are forced."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isnan

from gaintree.errors import GaintreeError, suggestion
from gaintree.learn.grow.dictated import DictatedSplit
from gaintree.learn.learner import Learner
from gaintree.model.nodes import Node
from gaintree.model.record import Record, Stop
from gaintree.model.schema import Schema
from gaintree.model.settings import Settings
from gaintree.options.declarations import ReadOptions
from gaintree.table.reading import read_against


def with_forced_splits(learner: Learner) -> Learner:
    root, weights = DictatedSplit(), learner.training.weights
    for id, (attribute, threshold) in sorted(
        _forced(learner.settings, learner.training.dataset.schema).items()
    ):
        learner = replace(learner, dictated_split=root)
        node = _node_to_force(learner.fit_rows(weights, audit=True), id)
        place, nodes = root, node.record.nodes
        for parent, child in pairwise(node.lineage):
            key = int(nodes.attribute[parent]), int(nodes.branch[child])
            place = place.children.setdefault(key, DictatedSplit())
        place.attribute, place.threshold = attribute, threshold

        forced = learner.fit_rows(weights, audit=True)
        if len(forced.forced_splits) == len(node.record.forced_splits):
            name = forced.schema.names[attribute]
            cause = "it has fewer than two values there" if threshold is None else "all rows lie on one side"
            raise GaintreeError(f"--force: {name!r} is no candidate at node {id}: {cause}.")
    return learner


def _node_to_force(record: Record, id: int) -> Node:
    if id >= len(record):
        pruned = " They are those of the pruned tree." if record.ledger and record.ledger.pruned.any() else ""
        raise GaintreeError(
            f"--force: there is no node {id}; the ids run from 0 to {len(record) - 1}.{pruned}"
        )
    node = Node(record, id)
    if node.stop in (Stop.PURE, Stop.NEARLY_PURE):
        held = "one value" if record.schema.is_regression else "one class"
        raise GaintreeError(f"--force: node {id} holds {held}, so there is nothing to split.")
    return node


def with_forced_thresholds(
    cuts: Mapping[str, Sequence[float]], settings: Settings, schema: Schema
) -> dict[str, list[float]]:
    """A database that cuts a number into ranges must also cut it wherever a split is forced."""
    forced = [(schema.names[at], cut) for at, cut in _forced(settings, schema).values() if cut is not None]
    return {
        name: sorted({*own, *(cut for each, cut in forced if each == name)}) for name, own in cuts.items()
    }


def _forced(settings: Settings, schema: Schema) -> dict[int, tuple[int, float | None]]:
    """By node, the attribute and perhaps the threshold."""
    forced: dict[int, tuple[int, float | None]] = {}
    for item in settings.force:
        is_one = item.partition("=")[2] in schema.names
        for part in [item] if is_one else re.split(r"[,，、](?=\s*#?\d+\s*=)", item):
            if not (match := re.fullmatch(r"\s*#?(\d+)\s*=(.+)", part, re.DOTALL)):
                raise GaintreeError(
                    f"--force cannot be {part!r}. Write NODE=ATTRIBUTE, as in 0={schema.names[0]}."
                )
            node, split = int(match[1]), _read_split(match[2].strip(), schema)
            if forced.setdefault(node, split) != split:
                raise GaintreeError(f"--force names node {node} twice. Keep one.")
    return forced


def _read_split(text: str, schema: Schema) -> tuple[int, float | None]:
    names = schema.names
    with_threshold = None if text in names else re.fullmatch(r"(.+?)\s*(?:<=|≤)\s*([^<≤]*)", text, re.DOTALL)
    name = with_threshold[1] if with_threshold else text
    if name not in names:
        hint = "Write a threshold with <=." if re.search("[<>≥]", text) else suggestion(name, names)
        raise GaintreeError(f"--force: there is no attribute {name!r}. {hint}")
    at = names.index(name)
    if not with_threshold:
        return at, None
    if not schema.attributes[at].ordered:
        raise GaintreeError(
            f"--force: {name!r} holds categories, so it has no threshold. Give only its name."
        )
    try:
        row = read_against({name: with_threshold[2]}, schema, ReadOptions(), optional=names)
        threshold = float(row.columns[at][0])
    except GaintreeError:
        threshold = float("nan")
    if isnan(threshold):
        raise GaintreeError(
            f"--force: {with_threshold[2]!r} is not a value of {name!r}. Write it as the table does."
        )
    return at, threshold
