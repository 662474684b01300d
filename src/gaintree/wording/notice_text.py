"""What was decided while reading a table, in words."""

from gaintree.model.provenance import Notice
from gaintree.wording.phrases import Phrase, name
from gaintree.wording.words import Words


def notice_phrase(notice: Notice, words: Words) -> Phrase:
    fields: dict[str, object] = dict(notice.fields)
    if "column" in fields:
        fields["column"] = name(str(fields["column"]))
    return words.phrase(f"notices.{notice.code}", **fields)


def notice_text(notice: Notice, words: Words) -> str:
    return str(notice_phrase(notice, words))
