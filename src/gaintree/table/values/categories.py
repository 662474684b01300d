"""Turns a training column of text into categories and their codes."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import MISSING
from gaintree.model.parsing.category_text import grouped, matcher, spelling_key
from gaintree.model.parsing.missing_text import ALWAYS_MISSING, marker_test
from gaintree.model.provenance import Notice
from gaintree.model.schema import Column
from gaintree.table import limits
from gaintree.table.cells import Texts, code_type
from gaintree.table.values.spelling import in_order


def missing_values(cells: Texts, markers: Collection[str], *, verbatim: bool) -> set[str]:
    """The values of a column of categories that mean missing."""
    always = {""} if verbatim or cells.marks_missing else ALWAYS_MISSING
    listed = filter(marker_test(markers), cells.values) if markers else ()
    return {*always.intersection(cells.values), *listed}


def encode_categories(
    name: str,
    cells: Texts,
    counts: Callable[[], Floats],
    *,
    missing: tuple[str, ...],
    labels: Mapping[str, str],
    verbatim: bool,
) -> tuple[Column, Ints, list[Notice]]:
    """The categories that occur, and each row's code. `counts` gives the rows that hold each value."""
    remedy = "Leave the column out with --ignore."
    limits.check(
        len(cells.values) - 1, limits.CATEGORIES, f"Column {name!r} has over {{}} categories", remedy
    )
    longest = max(map(len, cells.values), default=0)
    limits.check(longest, limits.TEXT_LENGTH, f"Column {name!r} has a cell of {{}} characters", remedy)

    named = {}
    if labels:
        match = matcher(labels)
        named = {value: labels[code] for value in cells.values if (code := match(value)) is not None}
    absent = missing_values(cells, missing, verbatim=verbatim) - named.keys()
    known = {named.get(value, value) for value in cells.values if value not in absent}
    as_declared = verbatim or labels or cells.marks_missing
    merged, notices = ({}, []) if as_declared else _merge_spellings(name, known, cells, counts)
    if labels and (bare := in_order(known.difference(labels.values()))):
        notices.append(Notice("unlabelled", {"column": name, "values": examples(bare)}))

    renamed = named | merged
    categories = in_order(known.difference(merged))
    if cells.ordinal:
        declared = (renamed.get(value, value) for value in cells.order)
        categories = list(dict.fromkeys([*filter(set(categories).__contains__, declared), *categories]))
    places = {category: place for place, category in enumerate(categories)}
    codes = [MISSING if value in absent else places[renamed.get(value, value)] for value in cells.values]
    meanings = renamed | dict.fromkeys(absent, "")
    usual = {*labels, *missing, *ALWAYS_MISSING}
    spellings = {text: meaning for text, meaning in meanings.items() if text not in usual}
    spellings |= {written: meanings.get(value, value) for written, value in cells.untidy.items()}
    column = Column(
        name=name,
        kind="category",
        categories=tuple(categories),
        missing=missing,
        labels=tuple(labels.items()),
        spellings=tuple(sorted(spellings.items())),
        verbatim=verbatim,
        ordinal=cells.ordinal,
    )
    return column, cells.spread(np.array(codes, dtype=code_type(len(categories)))), notices


def _merge_spellings(
    name: str, known: set[str], cells: Texts, counts: Callable[[], Floats]
) -> tuple[dict[str, str], list[Notice]]:
    """Maps each rarer spelling of a value to its commonest one. Lower case wins a tie."""
    merged: dict[str, str] = {}
    notices = []
    if groups := [group for group in grouped(known, spelling_key(known)).values() if len(group) > 1]:
        rows: dict[str, float] = defaultdict(float)
        for value, count in zip(cells.values, counts().tolist(), strict=True):
            rows[value] += count
        for group in groups:
            kept = min(group, key=lambda text: (-rows[text], len(text), text.swapcase(), text))
            merged.update({text: kept for text in group if text != kept})
        merges = examples([f"{text} → {merged[text]}" for text in sorted(merged)])
        notices.append(Notice("merged", {"column": name, "count": len(merged), "values": merges}))
    alike = grouped(sorted(known.difference(merged)), str.casefold).values()
    if apart := [" / ".join(group) for group in alike if len(group) > 1]:
        notices.append(Notice("case_kept", {"column": name, "values": examples(apart)}))
    return merged, notices


def examples(texts: Sequence[str], most: int = 3) -> str:
    """The first few, for a notice."""
    return ", ".join(texts[:most]) + (", …" if len(texts) > most else "")
