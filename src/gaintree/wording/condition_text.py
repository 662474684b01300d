"""A condition in words. The signs are the same in every language."""

from collections.abc import Iterable

from gaintree.model.bounds import LARGEST_THRESHOLD, RoundedBound
from gaintree.model.conditions import Condition, merge
from gaintree.model.schema import Kind
from gaintree.wording.formatting import exact

MISSING = "NA"
"""An imported tree may have a branch that takes only the rows with no value."""
LOW, HIGH = 0, 1


def bound_text(bound: float, kind: Kind) -> str:
    return exact(bound.short if isinstance(bound, RoundedBound) else bound, kind)


def sides_text(bound: float, kind: Kind) -> tuple[str, str]:
    """The text of the low side of a threshold, and of the high side."""
    text = bound_text(bound, kind)
    if not isinstance(bound, RoundedBound):
        return f"≤ {text}", f"> {text}"
    if abs(bound) >= LARGEST_THRESHOLD:
        return (f"≠ {MISSING}", f"= {MISSING}") if bound > 0 else (f"= {MISSING}", f"≠ {MISSING}")
    return (f"< {text}", f"≥ {text}") if bound.short > bound else (f"≤ {text}", f"> {text}")


def _limits(condition: Condition) -> list[str]:
    bounds = (condition.above, HIGH), (condition.at_most, LOW)
    limits = [sides_text(bound, condition.column.kind)[side] for bound, side in bounds if bound is not None]
    return [f"= {MISSING}"] if f"= {MISSING}" in limits else limits


def branch_text(condition: Condition) -> str:
    """Without the column's name: "sunny", "red, blue" or "≤ 0.38"."""
    if condition.column.ordered:
        return ", ".join(_limits(condition))
    return ", ".join(condition.categories) if condition.codes else MISSING


def condition_text(condition: Condition) -> str:
    """With it: "Outlook = sunny", "colour ∈ {red, blue}" or "0.1 < density ≤ 0.38"."""
    name = condition.column.name
    if not condition.column.ordered:
        text = branch_text(condition)
        return f"{name} = {text}" if len(condition.codes) <= 1 else f"{name} ∈ {{{text}}}"
    limits = _limits(condition)
    if len(limits) < 2 or f"≠ {MISSING}" in limits:
        return f"{name} {', '.join(limits)}"
    sign, _, lowest = limits[0].partition(" ")
    return f"{lowest} {'<' if sign == '>' else '≤'} {name} {limits[1]}"


def condition_texts(path: Iterable[Condition]) -> list[str]:
    """The conditions along a path, with those on one column merged."""
    return [condition_text(each) for each in merge(path)]
