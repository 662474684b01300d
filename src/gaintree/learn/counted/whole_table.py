"""A table that a database counts, as the grower sees it."""

from typing import TYPE_CHECKING, Protocol

from gaintree.learn.grow.dictated import DictatedSplit
from gaintree.model.arrays import Floats
from gaintree.model.record import Record
from gaintree.model.settings import Settings

if TYPE_CHECKING:
    from gaintree.learn.grow.grower import StopEarly


class WholeTable(Protocol):
    weight: float
    is_too_large_to_grow_whole: bool

    def grow(
        self,
        settings: Settings,
        weights: Floats,
        dictated: DictatedSplit | None,
        stop_early: "StopEarly | None",
    ) -> Record: ...
