"""The parts of the method that this report used, from Markdown prose."""

from gaintree.model.record import Stop
from gaintree.model.study import Evaluation
from gaintree.reporting.report_context import ReportContext


def method_facts(context: ReportContext) -> dict[str, object]:
    """The variables of prose/<lang>/method.md. None of them holds the user's text."""
    record, study = context.record, context.study
    assert study
    attributes, evaluation = record.schema.attributes, study.evaluation
    stabilities = [each.stability for each in study.splits.values() if each.stability]
    return {
        "criterion": record.criterion_key,
        "must_pay": record.settings.default == "noisy" and record.settings.criterion == "gain",
        "regression": record.schema.is_regression,
        "costs": bool(record.settings.class_costs),
        "max_leaves": record.settings.max_leaves,
        "groups": not context.is_textbook and bool(record.split_count),
        "ranking": not context.is_textbook
        and isinstance(evaluation, Evaluation)
        and evaluation.auc is not None,
        "psi": not context.is_textbook and bool(evaluation and evaluation.test_table),
        "decrease": context.words.text(f"verdicts.measure.{record.criterion.impurity.decrease_measure}"),
        "needs_average_gain": record.criterion.needs_average_gain,
        "c45": record.settings.c45_rules,
        "subsets": record.settings.subsets,
        "foreign": record.settings.imported,
        "categories": any(not column.ordered for column in attributes),
        "numbers": any(column.ordered for column in attributes),
        "cut": bool(record.provenance.counted and record.provenance.counted.cuts),
        "missing": any(profile.missing for profile in study.profiles),
        "weighted": bool(record.schema.weight) or record.schema.weighted,
        "relative_weights": record.schema.weighted,
        "scores_missing": record.settings.score_missing,
        "shares_missing": record.settings.share_missing,
        "tested_by_gain": any(each.criterion != record.settings.criterion for each in stabilities),
        "limits": bool(record.settings.min_rows or record.settings.min_gain)
        or record.settings.max_depth is not None,
        "slivers": bool((record.nodes.stop == Stop.NEARLY_PURE).any()),
        "tie_order": bool(record.settings.tie_order),
        "prune": record.ledger.method if record.ledger else "none",
        "evaluation": evaluation.method if evaluation else None,
        "resamples": stabilities[0].resamples if stabilities else 0,
        "sampled": max((each.sample_rows or 0 for each in stabilities), default=0),
    }
