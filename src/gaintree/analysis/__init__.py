"""A record and its table go in; evaluation, stability, findings and comparisons come out."""
