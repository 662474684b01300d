"""The criteria that a split can be chosen by. Each is an impurity, and a way to score its decrease."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from gaintree.model import measures
from gaintree.model.arrays import Floats
from gaintree.model.settings import Settings
from gaintree.model.statistics import variance
from gaintree.options.declarations import CriterionName


class Impurity(NamedTuple):
    """How mixed a group of rows is."""

    name: Literal["entropy", "gini", "variance"]
    of: Callable[[Floats], Floats]
    """From the target's statistics."""
    decrease_field: Literal["gain", "score"]
    """The field of `Scores` that holds how much a split lowers it."""
    decrease_measure: str
    """The name of that figure in tables and catalogues."""


ENTROPY = Impurity("entropy", measures.entropy, "gain", "gain")
GINI = Impurity("gini", measures.gini, "score", "gini_fall")
VARIANCE = Impurity("variance", variance, "gain", "variance_fall")


class Criterion(NamedTuple):
    impurity: Impurity
    score: Callable[[Floats, Floats, Floats], Floats]
    """From the decrease in impurity, C4.5's penalty (in bits) and the split information."""
    steps: tuple[str, ...]
    """The measures that a reader needs in order to follow the score, which is the last of them."""
    needs_average_gain: bool = False
    """Under C4.5's rules, a candidate must gain at least the average, or a tiny split would win."""
    penalised_steps: tuple[str, ...] = ()
    """The steps where C4.5's penalty applies; empty if it does not change the score."""
    textbook_steps: tuple[str, ...] = ()
    """Further steps that a textbook prints, for a table that has room."""
    other_measures: tuple[str, ...] = ()
    """What other criteria would compare. An audit shows them beside the score."""
    stated_as: str | None = None
    """The step that textbooks compare, if it is not the score itself."""

    def steps_with(self, penalty: bool) -> tuple[str, ...]:
        return self.penalised_steps if penalty and self.penalised_steps else self.steps


CRITERIA: dict[CriterionName, Criterion] = {
    "gain": Criterion(
        ENTROPY,
        lambda gain, penalty, _: gain - penalty,
        ("gain",),
        penalised_steps=("gain", "penalty", "net_gain"),
        textbook_steps=("entropy_after",),
        other_measures=("split_info", "gain_ratio", "gini_index"),
    ),
    "gain-ratio": Criterion(
        ENTROPY,
        lambda gain, penalty, split_info: measures.gain_ratio(gain - penalty, split_info),
        ("gain", "split_info", "gain_ratio"),
        needs_average_gain=True,
        penalised_steps=("gain", "penalty", "split_info", "gain_ratio"),
    ),
    "gini": Criterion(
        GINI,
        lambda decrease, *_: decrease,
        ("gini_index", "gini_fall"),
        other_measures=("gain", "gain_ratio"),
        stated_as="gini_index",
    ),
    # The loops give the decrease as a share of the node's variance, so ties mean the same in any unit.
    "variance": Criterion(
        VARIANCE, lambda share, *_: share, ("variance_fall", "variance_share"), stated_as="variance_fall"
    ),
}

BOOSTED = CRITERIA["variance"]._replace(
    impurity=VARIANCE._replace(decrease_measure="gain"), steps=("gain",), stated_as="gain"
)
"""A boosted tree is scored as a regression tree is, but its `gain` is on its library's own scale."""


def criterion_of(settings: Settings) -> Criterion:
    return BOOSTED if settings.boosting else CRITERIA[settings.criterion]
