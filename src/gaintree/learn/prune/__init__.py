"""Cuts a grown tree back, and records each decision in a ledger."""
