"""The sample of a counted table, with the codes that the database gives its cells."""

from dataclasses import replace

import numpy as np

from gaintree.learn.training import TrainingData
from gaintree.model.arrays import Floats, Ints
from gaintree.model.counts import Counter, Counts, summed
from gaintree.model.dataset import MISSING, Dataset


class CodedSample(TrainingData):
    """Before the sample come made-up rows, of which row r has the code r in every attribute.

    So every code has its rank, and the scorer can take a cell's count as the weight of such a row.
    """

    def __init__(self, sample: Dataset, counter: Counter) -> None:
        self.counter, self.made_up = counter, int(counter.layout.sizes.max()) + 1
        columns = []
        for column, cells, values in zip(
            sample.schema.attributes, sample.columns, counter.values, strict=True
        ):
            codes = np.arange(self.made_up).clip(max=len(values))
            if column.ordered:
                columns.append(np.append(values, np.nan)[np.append(codes, values.searchsorted(cells))])
            else:
                columns.append(np.append(np.where(codes < len(values), codes, MISSING), cells))
        front = np.zeros(self.made_up, np.int8)
        super().__init__(
            replace(
                sample,
                columns=tuple(columns),
                labels=np.append(front, sample.labels),
                targets=None if sample.targets is None else np.append(front, sample.targets),
                weights=None if sample.weights is None else np.append(front + 1, sample.weights),
            )
        )
        self.lightest_row = min(self.row_weight, counter.lightest)
        assert sample.provenance.counted
        self.is_cut = np.array([name in sample.provenance.counted.cuts for name in sample.schema.names])

    def thresholds(self, attributes: Ints, low: Ints, high: Ints) -> Floats:
        """Between two ranges, the threshold is the end of the lower one."""
        found = super().thresholds(attributes, low, high)
        for at in np.flatnonzero(self.is_cut):
            found[attributes == at] = self.values[at][low[attributes == at]]
        return found

    def counts_of(self, rows: Ints, fractions: Floats) -> Counts:
        """As the database would count these parts of rows."""
        layout, weights = self.counter.layout, self.weights[rows] * fractions
        cells = [
            first + self.labels[rows] * (size + 1) + ranks[rows]
            for first, size, ranks in zip(layout.first, layout.sizes, self.ranks, strict=False)
        ]
        # Where weights are counts, a fold may hold some of a row's copies.
        measures = [fractions, weights]
        if (targets := self.dataset.targets) is not None:
            offsets = targets[rows] - self.counter.centre
            measures += [weights * offsets, weights * offsets**2, targets[rows], targets[rows]]
        return summed(np.concatenate(cells), np.tile(np.column_stack(measures), (len(cells), 1)))
