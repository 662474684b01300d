"""What was found out about a tree from its table. A saved model keeps it; it holds no rows."""

from typing import Literal

from msgspec import Struct

from gaintree.options.declarations import CriterionName

EvaluationMethod = Literal["cross-validation", "hold-out", "test", "validation"]


class Accuracy(Struct, frozen=True, kw_only=True):
    value: float
    low: float
    high: float
    """With `low`, a 95% Wilson interval."""


class ClassScore(Struct, frozen=True, kw_only=True):
    rows: float
    precision: float | None
    """None if the class was never predicted."""
    recall: float | None
    unweighted_rows: int | None = None


class Alternative(Struct, frozen=True, kw_only=True):
    """How pruned C4.5 does on the same rows."""

    accuracy: Accuracy
    leaves: int
    verdict: Literal["better", "smaller"] | None
    """Clearly better; or as good and far smaller; or neither."""


class Evaluation(Struct, frozen=True, kw_only=True):
    method: EvaluationMethod
    """With "validation", the test table is the one that the tree was pruned against, so it is not unseen."""
    folds: int | None = None
    test_name: str | None = None
    rows: float
    accuracy: Accuracy
    training_accuracy: float
    baseline: float
    """The accuracy, on the same rows, of always naming the table's majority class."""
    confusion: tuple[tuple[int, int, float], ...]
    """(true class, predicted class, rows) for each pair that occurs."""
    classes: tuple[ClassScore, ...]
    unknown_class_rows: float = 0.0
    """Test rows of a class that the tree never saw. They count as errors."""
    alternative: Alternative | None = None
    unweighted_rows: int | None = None
    """The real rows, where the figures above are weighted. A test table need not be, though the tree is."""
    unweighted_accuracy: float | None = None


class Stability(Struct, frozen=True, kw_only=True):
    resamples: int
    wins: dict[str, float]
    """The share of bootstrap resamples that each attribute won, highest first. Tied winners share one."""
    sample_rows: int | None
    """The rows drawn, if the node was too large to resample whole."""
    chance_own: float
    """The 95th percentile of the winner's score when the classes are shuffled."""
    chance_best: float
    """The same for the highest score of any candidate at any threshold."""
    p_value: float
    """How often that highest score reached the winner's real one. It is never under 1 / (resamples + 1)."""
    criterion: CriterionName = "gain"
    """What those scores are. Model format 1 always tested the gain."""


class Histogram(Struct, frozen=True, kw_only=True):
    edges: tuple[float, ...]
    counts: tuple[tuple[float, ...], ...]
    """[bin][class] under a split; [bin][0] in a column's profile."""


class Curve(Struct, frozen=True, kw_only=True):
    """A numeric winner's gain (under the Gini criterion, its fall in Gini) against threshold."""

    thresholds: tuple[float, ...]
    """Thinned to a few dozen; the chosen one is among them."""
    gains: tuple[float, ...]
    low: float
    high: float
    """The least and greatest value at the node. The histogram's bins may reach beyond them."""
    histogram: Histogram


class SplitStudy(Struct, frozen=True, kw_only=True):
    stability: Stability | None = None
    curve: Curve | None = None


class Profile(Struct, frozen=True, kw_only=True):
    """One attribute's distribution over the table."""

    missing: int
    distinct: int
    low: float | None = None
    high: float | None = None
    commonest: tuple[tuple[str, int], ...] = ()
    """Up to eight categories, with their rows."""
    histogram: Histogram | None = None


FindingKind = Literal[
    "leak",  # attribute; the share of the entropy that it removes alone
    "many_values",  # attribute, values; rival, which does better once chance is allowed for
    "near_copy",  # attribute, rival; share of rows on which the two splits agree
    "tie",  # attribute, rival; count of rivals
    "chance",  # attribute; share of shuffles of the classes that gave as high a gain
    "no_skill",  # label, the majority class; share of rows that naming it gets right
    "unstable",  # attribute, rival; share of resamples that the attribute won
    "few_rows",  # count of splits; rows, the bound that they are under
    "contradiction",  # rows that no tree can class rightly; share of the table
    "imbalance",  # label, the rarest class; its share and rows
    "missing",  # attribute, the emptiest; its share missing; count of such columns
]


class Finding(Struct, frozen=True, kw_only=True):
    kind: FindingKind
    nodes: tuple[int, ...]
    """Where to look; the first few, if there are many."""
    fields: dict[str, str | int | float]


class WhatIf(Struct, frozen=True, kw_only=True):
    """The tree that would have grown had no split been dictated."""

    leaves: int
    depth: int
    accuracy: Accuracy | None
    changed: float
    """The share of the table's rows that the two trees class differently."""


class Study(Struct, frozen=True, kw_only=True):
    evaluation: Evaluation | None
    """None with --folds 0, or when the table is too small to hold a row out."""
    importance: tuple[float, ...]
    """Per attribute, its share of all the impurity that the splits remove."""
    profiles: tuple[Profile, ...]
    splits: dict[int, SplitStudy]
    """By node id: the heaviest splits, and the dictated ones."""
    findings: tuple[Finding, ...]
    """Most serious first."""
    what_if: WhatIf | None = None
    method_version: int = 1
    """Raised when resampling or the findings change, so that `verify` does not call an older study wrong."""
