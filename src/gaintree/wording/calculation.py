"""Formulas printed with just enough digits to check out on a calculator."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import floor, log10
from typing import NamedTuple

from gaintree.wording.formatting import fixed, scaled

PLACES = range(3, 16)
NOISE = 1e-13
MOST_REPEATS = 6


class Term(NamedTuple):
    """Printed text, and what a calculator makes of exactly that text."""

    text: str
    value: float


class Line(NamedTuple):
    label: str
    expression: str
    """Empty for a figure that is given, such as a mean or the sum of terms that are too many to print."""
    result: str
    kind: str
    """What is worked out, such as "entropy", "branch_entropy", "gain" or "gain_ratio"."""


@dataclass(eq=False)
class Quantity:
    kind: str
    label: str
    value: float
    formula: Callable[[int], Term] | None = None
    """Given a number of decimals, prints the formula with its operands rounded to that many."""
    operands: Sequence["Quantity"] = ()
    power: int = 0
    """For a figure in the target's unit: the power of ten from which its decimals are counted."""

    def term(self, places: int) -> Term:
        # A value that ends in an exact 5 is printed whole, since people round such a value either way.
        text = scaled(self.value, places, self.power)
        step = _last_place(text)
        if abs(abs(self.value) / step % 1 - 0.5) < min(NOISE * 10.0**self.power / step, 1e-3):
            text = scaled(self.value, max(places, self.power if step == 1 else 0) + 1, self.power)
        return Term(text, float(text))


def _last_place(text: str) -> float:
    """What one unit of the last printed digit is worth."""
    return 10.0 ** int(Decimal(text).as_tuple().exponent)


def printed(quantities: Sequence[Quantity]) -> list[Line]:
    """Work backwards, so that each result has the digits that the line which uses it needs."""
    needed: dict[Quantity, int] = {}
    lines = []
    for quantity in reversed(quantities):
        result = quantity.term(needed.get(quantity) or _visible_places(quantity.value / 10.0**quantity.power))
        tolerance = 0.5 * _last_place(result.text)
        expression = ""
        if quantity.formula:
            for places in PLACES:
                expression, value = quantity.formula(places)
                if abs(value - result.value) < tolerance * (1 - 1e-6):
                    break
            needed.update(dict.fromkeys(quantity.operands, places))
        lines.append(Line(quantity.label, expression, result.text, quantity.kind))
    return lines[::-1]


def _visible_places(value: float) -> int:
    return next((places for places in PLACES[:7] if round(value, places)), PLACES[0])


@lru_cache(maxsize=4096)
def rows_term(rows: float, places: int) -> Term:
    """A weight, which keeps its significant digits however small it is."""
    if 0 < rows < 0.1:
        places -= floor(log10(rows)) + 1
    text = fixed(rows, places).rstrip("0").rstrip(".")
    return Term(text, float(text))


def fraction(part: float, whole: float, places: int) -> Term:
    above, below = rows_term(part, places), rows_term(whole, places)
    return Term(f"{above.text}/{below.text}", above.value / below.value)


def product(first: Term, second: Term) -> Term:
    return Term(f"{first.text} × {second.text}", first.value * second.value)


def quotient(above: Term, below: Term) -> Term:
    return Term(f"{above.text} / {below.text}", above.value / below.value if below.value else 1e9)


def difference(first: Term, second: Term) -> Term:
    if second.text.startswith("-"):
        second = bracketed(second)
    return Term(f"{first.text} − {second.text}", first.value - second.value)


def bracketed(term: Term) -> Term:
    return Term(f"({term.text})", term.value)


def squared(term: Term) -> Term:
    return Term(f"({term.text})²", term.value**2)


def total(terms: Sequence[Term], joiner: str = " + ") -> Term:
    return Term(joiner.join(term.text for term in terms) or "0", sum(term.value for term in terms))


def gathered(terms: Iterable[Term]) -> list[Term]:
    """In a long sum, equal terms are written once, with their number."""
    terms = list(terms)
    if len(terms) <= MOST_REPEATS:
        return terms
    counted = Counter(terms).items()
    return [product(Term(str(times), times), term) if times > 1 else term for term, times in counted]
