"""Names inside sentences."""

from collections.abc import Sequence

from gaintree.model.candidates import Candidate
from gaintree.model.record import Record
from gaintree.model.settings import PRESETS
from gaintree.wording.condition_text import sides_text
from gaintree.wording.phrases import Phrase, concat, name
from gaintree.wording.words import Words

MOST_NAMES = 4


def quoted(text: str, words: Words) -> Phrase:
    return words.phrase("verdicts.name", name=name(text))


def some_names(names: Sequence[str], words: Words, limit: int = MOST_NAMES) -> Phrase:
    """As in "a, b, c and 12 others"."""
    if len(names) <= limit:
        return words.listing(quoted(each, words) for each in names)
    first = words.listing((quoted(each, words) for each in names[: limit - 1]), "comma")
    return words.phrase("verdicts.and_others", names=first, count=len(names) - limit + 1)


def candidate_name(candidate: Candidate) -> Phrase:
    """With its threshold, if it has one."""
    limit = _limit(candidate)
    return concat(name(candidate.name), " ", limit) if limit else name(candidate.name)


def candidate_text(candidate: Candidate) -> str:
    """The same as plain text."""
    limit = _limit(candidate)
    return f"{candidate.name} {limit}" if limit else candidate.name


def _limit(candidate: Candidate) -> str | None:
    return None if candidate.threshold is None else sides_text(candidate.threshold, candidate.column.kind)[0]


def algorithm_name(record: Record, words: Words) -> str:
    """With another criterion than its own, an algorithm no longer has its name: ID3 by Gini is not ID3."""
    settings = record.settings
    own = (
        "variance"
        if record.schema.is_regression and settings.subsets
        else PRESETS[settings.algorithm].criterion
    )
    kind = "algorithm" if settings.criterion == own else "variant"
    return record.origin or words.text(f"audit.{kind}.{settings.algorithm}")
