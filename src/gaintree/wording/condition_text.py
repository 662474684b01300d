"""A condition in words. The signs are the same in every language."""

from gaintree.model.bounds import RoundedBound
from gaintree.model.conditions import Condition
from gaintree.model.schema import Kind
from gaintree.wording.formatting import exact

ONLY_MISSING = "?"
"""A branch of an imported tree may have no category, and take only the rows that have no value."""


def bound_text(bound: float, kind: Kind) -> str:
    return exact(bound.short if isinstance(bound, RoundedBound) else bound, kind)


def _signs(bound: float) -> tuple[str, str]:
    """For the low side and the high side. Another library may send a value on the threshold to the high one."""
    return ("<", "≥") if isinstance(bound, RoundedBound) and bound.short > bound else ("≤", ">")


def branch_text(condition: Condition) -> str:
    """Without the column's name: "sunny", "red, blue" or "≤ 0.38"."""
    if not condition.column.ordered:
        return ", ".join(condition.categories) if condition.codes else ONLY_MISSING
    kind, bounds = condition.column.kind, ((1, condition.above), (0, condition.at_most))
    return ", ".join(f"{_signs(at)[side]} {bound_text(at, kind)}" for side, at in bounds if at is not None)


def condition_text(condition: Condition) -> str:
    """With it: "Outlook = sunny", "colour ∈ {red, blue}" or "0.1 < density ≤ 0.38"."""
    column, text = condition.column, branch_text(condition)
    if not column.ordered:
        return f"{column.name} = {text}" if len(condition.codes) <= 1 else f"{column.name} ∈ {{{text}}}"
    if condition.above is None or condition.at_most is None:
        return f"{column.name} {text}"
    low_sign = "<" if _signs(condition.above)[1] == ">" else "≤"
    upper = branch_text(Condition(column, at_most=condition.at_most))
    return f"{bound_text(condition.above, column.kind)} {low_sign} {column.name} {upper}"
