"""The nodes that are highlighted to show one row's path through the tree."""

from collections import defaultdict

from gaintree.model.explanation import Explanation, Step, Trail

MAIN_SHARE = 0.15


class Highlight:
    def __init__(self, explanation: Explanation | None = None) -> None:
        self.explanation = explanation
        self.steps: dict[int, Step] = {}
        """The row's value and branch at each split that it passed."""
        reach: dict[int, float] = defaultdict(float)
        trails = explanation.trails if explanation else ()
        for trail in trails:
            self.steps.update({step.node: step for step in trail.steps})
            for node in _nodes(trail):
                reach[node] += trail.weight
        self.reach = dict(reach)
        """The fraction of the row that comes to each node."""
        main = [*trails[:1], *(trail for trail in trails[1:] if trail.weight >= MAIN_SHARE)]
        self.main = {node for trail in main for node in _nodes(trail)}
        """The nodes of the paths that take most of the row, which a picture should not fold."""

    def unmatched_value(self, node: int) -> str | None:
        """The row's category, if this split has no branch for it."""
        step = self.steps.get(node)
        return str(step.value) if step and step.child is None else None


def _nodes(trail: Trail) -> set[int]:
    return {trail.end, *(step.node for step in trail.steps)}
