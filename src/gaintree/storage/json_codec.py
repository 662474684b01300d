"""Writes dataclasses of arrays as readable JSON, and reads them back by their fields' annotations."""

import dataclasses
from collections.abc import Iterator, Mapping
from typing import Any, get_args, get_type_hints

import msgspec
import numpy as np
from numpy.typing import NDArray

from gaintree.model.arrays import Flags, Floats, Ints
from gaintree.model.record import Record, Scores

ITEMS_A_LINE = 20
ITEMS_AT_ONCE = 20_000
INDENT = b"  "

ARRAYS: dict[Any, tuple[Any, str]] = {Floats: (float, "f8"), Ints: (int, "i8"), Flags: (bool, "?")}
NARROW = {
    "record.nodes.stop": "i1",
    "record.scores.standing": "i1",
    "record.scores.cuts": "i4",
    "record.scores.tied_cuts": "i4",
    "record.scores.cell_count": "i4",
    "record.cells.key": "i4",
    "record.cells.label": "i2",
}
WITH_NULLS = {"record.nodes.threshold"}


class Damage(Exception):
    """What is wrong with a model file. The text completes "model.json is damaged: …"."""


def members(instance: Any) -> dict[str, Any]:
    """A dataclass's fields, the small ones first."""
    values = {field.name: getattr(instance, field.name) for field in dataclasses.fields(instance)}
    return dict(sorted(values.items(), key=lambda item: dataclasses.is_dataclass(item[1])))


def encode(value: Any, margin: bytes = b"\n") -> Iterator[bytes]:
    if isinstance(value, np.ndarray):
        yield from _encode_array(value, margin)
    elif dataclasses.is_dataclass(value) or (isinstance(value, dict) and margin == b"\n"):
        before = b"{"
        for key, item in (value if isinstance(value, dict) else members(value)).items():
            yield b'%b%b"%b": ' % (before, margin + INDENT, key.encode())
            yield from encode(item, margin + INDENT)
            before = b","
        yield margin + b"}"
    else:
        if isinstance(value, msgspec.Struct):
            # A float field that holds 2 is written 2.0, as it would be after loading.
            value = msgspec.convert(msgspec.to_builtins(value, enc_hook=_plain), type(value))
        text = msgspec.json.encode(value, enc_hook=_plain)
        yield msgspec.json.format(text, indent=len(INDENT)).replace(b"\n", margin)


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.generic | np.ndarray) else str(value)


def _encode_array(array: NDArray[Any], margin: bytes) -> Iterator[bytes]:
    """A matrix has a row on each line, and a vector twenty items, so that a change shows in a diff."""
    if not array.size or (array.ndim == 1 and len(array) <= ITEMS_A_LINE):
        yield msgspec.json.encode(array.tolist())
        return
    line, flat = margin + INDENT, array.ndim == 1
    whole = len(array) - len(array) % ITEMS_A_LINE
    blocks = [array[:whole].reshape(-1, ITEMS_A_LINE), array[None, whole:]] if flat else [array]
    before = b"["
    for block in filter(np.size, blocks):
        for piece in np.array_split(block, min(len(block), 1 + block.size // ITEMS_AT_ONCE)):
            rows = msgspec.json.encode(piece.tolist())
            yield before + line
            yield rows[2:-2].replace(b"],[", b"," + line) if flat else rows[1:-1].replace(b"],", b"]," + line)
            before = b","
    yield margin + b"]"


def split_object(raw: Any, path: str) -> dict[str, msgspec.Raw]:
    parts: dict[str, msgspec.Raw] = _parse(raw, dict[str, msgspec.Raw], path)
    return parts


def decode_members(parts: Mapping[str, msgspec.Raw], types: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    if absent := [key for key in types if key not in parts]:
        raise Damage(f"{prefix}{absent[0]} is missing")
    return {key: _decode(parts[key], hint, prefix + key) for key, hint in types.items()}


def _decode(raw: msgspec.Raw, hint: Any, path: str) -> Any:
    if hint in ARRAYS:
        return _decode_array(raw, hint, path)
    options = get_args(hint) or (hint,)
    if options[0] in ARRAYS:
        return None if raw == msgspec.Raw(b"null") else _decode_array(raw, options[0], path)
    kind: Any = next(filter(dataclasses.is_dataclass, options), None)
    if kind is None or (type(None) in options and raw == msgspec.Raw(b"null")):
        return _parse(raw, None if kind else hint, path)
    parts, hints = split_object(raw, path), get_type_hints(kind)
    # A field with a default may be absent, so that one added later leaves earlier files readable.
    wanted = [
        each.name
        for each in dataclasses.fields(kind)
        if each.name in parts or each.default is dataclasses.MISSING
    ]
    values = decode_members(parts, {name: hints[name] for name in wanted}, f"{path}.")
    if kind is Record:
        values["scores"] = _with_width(values["scores"], len(values["schema"].attributes))
    return kind(**values)


def _with_width(scores: Scores, attributes: int) -> Scores:
    """JSON cannot say how wide a matrix with no rows is."""
    arrays = members(scores).items()
    return Scores(**{name: each if len(each) else each.reshape(0, attributes) for name, each in arrays})


def _decode_array(raw: msgspec.Raw, hint: Any, path: str) -> NDArray[Any]:
    item, dtype = ARRAYS[hint]
    shape: Any = list[item | None] if path in WITH_NULLS else list[item]  # type: ignore[valid-type]
    if bytes(memoryview(raw)[1:200]).lstrip().startswith(b"["):
        shape = list[shape]
    try:
        return np.array(_parse(raw, shape, path), NARROW.get(path, dtype))
    except OverflowError:
        raise Damage(f"{path} has a number that is too large") from None
    except ValueError:
        raise Damage(f"the rows of {path} differ in length") from None


def _parse(raw: Any, hint: Any, path: str) -> Any:
    try:
        return msgspec.json.decode(raw, type=hint)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        cause = " ".join(str(error).replace("`", "").split())
        raise Damage(f"{path or 'its JSON'} cannot be read ({cause})") from None
