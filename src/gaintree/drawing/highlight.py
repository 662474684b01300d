"""What one row's way through the tree lights up."""

from collections import defaultdict

from gaintree.model.explanation import Explanation, Step


class Highlight:
    def __init__(self, explanation: Explanation | None = None) -> None:
        self.explanation = explanation
        self.steps: dict[int, Step] = {}
        """What the row had to show at each split that it passed."""
        reach: dict[int, float] = defaultdict(float)
        for trail in explanation.trails if explanation else ():
            self.steps.update({step.node: step for step in trail.steps})
            for node in {trail.end, *(step.node for step in trail.steps)}:
                reach[node] += trail.weight
        self.reach = dict(reach)
        """The fraction of the row that comes to each node."""

    def stranded(self, node: int) -> str | None:
        """The row's category, if this split has no branch for it."""
        step = self.steps.get(node)
        return str(step.value) if step and step.child is None else None
