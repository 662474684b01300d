"""The result of `evaluate`, with the figures that are most used laid out flat."""

from typing import Any

import msgspec

from gaintree.api.results import printed
from gaintree.model.record import Record
from gaintree.model.study import AnyEvaluation, Evaluation, LeafCounts
from gaintree.options.declarations import Language
from gaintree.wording.words import Words


class Figures(msgspec.Struct, frozen=True, kw_only=True):
    """Those that do not apply to the tree's kind of target are None."""

    rows: float
    accuracy: float | None = None
    baseline: float | None = None
    balanced_accuracy: float | None = None
    auc: float | None = None
    cost: float | None = None
    baseline_cost: float | None = None
    rmse: float | None = None
    mae: float | None = None
    r2: float | None = None
    baseline_rmse: float | None = None


class GroupFigures(Figures, frozen=True, kw_only=True):
    value: str | None


class ShownEvaluation(Figures, frozen=True, kw_only=True):
    classes: tuple[str, ...]
    psi: float
    unseen: dict[str, int]
    missing: dict[str, tuple[float, float]]
    leaves: tuple[LeafCounts, ...]
    by: str | None
    groups: tuple[GroupFigures, ...]
    details: AnyEvaluation
    """Everything that was measured, in the form that a study has it."""
    records: tuple[Record]
    lang: Language

    def __rich__(self) -> Any:
        from gaintree.export.terminal.evaluation_view import evaluation_view

        return evaluation_view(*self.records, self.details, Words(self.lang))

    def __repr__(self) -> str:
        return printed(self)


def shown_evaluation(record: Record, found: AnyEvaluation, lang: Language) -> ShownEvaluation:
    table = found.test_table
    assert table is not None
    return ShownEvaluation(
        **_figures(found),
        classes=record.schema.classes,
        psi=table.psi,
        unseen=table.unseen,
        missing=table.missing,
        leaves=table.leaves,
        by=table.by,
        groups=tuple(GroupFigures(value=each.value, **_figures(each.evaluation)) for each in table.groups),
        details=found,
        records=(record,),
        lang=lang,
    )


def _figures(found: AnyEvaluation) -> dict[str, Any]:
    figures = {name: getattr(found, name, None) for name in Figures.__struct_fields__}
    return figures | {"accuracy": found.accuracy.value if isinstance(found, Evaluation) else None}
