"""The SQL that turns a cell into a category. The model's own reader says what each spelling becomes."""

import re
from collections import Counter

import numpy as np

from gaintree.export.rules.tree_tables import filled
from gaintree.model.parsing.column_readers import column_reader
from gaintree.model.parsing.missing_text import ALWAYS_MISSING
from gaintree.model.schema import Column
from gaintree.model.sql_dialects import SPARK, Dialect

USUAL_MARKERS = frozenset({*ALWAYS_MISSING, "NA"})
"""The query lists these once, in its table `category_markers`."""
_TRUTHS = {"true": "true", "t": "true", "yes": "true", "false": "false", "f": "false", "no": "false"}
_NUMBER = re.compile(r"[+-]?(\d{1,15}(\.\d{0,15})?|\.\d{1,15})", re.ASCII)


def category_value(column: Column, cell: str, dialect: Dialect) -> str:
    """`cell` is trimmed text. The result is NULL if it is missing, and no category if it is unseen."""
    read, text, texts = column_reader(column), dialect.text, dialect.texts
    written = {category: category for category in column.categories} | dict(column.labels)
    truths = {each: found for each in ("true", "false") if (found := read(each)) in column.categories}
    listed = {form: "" for marker in column.missing for form in (marker, *_number_forms(marker))}
    meanings = _guessed_forms(written) | truths | listed | {each: read(each) or "" for each in USUAL_MARKERS}
    meanings |= dict(column.labels) | dict(column.spellings)

    exact = dict.fromkeys(each for each in column.categories if meanings.get(each, each) == each)
    branches = [f"WHEN {cell} IN {texts(exact)} THEN {cell}"] if exact else []
    branches += [
        f"WHEN {cell} = {text(form)} THEN {text(meaning)}"
        for form, meaning in sorted(meanings.items())
        if meaning and form not in exact
    ]
    own = sorted(form for form, meaning in meanings.items() if not meaning and form not in USUAL_MARKERS)
    if own:
        branches.append(f"WHEN {cell} IN {texts(own)} THEN NULL")
    # Spark would make a join of each subquery.
    markers = texts(sorted(USUAL_MARKERS)) if dialect is SPARK else "(SELECT marker FROM category_markers)"
    branches.append(f"WHEN {cell} NOT IN {markers} THEN {_respelled(column, written, cell, dialect)}")
    return "CASE " + filled(branches, "      ", separator="").lstrip() + " END"


def _respelled(column: Column, written: dict[str, str], cell: str, dialect: Dialect) -> str:
    """Matches a category in any letter case or with a full stop, or a number with any zeros at its end."""
    read = column_reader(column)
    if all(map(_NUMBER.fullmatch, written)):
        bare = dialect.trim_end.format(dialect.trim_end.format(cell, "0"), ".")
        folded = f"CASE WHEN {cell} LIKE '%.%' THEN {bare} ELSE {cell} END"
        keys = {form: form.rstrip("0").rstrip(".") if "." in form else form for form in written}
        others = {form: key + ("00" if "." in key else ".00") for form, key in keys.items()}
        # A decimal column spells the marker -9 as -9.00.
        markers = [
            f"WHEN {dialect.text(each)} THEN NULL" for each in column.missing if _NUMBER.fullmatch(each)
        ]
    else:
        folded = f"LOWER({dialect.trim_end.format(cell, '.')})"
        keys = {form: form.rstrip(".").lower() for form in written}
        others, markers = {form: key.upper() + "." for form, key in keys.items()}, []
    uses = Counter(keys.values())
    matches = {
        key: written[form]
        for form, key in keys.items()
        if uses[key] == 1 and read(others[form]) == read(key) == written[form]
    }
    if not markers and matches == {category: category for category in column.categories}:
        return folded
    branches = [f"WHEN {dialect.text(key)} THEN {dialect.text(each)}" for key, each in matches.items()]
    if not (branches := branches + markers):
        return cell
    return f"CASE {folded}\n{filled(branches, '        ', separator='')} ELSE {cell} END"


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
    value = float(form)
    forms = [repr(value), repr(value).removesuffix(".0")]
    if value and not 1e-3 <= abs(value) < 1e7:  # Spark writes these as 1.0E7.
        forms.append(np.format_float_scientific(value, trim="0", exp_digits=1).upper().replace("+", ""))
    return list(dict.fromkeys(forms))


def _time_forms(form: str) -> list[str]:
    if re.fullmatch(r"\d{4}-\d\d-\d\d", form):
        return [f"{form} 00:00:00"]
    return [f"{form:0>5}:00"] if re.fullmatch(r"\d\d?:\d\d", form) else []


def _truth_forms(form: str) -> list[str]:
    truth = _TRUTHS[form.lower()]
    return [truth, truth.title(), str(int(truth == "true"))] if form.lower() == truth else [truth]
