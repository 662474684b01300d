"""Why a split was chosen, why a leaf stopped, and why an attribute could not win."""

import re

from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Record, Standing, Stop
from gaintree.model.settings import TIE
from gaintree.wording.amounts import min_rows_text
from gaintree.wording.formatting import weight
from gaintree.wording.naming import candidate_name, quoted, some_names
from gaintree.wording.phrases import Phrase, code, concat, joined, node_ref
from gaintree.wording.prediction_text import prediction_text
from gaintree.wording.scores import MEASURES, compared_by, measure_text, score_measure, verdict_places
from gaintree.wording.words import Words, forms_of


def measure_name(record: Record, words: Words) -> str:
    """The name of the candidates' `score`."""
    return words.text(f"verdicts.measure.{score_measure(record)}")


def criterion_name(record: Record, words: Words) -> str:
    """What the tree was grown by, as textbooks name it."""
    return words.text(f"verdicts.measure.{record.criterion.stated_as or score_measure(record)}")


def default_tree_sentence(record: Record, words: Words) -> Phrase | None:
    """What was done because no option shaped the tree, and how to get the whole tree if it was pruned."""
    settings, regression = record.settings, record.schema.is_regression
    if settings.default is None:
        return None
    done = words.phrase(
        f"verdicts.default.{settings.default}",
        regression=regression,
        option=code("--prune none" if regression else "--algorithm id3"),
    )
    if Stop.MAX_LEAVES not in record.nodes.stop:
        return done
    leaves = words.text("common.leaves", count=weight(record.leaf_count))
    limited = words.phrase("verdicts.default.limited", leaves=leaves, option=code("--max-leaves"))
    return words.sentences([done, limited])


def verdict(node: Node, words: Words) -> Phrase:
    """Which attribute was chosen and why, and which came next."""
    if node.is_leaf:
        return stop_reason(node, words)
    winner, rival = node.winner, node.runner_up
    measure, places = compared_by(node), verdict_places(node)
    score, rival_score = (
        measure_text(node, measure, MEASURES[measure](each), places) for each in (winner, rival or winner)
    )
    tied = [each.name for each in node.tied_with]
    fields = {
        "winner": words.phrase("verdicts.name", name=candidate_name(winner)),
        "measure": words.text(f"verdicts.measure.{measure}"),
        "best": words.text("verdicts.lowest" if measure == "gini_index" else "verdicts.highest"),
        "score": score,
        "rival": quoted(rival.name, words) if rival else "",
        "rival_score": rival_score,
        "tied": some_names(tied, words),
        "option": code("--force" if node.forced else "--tie-order"),
        "origin": node.record.origin,
    }
    case = _dictated_case(node) if node.dictated else node.reason.name.lower()
    return words.sentences([words.phrase(f"verdicts.won.{case}", **fields), *_remarks(node, words)])


def _dictated_case(node: Node) -> str:
    rival = node.runner_up
    if _has_forced_threshold(node):
        return "forced.threshold" if rival else "forced.threshold_alone"
    if rival and rival.score > node.winner.score + TIE:
        outcome = "behind"
    elif node.winner.standing != Standing.ELIGIBLE:
        outcome = "barred"
    elif node.tied_with:
        outcome = "tied"
    else:
        outcome = "ahead" if rival else "alone"
    return f"{'forced' if node.forced else 'imported'}.{outcome}"


def _has_forced_threshold(node: Node) -> bool:
    """Its score is then that of the threshold, and says nothing about the attribute's best one."""
    if not node.forced or node.threshold is None:
        return False
    entry = rf"(^|[,，、])\s*#?0*{node.id}\s*=\s*{re.escape(node.column.name)}\s*(<=|≤)"
    return any(re.search(entry, each) for each in node.record.settings.force)


def _remarks(node: Node, words: Words) -> list[Phrase]:
    winner, remarks = node.winner, []
    if winner.tied_cuts and not node.record.settings.imported and not _has_forced_threshold(node):
        remarks.append(
            words.phrase(
                "verdicts.tied_thresholds", count=winner.tied_cuts, attribute=quoted(winner.name, words)
            )
        )
    if winner.score <= TIE and not node.dictated:
        remarks.append(words.phrase("verdicts.zero_gain"))
    barred = [each for each in node.ranked if not each.chosen and each.standing != Standing.ELIGIBLE]
    best = max(barred, key=lambda each: each.score, default=None)
    if best and best.score >= winner.score - TIE:
        key = "barred_higher" if best.score > winner.score + TIE else "barred_equal"
        why = disqualification(best, words)
        remarks.append(words.phrase(f"verdicts.{key}", rival=quoted(best.name, words), why=why))
    return remarks


def stop_reason(node: Node, words: Words, count: int = 1) -> Phrase:
    """Why a leaf was not split, as a sentence about it or about `count` leaves with its reason."""
    settings = node.record.settings
    return words.phrase(
        f"verdicts.stop.{node.stop.name.lower()}",
        **forms_of(node.record),
        count=count,
        max_leaves=settings.max_leaves,
        measure=measure_name(node.record, words),
        max_depth=settings.max_depth,
        min_rows=min_rows_text(node.record, words),
        min_gain=f"{settings.min_gain:g}",
        option=code(f"--{node.stop.name.lower().replace('_', '-')}"),
        method=words.text(f"verdicts.pruning.{settings.prune}"),
        origin=node.record.origin,
    )


def disqualification(candidate: Candidate, words: Words) -> Phrase | None:
    """The rule that barred a candidate, as a clause."""
    if candidate.standing == Standing.ELIGIBLE:
        return None
    key, settings = candidate.standing.name.lower(), candidate.record.settings
    if candidate.standing == Standing.NO_GAIN and candidate.gain > TIE:
        key = "penalty" if settings.c45_rules else "price"
    elif candidate.standing == Standing.TOO_FEW_ROWS and settings.c45_rules and candidate.column.ordered:
        key = "thin_side"
    return words.phrase(f"verdicts.barred.{key}", rows=min_rows_text(candidate.record, words))


def exclusions(node: Node, words: Words) -> Phrase | None:
    """Which attributes were no candidates, and why."""
    groups: dict[str, list[str]] = {"used": [], "single_value": [], "all_missing": []}
    used_at = []
    for each in sorted(node.excluded, key=lambda each: each.used_at or 0):
        if each.used_at is not None and each.standing == Standing.SINGLE_VALUE:
            used_at.append(each.used_at)
            groups["used"].append(each.column.name)
        else:
            groups[each.standing.name.lower()].append(each.column.name)
    places = words.listing(map(node_ref, used_at[:6]), "comma")
    places = concat(places, "…" if len(used_at) > 6 else "")
    clauses = [
        words.phrase(
            f"verdicts.excluded.{key}", names=some_names(names, words, 6), count=len(names), at=places
        )
        for key, names in groups.items()
        if names
    ]
    if not clauses:
        return None
    return words.phrase(
        "verdicts.excluded.sentence", clauses=joined(clauses, words.text("verdicts.semicolon"))
    )


def reachable_empty(node: Node) -> list[str]:
    """The empty branches, without the categories that a split higher up sends elsewhere."""
    empty = node.empty
    if empty and node.record.settings.subsets:
        for condition in reversed(node.path):
            if condition.column is node.column:
                allowed = set(condition.categories)
                return [category for category in empty if category in allowed]
    return empty


def empty_branches(node: Node, words: Words) -> Phrase | None:
    if not (empty := reachable_empty(node)):
        return None
    return words.phrase(
        "verdicts.empty",
        count=len(empty),
        attribute=quoted(node.column.name, words),
        values=some_names(empty, words, 6),
        label=quoted(prediction_text(node), words),
        **forms_of(node.record),
    )
