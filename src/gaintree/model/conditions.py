"""What a row must satisfy to take a branch."""

from collections.abc import Iterable
from dataclasses import dataclass

from gaintree.model.schema import Column


@dataclass(frozen=True)
class Condition:
    """For categories, one of `codes`; for an ordered column, above < value ≤ at_most."""

    column: Column
    codes: tuple[int, ...] = ()
    above: float | None = None
    at_most: float | None = None

    @property
    def categories(self) -> list[str]:
        return [self.column.categories[code] for code in self.codes]


def merge(path: Iterable[Condition]) -> list[Condition]:
    """One condition per column. Further down a path, a group is always the smaller one."""
    merged: dict[str, Condition] = {}
    for new in path:
        old = merged.get(new.column.name, new)
        merged[new.column.name] = Condition(
            new.column,
            new.codes,
            max((each for each in (old.above, new.above) if each is not None), default=None),
            min((each for each in (old.at_most, new.at_most) if each is not None), default=None),
        )
    return list(merged.values())
