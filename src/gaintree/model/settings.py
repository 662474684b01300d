"""The rules that one grower follows. ID3, C4.5 and CART are presets of them."""

from typing import Literal

from msgspec import Struct, structs

from gaintree.errors import GaintreeError
from gaintree.model.schema import Column
from gaintree.options.declarations import Algorithm, CriterionName, GrowOptions, Pruning

TIE = 1e-12
"""Scores, and shares of a node's weight, that are closer than this are equal."""


class Boosting(Struct, frozen=True, kw_only=True):
    """A split gains Σ S²/(H + λ) over its branches, less the same for its node.

    H is the weight of a group of rows, and S is the weighted sum of their targets, moved towards 0 by α.
    """

    l2: float
    """λ"""
    l1: float = 0.0
    """α"""
    category_l2: float = 0.0
    """What LightGBM adds to the λ of the branches, where both may hold several categories."""


class Settings(Struct, frozen=True, kw_only=True):
    algorithm: Algorithm = "id3"
    criterion: CriterionName = "gain"
    prune: Pruning = "none"
    max_depth: int | None = None
    max_leaves: int | None = None
    min_rows: float = 0.0
    min_gain: float = 0.0
    subsets: bool = False
    """Categories split into two groups, not one branch each."""
    c45_rules: bool = False
    """Thresholds pay a penalty and need a tenth of an average class (25 rows at most) on each side;
    a winner needs a positive gain that is at least the average."""
    tie_order: tuple[str, ...] = ()
    force: tuple[str, ...] = ()
    costs: tuple[str, ...] = ()
    """As the user gave them."""
    class_costs: tuple[float, ...] = ()
    """The same in the order of the classes; empty if there are no costs."""
    positive: str | None = None
    seed: int = 0
    default: Literal["undecided", "small", "clean", "noisy"] | None = None
    """Set if no option shaped the tree: why it was then left whole (small, clean) or pruned (noisy)."""
    share_missing: bool = True
    """A row with a missing value is shared among a split's branches. Otherwise it takes one branch whole."""
    score_missing: bool = False
    """The scores count such rows in that branch, which for a rival is the branch where they do best."""
    imported: bool = False
    """Another library chose every split, so the table and these settings alone do not give the tree."""
    one_against_rest: tuple[str, ...] = ()
    """The attributes whose splits set a single category apart, as with one-hot columns."""
    boosting: Boosting | None = None
    """Set for a tree of XGBoost or LightGBM. A candidate's `gain` is then on that library's scale."""

    def branch_l2(self, column: Column) -> float:
        """The λ of the branches of a split on this column."""
        if not self.boosting:
            return 0.0
        in_groups = not column.ordered and column.name not in self.one_against_rest
        return self.boosting.l2 + (self.boosting.category_l2 if in_groups else 0.0)


PRESETS: dict[Algorithm, Settings] = {
    "id3": Settings(),
    "c45": Settings(algorithm="c45", criterion="gain-ratio", prune="error-based", min_rows=2, c45_rules=True),
    "cart": Settings(algorithm="cart", criterion="gini", prune="cost-complexity", subsets=True),
}


SHAPING_OPTIONS = ("algorithm", "criterion", "prune", "max_depth", "min_rows", "min_gain")
"""With none of these, the tree is the default one."""


def settings_from(options: GrowOptions, is_regression: bool = False) -> Settings:
    given = {
        name: value
        for name, value in structs.asdict(options).items()
        if value is not None and name in Settings.__struct_fields__
    }
    is_default = given.keys().isdisjoint(SHAPING_OPTIONS)
    _check_fit_for_target(options, is_regression)
    preset = PRESETS[options.algorithm or "id3"]
    if is_regression:
        preset = structs.replace(preset, criterion="variance")
        if not options.algorithm:
            preset = structs.replace(preset, algorithm="cart", subsets=True)
    return structs.replace(preset, default="undecided" if is_default else None, **given)


def _check_fit_for_target(options: GrowOptions, is_regression: bool) -> None:
    if not is_regression:
        if options.criterion == "variance":
            raise GaintreeError("--criterion variance needs a target that is a number. Name it in --numeric.")
        return
    for_classes = {
        "--algorithm c45": options.algorithm == "c45",
        f"--criterion {options.criterion}": options.criterion not in (None, "variance"),
        f"--prune {options.prune}": options.prune == "error-based",
        "--costs": options.costs,
        "--positive": options.positive,
    }
    if misplaced := [option for option, is_given in for_classes.items() if is_given]:
        raise GaintreeError(
            f"{misplaced[0]} is for classes, and the target is a number. Leave it out, or name the target in "
            "--categorical."
        )
