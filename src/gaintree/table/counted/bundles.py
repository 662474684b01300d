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
    """A key numbers a region, a class, a bundle, and then a code of each of the bundle's attributes."""

    def __init__(self, layout: Layout, classes: int, regions: int, rows: int) -> None:
        self.layout, self.classes, self.regions = layout, classes, regions
        self.sizes: list[int] = (layout.sizes + 1).tolist()
        most = min(MOST_COMBINATIONS, rows / (ROWS_A_KEY * regions * classes))
        self.bundles: list[list[int]] = []
        for at in sorted(range(len(self.sizes)), key=self.sizes.__getitem__):
            if not self.bundles or self._combinations([*self.bundles[-1], at]) > most:
                self.bundles.append([])
            self.bundles[-1].append(at)
        self.first = starts(np.array([self._combinations(each) for each in self.bundles]))
        self.class_width = int(self.first[-1])
        self.width = classes * self.class_width

    def _combinations(self, bundle: Sequence[int]) -> int:
        return prod(self.sizes[at] for at in bundle)

    def keys(self) -> list[str]:
        """As SQL, of the columns code0, code1 and so on. They start from 0 for each region and class."""
        keys = []
        for first, bundle in zip(self.first.tolist(), self.bundles, strict=False):
            combination = f"code{bundle[0]}"
            for at in bundle[1:]:
                combination = f"({combination}) * {self.sizes[at]} + code{at}"
            keys.append(f"{first} + {combination}")
        return keys

    def counts(self, keys: Ints, measures: Floats) -> list[Counts]:
        """For each region, with the attributes apart again."""
        region, label, key = np.unravel_index(keys, (self.regions, self.classes, self.class_width))
        which = self.first.searchsorted(key, "right") - 1
        cells, items = [], []
        for number, bundle in enumerate(self.bundles):
            own = np.flatnonzero(which == number)
            codes = np.unravel_index(key[own] - self.first[number], [self.sizes[at] for at in bundle])
            for at, code in zip(bundle, codes, strict=True):
                cells.append(
                    region[own] * self.layout.width
                    + self.layout.first[at]
                    + label[own] * self.sizes[at]
                    + code
                )
                items.append(own)
        cell, measures = summed(np.concatenate(cells), measures[np.concatenate(items)])
        bounds = cell.searchsorted(np.arange(self.regions + 1) * self.layout.width)
        return [
            Counts(cell[start:stop] % self.layout.width, measures[start:stop])
            for start, stop in pairwise(bounds)
        ]
