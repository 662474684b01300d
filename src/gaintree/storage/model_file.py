"""The saved model: plain JSON that holds the whole record."""

from dataclasses import dataclass, replace
from typing import Any

from gaintree.errors import GaintreeError
from gaintree.model.record import Record
from gaintree.model.study import Study
from gaintree.runtime.files import MODEL_FORMAT, is_model
from gaintree.runtime.garbage_collection import collector_paused
from gaintree.storage.json_codec import Damage, decode_members, encode, members, split_object
from gaintree.version import __version__

VERSION = 2
BOM = b"\xef\xbb\xbf"


@dataclass(frozen=True, eq=False)
class SavedModel:
    record: Record
    study: Study
    options: dict[str, Any]
    rows_digest: str


@collector_paused()
def dump_model(saved: SavedModel) -> bytes:
    heading = {"format": MODEL_FORMAT, "version": VERSION, "made_by": f"gaintree {__version__}"}
    parts = {"options": saved.options, "rows_digest": saved.rows_digest} | members(saved)
    return b"".join([*encode(heading | parts), b"\n"])


@collector_paused()
def load_model(content: bytes, name: str) -> SavedModel:
    """Checks the structure, because compiled loops check no bounds. The scores are left to `verify`."""
    from gaintree.storage.migrations import upgrade, upgrade_json
    from gaintree.storage.validation import check_record, check_study

    if not is_model(content):
        raise GaintreeError(
            f"{name} is not a gaintree model. Make one with: gaintree fit TABLE -o model.json"
        )
    try:
        parts = split_object(content.removeprefix(BOM), "")
        version = decode_members(parts, {"version": int}, "")["version"]
        if version > VERSION:
            raise GaintreeError(
                f"{name} has model format {version}, and this gaintree ({__version__}) reads "
                f"formats up to {VERSION}. Upgrade gaintree to open it."
            )
        if version < 1:
            raise Damage(f"there is no format version {version}")
        types = {"record": Record, "study": Study, "options": dict[str, Any], "rows_digest": str}
        saved = SavedModel(**decode_members(upgrade_json(parts, version), types, ""))
        check_record(saved.record)
        check_study(saved.study, saved.record)
    except Damage as damage:
        raise GaintreeError(
            f"{name} is damaged: {damage}. Restore it, or make it again with gaintree fit."
        ) from None
    return replace(saved, record=upgrade(saved.record, version))
