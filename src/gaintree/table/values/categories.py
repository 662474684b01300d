"""Turns text into category codes: afresh for training, or against a model's categories."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence

import numpy as np

from gaintree.model.arrays import Floats, Ints
from gaintree.model.dataset import MISSING, UNSEEN
from gaintree.model.provenance import Notice
from gaintree.model.schema import ALWAYS_MISSING, Column
from gaintree.table import limits
from gaintree.table.cells import Texts, code_type
from gaintree.table.values import markers
from gaintree.table.values.spelling import in_order, number_key, spelling_key, truth_as_digit

_EXAMPLES = 3


def matcher(known: Collection[str], *, verbatim: bool = False) -> Callable[[str], str | None]:
    """Finds the known text that a cell is, or is another spelling of, if there is only one."""
    exact = set(known)
    keys: list[Callable[[str], Hashable]] = [] if verbatim else [spelling_key(known), _value_key]
    indexes: dict[int, dict[Hashable, list[str]]] = {}

    def match(text: str) -> str | None:
        if text in exact:
            return text
        for level, key in enumerate(keys):
            if level not in indexes:
                indexes[level] = _grouped(exact, key)
            if (wanted := key(text)) is not None and len(found := indexes[level].get(wanted, [])) == 1:
                return found[0]
        return None

    return match


def _value_key(text: str) -> Hashable:
    """The same for 1, 1.0 and true, which arrays and databases turn into one another."""
    return number_key(truth_as_digit(text))


def _grouped(values: Iterable[str], key: Callable[[str], Hashable]) -> dict[Hashable, list[str]]:
    groups = defaultdict(list)
    for value in values:
        groups[key(value)].append(value)
    return groups


def missing_values(cells: Texts, missing: Collection[str], *, verbatim: bool) -> set[str]:
    """The values of a column of categories that mean missing."""
    always = {""} if verbatim or cells.marks_missing else ALWAYS_MISSING
    return set(cells.values).intersection(always) | (
        markers.among(cells.values, missing) if missing else set()
    )


def _labelled(values: Iterable[str], labels: Mapping[str, str]) -> dict[str, str]:
    match = matcher(labels)
    return {value: labels[code] for value in values if (code := match(value)) is not None} if labels else {}


def _coded(cells: Texts, codes: Sequence[int], count: int) -> Ints:
    return cells.spread(np.array(codes, dtype=code_type(count)))


def learn(
    name: str,
    cells: Texts,
    counts: Callable[[], Floats],
    *,
    missing: tuple[str, ...],
    labels: Mapping[str, str],
    verbatim: bool,
) -> tuple[Column, Ints, list[Notice]]:
    """The categories that occur, sorted. `counts` gives the rows that hold each of the cells' values."""
    remedy = "Leave the column out with --ignore."
    limits.check(
        len(cells.values) - 1, limits.CATEGORIES, f"Column {name!r} has over {{}} categories", remedy
    )
    longest = max(map(len, cells.values), default=0)
    limits.check(longest, limits.TEXT_LENGTH, f"Column {name!r} has a cell of {{}} characters", remedy)

    named = _labelled(cells.values, labels)
    absent = missing_values(cells, missing, verbatim=verbatim) - named.keys()
    known = {named.get(value, value) for value in cells.values if value not in absent}
    spelling, notices = (
        ({}, []) if verbatim or labels or cells.marks_missing else _merged(name, known, cells, counts)
    )
    if labels and (bare := in_order(known.difference(labels.values()))):
        notices.append(Notice("unlabelled", {"column": name, "values": _some(bare)}))

    categories = in_order(known.difference(spelling))
    renamed = named | spelling
    if cells.ordinal:
        declared = (renamed.get(value, value) for value in cells.order)
        categories = list(dict.fromkeys([*filter(set(categories).__contains__, declared), *categories]))
    places = {category: place for place, category in enumerate(categories)}
    codes = [MISSING if value in absent else places[renamed.get(value, value)] for value in cells.values]
    column = Column(
        name=name,
        kind="category",
        categories=tuple(categories),
        missing=missing,
        labels=tuple(labels.items()),
        verbatim=verbatim,
        ordinal=cells.ordinal,
    )
    return column, _coded(cells, codes, len(categories)), notices


def _merged(
    name: str, known: set[str], cells: Texts, counts: Callable[[], Floats]
) -> tuple[dict[str, str], list[Notice]]:
    """Each rarer spelling with the commonest one, lower case winning a tie."""
    spelling: dict[str, str] = {}
    notices = []
    if groups := [group for group in _grouped(known, spelling_key(known)).values() if len(group) > 1]:
        rows: dict[str, float] = defaultdict(float)
        for value, count in zip(cells.values, counts().tolist(), strict=True):
            rows[value] += count
        for group in groups:
            kept = min(group, key=lambda text: (-rows[text], len(text), text.swapcase(), text))
            spelling.update({text: kept for text in group if text != kept})
        merges = _some([f"{text} → {spelling[text]}" for text in sorted(spelling)])
        notices.append(Notice("merged", {"column": name, "count": len(spelling), "values": merges}))
    alike = _grouped(sorted(known.difference(spelling)), str.casefold).values()
    if apart := [" / ".join(group) for group in alike if len(group) > 1]:
        notices.append(Notice("case_kept", {"column": name, "values": _some(apart)}))
    return spelling, notices


def _some(texts: Sequence[str]) -> str:
    return ", ".join([*texts[:_EXAMPLES], *["…"] * (len(texts) > _EXAMPLES)])


def follow(column: Column, cells: Texts, missing: Collection[str]) -> Ints:
    """The codes of a model's column."""
    places = {category: place for place, category in enumerate(column.categories)}
    named = _labelled(cells.values, dict(column.labels))
    absent = missing_values(cells, (*column.missing, *missing), verbatim=column.verbatim) - named.keys()
    if not column.labels:
        absent -= places.keys() - set(missing)
    match = matcher(places, verbatim=column.verbatim)

    def code(value: str) -> int:
        if value in absent:
            return MISSING
        if (category := match(named.get(value, value))) is not None:
            return places[category]
        return MISSING if value == "NA" and not column.verbatim else UNSEEN

    return _coded(cells, [code(value) for value in cells.values], len(places))
