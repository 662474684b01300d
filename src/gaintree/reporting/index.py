"""The index of a folder of reports."""

from collections.abc import Iterable
from dataclasses import dataclass

from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.study import Accuracy, Evaluation, RegressionEvaluation, Study
from gaintree.options.declarations import Language
from gaintree.wording.finding_text import finding_words
from gaintree.wording.formatting import fixed, significant
from gaintree.wording.naming import candidate_text
from gaintree.wording.weight_text import evaluation_is_weighted
from gaintree.wording.words import Words


@dataclass(frozen=True, kw_only=True)
class Summary:
    """One report in a line."""

    target: str
    rows: int
    attributes: int
    leaves: int
    depth: int
    root_split: str | None
    accuracy: Accuracy | None
    baseline: float | None
    """The accuracy of always predicting the commonest class."""
    findings: tuple[str, ...]
    accuracy_notes: tuple[str, ...] = ()
    """That the figures are weighted, or were measured on rows that are not unseen."""
    auc: float | None = None
    rmse: float | None = None
    """With the next two, for a regression tree, which has no accuracy."""
    baseline_rmse: float | None = None
    r2: float | None = None


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A link with a summary, or the reason why there is no report."""

    name: str
    link: str | None = None
    summary: Summary | None = None
    reason: str | None = None


def summarise(record: Record, study: Study, lang: Language) -> Summary:
    root, evaluation = Node(record, 0), study.evaluation
    notes = []
    if evaluation and evaluation_is_weighted(evaluation, record.schema):
        notes.append("weighted")
    if evaluation and evaluation.method in ("validation", "training"):
        notes.append(evaluation.method)
    classes = evaluation if isinstance(evaluation, Evaluation) else None
    numbers = evaluation if isinstance(evaluation, RegressionEvaluation) else None
    headings = [finding_words(each, Words(lang), record)[0] for each in study.findings]
    return Summary(
        accuracy_notes=tuple(Words(lang).text(f"explorer.index.{note}") for note in notes),
        target=record.schema.target.name,
        rows=record.provenance.rows,
        attributes=len(record.schema.attributes),
        leaves=record.leaf_count,
        depth=record.depth,
        root_split=None if root.is_leaf else candidate_text(root.winner),
        accuracy=classes.accuracy if classes else None,
        baseline=classes.baseline if classes else None,
        auc=classes.auc if classes else None,
        rmse=numbers.rmse if numbers else None,
        baseline_rmse=numbers.baseline_rmse if numbers else None,
        r2=numbers.r2 if numbers else None,
        findings=tuple(dict.fromkeys(headings)),
    )


def index_html(entries: Iterable[Entry], lang: Language = "en") -> str:
    from gaintree.drawing.font_families import font_stack
    from gaintree.reporting.rendering import Renderer

    view = {"entries": list(entries), "fonts": font_stack(), "fixed": fixed, "significant": significant}
    return Renderer("html", lang).render("index.html.j2", **view)
