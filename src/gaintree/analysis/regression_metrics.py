"""Measures of predicted numbers against the true ones."""

from dataclasses import dataclass
from itertools import pairwise
from math import sqrt
from typing import Self

import numpy as np

from gaintree.model.arrays import Flags, Floats
from gaintree.model.record import Record
from gaintree.model.study import EvaluationMethod, PredictionBin, RegressionEvaluation

BINS = 20


@dataclass(frozen=True)
class PredictedNumbers:
    actual: Floats
    predicted: Floats
    weights: Floats
    weights_are_counts: bool = True

    def of(self, rows: Flags) -> Self:
        return type(self)(
            self.actual[rows], self.predicted[rows], self.weights[rows], self.weights_are_counts
        )

    def mean(self, values: Floats) -> float:
        return float((values * self.weights).sum() / self.weights.sum())

    @property
    def rmse(self) -> float:
        return sqrt(self.mean((self.actual - self.predicted) ** 2))

    def evaluation(
        self, record: Record, method: EvaluationMethod, training_rmse: float
    ) -> RegressionEvaluation:
        from_lowest, from_mean = self.actual - self.actual.min(), self.actual - record.means[0]
        variance = self.mean((from_lowest - self.mean(from_lowest)) ** 2)
        return RegressionEvaluation(
            method=method,
            rows=float(self.weights.sum()),
            unweighted_rows=None if self.weights_are_counts else len(self.actual),
            rmse=self.rmse,
            mae=self.mean(np.abs(self.actual - self.predicted)),
            r2=1 - self.rmse**2 / variance if variance else None,
            training_rmse=training_rmse,
            baseline_rmse=sqrt(self.mean(from_mean**2)),
            baseline_mae=self.mean(np.abs(from_mean)),
            bins=self._bins(),
        )

    def _bins(self) -> tuple[PredictionBin, ...]:
        """Of about equal weight. Rows with the same prediction stay together."""
        shares = np.arange(1, BINS + 1) / BINS
        edges = np.unique(np.quantile(self.predicted, shares, weights=self.weights, method="inverted_cdf"))
        found = []
        for above, at_most in pairwise([-np.inf, *edges]):
            part = self.of((above < self.predicted) & (self.predicted <= at_most))
            low, high = np.quantile(
                part.actual, [0.1, 0.9], weights=part.weights, method="inverted_cdf"
            ).tolist()
            rows, predicted, actual = (
                float(part.weights.sum()),
                part.mean(part.predicted),
                part.mean(part.actual),
            )
            found.append(PredictionBin(rows=rows, predicted=predicted, actual=actual, low=low, high=high))
        return tuple(found)
