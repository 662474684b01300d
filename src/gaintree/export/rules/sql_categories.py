"""The SQL that turns a cell into a category. The model's own reader says what each spelling becomes."""

import re
from collections import Counter

from gaintree.export.rules.sql_text import case, text, texts
from gaintree.model.parsing.column_readers import column_reader
from gaintree.model.parsing.missing_text import ALWAYS_MISSING
from gaintree.model.schema import Column

USUAL_MARKERS = frozenset({*ALWAYS_MISSING, "NA"})
"""The query lists these once, in its table `missing`."""
_TRUTHS = {"true": "true", "t": "true", "yes": "true", "false": "false", "f": "false", "no": "false"}
_NUMBER = re.compile(r"[+-]?(\d{1,15}(\.\d{0,15})?|\.\d{1,15})", re.ASCII)


def category_value(column: Column, cell: str) -> str:
    """`cell` is trimmed text. The result is NULL if it is missing, and the same text if it is unseen."""
    read = column_reader(column)
    written = {category: category for category in column.categories} | dict(column.labels)
    listed = {form: "" for marker in column.missing for form in (marker, *_number_forms(marker))}
    meanings = _guessed_forms(written) | listed | {each: read(each) or "" for each in USUAL_MARKERS}
    meanings |= dict(column.labels) | dict(column.spellings)

    exact = dict.fromkeys(each for each in column.categories if meanings.get(each, each) == each)
    branches = [f"WHEN {cell} IN {texts(exact)} THEN {cell}"] if exact else []
    branches += [
        f"WHEN {cell} = {text(form)} THEN {text(meaning)}"
        for form, meaning in sorted(meanings.items())
        if meaning and form not in exact
    ]
    own = sorted(form for form, meaning in meanings.items() if not meaning and form not in USUAL_MARKERS)
    is_own = f" OR {cell} IN {texts(own)}" if own else ""
    branches.append(f"WHEN {cell} IN (SELECT marker FROM missing){is_own} THEN NULL")

    # Categories that match in any letter case, and with or without a full stop.
    folded = Counter(map(_fold, written))
    caseless = [
        f"WHEN {text(_fold(form))} THEN {text(category)}"
        for form, category in written.items()
        if folded[_fold(form)] == 1 and read(_fold(form).upper() + ".") == read(_fold(form)) == category
    ]
    if not caseless:
        return case(*branches, f"ELSE {cell}")
    by_fold = "\n        ".join([f"CASE LOWER(RTRIM({cell}, '.'))", *caseless, f"ELSE {cell} END"])
    return case(*branches, f"ELSE {by_fold}")


def _fold(form: str) -> str:
    return form.rstrip(".").lower()


def _guessed_forms(written: dict[str, str]) -> dict[str, str]:
    """What a loader that guesses types makes of the categories: true of yes, 3.0 of 3, 08:15:00 of 08:15."""
    are_truths = all(form.lower() in _TRUTHS for form in written)
    found = [
        (guess, category)
        for form, category in written.items()
        for guess in (_truth_forms(form) if are_truths else _number_forms(form) + _time_forms(form))
    ]
    uses = Counter(guess for guess, _ in found)
    return {guess: category for guess, category in found if uses[guess] == 1 and guess not in written}


def _number_forms(form: str) -> list[str]:
    if not _NUMBER.fullmatch(form):
        return []
    return list(dict.fromkeys([repr(float(form)), repr(float(form)).removesuffix(".0")]))


def _time_forms(form: str) -> list[str]:
    return [f"{form:0>5}:00"] if re.fullmatch(r"\d\d?:\d\d", form) else []


def _truth_forms(form: str) -> list[str]:
    truth = _TRUTHS[form.lower()]
    return [truth, truth.title(), str(int(truth == "true"))] if form.lower() == truth else [truth]
