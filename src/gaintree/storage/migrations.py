"""Upgrades a model of an older format. A field that it lacks takes its default, unless it is set here."""

from dataclasses import replace
from math import isclose
from typing import Any

import msgspec
from msgspec import structs

from gaintree.model.record import Record
from gaintree.model.settings import SHAPING_OPTIONS
from gaintree.storage.json_codec import decode_members


def upgrade_json(parts: dict[str, msgspec.Raw], version: int) -> dict[str, msgspec.Raw]:
    """The changes that must be made before the file can be decoded."""
    if version > 1:
        return parts
    study, options = decode_members(parts, {"study": dict[str, Any], "options": dict[str, Any]}, "").values()
    if isinstance(study.get("evaluation"), dict):
        study["evaluation"]["type"] = "classes"
    # The default was the whole ID3 tree, and a report prints these options as the way to grow it again.
    if options.keys().isdisjoint(SHAPING_OPTIONS):
        options["algorithm"] = "id3"
    return parts | {
        "study": msgspec.Raw(msgspec.json.encode(study)),
        "options": msgspec.Raw(msgspec.json.encode(options)),
    }


def upgrade(record: Record, version: int) -> Record:
    """Format 1 had only `origin` to mark an imported tree, and did not say whether weights were counts."""
    if version > 1:
        return record
    imported = record.origin is not None
    ledger = record.ledger
    held_out = (ledger.validation_rows or 0) if ledger and ledger.held_out else 0
    has_weights = record.schema.weight or not isclose(record.rows[0] + held_out, record.provenance.rows)
    return replace(
        record,
        settings=structs.replace(record.settings, imported=imported, share_missing=not imported),
        schema=structs.replace(record.schema, weight_type="unknown" if has_weights else "counts"),
    )
