"""The notes on a tree that another library grew, in words."""

from gaintree.model.provenance import Notice
from gaintree.model.record import Record
from gaintree.wording.phrases import Phrase
from gaintree.wording.words import Words


def import_sentence(note: Notice, words: Words) -> Phrase:
    return words.phrase(f"imports.{note.code}", **note.fields)


def import_sentences(record: Record, words: Words) -> list[Phrase]:
    """Empty for a tree of our own. `words.sentences` joins them into a paragraph."""
    return [import_sentence(note, words) for note in record.import_notes]
