"""The few things about a tree and its table that a reviewer should know. docs/method.md has each rule."""

from gaintree.analysis.findings import about_splits, about_table
from gaintree.analysis.findings.evidence import Evidence
from gaintree.analysis.findings.leaks import find_leak
from gaintree.model.nodes import Node
from gaintree.model.study import Finding


def findings(evidence: Evidence) -> tuple[Finding, ...]:
    """Most serious first. There is at most one of each kind, and at most one about any one split."""
    found = list(find_leak(evidence))
    root = Node(evidence.record, 0)
    root_leaks = not root.is_leaf and any(each.fields["attribute"] == root.column.name for each in found)
    # If one column decides the class, the rest of the tree fits noise. The evaluation shows what that costs,
    # so it is not reported split by split.
    root_decides = root_leaks or evidence.noise_left_by_root is not None
    high_splits = evidence.high_splits(deepest=0 if root_decides else about_splits.HIGH_DEPTH)
    for check in (
        about_splits.many_values(evidence),
        about_splits.near_copy(evidence, high_splits),
        about_splits.tie(high_splits),
        about_splits.chance(evidence, high_splits),
        about_splits.unstable(evidence, high_splits),
    ):
        taken = {finding.nodes[0] for finding in found}
        found += [finding for finding in check if finding.nodes[0] not in taken][:1]
    found += about_table.no_skill(evidence.record, evidence.evaluation)
    has_classes = not evidence.record.schema.is_regression
    found += about_table.imbalance(evidence) if has_classes else []
    found += about_table.missing(evidence)
    found += about_table.contradiction(evidence) if has_classes else []
    if not root_decides:
        found += about_table.few_rows(evidence)
    return tuple(found)
