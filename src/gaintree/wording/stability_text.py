"""How firmly a split is chosen, and whether it beats chance."""

from gaintree.model.nodes import Node
from gaintree.model.settings import TIE
from gaintree.model.study import Stability
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase, concat
from gaintree.wording.words import Words

SIGNIFICANCE = 0.05


def stability_sentence(node: Node, stability: Stability, words: Words) -> Phrase:
    chance = chance_sentence(node, stability, words)
    if len(node.candidates) == 1:
        return chance
    return concat(_resampling(node, stability, words), words.text("stability.space"), chance)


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
    gain = node.winner.gain
    if stability.p_value <= SIGNIFICANCE:
        key = "beyond_chance"
    else:
        key = "best_of_many" if gain > stability.chance_own + TIE else "within_chance"
    places = 3 if gain >= 0.001 or not gain else 6
    return words.phrase(
        f"stability.{key}",
        gain=fixed(gain, places),
        bar=fixed(stability.chance_own, places),
        p=fixed(stability.p_value, 2 if stability.p_value >= 0.095 else 3),
    )
