"""How firmly a split is chosen, and whether it beats chance."""

from math import ceil, floor, log10

from gaintree.model.nodes import Node
from gaintree.model.settings import TIE
from gaintree.model.study import Stability
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase
from gaintree.wording.scores import measure_text
from gaintree.wording.verdicts import measure_name
from gaintree.wording.words import Words

SIGNIFICANCE = 0.05


def stability_sentence(node: Node, stability: Stability, words: Words) -> Phrase:
    """All that the resamples and the shuffles showed. A report has the wins in its gain table instead."""
    own = _score_fields(node, stability.chance_own)
    return words.sentences(
        [
            _resampling(node, stability, words) if len(node.candidates) > 1 else None,
            chance_sentence(node, stability, words),
            words.phrase("stability.percentile", winner=quoted(node.column.name, words), **own),
        ]
    )


def _score_fields(node: Node, score: float) -> dict[str, object]:
    """A regression tree's score is a share of the node's variance. A boosted tree's is given as its gain."""
    if node.record.settings.boosting:
        return {"score": measure_text(node, "gain", score * node.variance * node.rows)}
    text = fixed(score, 6 if TIE < score < 0.001 else 3)
    return {"score": text, "share": percent(score), "regression": node.record.schema.is_regression}


def _resampling(node: Node, stability: Stability, words: Words) -> Phrase:
    own = node.column.name
    rivals = [
        words.phrase("stability.rival", rival=quoted(rival, words), share=percent(share, 0))
        for rival, share in stability.wins.items()
        if rival != own and share > 0
    ]
    drawn = stability.sample_rows
    resamples = words.text(
        "stability.samples" if drawn else "stability.resamples",
        count=weight(stability.resamples),
        rows=weight(drawn or 0),
    )
    return words.phrase(
        "stability.contested" if rivals else "stability.unopposed",
        winner=quoted(own, words),
        share=percent(stability.wins.get(own, 0.0), 0),
        resamples=resamples,
        rivals=words.listing(rivals[:2]),
    )


def chance_sentence(node: Node, stability: Stability, words: Words) -> Phrase:
    """How the winner's score compares with what the candidates score when the target is shuffled."""
    settings, winner = node.record.settings, node.winner
    if stability.criterion == settings.criterion:
        measure, score = measure_name(node.record, words), winner.score
    else:  # Model format 1 tested the gain, whatever the criterion.
        measure, score = words.text("verdicts.measure.gain"), winner.gain
    p, lowest_p = stability.p_value, 1 / (stability.resamples + 1)
    never_reached = p <= lowest_p * (1 + 1e-9)
    if p <= SIGNIFICANCE:
        key = "beyond_chance"
    elif never_reached:
        key = "too_few_shuffles"
    else:
        key = "could_be_chance"
    return words.phrase(
        f"stability.{key}",
        result=words.text("stability.result", measure=measure, **_score_fields(node, score)),
        target=words.text("stability.target", regression=node.record.schema.is_regression),
        count=stability.resamples,
        p=f"p ≤ {_rounded_up(lowest_p):g}" if never_reached else f"p = {fixed(p, 2 if p >= 0.095 else 3)}",
    )


def _rounded_up(value: float) -> float:
    """To two significant digits, so that it is still an upper bound."""
    scale: float = 10 ** (1 - floor(log10(value)))
    return ceil(round(value * scale, 6)) / scale
