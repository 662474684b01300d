"""The rules that one grower follows. ID3, C4.5 and CART are presets of them."""

from msgspec import Struct, structs

from gaintree.options.declarations import Algorithm, CriterionName, GrowOptions, Pruning

TIE = 1e-12
"""Scores, and shares of a node's weight, that are closer than this are equal."""


class Settings(Struct, frozen=True, kw_only=True):
    algorithm: Algorithm = "id3"
    criterion: CriterionName = "gain"
    prune: Pruning = "none"
    max_depth: int | None = None
    min_rows: float = 0.0
    min_gain: float = 0.0
    subsets: bool = False
    """Categories split into two groups, not one branch each."""
    c45_rules: bool = False
    """Thresholds pay a penalty and need a tenth of an average class (25 rows at most) on each side;
    a winner needs a positive gain that is at least the average."""
    tie_order: tuple[str, ...] = ()
    force: tuple[str, ...] = ()
    seed: int = 0
    share_missing: bool = True
    """A row with a missing value is shared among a split's branches. Otherwise it takes one branch whole."""
    imported: bool = False
    """Another library chose every split, so the table and these settings alone do not give the tree."""


PRESETS: dict[Algorithm, Settings] = {
    "id3": Settings(),
    "c45": Settings(algorithm="c45", criterion="gain-ratio", prune="error-based", min_rows=2, c45_rules=True),
    "cart": Settings(algorithm="cart", criterion="gini", prune="cost-complexity", subsets=True),
}


def settings_from(options: GrowOptions) -> Settings:
    given = {
        name: value
        for name, value in structs.asdict(options).items()
        if value is not None and name in Settings.__struct_fields__
    }
    return structs.replace(PRESETS[options.algorithm], **given)
