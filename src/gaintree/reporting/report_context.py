"""What a report is made from, and how much of a tree each format prints."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

from msgspec import structs

from gaintree.drawing.palette import class_colours
from gaintree.drawing.split_charts import Curves
from gaintree.errors import GaintreeError
from gaintree.model.arrays import Ints
from gaintree.model.provenance import QUERIED_FORMATS
from gaintree.model.record import Record, Standing
from gaintree.model.study import AnyEvaluation, Curve, Study
from gaintree.options.declarations import ReportOptions
from gaintree.reporting.parts import ClassName
from gaintree.views.outcomes import is_textbook
from gaintree.wording.formatting import weight
from gaintree.wording.phrases import Phrase
from gaintree.wording.weight_text import evaluation_is_weighted
from gaintree.wording.words import Words

if TYPE_CHECKING:
    import polars as pl

Medium = Literal["pdf", "html", "markdown"]


@dataclass(frozen=True, kw_only=True)
class Limits:
    """The most of each thing that is printed."""

    splits: int
    """Splits that are printed in full."""
    workings: int
    """Candidates whose arithmetic is shown, over all splits."""
    candidates: int
    """Rows of one gain table."""
    listed: int
    """The next best candidates, which are named under that table."""
    branches: int
    brief_splits: int
    """The next largest splits, which get one line each."""
    rules: int
    pruning: int
    columns: int
    classes: int
    figures: int


LIMITS: dict[Medium, Limits] = {
    "pdf": Limits(
        splits=12, workings=120, candidates=7, listed=30, branches=12, brief_splits=30,
        rules=24, pruning=24, columns=40, classes=30, figures=3,
    ),
    "markdown": Limits(
        splits=16, workings=200, candidates=10, listed=40, branches=20, brief_splits=50,
        rules=40, pruning=40, columns=60, classes=40, figures=5,
    ),
    "html": Limits(
        splits=60, workings=900, candidates=10, listed=40, branches=40, brief_splits=400,
        rules=200, pruning=200, columns=300, classes=200, figures=1,
    ),
}  # fmt: skip
EVERYTHING = Limits(**{each.name: 10**9 for each in fields(Limits)})

FULL_LIMITS: dict[Medium, tuple[int, int]] = {
    "pdf": (500, 10_000),
    "markdown": (3_000, 50_000),
    "html": (3_000, 50_000),
}
"""The most splits, and the most candidates and branches, that --full prints."""


def check_full(record: Record, medium: Medium) -> None:
    """Refuse, before any work, a complete report that nobody could wait for or read."""
    most_splits, most_lines = FULL_LIMITS[medium]
    scored = record.nodes.scored[record.nodes.attribute >= 0]
    lines = int((record.scores.standing[scored] < Standing.SINGLE_VALUE).sum()) + len(record) - 1
    if record.split_count > most_splits or lines > most_lines:
        raise GaintreeError(
            f"--full prints at most {most_splits:,} splits with {most_lines:,} candidates and branches "
            f"in this format, and the tree has {record.split_count:,} with {lines:,}. Leave --full out, "
            "prune the tree, or export everything with `gaintree audit -o audit.csv`."
        )


@dataclass(frozen=True)
class ReportContext:
    """Everything that a section of a report is made from."""

    record: Record
    options: ReportOptions
    medium: Medium
    study: Study | None = None
    """A fragment for a documentation page has none."""
    fit_options: Mapping[str, Any] = field(default_factory=dict)
    rows_at: "Callable[[int], pl.DataFrame] | None" = None
    """The table's rows at a node, if the table is at hand."""
    rows_digest: str | None = None
    """For a table that was no file, and so has no hash of its own."""
    thresholds_of: Callable[[int, str], Curve] | None = None
    """Every threshold of an attribute at a node, if the table is at hand."""
    curves: Curves | None = None
    """For the style that draws each split's histogram."""
    before_pruning: Callable[[], tuple[Record, Ints]] | None = None
    """The tree as it was grown, and the id of each of its nodes in `record`, if the table is at hand."""

    @cached_property
    def words(self) -> Words:
        return Words(self.options.lang)

    @cached_property
    def classes(self) -> list[ClassName]:
        names = self.record.schema.classes
        return list(map(ClassName, names, class_colours(names, self.options.colors)))

    @property
    def query(self) -> str | None:
        """The one that chose the training table. It may instead have been given for a test table."""
        return self.fit_options.get("query") if self.record.provenance.format in QUERIED_FORMATS else None

    @cached_property
    def is_textbook(self) -> bool:
        return is_textbook(self.record)

    @property
    def is_handout(self) -> bool:
        return self.options.working == "all"

    @cached_property
    def drawing_options(self) -> ReportOptions:
        """Unless the user chose a style, a real table's tree shows its rates or its means."""
        has_one_outcome = self.record.schema.is_regression or self.record.positive_class is not None
        if self.options.style or self.is_textbook or not has_one_outcome:
            return self.options
        return structs.replace(self.options, style="rates")

    @property
    def evaluation(self) -> AnyEvaluation | None:
        return self.study.evaluation if self.study else None

    @property
    def evaluation_is_weighted(self) -> bool:
        return bool(self.evaluation and evaluation_is_weighted(self.evaluation, self.record.schema))

    @property
    def tested_rows(self) -> Literal["unseen", "validation", "training"]:
        method = self.evaluation.method if self.evaluation else None
        return method if method in ("validation", "training") else "unseen"

    @property
    def importance(self) -> list[tuple[str, float]]:
        """Each attribute's name and share of the importance, the largest first."""
        assert self.study
        shares = zip(self.record.schema.names, self.study.importance, strict=True)
        return sorted(shares, key=lambda pair: -round(pair[1], 12))

    @property
    def limits(self) -> Limits:
        return EVERYTHING if self.options.full else LIMITS[self.medium]

    def phrase(self, key: str, /, **fields: object) -> Phrase:
        """A message of report.toml. By default it has the weighted form if the tree has weights."""
        return self.words.phrase(f"report.{key}", **{"weighted": self.record.schema.weighted, **fields})

    def text(self, key: str, /, **fields: object) -> str:
        return str(self.phrase(key, **fields))

    def title(self, column: str, weighted: bool = False) -> str:
        return self.words.text(f"columns.{column}", weighted=weighted)

    def count(self, noun: Literal["rows", "leaves", "splits"], count: float) -> str:
        """For "rows", `count` must be real rows. `wording.amounts` describes a sum of weights."""
        return self.words.text(f"common.{noun}", count=weight(count))
