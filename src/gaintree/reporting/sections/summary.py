"""Page one: the answer, the key figures, and what a reader should know before trusting them."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

import numpy as np

from gaintree.model.measures import majority
from gaintree.model.nodes import Node
from gaintree.model.settings import TIE
from gaintree.model.study import Accuracy, Evaluation, Finding, WhatIf
from gaintree.reporting.parts import shorten
from gaintree.reporting.scope import Scope
from gaintree.wording.condition_text import condition_text
from gaintree.wording.finding_text import finding_words
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import algorithm_name, quoted
from gaintree.wording.phrases import Phrase, code, concat, node_ref
from gaintree.wording.verdicts import stop_reason

NODES_OF_A_FINDING = 4
TELLING_SHARE = 0.25
"""A leaf under the root with this share of the rows is worth a sentence."""


@dataclass(frozen=True)
class KeyFigure:
    value: str
    label: str
    main: bool = False


@dataclass(frozen=True)
class Callout:
    kind: Literal["finding", "advice"]
    heading: str
    body: Phrase


@dataclass(frozen=True, kw_only=True)
class Summary:
    title: str
    author: str | None
    facts: list[str]
    lede: Phrase
    figures: list[KeyFigure]
    callouts: list[Callout]


def summary(scope: Scope) -> Summary:
    record, study = scope.record, scope.study
    assert study
    evaluation = study.evaluation
    callouts = [_dictated(scope, study.what_if)] if study.what_if else []
    callouts += findings(scope)[: scope.opening_findings]
    if evaluation and evaluation.alternative and evaluation.alternative.verdict:
        callouts.append(_advice(scope, evaluation))
    figures = [
        KeyFigure(weight(count), scope.text(f"summary.{key}", count=count))
        for key, count in (
            ("splits", record.split_count),
            ("leaves", record.leaf_count),
            ("depth", record.depth),
        )
    ]
    if evaluation:
        figures += [
            KeyFigure(percent(evaluation.accuracy.value), scope.text(f"summary.{evaluation.method}"), True),
            KeyFigure(percent(evaluation.baseline), scope.text("summary.baseline")),
            KeyFigure(percent(evaluation.training_accuracy), scope.text("summary.training")),
        ]
    return Summary(
        title=title(scope),
        author=scope.options.author,
        facts=_facts(scope),
        lede=scope.sentences([_first_split(scope), _telling_leaf(scope), _accuracy(scope, evaluation)]),
        figures=figures,
        callouts=callouts,
    )


def table_stem(scope: Scope) -> str:
    return PurePath((scope.record.provenance.name or "").removesuffix(".gz")).stem


def title(scope: Scope) -> str:
    if stem := table_stem(scope).replace("_", " ").strip():
        return scope.options.title or stem[0].upper() + stem[1:]
    return scope.options.title or scope.text("summary.title", target=scope.record.schema.target.name)


def _facts(scope: Scope) -> list[str]:
    record, settings = scope.record, scope.record.settings
    algorithm = algorithm_name(record, scope.words)
    criterion = scope.text(f"summary.criterion.{settings.criterion}")
    facts = [
        record.provenance.name,
        scope.count("rows", record.provenance.rows),
        scope.text("summary.attributes", count=weight(len(record.schema.attributes))),
        scope.text("summary.classes", count=weight(len(record.schema.classes))),
        scope.text("summary.algorithm", algorithm=algorithm, criterion=criterion),
        scope.words.text(f"verdicts.pruning.{settings.prune}") if record.ledger else None,
    ]
    return [fact for fact in facts if fact]


def _first_split(scope: Scope) -> Phrase:
    root, words = Node(scope.record, 0), scope.words
    target = quoted(scope.record.schema.target.name, words)
    if root.is_leaf:
        answer = scope.phrase("answer.leaf", target=target, label=quoted(root.prediction, words))
        return scope.sentences([answer, stop_reason(root, words)])
    impurity, winner = scope.record.criterion.impurity, root.winner
    decrease = getattr(winner, impurity.decrease_field)
    rivals = [getattr(each, impurity.decrease_field) for each in root.candidates if not each.chosen]
    case = "tells_most" if all(rival < decrease - TIE for rival in rivals) else "first"
    return scope.phrase(
        "answer.no_gain" if decrease <= TIE else f"answer.{case}.{impurity.name}",
        weighted=scope.record.schema.weighted,
        attribute=quoted(winner.name, words),
        target=target,
        decrease=fixed(decrease, 3 if min(decrease, winner.score) >= 0.001 else 6),
        impurity=fixed(root.impurity),
    )


def _telling_leaf(scope: Scope) -> Phrase | None:
    """Said of the rows whose value is known, and only of a tree that was grown on them all."""
    root, ledger = Node(scope.record, 0), scope.record.ledger
    if root.is_leaf or (ledger and ledger.held_out):
        return None
    ends = [
        branch for branch, child in zip(root.winner.branches, root.children, strict=False) if child.is_leaf
    ]
    branch = max(ends, key=lambda each: each.rows, default=None)
    if not branch or branch.rows < max(TELLING_SHARE * root.rows, 2):
        return None
    return scope.phrase(
        "answer.pure" if np.count_nonzero(branch.counts) == 1 else "answer.mostly",
        rows=scope.count("rows", branch.rows),
        condition=shorten(condition_text(branch.condition), 45),
        label=quoted(scope.classes[int(majority(branch.counts))].name, scope.words),
        share=percent(branch.counts.max() / branch.rows, 0),
    )


def _interval(scope: Scope, accuracy: Accuracy) -> str:
    return scope.text("interval", low=percent(accuracy.low), high=percent(accuracy.high))


def _accuracy(scope: Scope, evaluation: Evaluation | None) -> Phrase:
    if not evaluation:
        return scope.phrase("answer.unmeasured")
    accuracy, baseline = evaluation.accuracy, evaluation.baseline
    key = "better" if accuracy.low > baseline else "worse" if accuracy.high < baseline - TIE else "unclear"
    return scope.phrase(
        f"answer.{key if scope.record.split_count else 'plain'}",
        accuracy=percent(accuracy.value),
        interval=_interval(scope, accuracy),
        baseline=percent(baseline),
        label=quoted(Node(scope.record, 0).prediction, scope.words),
    )


def findings(scope: Scope) -> list[Callout]:
    """That a tree does no better than the majority class is left to the opening paragraph."""
    assert scope.study
    return [_callout(scope, each) for each in scope.study.findings if each.kind != "no_skill"]


def _callout(scope: Scope, finding: Finding) -> Callout:
    heading, body = finding_words(finding, scope.words)
    named = {span.text for span in body if span.role == "node"}
    others = [node_ref(node) for node in finding.nodes[:NODES_OF_A_FINDING] if f"#{node}" not in named]
    see = scope.phrase("see", nodes=scope.words.listing(others, "comma")) if others else None
    return Callout("finding", heading, scope.sentences([body, see]))


def _advice(scope: Scope, evaluation: Evaluation) -> Callout:
    """How pruned C4.5 compares."""
    other = evaluation.alternative
    assert other
    body = scope.phrase(
        "alternative.body",
        leaves=scope.count("leaves", other.leaves),
        own_leaves=weight(scope.record.leaf_count),
        accuracy=percent(other.accuracy.value),
        own_accuracy=percent(evaluation.accuracy.value),
        option=code("--algorithm c45"),
    )
    return Callout("advice", scope.text(f"alternative.{other.verdict}"), body)


def _dictated(scope: Scope, free: WhatIf) -> Callout:
    ids = scope.record.forced_splits
    evaluation = scope.study and scope.study.evaluation
    nodes = concat(scope.words.listing(map(node_ref, ids[:8]), "comma"), "…" * (len(ids) > 8))
    sentences = [
        scope.phrase(
            "dictated.body",
            nodes=nodes,
            option=code("--force"),
            leaves=scope.count("leaves", free.leaves),
            own_leaves=weight(scope.record.leaf_count),
            changed=percent(free.changed),
        )
    ]
    if evaluation and free.accuracy:
        own, other = percent(evaluation.accuracy.value), percent(free.accuracy.value)
        sentences.append(scope.phrase("dictated.accuracy", own=own, other=other))
    return Callout("finding", scope.text("dictated.heading", count=len(ids)), scope.sentences(sentences))
