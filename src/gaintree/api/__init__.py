"""Wires the stages together; the only place that knows all of them."""
