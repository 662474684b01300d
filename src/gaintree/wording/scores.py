"""A node's scores as text: which measure its candidates are compared by, and how many digits it needs."""

from collections.abc import Callable

from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.settings import TIE
from gaintree.wording.formatting import fixed, magnitude, scaled

PLACES = range(3, 15)

MEASURES: dict[str, Callable[[Candidate], float]] = {
    "gain": lambda each: each.gain,
    "penalty": lambda each: each.penalty,
    "net_gain": lambda each: each.score,
    "split_info": lambda each: each.split_info,
    "gain_ratio": lambda each: each.gain_ratio,
    "gini_index": lambda each: each.gini,
    "gini_fall": lambda each: each.score,
    "variance_fall": lambda each: each.gain,
    "variance_share": lambda each: each.score,
}
"""The measures that a criterion can name, and that the record holds."""


def score_measure(record: Record) -> str:
    """The measure that the candidates' `score` is."""
    return record.criterion.steps_with(penalty=record.settings.c45_rules)[-1]


def compared_by(node: Node) -> str:
    """The measure that explains a node's choice: the textbooks' own, wherever it ranks as the score does."""
    criterion = node.record.criterion
    if criterion.stated_as == "gini_index" and any(each.known < 1 for each in node.candidates):
        return criterion.steps[-1]
    return criterion.stated_as or score_measure(node.record)


def measure_text(node: Node, measure: str, value: float, places: int = PLACES[0]) -> str:
    """A variance is in the target's unit squared, so its places count from the node's first digit."""
    if measure in ("variance", "variance_fall"):
        return scaled(value, places, magnitude(node.variance), grouped=True)
    if node.record.settings.boosting:  # Its gain is a sum of squares, of any size.
        return scaled(value, places, min(magnitude(node.variance * node.rows), 0), grouped=True)
    return fixed(value, places)


def impurity_text(node: Node) -> str:
    return measure_text(node, node.record.criterion.impurity.name, node.impurity)


def score_places(node: Node) -> int:
    """The decimals that a table of scores needs to tell the best from the next, and from zero."""
    return _places_for(node, node.ranked[:2])


def _places_for(node: Node, pair: list[Candidate]) -> int:
    first, second, *_ = [each.score for each in pair] + [0.0, 0.0]
    is_contest = len(pair) == 2 and abs(first - second) > TIE
    other, measure = second if is_contest else 0.0, compared_by(node)

    if not round(first - other, PLACES[-1]):
        return PLACES[0]

    def tells_apart(places: int) -> bool:
        stated = {measure_text(node, measure, MEASURES[measure](each), places) for each in pair}
        scores_differ = round(first - other, places) and fixed(first, places) != fixed(other, places)
        return bool(scores_differ) and (len(stated) == 2 or not is_contest)

    return next(filter(tells_apart, PLACES), PLACES[0])


def verdict_places(node: Node) -> int:
    """The same for a split's winner and runner-up, who need not be next to each other in the table."""
    winner, rival = node.ranked[0], node.runner_up
    pair = [winner, rival] if rival else [winner]
    places = score_places(node)
    return places if pair == node.ranked[:2] else max(places, _places_for(node, pair))


def printed_scores(node: Node) -> tuple[str, str, str]:
    """The winner's score, the runner-up's, and the gap between those two as they are printed."""
    measure, places = score_measure(node.record), verdict_places(node)
    scores = (MEASURES[measure](each) if each else 0.0 for each in (node.winner, node.runner_up))
    first, second = (measure_text(node, measure, score, places) for score in scores)
    gap = abs(float(first.replace(",", "")) - float(second.replace(",", "")))
    return first, second, measure_text(node, measure, gap, places)
