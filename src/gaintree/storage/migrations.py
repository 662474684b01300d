"""Upgrades a model of an older format. Fields that it lacks have already been given their defaults."""

from collections.abc import Callable
from dataclasses import replace
from math import isclose

from msgspec import structs

from gaintree.model.record import Record


def _from_format_1(record: Record) -> Record:
    """Format 1 had only `origin` to mark an imported tree, and did not say whether weights were counts."""
    imported = record.origin is not None
    ledger = record.ledger
    held_out = (ledger.validation_rows or 0) if ledger and ledger.held_out else 0
    has_weights = record.schema.weight or not isclose(record.rows[0] + held_out, record.provenance.rows)
    return replace(
        record,
        settings=structs.replace(record.settings, imported=imported, share_missing=not imported),
        schema=structs.replace(record.schema, weight_type="unknown" if has_weights else "counts"),
    )


STEPS: dict[int, Callable[[Record], Record]] = {1: _from_format_1}
"""By the format that each step starts from."""


def upgrade(record: Record, version: int) -> Record:
    for start, step in STEPS.items():
        if start >= version:
            record = step(record)
    return record
