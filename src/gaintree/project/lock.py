"""Remembers what each output was made from and what it held, so that staleness needs no new rendering.

Nothing here depends on the machine: not on its fonts, its Graphviz, its arithmetic or its line ends.
"""

import hashlib
import os
from collections.abc import Iterable, Mapping
from pathlib import Path

import msgspec

from gaintree.project.config import Output
from gaintree.runtime.files import write_output
from gaintree.version import __version__


class Stamp(msgspec.Struct, frozen=True):
    version: str
    options: str
    inputs: dict[str, str]
    """Digests by option, and the table's as "table"."""
    files: dict[str, str] = {}
    """Digests of what was written, by path from the project's folder."""


def lock_path(project: Path) -> Path:
    return project.with_name("gaintree.lock") if project.stem == "pyproject" else project.with_suffix(".lock")


def read_lock(path: Path) -> dict[str, Stamp]:
    """A lock that is absent or damaged, say by a merge, vouches for nothing."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, Stamp])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}


def write_lock(path: Path, stamps: Mapping[str, Stamp]) -> None:
    write_output(path, msgspec.json.format(msgspec.json.encode(stamps, order="deterministic")) + b"\n")


def recipes(outputs: list[Output]) -> dict[str, Stamp]:
    """What each output would be made from today."""
    paths = {path for output in outputs for path in output.inputs.values()}
    digests = {path: digest(path) for path in paths}
    return {
        output.name: Stamp(
            __version__,
            _digest_of([output.kind, output.table, output.options]),
            {key: digests[path] for key, path in output.inputs.items()},
        )
        for output in outputs
    }


def stamped(recipe: Stamp, files: Iterable[Path], folder: Path) -> Stamp:
    digests = {Path(os.path.relpath(file, folder)).as_posix(): digest(file) for file in files}
    return msgspec.structs.replace(recipe, files=digests)


def staleness(output: Output, recipe: Stamp, stamp: Stamp | None) -> tuple[str, object] | None:
    """Why an output must be made again, as a message's key and its subject; None if it need not be."""
    if not output.path.is_file():
        return "missing", output.path
    if stamp is None:
        return "unrecorded", output.path
    if recipe.options != stamp.options:
        return "options", None
    for key, path in output.inputs.items():
        if recipe.inputs[key] != stamp.inputs.get(key):
            return ("input" if path.exists() else "missing"), path
    if recipe.version != stamp.version:
        return "version", stamp.version
    for name, recorded in stamp.files.items():
        if digest(path := output.folder / name) != recorded:
            return ("edited" if path.exists() else "missing"), path
    return None


def digest(path: Path) -> str:
    """Of a file, with CRLF read as LF, or of a folder's visible files; empty if there is neither."""
    if path.is_dir():
        return _digest_of(
            {each.name: digest(each) for each in path.iterdir() if not each.name.startswith(".")}
        )
    if not path.is_file():
        return ""
    hasher = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20) + file.readline():
            hasher.update(block.replace(b"\r\n", b"\n") if b"\r" in block else block)
    return hasher.hexdigest()


def _digest_of(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()
