"""Each text of the explorer is stored once, and is referred to by its number."""

from gaintree.runtime.control_characters import safe
from gaintree.wording.phrases import Phrase


class TextPool:
    def __init__(self) -> None:
        self._numbers: dict[tuple[str, str], int] = {}

    def text(self, text: object) -> int:
        return self._numbers.setdefault((str(text), "plain"), len(self._numbers))

    def phrase(self, phrase: str | Phrase) -> list[int]:
        """A number for each span, so that sentences share their wording and their names."""
        if isinstance(phrase, str):
            return [self.text(phrase)]
        return [self._numbers.setdefault(span, len(self._numbers)) for span in phrase]

    def data(self) -> dict[str, object]:
        return {
            "texts": [safe(text) for text, _ in self._numbers],
            "roles": {number: role for (_, role), number in self._numbers.items() if role != "plain"},
        }
