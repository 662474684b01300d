"""What a node predicts, as text: a class, or a mean with the spread around it."""

from math import sqrt

from gaintree.model.nodes import Node
from gaintree.wording.formatting import significant


def prediction_text(node: Node) -> str:
    return node.prediction if isinstance(node.prediction, str) else mean_text(node, node.prediction)


def mean_text(node: Node, mean: float) -> str:
    """A value of the target at a node, with enough digits to tell it from those of the node's siblings."""
    return significant(mean, sqrt((node.parent or node).variance))


def spread_text(node: Node) -> str:
    """The standard deviation."""
    return significant(sqrt(node.variance))
