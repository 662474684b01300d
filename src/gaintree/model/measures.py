"""The formulas. The grower's loops and the record's views both take them from here."""

from math import log2, sqrt
from typing import Any

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.model.settings import TIE

Z_95 = 1.959963984540054
BITS_A_BRANCH = 2


def xlog2x(x: float) -> float:
    """n·H(counts) = xlog2x(n) − Σ xlog2x(count), which is how the grower sums entropy."""
    return x * log2(x) if x > 0 else 0.0


def xlog2x_array(x: Floats) -> Floats:
    result: Floats = x * np.log2(x, out=np.zeros(x.shape), where=x > 0)
    return result


def shares(counts: Floats) -> Floats:
    totals = counts.sum(axis=-1, keepdims=True)
    result: Floats = counts / np.where(totals > 0, totals, 1.0)
    return result


def entropy(counts: Floats) -> Floats:
    """In bits, over the last axis; never −0.0."""
    present = counts > 0  # Of many classes, most are absent from most nodes.
    totals = np.broadcast_to(counts.sum(axis=-1, keepdims=True), counts.shape)
    terms = np.zeros(counts.shape)
    terms[present] = xlog2x_array(counts[present] / totals[present])
    result: Floats = 0.0 - terms.sum(axis=-1)
    return result


def gini(counts: Floats) -> Floats:
    share = shares(counts)
    result: Floats = (share * (1 - share)).sum(axis=-1)
    return result


def majority(counts: Floats) -> Ints:
    """The heaviest class over the last axis; of tied classes, the first."""
    tied = counts >= counts.max(axis=-1, keepdims=True) * (1 - TIE)
    result: Ints = tied.argmax(axis=-1)
    return result


def gain_ratio(gain: Any, split_info: Any) -> Any:
    """Zero, and never −0.0, where a split has no information."""
    return gain / np.where(split_info > 0, split_info, np.inf) + 0.0


def threshold_penalty(cuts: Any, rows: Any) -> Any:
    """C4.5's price, in bits a row, for choosing one of `cuts` thresholds."""
    return np.log2(np.maximum(cuts, 1)) / rows


def split_bits(candidates: Any, thresholds: Any, branches: Any) -> Any:
    """To describe a split: which candidate, which threshold, and each branch after the first."""
    return np.log2(np.maximum(thresholds, 1) * np.maximum(candidates, 1.0)) + BITS_A_BRANCH * (branches - 1)


def wilson_interval(share: float, rows: float) -> tuple[float, float]:
    """The 95% confidence interval of a share that was measured on so many independent rows."""
    slack = Z_95 * Z_95 / rows
    centre = (share + slack / 2) / (1 + slack)
    reach = sqrt(slack * max(share * (1 - share), 0) + slack * slack / 4) / (1 + slack)
    return max(centre - reach, 0.0), min(centre + reach, 1.0)
