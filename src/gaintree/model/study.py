"""What was found out about a tree from its table. A saved model keeps it; it holds no rows."""

from typing import Literal

from msgspec import Struct

from gaintree.options.declarations import CriterionName

EvaluationMethod = Literal["cross-validation", "hold-out", "test", "validation", "training"]


class Accuracy(Struct, frozen=True, kw_only=True):
    value: float
    low: float
    high: float
    """With `low`, a 95% Wilson interval."""


class CalibrationBin(Struct, frozen=True, kw_only=True):
    """The rows whose predicted probability of a class lies in one tenth of the range."""

    predicted: float
    observed: float
    rows: float


class ClassScore(Struct, frozen=True, kw_only=True):
    rows: float
    precision: float | None
    """None if the class was never predicted."""
    recall: float | None
    unweighted_rows: int | None = None
    auc: float | None = None
    """Of this class against the rest. With over 30 classes, only the positive one has these three."""
    gains: tuple[tuple[float, float], ...] = ()
    """Taking the likeliest rows first: the share of all rows taken, and the share of the class found."""
    calibration: tuple[CalibrationBin, ...] = ()


class Alternative(Struct, frozen=True, kw_only=True):
    """How pruned C4.5 did on the same rows. Only a model of format 1 has this."""

    accuracy: Accuracy
    leaves: int
    verdict: Literal["better", "smaller"] | None


class LeafCounts(Struct, frozen=True, kw_only=True):
    """The test rows that stop at a node: a leaf, or a split that has no branch for their category."""

    node: int
    rows: float
    counts: tuple[float, ...]
    """By class. Rows of a class that the tree never saw count only in `rows`."""
    mean: float | None = None
    """For regression, if any row stops here."""


class GroupScore(Struct, frozen=True):
    """The test rows that have one value in the column that --by names."""

    value: str | None
    """None for the rows where it is missing."""
    evaluation: "AnyEvaluation"


class TestTable(Struct, frozen=True, kw_only=True):
    """Where a test table's rows go, and how they differ from those that the tree was grown on."""

    leaves: tuple[LeafCounts, ...]
    psi: float
    """The population stability index of the leaves' shares of the rows."""
    unseen: dict[str, int]
    """By column, the rows with a category that the tree never saw."""
    missing: dict[str, tuple[float, float]]
    """For each column with gaps in either table, the share missing in training and in the test."""
    by: str | None = None
    groups: tuple[GroupScore, ...] = ()


class Evaluation(Struct, frozen=True, kw_only=True, tag="classes"):
    method: EvaluationMethod
    """The last two are test tables whose rows are not unseen: the tree was pruned, or grown, on them."""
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
    balanced_accuracy: float | None = None
    """The average recall of the classes. A model of format 1 lacks this and what follows."""
    auc: float | None = None
    """With more than two classes, the average of each against the rest."""
    cost: float | None = None
    """With --costs: the average for a row."""
    baseline_cost: float | None = None
    """The same if the one cheapest class is always predicted."""
    test_table: TestTable | None = None


class PredictionBin(Struct, frozen=True, kw_only=True):
    """Rows whose predictions are alike, and the spread of their true values."""

    rows: float
    predicted: float
    actual: float
    low: float
    high: float
    """With `low`, the range that holds the middle 80% of the true values."""


class RegressionEvaluation(Struct, frozen=True, kw_only=True, tag="regression"):
    method: EvaluationMethod
    folds: int | None = None
    test_name: str | None = None
    rows: float
    unweighted_rows: int | None = None
    rmse: float
    mae: float
    r2: float | None
    """None if all the tested rows have one value."""
    training_rmse: float
    baseline_rmse: float
    """With `baseline_mae`, the errors of always predicting the training rows' mean."""
    baseline_mae: float
    bins: tuple[PredictionBin, ...]
    """Predicted against actual, from the lowest predictions up."""
    test_table: TestTable | None = None


AnyEvaluation = Evaluation | RegressionEvaluation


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
    """[bin][class] under a split; [bin][0] in a column's profile, and for regression."""
    means: tuple[float | None, ...] = ()
    """Under a split of a regression tree: the target's mean in each bin that has rows."""


class Curve(Struct, frozen=True, kw_only=True):
    """A numeric candidate's decrease in impurity (its gain, or its fall in Gini) against threshold."""

    thresholds: tuple[float, ...]
    """In a study they are thinned to a few dozen. The candidate's own is always among them."""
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
    "leak",  # attribute; the share of the entropy, or the variance, that it removes alone
    "many_values",  # attribute, values; rival, which does better once chance is allowed for
    "near_copy",  # attribute, rival; share of rows on which the two splits agree
    "tie",  # attribute, rival; count of rivals
    "chance",  # attribute; share of shuffles of the classes that gave as high a gain
    "no_skill",  # label, the majority class; share of rows that naming it gets right
    "no_better_than_mean",  # r2, on unseen rows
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
    """The share of the table's rows for which the two trees' predictions differ."""
    rmse: float | None = None


class Study(Struct, frozen=True, kw_only=True):
    evaluation: AnyEvaluation | None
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
