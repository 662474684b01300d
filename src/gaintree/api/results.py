"""The API's results, which print as sentences and tables in a terminal or a notebook."""

from typing import Any

import msgspec

from gaintree.model.comparison import Difference, Verification
from gaintree.model.explanation import Explanation, Trail
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.options.declarations import Language
from gaintree.runtime.control_characters import safe
from gaintree.wording.words import Words


class RowPath(msgspec.Struct, frozen=True, kw_only=True):
    """One row's way through a tree. Its classes have the type that predictions have."""

    prediction: Any
    probabilities: dict[Any, float]
    explanation: Explanation
    text: str

    @property
    def trails(self) -> tuple[Trail, ...]:
        return self.explanation.trails

    def __repr__(self) -> str:
        return "\n".join(map(safe, self.text.split("\n")))


class ShownNode(Node):
    def __init__(self, record: Record, id: int, lang: Language) -> None:
        super().__init__(record, id)
        self.lang = lang

    def __repr__(self) -> str:
        from gaintree.export import terminal

        return printed(terminal.audit_view(self.record, Words(self.lang), self.id))

    def _repr_html_(self) -> str:
        from gaintree.reporting.fragments import fragment_css, gains_fragment

        return f"<style>{fragment_css()}</style>{gains_fragment(self.record, self.id, self.lang).html()}"


class ShownVerification(Verification, frozen=True, kw_only=True):
    lang: Language

    def __rich__(self) -> Any:
        from gaintree.export import terminal

        return terminal.verification_view(self, Words(self.lang))

    def __repr__(self) -> str:
        return printed(self)


class ShownDifference(Difference, frozen=True, kw_only=True):
    records: tuple[Record, Record]
    lang: Language

    def __rich__(self) -> Any:
        from gaintree.export import terminal

        return terminal.diff_view(*self.records, self, Words(self.lang))

    def __repr__(self) -> str:
        return printed(self)


def printed(view: Any) -> str:
    from gaintree.export import terminal

    return terminal.plain_text(view).rstrip()
