"""The API's results, which show themselves as words in a terminal or a notebook."""

from gaintree.model.comparison import Difference, Verification
from gaintree.model.explanation import Explanation
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.options.declarations import Language
from gaintree.wording.words import Words


class RowPath(Explanation, frozen=True):
    text: str

    def __repr__(self) -> str:
        return self.text


class ShownNode(Node):
    def __init__(self, record: Record, id: int, lang: Language) -> None:
        super().__init__(record, id)
        self.lang = lang

    def __repr__(self) -> str:
        from gaintree.export import terminal

        return terminal.plain_text(terminal.audit_view(self.record, Words(self.lang), self.id)).rstrip()

    def _repr_html_(self) -> str:
        from gaintree.reporting.fragments import fragment_css, gain_table_html

        return f"<style>{fragment_css()}</style>{gain_table_html(self.record, self.id, self.lang)}"


class ShownVerification(Verification, frozen=True, kw_only=True):
    lang: Language

    def __repr__(self) -> str:
        from gaintree.export import terminal

        return terminal.plain_text(terminal.verification_view(self, Words(self.lang))).rstrip()


class ShownDifference(Difference, frozen=True, kw_only=True):
    records: tuple[Record, Record]
    lang: Language

    def __repr__(self) -> str:
        from gaintree.export import terminal

        return terminal.plain_text(terminal.diff_view(*self.records, self, Words(self.lang))).rstrip()
