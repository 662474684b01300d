"""Looks messages up in the catalogues. The key "common.rows" is `rows` in catalogues/<lang>/common.toml."""

import tomllib
from collections.abc import Iterable
from functools import cache, reduce
from operator import getitem
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING, Any

from gaintree.options.declarations import Language
from gaintree.wording.phrases import Phrase, concat, joined

if TYPE_CHECKING:
    from gaintree.model.record import Record

CATALOGUES = Path(__file__).parent / "catalogues"
FORMS = ("given", "regression", "costs", "weighted")


def forms_of(record: "Record") -> dict[str, bool]:
    """The fields that choose the form of a message that suits a tree."""
    schema, costs = record.schema, bool(record.settings.class_costs)
    given = bool(record.source and record.source.outputs is not None)  # Another library sets the predictions.
    return {"given": given, "regression": schema.is_regression, "costs": costs, "weighted": schema.weighted}


@cache
def _catalogue(lang: Language, area: str) -> dict[str, Any]:
    return tomllib.loads((CATALOGUES / lang / f"{area}.toml").read_text(encoding="utf-8"))


@cache
def _entry(lang: Language, key: str) -> Any:
    area, *path = key.split(".")
    return reduce(getitem, path, _catalogue(lang, area))


@cache
def _parsed(message: str) -> list[tuple[str, str | None, str | None, str | None]]:
    return list(Formatter().parse(message))


class Words:
    """The messages of one language."""

    def __init__(self, lang: Language = "en") -> None:
        self.lang = lang

    def _message(self, key: str, fields: dict[str, object]) -> str:
        """A message may have a `plain` form and any of `FORMS`. The first whose field is true is taken.

        It may also have the forms `one` and `other`, of which the field `count` chooses one.
        """
        message = _entry(self.lang, key)
        while isinstance(message, dict) and "plain" in message:
            message = message[next((form for form in FORMS if form in message and fields.get(form)), "plain")]
        if isinstance(message, dict):
            message = message["one" if str(fields["count"]) == "1" else "other"]
        return str(message)

    def phrase(self, key: str, /, **fields: object) -> Phrase:
        """Fill a message in, keeping the names, nodes and code in its fields apart."""
        parts: list[object] = []
        for literal, field, spec, _ in _parsed(self._message(key, fields)):
            parts.append(literal)
            if field is not None:
                parts.append(format(fields[field], spec) if spec else fields[field])
        return concat(*parts)

    def text(self, key: str, /, **fields: object) -> str:
        return self._message(key, fields).format_map(fields)

    def listing(self, items: Iterable[object], joiner: str = "and") -> Phrase:
        """Join as in "a, b and c"; `joiner` is "and", "or" or "comma"."""
        *others, last = list(items) or [""]
        if not others:
            return concat(last)
        return concat(joined(others, self.text("common.comma")), self.text(f"common.{joiner}"), last)

    def sentences(self, sentences: Iterable[str | Phrase | None]) -> Phrase:
        """Join into a paragraph, leaving out the empty ones."""
        return joined(filter(None, sentences), self.text("common.space"))
