"""Compares a saved study with the one that the tree's table gives now."""

from collections.abc import Iterator
from math import isclose
from typing import Any

import msgspec
from msgspec import structs

from gaintree.analysis.evaluation import EvaluationPlan
from gaintree.analysis.findings.about_table import NO_SKILL_KINDS
from gaintree.analysis.run_study import METHOD_VERSION, STUDIED_SPLITS, study
from gaintree.analysis.verification import TOLERANCE
from gaintree.learn.learner import Learner
from gaintree.model.comparison import Mismatch, StudyPart
from gaintree.model.dataset import Dataset
from gaintree.model.record import Record
from gaintree.model.study import Evaluation, Study


def check_study(
    saved: Study, record: Record, learner: Learner, test: Dataset | None
) -> tuple[Mismatch | None, tuple[StudyPart, ...]]:
    """The first figure that differs, and the parts of the study that cannot be computed again."""
    unchecked = _unchecked(saved, record, test)
    evaluation = None if "evaluation" in unchecked else saved.evaluation
    plan = EvaluationPlan(
        learner,
        test if evaluation and not evaluation.folds else None,
        (evaluation and evaluation.folds) or 0,
        by=evaluation.test_table.by if evaluation and evaluation.test_table else None,
    )
    stabilities = [each.stability for each in saved.splits.values() if each.stability]
    resamples = stabilities[0].resamples if stabilities and "stability" not in unchecked else 0
    every_split = len(saved.splits.keys() - record.forced_splits) > STUDIED_SPLITS
    fresh = study(record, plan, resamples, every_split=every_split)

    if evaluation and isinstance(fresh.evaluation, Evaluation) and saved.method_version != METHOD_VERSION:
        older = [structs.replace(each, gains=(), calibration=()) for each in fresh.evaluation.classes]
        fresh = structs.replace(
            fresh,
            evaluation=structs.replace(fresh.evaluation, classes=tuple(older), method=evaluation.method),
        )
    old, new = (_checked_parts(each, unchecked) for each in (saved, fresh))
    for path, recorded, recomputed in _differences(old, new, ()):
        node = int(path[1]) if path[0] == "splits" and len(path) > 1 else 0
        field = ".".join(["study", *path])
        return Mismatch(node=node, field=field, recorded=str(recorded), recomputed=str(recomputed)), unchecked
    return None, unchecked


def _unchecked(saved: Study, record: Record, test: Dataset | None) -> tuple[StudyPart, ...]:
    parts: list[StudyPart] = []
    is_older = saved.method_version != METHOD_VERSION
    if evaluation := saved.evaluation:
        # Only an imported tree's own library can grow its folds.
        can_repeat = not record.settings.imported if evaluation.folds else test is not None
        if not can_repeat or (is_older and record.schema.weighted):
            parts += ["evaluation", "what_if"] if saved.what_if else ["evaluation"]
    if is_older:
        parts += ["stability", "findings"]
    if any(each.gain is not None for each in record.set_aside):
        parts.append("set_aside")
    return tuple(parts)


def _checked_parts(found: Study, unchecked: tuple[StudyPart, ...]) -> dict[str, Any]:
    parts: dict[str, Any] = msgspec.to_builtins(found, str_keys=True)
    if "evaluation" in unchecked:
        parts["findings"] = [each for each in parts["findings"] if each["kind"] not in NO_SKILL_KINDS]
    if "stability" in unchecked:
        for split in parts["splits"].values():
            del split["stability"]
    if parts["evaluation"]:
        # The file may have been renamed, and no report prints the alternative.
        parts["evaluation"] |= {"test_name": None, "alternative": None}
    return {name: part for name, part in parts.items() if name not in (*unchecked, "method_version")}


def _differences(old: Any, new: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Any, Any]]:
    if old is None:  # The saved study makes no claim here.
        return
    if isinstance(old, list | tuple) and isinstance(new, list | tuple):
        if len(old) != len(new):
            yield (*path, "length"), len(old), len(new)
        for place, pair in enumerate(zip(old, new, strict=False)):
            yield from _differences(*pair, (*path, str(place)))
    elif isinstance(old, dict) and isinstance(new, dict):
        for key, item in old.items():
            yield from _differences(item, new.get(key), (*path, key))
    elif isinstance(old, int | float) and isinstance(new, int | float):
        if not isclose(old, new, rel_tol=TOLERANCE, abs_tol=TOLERANCE):
            yield path, old, new
    elif old != new:
        yield path, old, new
