"""The record: a tree, and the score of every candidate at every split, in flat arrays."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from typing import Any, Literal

import numpy as np

from gaintree.model import measures
from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.criteria import Criterion, criterion_of
from gaintree.model.provenance import Notice, Provenance, SetAside
from gaintree.model.schema import Column, Schema
from gaintree.model.settings import Settings
from gaintree.model.statistics import MEAN, VARIANCE, Statistics, statistics_of
from gaintree.options.declarations import Pruning


class Stop(IntEnum):
    """Why a node is a leaf. The lower-case name is the public spelling."""

    NONE = 0
    PURE = 1
    NEARLY_PURE = 2  # the other classes weigh under a tenth of a row
    NO_CANDIDATE = 3
    MAX_DEPTH = 4
    MIN_ROWS = 5
    MIN_GAIN = 6
    NO_GAIN = 7  # C4.5 wants a positive gain
    PRUNED = 8
    DICTATED = 9  # a leaf of an imported tree
    MAX_LEAVES = 10
    NOT_COUNTED = 11  # a limit on what a database is asked to count


class Standing(IntEnum):
    """Whether an attribute could win at a node. From SINGLE_VALUE on it is no candidate and has no scores."""

    ELIGIBLE = 0
    TOO_FEW_ROWS = 1
    NO_GAIN = 2  # Nothing is left after C4.5's penalty or, in the default tree, after the split's own bits
    BELOW_AVERAGE = 3  # C4.5
    SINGLE_VALUE = 4
    ALL_MISSING = 5


@dataclass(frozen=True, kw_only=True, eq=False)
class Nodes:
    """One item per node. Ids are breadth-first, so `parent` and `depth` never decrease."""

    parent: Ints
    """−1 at the root."""
    depth: Ints
    branch: Ints
    """The category's code under a multiway split; otherwise 0 (≤, or the first group) or 1."""
    share: Floats
    """The fraction of a row that comes here when the parent's attribute is missing."""
    counts: Floats
    """[node, sum]: the statistics of the target. Read them through `Record.rows` and `class_counts`."""
    entropy: Floats
    prediction: Ints
    attribute: Ints
    """−1 at a leaf."""
    threshold: Floats
    """NaN unless the split is on an ordered attribute."""
    first_child: Ints
    child_count: Ints
    stop: Ints
    scored: Ints
    """The node's row in Scores, or −1 if it stopped before any attribute was tried."""
    dictated: Flags


@dataclass(frozen=True, kw_only=True, eq=False)
class Routes:
    """For categorical splits, where each category goes. A node's items are start[node]:start[node + 1]."""

    start: Ints
    code: Ints
    """Increasing within a node. A code that is absent is an empty branch."""
    child: Ints
    """Counted from the node's first child."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Scores:
    """[scored node, attribute]"""

    standing: Ints
    score: Floats
    """What was compared: gain, gain ratio, the fall in Gini, or the share of variance removed."""
    gain: Floats
    """Multiplied by `known`; C4.5's penalty is not taken off. In regression, the fall in variance."""
    split_info: Floats
    """Missing values count as one more branch, as in C4.5."""
    gini: Floats
    """The weighted Gini index of the branches."""
    known: Floats
    threshold: Floats
    cuts: Ints
    """How many thresholds were allowed."""
    tied_cuts: Ints
    """How many higher thresholds scored the same."""
    cell_start: Ints
    cell_count: Ints


@dataclass(frozen=True, kw_only=True, eq=False)
class Cells:
    """The non-zero class counts of every candidate's branches, over rows whose value is known.

    For regression the two "classes" are the node's lowest and highest target
    (see `learn.grow.numeric_target`).
    """

    key: Ints
    """A category's code; for a threshold, 0 or 1; for two groups of categories, 2 × code + group.

    With `Settings.score_missing` the cells count missing values too, whose code is −1.
    """
    label: Ints
    weight: Floats


@dataclass(frozen=True, kw_only=True, eq=False)
class Ledger:
    """One item per subtree that pruning considered, in the unpruned tree's breadth-first order.

    The estimates are bits (bits), or else errors: on the validation rows (pre, reduced-error), pessimistic
    (error-based), or on the training rows plus `alpha` for each leaf (cost-complexity). With costs, an error
    counts for its cost. The methods pre and bits list no subtree that lies inside a pruned one.
    """

    method: Pruning
    alpha: float | None = None
    noise_variance: float | None = None
    """For regression pruned in bits: what squared errors were turned into bits with."""
    validation_rows: float | None = None
    validation_sha256: str | None = None
    """Of the validation table's file, so that it is recognised if it is later given as a test table."""
    held_out: bool = False
    """The validation rows were taken from the table, so the tree was grown on the rest."""
    node: Ints
    """The subtree's id in the final tree or, if it is `removed`, the id of the leaf that replaced it."""
    removed: Flags
    """It lay inside a subtree that was pruned higher up."""
    depth: Ints
    attribute: Ints
    rows: Floats
    leaves: Ints
    as_leaf: Floats
    as_subtree: Floats
    pruned: Flags
    no_better: Flags
    """C4.5 pruned it, whatever the estimates, because it made no fewer training errors than a leaf."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Residuals:
    """How the targets and weights of a tree of a boosted model follow from its table."""

    target: Column
    """The table's own target. The tree's is what the earlier trees left unexplained of it."""
    label: int | None = None
    """The class whose probability the tree helps to predict, if the target has classes."""
    curvature: Literal["constant", "logistic"] = "constant"
    """The loss's second derivative h is `hessian_scale`, and for "logistic" also times p(1 − p)."""
    hessian_scale: float = 1.0
    gradient_scale: float = 1.0
    """The first derivative g is this times the prediction less the truth."""
    earlier: Floats
    """What the earlier trees predict for each row, in the table's `canonical_order`."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Source:
    """What an imported tree takes from its library, besides the splits."""

    short_thresholds: Floats
    """Per node, the round number that is shown for the exact threshold; 0 where there is none."""
    unseen_child: Ints
    """Per node, the child that a category goes to if the table did not have it, or −1."""
    outputs: Floats | None = None
    """[node, output]: what the library predicts, if that is not what the node's rows say."""
    draws: Floats | None = None
    """How often a forest drew each row for this tree, in the table's `canonical_order`."""
    residuals: Residuals | None = None


@dataclass(frozen=True, kw_only=True, eq=False)
class Record:
    schema: Schema
    settings: Settings
    nodes: Nodes
    routes: Routes
    scores: Scores
    cells: Cells
    ledger: Ledger | None = None
    set_aside: tuple[SetAside, ...] = ()
    provenance: Provenance
    origin: str | None = None
    """The name of the library that an imported tree came from."""
    import_notes: tuple[Notice, ...] = ()
    """What was imported, why a rival may outscore the winner, and what could not be known."""
    source: Source | None = None
    unweighted_counts: Floats | None = None
    """[node, class]: the real rows, where `rows` are sums of relative weights. Regression has one column."""

    def __len__(self) -> int:
        return len(self.nodes.parent)

    @property
    def criterion(self) -> Criterion:
        return criterion_of(self.settings)

    @property
    def criterion_key(self) -> str:
        """The criterion's name in catalogues and templates."""
        return "boosting" if self.settings.boosting else self.settings.criterion

    @property
    def statistics(self) -> Statistics:
        """How to read `nodes.counts`."""
        return statistics_of(self.schema, self.settings.class_costs)

    @cached_property
    def rows(self) -> Floats:
        """Per node, the total weight of its rows. Unless `schema.weighted`, that is their number."""
        return self.statistics.rows(self.nodes.counts)

    @property
    def class_counts(self) -> Floats:
        """[node, class]: the same for each class. A regression tree has no classes."""
        return self.nodes.counts[:, : len(self.schema.classes)]

    @property
    def means(self) -> Floats:
        """Per node of a regression tree."""
        assert self.schema.is_regression
        return self.nodes.counts[:, MEAN]

    @property
    def variances(self) -> Floats:
        """Per node of a regression tree, divided by the node's rows."""
        assert self.schema.is_regression
        return self.nodes.counts[:, VARIANCE]

    def outputs(self, nodes: Any = slice(None)) -> Floats:
        """[node, output]: the probability of each class or, for regression, the predicted number."""
        if self.source and self.source.outputs is not None:
            given: Floats = self.source.outputs[nodes]
            return given
        return self.statistics.outputs(self.nodes.counts[nodes])

    @property
    def commonest_class(self) -> int:
        """With costs, the root need not predict it."""
        return int(measures.majority(self.class_counts[0]))

    @property
    def positive_class(self) -> int | None:
        """The class of interest: the one that --positive names, or else the rarer of two."""
        if self.settings.positive is not None:
            return self.schema.classes.index(self.settings.positive)
        counts = self.class_counts if self.unweighted_counts is None else self.unweighted_counts
        return 1 - int(measures.majority(counts[0])) if len(self.schema.classes) == 2 else None

    @property
    def forced_splits(self) -> list[int]:
        """The nodes whose split the user dictated with --force."""
        return [] if self.settings.imported else np.flatnonzero(self.nodes.dictated).tolist()

    def penalty(self, nodes: Any, cuts: Any) -> Any:
        """What C4.5 takes off the gain of candidates that had `cuts` thresholds to choose from."""
        rows = self.rows[nodes] / self.schema.row_weight
        return measures.threshold_penalty(cuts * self.settings.c45_rules, rows)

    @property
    def split_count(self) -> int:
        return int((self.nodes.attribute >= 0).sum())

    @property
    def leaf_count(self) -> int:
        return len(self) - self.split_count

    @property
    def tested(self) -> Flags:
        """Per attribute, whether any split tests it."""
        return np.bincount(self.nodes.attribute + 1, minlength=len(self.schema.attributes) + 1)[1:] > 0

    @property
    def depth(self) -> int:
        return int(self.nodes.depth[-1])
