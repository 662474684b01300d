"""A condition in words. The signs are the same in every language."""

from gaintree.model.conditions import Condition
from gaintree.wording.formatting import exact


def branch_text(condition: Condition) -> str:
    """Without the column's name: "sunny", "red, blue" or "≤ 0.38"."""
    if not condition.column.ordered:
        return ", ".join(condition.categories)
    bounds = ((">", condition.above), ("≤", condition.at_most))
    kind = condition.column.kind
    return ", ".join(f"{sign} {exact(bound, kind)}" for sign, bound in bounds if bound is not None)


def condition_text(condition: Condition) -> str:
    """With it: "Outlook = sunny", "colour ∈ {red, blue}" or "0.1 < density ≤ 0.38"."""
    column, text = condition.column, branch_text(condition)
    if not column.ordered:
        return f"{column.name} = {text}" if len(condition.codes) == 1 else f"{column.name} ∈ {{{text}}}"
    if condition.above is None or condition.at_most is None:
        return f"{column.name} {text}"
    return f"{exact(condition.above, column.kind)} < {column.name} ≤ {exact(condition.at_most, column.kind)}"
