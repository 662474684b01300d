"""Each text of the explorer is stored once, and is referred to by its number."""

from gaintree.runtime.control_characters import safe
from gaintree.wording.phrases import Phrase, Span


class TextPool:
    def __init__(self) -> None:
        self._numbers: dict[str | Span, int] = {}
        """A plain text is its own key."""

    def text(self, text: object) -> int:
        return self._numbers.setdefault(str(text), len(self._numbers))

    def phrase(self, phrase: str | Phrase) -> list[int]:
        """A number for each span, so that sentences share their wording and their names."""
        if isinstance(phrase, str):
            return [self.text(phrase)]
        keys = [span.text if span.role == "plain" else span for span in phrase]
        return [self._numbers.setdefault(key, len(self._numbers)) for key in keys]

    def data(self) -> dict[str, object]:
        return {
            "texts": [safe(key if isinstance(key, str) else key.text) for key in self._numbers],
            "roles": {number: key.role for key, number in self._numbers.items() if isinstance(key, Span)},
        }
