"""Chooses the notation of a training column: its decimal mark, or the order of its day, month and year."""

from collections.abc import Mapping

import numpy as np

from gaintree.model.parsing.cell_readers import AMBIGUOUS_DATE, AMBIGUOUS_NUMBER
from gaintree.model.parsing.date_text import usual_date_order
from gaintree.model.parsing.number_text import usual_decimal_mark
from gaintree.model.provenance import Notice
from gaintree.options.declarations import ReadOptions
from gaintree.table.raw_table import RawTable
from gaintree.table.values.parsed_column import ParsedColumn


def choose_notation(
    parsed: ParsedColumn, table: RawTable, options: ReadOptions, proven: Mapping[str, str]
) -> tuple[str | None, list[Notice]]:
    """The notation, or None if all give the same values. `proven` has those known for sure, by column."""
    if parsed.meaning == "time":
        return None, []
    if given := (options.date_order if parsed.meaning == "date" else options.decimal):
        return given, []
    first, *others = parsed.likeliest
    if parsed.name in proven:
        return proven[parsed.name], []
    if not others:
        return first, []
    differing = np.abs(parsed.readings[first] - parsed.readings[others[0]]) > 0
    if not differing.any():
        return None, []

    example = min(parsed.texts(differing))
    shown = [notation for notation in parsed.likeliest if notation in proven.values()]
    evidence = shown[0] if len(shown) == 1 else None
    if parsed.meaning == "date":
        if order := evidence or usual_date_order(example):
            return order, []
        raise parsed.fault(table, differing, AMBIGUOUS_DATE)

    separator = table.provenance.separator
    usual = usual_decimal_mark(example, separator)
    if "," in example:
        if evidence:
            return evidence, []
        if usual:
            return usual, [Notice(f"assumed_{usual}", {"column": parsed.name, "value": example})]
    elif usual is None and evidence:
        return evidence, []
    elif usual and (separator is None or evidence != "comma"):
        # 1.234 is a fraction, unless it stands in a text file beside decimal commas.
        return usual, []
    raise parsed.fault(table, differing, AMBIGUOUS_NUMBER)
