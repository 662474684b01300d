"""A table after reading: typed, encoded columns."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from gaintree.model.arrays import Floats, Ints
from gaintree.model.counts import Counter, Groups
from gaintree.model.provenance import Provenance, SetAside
from gaintree.model.schema import Schema

if TYPE_CHECKING:
    import polars as pl

MISSING = -1
UNSEEN = -2
"""The code of a category, or a class, that the schema does not have."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Dataset:
    schema: Schema
    columns: tuple[NDArray[Any], ...]
    """One per attribute: signed integer codes of any width, or float64 with NaN for missing."""
    labels: Ints
    """Class codes. MISSING and UNSEEN occur only in a table read against a model's schema."""
    targets: Floats | None = None
    """For regression. `labels` is then 0, or MISSING where the target is NaN."""
    weights: Floats | None = None
    """Positive and finite. None when every row weighs 1."""
    provenance: Provenance = field(default_factory=Provenance)
    set_aside: tuple[SetAside, ...] = ()
    identifiers: Mapping[str, Ints] = field(default_factory=dict)
    """Codes of the columns set aside as identifiers, for working out the gain they would have had."""
    cells: "Callable[[], pl.DataFrame] | None" = None
    """These rows as they were typed, in this order, with every column of the table."""

    counter: Counter | None = None
    """Set if these rows are only a sample of a table that a database counts."""
    groups: Groups | None = None
    """Set if each of these rows stands for a group of rows of such a table."""

    @property
    def has_own_weights(self) -> bool:
        """The weights of groups may be only their numbers of rows."""
        return self.weights is not None and not (
            self.groups and np.array_equal(self.groups.rows, self.weights)
        )

    def row_weights(self) -> Floats:
        return np.ones(len(self)) if self.weights is None else self.weights

    def __len__(self) -> int:
        return len(self.labels)
