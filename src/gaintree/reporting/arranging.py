"""Sets a split's two tables and its chart side by side, as far as they fit."""

from dataclasses import dataclass

from gaintree.reporting.parts import Picture, Table

LINE_EMS = 60.0
"""The width that two panels share."""
LINE_PERCENT = 96.5
CHART_EMS = 27.0
WRAPPED_EMS = 4.0
"""How much narrower than its longest name a table may be. That name then wraps."""
TALLEST = 15
"""In rows. Tables side by side cannot break across pages."""


@dataclass(frozen=True)
class Panel:
    items: list[Table | Picture]
    percent: float = 100.0


def arrange(gains: Table, branches: Table, chart: Picture | None) -> list[list[Panel]]:
    """Lines of one or two panels."""
    charts: list[Table | Picture] = [chart] if chart else []
    wide_gains, wide_branches = [Panel([gains.spread()])], [Panel([branches.spread()])]
    if line := _pair(gains, [branches, *charts]):
        return [line]
    if not chart:
        return [wide_gains, wide_branches]
    if line := _pair(gains, charts):
        return [line, wide_branches]
    if line := _pair(branches, charts):
        return [wide_gains, line]
    return [wide_gains, wide_branches, [Panel(charts)]]


def _pair(table: Table, beside: list[Table | Picture]) -> list[Panel] | None:
    if any(len(each.rows) > TALLEST for each in (table, *beside) if isinstance(each, Table)):
        return None
    left = sum(table.needs)
    right = max(sum(each.needs) if isinstance(each, Table) else CHART_EMS for each in beside)
    least = max(each.narrowest if isinstance(each, Table) else CHART_EMS for each in beside)
    if left + max(least, right - WRAPPED_EMS) > LINE_EMS:
        return None
    percent = round(max(left, min(LINE_EMS / 2, LINE_EMS - right)) / LINE_EMS * LINE_PERCENT, 1)
    return [Panel([table], percent), Panel(beside, round(LINE_PERCENT - percent, 1))]
