"""Each attribute's share of the impurity that a tree's splits remove."""

import numpy as np

from gaintree.model import measures
from gaintree.model.arrays import Floats
from gaintree.model.record import Record


def importance(record: Record) -> Floats:
    nodes, scores = record.nodes, record.scores
    splits = np.flatnonzero(nodes.attribute >= 0)
    fall = getattr(scores, record.criterion.impurity.decrease_field)
    removed = fall[nodes.scored[splits], nodes.attribute[splits]]
    if not record.settings.boosting:  # A boosted gain is already a sum over the rows.
        removed *= record.rows[splits]
    totals = np.bincount(nodes.attribute[splits], removed, len(record.schema.attributes))
    return measures.shares(totals.astype(float))
