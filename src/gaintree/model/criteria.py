"""The criteria that a split can be chosen by. Each is an impurity, and a way to score its decrease."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from gaintree.model import measures
from gaintree.model.arrays import Floats
from gaintree.options.declarations import CriterionName


class Impurity(NamedTuple):
    """How mixed a group of rows is."""

    name: Literal["entropy", "gini"]
    of: Callable[[Floats], Floats]
    """From the target's statistics."""
    decrease_field: Literal["gain", "score"]
    """The field of `Scores` that holds how much a split lowers it."""


ENTROPY = Impurity("entropy", measures.entropy, "gain")
GINI = Impurity("gini", measures.gini, "score")


class Criterion(NamedTuple):
    impurity: Impurity
    score: Callable[[Floats, Floats, Floats], Floats]
    """From the decrease in impurity, C4.5's penalty (in bits) and the split information."""
    steps: tuple[str, ...]
    """The measures that a reader needs in order to follow the score, which is the last of them."""
    needs_average_gain: bool = False
    """Under C4.5's rules, a candidate must gain at least the average, or a tiny split would win."""


CRITERIA: dict[CriterionName, Criterion] = {
    "gain": Criterion(ENTROPY, lambda gain, penalty, _: gain - penalty, ("gain",)),
    "gain-ratio": Criterion(
        ENTROPY,
        lambda gain, penalty, split_info: measures.gain_ratio(gain - penalty, split_info),
        ("gain", "split_info", "gain_ratio"),
        needs_average_gain=True,
    ),
    "gini": Criterion(GINI, lambda decrease, *_: decrease, ("gini_index", "gini_fall")),
}
