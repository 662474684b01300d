"""Page one: the answer, the key figures, and what a reader should know before trusting them."""

from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

import numpy as np

from gaintree.model.measures import majority
from gaintree.model.nodes import Node
from gaintree.model.settings import TIE
from gaintree.model.study import Evaluation, Finding, RegressionEvaluation, WhatIf
from gaintree.reporting.parts import Table, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.reporting.sections.groups_found import Found, found
from gaintree.reporting.sections.shift import shift_warning
from gaintree.reporting.sections.skill import KeyFigure, cost_rule, key_figures, skill_sentences
from gaintree.runtime.locations import is_select
from gaintree.views.outcomes import target_text
from gaintree.views.pruning_table import validation_accuracy
from gaintree.wording.amounts import amount_text
from gaintree.wording.condition_text import condition_text
from gaintree.wording.finding_text import finding_words
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.import_text import import_sentences
from gaintree.wording.naming import algorithm_name, quoted
from gaintree.wording.phrases import Phrase, code, concat, node_ref
from gaintree.wording.verdicts import default_tree_sentence, stop_reason
from gaintree.wording.weight_text import weight_sentences

FINDINGS_ON_PAGE_ONE, FINDINGS_BESIDE_GROUPS = 4, 2
NODES_OF_A_FINDING = 4
LARGE_LEAF_SHARE = 0.25
"""A leaf under the root with this share of the rows is worth a sentence."""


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
    groups: Table | None
    """What the tree found in a real table."""
    figures: list[KeyFigure]
    figures_note: Phrase
    """Which rows the key figures of a real table come from, and how the tree was made."""
    callouts: list[Callout]


def summary(context: ReportContext) -> Summary:
    record, study, words = context.record, context.study, context.words
    assert study
    callouts = [_dictated(context, study.what_if)] if study.what_if else []
    if imported := import_sentences(record, words):
        callouts.append(Callout("advice", context.text("summary.imported"), words.sentences(imported)))
    if costs := cost_rule(context):
        callouts.append(Callout("advice", context.text("costs.heading"), costs))
    if warning := shift_warning(context):
        callouts.append(Callout("finding", context.text("shift.heading"), warning))
    callouts += findings(context)[0]
    if context.is_textbook or not record.split_count:
        answer = Found([_first_split(context), _large_leaf(context), _pruning_gain(context)])
    else:
        answer = found(context)
    sentences = [*weight_sentences(record.schema, words), *answer.sentences, *skill_sentences(context)]
    notes: list[Phrase | None] = []
    if study.evaluation and not context.is_textbook:
        method = study.evaluation.method
        notes.append(context.phrase(f"figures.source.{method}", weighted=context.evaluation_is_weighted))
    if not (context.is_textbook or context.is_handout):
        notes.append(default_tree_sentence(record, words))
    return Summary(
        title=title(context),
        author=context.options.author,
        facts=_facts(context),
        lede=words.sentences(sentences),
        groups=answer.table,
        figures=key_figures(context),
        figures_note=words.sentences(notes),
        callouts=callouts,
    )


def table_stem(context: ReportContext) -> str:
    return PurePath((context.record.provenance.name or "").removesuffix(".gz")).stem


def title(context: ReportContext) -> str:
    name = context.query if context.query and not is_select(context.query) else table_stem(context)
    if stem := name.replace("_", " ").strip():
        return context.options.title or stem[0].upper() + stem[1:]
    return context.options.title or context.text("summary.title", target=context.record.schema.target.name)


def _facts(context: ReportContext) -> list[str]:
    record, settings = context.record, context.record.settings
    algorithm = algorithm_name(record, context.words)
    criterion = context.text(f"summary.criterion.{record.criterion_key}")
    facts = [
        record.provenance.name,
        context.count("rows", record.provenance.rows),
        context.text("summary.attributes", count=weight(len(record.schema.attributes))),
        context.text("summary.classes", count=weight(len(context.classes))) if context.classes else None,
        context.text("summary.algorithm", algorithm=algorithm, criterion=criterion),
        context.words.text(f"verdicts.pruning.{settings.prune}") if record.ledger else None,
    ]
    return [fact for fact in facts if fact]


def _first_split(context: ReportContext) -> Phrase:
    root, words = Node(context.record, 0), context.words
    target = quoted(context.record.schema.target.name, words)
    if root.is_leaf:
        label = (
            root.prediction if isinstance(root.prediction, str) else target_text(context.record, root.mean)
        )
        answer = context.phrase("answer.leaf", target=target, label=quoted(label, words))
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


def _pruning_gain(context: ReportContext) -> Phrase | None:
    """What pruning did to the accuracy on the validation rows, which is the figure that books give."""
    ledger, accuracy = context.record.ledger, validation_accuracy(context.record)
    if not ledger or accuracy is None or context.record.schema.weighted:
        return None
    changed = ~ledger.pruned if ledger.method == "pre" else ledger.pruned
    # A change is made only if it raises the accuracy, so the lowest figure is the first.
    before, after = accuracy[:, 0].min(), accuracy[changed, 1].max(initial=accuracy[:, 0].max())
    return context.phrase(
        "answer.pruning.raised" if ledger.method != "pre" and after > before else "answer.pruning.reached",
        rows=context.count("rows", ledger.validation_rows or 0),
        before=percent(before),
        after=percent(after),
    )


def findings(context: ReportContext) -> tuple[list[Callout], list[Callout]]:
    """Those for page one, and those that follow the evaluation.

    The opening paragraph already compares the tree with a constant, so findings that do so are left out.
    """
    assert context.study
    kept = [each for each in context.study.findings if each.kind not in ("no_skill", "no_better_than_mean")]
    callouts = [_callout(context, each) for each in kept]
    if context.is_handout and context.is_textbook:  # Its readers run no commands.
        callouts = [each for each in callouts if all(span.role != "code" for span in each.body)]
    if not context.evaluation:
        return callouts, []
    room = FINDINGS_ON_PAGE_ONE if context.is_textbook else FINDINGS_BESIDE_GROUPS
    return callouts[:room], callouts[room:]


def _callout(context: ReportContext, finding: Finding) -> Callout:
    heading, body = finding_words(finding, context.words, context.record)
    named = {span.text for span in body if span.role == "node"}
    others = [node_ref(node) for node in finding.nodes[:NODES_OF_A_FINDING] if f"#{node}" not in named]
    see = context.phrase("see", nodes=context.words.listing(others, "comma")) if others else None
    return Callout("finding", heading, context.words.sentences([body, see]))


def _dictated(context: ReportContext, free: WhatIf) -> Callout:
    ids = context.record.forced_splits
    evaluation = context.evaluation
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
    if isinstance(evaluation, RegressionEvaluation) and free.rmse is not None:
        own, other = (target_text(context.record, each) for each in (evaluation.rmse, free.rmse))
        sentences.append(context.phrase("dictated.rmse", own=own, other=other))
    if isinstance(evaluation, Evaluation) and free.accuracy:
        weighted = context.evaluation_is_weighted
        own, other = percent(evaluation.accuracy.value), percent(free.accuracy.value)
        sentences.append(context.phrase("dictated.accuracy", weighted=weighted, own=own, other=other))
    return Callout(
        "finding", context.text("dictated.heading", count=len(ids)), context.words.sentences(sentences)
    )
