"""Studies a tree with its table at hand: evaluation, stability, findings and comparisons."""
