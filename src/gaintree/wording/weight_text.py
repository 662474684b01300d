"""Tells the reader how the rows are weighted, and which figures that affects."""

from gaintree.model.schema import Schema
from gaintree.model.study import AnyEvaluation, Evaluation
from gaintree.wording.formatting import percent
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase
from gaintree.wording.words import Words


def weight_sentences(schema: Schema, words: Words) -> list[Phrase]:
    """Where the weights came from and what they mean. A tree without weights needs no sentence."""
    column = quoted(schema.weight or "", words)
    if not schema.weighted:
        return [words.phrase("weights.counts", column=column)] if schema.weight else []
    source = words.phrase("weights.from_column" if schema.weight else "weights.given", column=column)
    return [source, words.phrase("weights.effect")]


def evaluation_is_weighted(evaluation: AnyEvaluation, schema: Schema) -> bool:
    """A weighted tree may be tested on unweighted rows. Model format 1 does not say whether it was."""
    return evaluation.unweighted_rows is not None or schema.weight_type == "unknown"


def unweighted_accuracy(evaluation: Evaluation, schema: Schema, words: Words) -> Phrase | None:
    """The real rows' accuracy beside a weighted one, or a word that a weighted tree's test had no weights."""
    if evaluation.unweighted_accuracy is not None:
        return words.phrase("weights.unweighted_accuracy", accuracy=percent(evaluation.unweighted_accuracy))
    if schema.weighted and not evaluation_is_weighted(evaluation, schema):
        return words.phrase("weights.unweighted_test")
    return None
