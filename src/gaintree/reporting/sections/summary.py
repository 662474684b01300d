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
from gaintree.reporting.report_context import ReportContext
from gaintree.wording.amounts import amount_text
from gaintree.wording.condition_text import condition_text
from gaintree.wording.finding_text import finding_words
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import algorithm_name, quoted
from gaintree.wording.phrases import Phrase, code, concat, node_ref
from gaintree.wording.verdicts import stop_reason
from gaintree.wording.weight_text import evaluation_is_weighted, unweighted_accuracy, weight_sentences

FINDINGS_ON_PAGE_ONE = 4
NODES_OF_A_FINDING = 4
LARGE_LEAF_SHARE = 0.25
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
    """The opening paragraph."""
    figures: list[KeyFigure]
    callouts: list[Callout]


def summary(context: ReportContext) -> Summary:
    record, study = context.record, context.study
    assert study
    evaluation = study.evaluation
    callouts = [_dictated(context, study.what_if)] if study.what_if else []
    # The other findings follow the evaluation, if there is one.
    callouts += findings(context)[: FINDINGS_ON_PAGE_ONE if evaluation else None]
    if evaluation and evaluation.alternative and evaluation.alternative.verdict:
        callouts.append(_advice(context, evaluation))
    figures = [
        KeyFigure(weight(count), context.text(f"summary.{key}", count=count))
        for key, count in (
            ("splits", record.split_count),
            ("leaves", record.leaf_count),
            ("depth", record.depth),
        )
    ]
    if evaluation:
        weighted = evaluation_is_weighted(evaluation, record.schema)
        how = context.text(f"summary.{evaluation.method}", weighted=weighted)
        figures += [
            KeyFigure(percent(evaluation.accuracy.value), how, main=True),
            KeyFigure(percent(evaluation.baseline), context.text("summary.baseline", weighted=weighted)),
            KeyFigure(percent(evaluation.training_accuracy), context.text("summary.training")),
        ]
    sentences = [
        *weight_sentences(record.schema, context.words),
        _first_split(context),
        _large_leaf(context),
        _accuracy(context, evaluation),
        unweighted_accuracy(evaluation, record.schema, context.words) if evaluation else None,
    ]
    return Summary(
        title=title(context),
        author=context.options.author,
        facts=_facts(context),
        lede=context.words.sentences(sentences),
        figures=figures,
        callouts=callouts,
    )


def table_stem(context: ReportContext) -> str:
    return PurePath((context.record.provenance.name or "").removesuffix(".gz")).stem


def title(context: ReportContext) -> str:
    if stem := table_stem(context).replace("_", " ").strip():
        return context.options.title or stem[0].upper() + stem[1:]
    return context.options.title or context.text("summary.title", target=context.record.schema.target.name)


def _facts(context: ReportContext) -> list[str]:
    record, settings = context.record, context.record.settings
    algorithm = algorithm_name(record, context.words)
    criterion = context.text(f"summary.criterion.{settings.criterion}")
    facts = [
        record.provenance.name,
        context.count("rows", record.provenance.rows),
        context.text("summary.attributes", count=weight(len(record.schema.attributes))),
        context.text("summary.classes", count=weight(len(record.schema.classes))),
        context.text("summary.algorithm", algorithm=algorithm, criterion=criterion),
        context.words.text(f"verdicts.pruning.{settings.prune}") if record.ledger else None,
    ]
    return [fact for fact in facts if fact]


def _first_split(context: ReportContext) -> Phrase:
    root, words = Node(context.record, 0), context.words
    target = quoted(context.record.schema.target.name, words)
    if root.is_leaf:
        answer = context.phrase("answer.leaf", target=target, label=quoted(root.prediction, words))
        return context.words.sentences([answer, stop_reason(root, words)])
    impurity, winner = context.record.criterion.impurity, root.winner
    decrease = getattr(winner, impurity.decrease_field)
    rivals = [getattr(each, impurity.decrease_field) for each in root.candidates if not each.chosen]
    case = "tells_most" if all(rival < decrease - TIE for rival in rivals) else "first"
    return context.phrase(
        "answer.no_gain" if decrease <= TIE else f"answer.{case}.{impurity.name}",
        attribute=quoted(winner.name, words),
        target=target,
        decrease=fixed(decrease, 3 if min(decrease, winner.score) >= 0.001 else 6),
        impurity=fixed(root.impurity),
    )


def _large_leaf(context: ReportContext) -> Phrase | None:
    """A sentence about the largest leaf under the root, which a reader can check against the table.

    So it counts only rows that have a value, and is left out if some rows were held out for pruning.
    """
    root, ledger = Node(context.record, 0), context.record.ledger
    if root.is_leaf or (ledger and ledger.held_out):
        return None
    pairs = zip(root.winner.branches, root.children, strict=False)
    leaves = [(branch, child) for branch, child in pairs if child.is_leaf]
    if not leaves:
        return None
    branch, leaf = max(leaves, key=lambda pair: pair[0].rows)
    if branch.rows < max(LARGE_LEAF_SHARE * root.rows, 2 * context.record.schema.row_weight):
        return None
    # The leaf's real rows are those of the branch only if no row lacks a value.
    real = leaf.unweighted_counts if root.winner.known == 1 else None
    label = int(majority(branch.counts))
    if np.count_nonzero(branch.counts) == 1:
        key = "pure"
    elif real is None:
        key = "mostly"
    else:
        key = "mostly_by_weight"
    return context.phrase(
        f"answer.{key}",
        rows=amount_text(
            branch.rows, context.record.schema.weighted, context.words, None if real is None else real.sum()
        ),
        condition=shorten(condition_text(branch.condition), 45),
        label=quoted(context.classes[label].name, context.words),
        share=percent(branch.counts[label] / branch.rows, 0),
        real_share="" if real is None else percent(real[label] / real.sum(), 0),
    )


def _comparison(accuracy: Accuracy, baseline: float) -> str:
    """The key of the sentence that compares the tree with always naming the majority class."""
    if accuracy.low > baseline:
        return "better"
    if accuracy.high < baseline - TIE:
        return "worse"
    if abs(accuracy.value - baseline) <= TIE:
        return "equal"
    return "slightly_better" if accuracy.value > baseline else "slightly_worse"


def _accuracy(context: ReportContext, evaluation: Evaluation | None) -> Phrase:
    if not evaluation:
        return context.phrase("answer.unmeasured")
    accuracy, baseline = evaluation.accuracy, evaluation.baseline
    weighted = evaluation_is_weighted(evaluation, context.record.schema)
    return context.phrase(
        f"answer.{_comparison(accuracy, baseline) if context.record.split_count else 'single_leaf'}",
        where=context.text(
            "answer.on_validation" if evaluation.method == "validation" else "answer.on_unseen"
        ),
        result=context.text("answer.result", weighted=weighted, accuracy=percent(accuracy.value)),
        interval=context.text("interval", low=percent(accuracy.low), high=percent(accuracy.high)),
        baseline=percent(baseline),
        label=quoted(Node(context.record, 0).prediction, context.words),
    )


def findings(context: ReportContext) -> list[Callout]:
    """All but "no_skill", because the opening paragraph already compares the tree with the majority class."""
    assert context.study
    return [_callout(context, each) for each in context.study.findings if each.kind != "no_skill"]


def _callout(context: ReportContext, finding: Finding) -> Callout:
    heading, body = finding_words(finding, context.words, context.record.schema)
    named = {span.text for span in body if span.role == "node"}
    others = [node_ref(node) for node in finding.nodes[:NODES_OF_A_FINDING] if f"#{node}" not in named]
    see = context.phrase("see", nodes=context.words.listing(others, "comma")) if others else None
    return Callout("finding", heading, context.words.sentences([body, see]))


def _advice(context: ReportContext, evaluation: Evaluation) -> Callout:
    """How pruned C4.5 compares."""
    other = evaluation.alternative
    assert other
    body = context.phrase(
        "alternative.body",
        weighted=evaluation_is_weighted(evaluation, context.record.schema),
        leaves=context.count("leaves", other.leaves),
        own_leaves=weight(context.record.leaf_count),
        accuracy=percent(other.accuracy.value),
        own_accuracy=percent(evaluation.accuracy.value),
        option=code("--algorithm c45"),
    )
    return Callout("advice", context.text(f"alternative.{other.verdict}"), body)


def _dictated(context: ReportContext, free: WhatIf) -> Callout:
    ids = context.record.forced_splits
    evaluation = context.study and context.study.evaluation
    nodes = concat(context.words.listing(map(node_ref, ids[:8]), "comma"), "…" if len(ids) > 8 else "")
    sentences = [
        context.phrase(
            "dictated.body",
            nodes=nodes,
            option=code("--force"),
            leaves=context.count("leaves", free.leaves),
            own_leaves=weight(context.record.leaf_count),
            changed=context.words.text(
                "common.share_of_rows", weighted=context.record.schema.weighted, share=percent(free.changed)
            ),
        )
    ]
    if evaluation and free.accuracy:
        weighted = evaluation_is_weighted(evaluation, context.record.schema)
        own, other = percent(evaluation.accuracy.value), percent(free.accuracy.value)
        sentences.append(context.phrase("dictated.accuracy", weighted=weighted, own=own, other=other))
    return Callout(
        "finding", context.text("dictated.heading", count=len(ids)), context.words.sentences(sentences)
    )
