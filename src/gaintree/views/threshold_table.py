"""The threshold table: every threshold of a numeric candidate, with what a split there would gain."""

from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.settings import TIE
from gaintree.model.study import Curve
from gaintree.views.table_view import ScoreBar, TableView, ViewCell, ViewColumn, ViewRow
from gaintree.wording.condition_text import bound_text
from gaintree.wording.formatting import weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase
from gaintree.wording.scores import PLACES, compared_by, measure_text
from gaintree.wording.words import Words


def threshold_table(candidate: Candidate, curve: Curve, words: Words, bars: bool = True) -> TableView:
    """From the lowest threshold up, with the candidate's own marked. `curve` is from `Tree.thresholds`."""
    record, node = candidate.record, Node(candidate.record, candidate.node)
    measure, values = record.criterion.impurity.decrease_measure, list(curve.gains)
    if compared_by(node) == "gini_index":
        measure, values = "gini_index", gini_indices(candidate, curve)
    elif record.settings.boosting:
        measure = compared_by(node)
    assert candidate.threshold is not None
    own, best = curve.thresholds.index(candidate.threshold), max(curve.gains)
    thresholds = [*curve.thresholds[:own], candidate.threshold, *curve.thresholds[own + 1 :]]
    tie = TIE * (node.variance if record.schema.is_regression else 1)
    places = _places(node, measure, values, own, tie)

    def row(at: int) -> ViewRow:
        gain, threshold = curve.gains[at], bound_text(thresholds[at], candidate.column.kind)
        mark = "=" if abs(gain - curve.gains[own]) <= tie else ""
        cells: list[ViewCell] = ["▸" if at == own else mark, threshold]
        cells.append(measure_text(node, measure, values[at], places))
        if bars:
            cells.append(ScoreBar(gain / best if gain > tie else 0.0))
        return ViewRow(cells, "chosen" if at == own else "")

    columns = [
        ViewColumn("mark", "", "label"),
        ViewColumn("threshold", words.text("columns.threshold")),
        ViewColumn(measure, words.text(f"columns.{measure}")),
    ]
    if bars:
        columns.append(ViewColumn("bar", "", "graphic"))
    notes = []
    if best > curve.gains[own] + tie:
        why = "dictated" if candidate.chosen and node.dictated else "too_few_rows"
        notes.append(words.phrase(f"tables.better_threshold.{why}", attribute=quoted(candidate.name, words)))
    return TableView("thresholds", columns, [row(at) for at in range(len(values))], notes)


def gini_indices(candidate: Candidate, curve: Curve) -> list[float]:
    """The Gini index at each threshold. Empty unless the tree was grown by Gini."""
    if candidate.record.criterion.impurity.name != "gini":
        return []
    return [max(candidate.before.gini - fall / candidate.known, 0.0) for fall in curve.gains]


def thresholds_title(candidate: Candidate, curve: Curve, words: Words) -> Phrase:
    count, attribute = weight(len(curve.thresholds)), quoted(candidate.name, words)
    return words.phrase("tables.thresholds", count=count, attribute=attribute)


def _places(node: Node, measure: str, values: list[float], own: int, tie: float) -> int:
    """The fewest decimals with which no other threshold seems to tie with the candidate's own."""
    others = (value for value in values if abs(value - values[own]) > tie)
    nearest = min(others, key=lambda value: abs(value - values[own]), default=0.0)

    def tells_apart(places: int) -> bool:
        return measure_text(node, measure, nearest, places) != measure_text(
            node, measure, values[own], places
        )

    return next(filter(tells_apart, PLACES), PLACES[0])
