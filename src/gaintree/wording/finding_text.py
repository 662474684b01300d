"""A finding as a heading and a sentence or two."""

from gaintree.model.record import Record
from gaintree.model.study import Finding
from gaintree.wording.amounts import rows_text
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import quoted
from gaintree.wording.phrases import Phrase, code, node_ref
from gaintree.wording.words import Words, forms_of

OPTIONS = {
    "leak": "--ignore",
    "many_values": "--algorithm c45",
    "tie": "--tie-order",
    "few_rows": "--min-rows",
}


def finding_words(finding: Finding, words: Words, record: Record) -> tuple[str, Phrase]:
    """A finding counts real rows, except in a weighted model of format 1."""
    sums_weights = record.schema.weight_type == "unknown" and finding.kind != "few_rows"
    fields: dict[str, object] = {"option": code(OPTIONS.get(finding.kind, "")), **forms_of(record)}
    for key, value in finding.fields.items():
        if isinstance(value, str):
            fields[key] = quoted(value, words)
        elif key == "rows" and sums_weights:
            fields[key] = words.text("common.a_weight", weight=weight(value))
        elif key == "rows":
            fields[key] = rows_text(value, words)
        elif key == "r2":
            fields[key] = fixed(value, 2)
        else:
            fields[key] = percent(value) if key == "share" else weight(value)
    fields["node"] = node_ref(finding.nodes[0] if finding.nodes else 0)
    body = words.phrase(f"findings.{finding.kind}.body", **fields)
    return words.text(f"findings.{finding.kind}.heading", **fields), body
