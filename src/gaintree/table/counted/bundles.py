"""Counts several attributes with few values as one, by their combinations, which saves work."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.model.counts import Counts, Layout, summed
from gaintree.model.ragged import starts

MOST_COMBINATIONS = 200
ROWS_A_KEY = 50
"""Bundles are made only while the table still has this many rows for each key that may come back."""


class Bundles:
    """A key numbers a region, a bundle, a class, and then a code of each of the bundle's attributes."""

    def __init__(self, layout: Layout, classes: int, regions: int, rows: int) -> None:
        self.layout, self.classes, self.regions = layout, classes, regions
        self.sizes: list[int] = (layout.sizes + 1).tolist()
        most = min(MOST_COMBINATIONS, rows / (ROWS_A_KEY * regions * classes))
        self.bundles: list[list[int]] = []
        for at in sorted(range(len(self.sizes)), key=self.sizes.__getitem__):
            if not self.bundles or self._combinations([*self.bundles[-1], at]) > most:
                self.bundles.append([])
            self.bundles[-1].append(at)
        self.first = starts(np.array([classes * self._combinations(each) for each in self.bundles]))
        self.width = int(self.first[-1])

    def _combinations(self, bundle: Sequence[int]) -> int:
        return prod(self.sizes[at] for at in bundle)

    def keys(self) -> list[str]:
        """As SQL, of the columns first_key, label, code0, code1 and so on."""
        keys = []
        for first, bundle in zip(self.first.tolist(), self.bundles, strict=False):
            combination = "label"
            for at in bundle:
                combination = f"({combination}) * {self.sizes[at]} + code{at}"
            keys.append(f"first_key + ({first} + {combination})")
        return keys

    def counts(self, keys: Ints, measures: Floats) -> list[Counts]:
        """For each region, with the attributes apart again."""
        region, key = np.divmod(keys, self.width)
        which = self.first.searchsorted(key, "right") - 1
        cells, items = [], []
        for number, bundle in enumerate(self.bundles):
            own = np.flatnonzero(which == number)
            shape = (self.classes, *(self.sizes[at] for at in bundle))
            label, *codes = np.unravel_index(key[own] - self.first[number], shape)
            for at, code in zip(bundle, codes, strict=True):
                cells.append(
                    region[own] * self.layout.width + self.layout.first[at] + label * self.sizes[at] + code
                )
                items.append(own)
        cell, measures = summed(np.concatenate(cells), measures[np.concatenate(items)])
        bounds = cell.searchsorted(np.arange(self.regions + 1) * self.layout.width)
        return [
            Counts(cell[start:stop] % self.layout.width, measures[start:stop])
            for start, stop in pairwise(bounds)
        ]
