"""The lock file, which records what each output was made from. Checking it needs no new rendering.

Nothing in it depends on the machine's fonts, Graphviz, arithmetic or line ends.
"""

import hashlib
import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from urllib.parse import unquote

import msgspec

from gaintree.api.databases import database_digest
from gaintree.errors import GaintreeError, without_passwords
from gaintree.project.config import Output
from gaintree.runtime.files import write_output
from gaintree.runtime.locations import database_name, files_of, is_pattern, root_of
from gaintree.version import __version__

PICTURE = re.compile(
    r"""(?:[(<"'=]|\]:)\s*([^<>"=\n\0\[\]]{1,250}?\.(?:png|jpe?g|gif|svg))\b""", re.IGNORECASE
)
"""The address of a picture in Markdown or HTML."""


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
    """If the lock is absent or damaged, as by a merge, every output counts as out of date."""
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, Stamp])
    except (FileNotFoundError, msgspec.DecodeError):
        return {}


def check_replaceable(path: Path) -> None:
    """The user did not choose the lock's name, and other tools have .lock files too."""
    content = path.read_bytes().strip() if path.is_file() else b""
    if content and path.name != "gaintree.lock" and not re.search(rb'"options": "[0-9a-f]{64}"', content):
        raise GaintreeError(
            f"{path} was not made by gaintree and would be overwritten. Rename the project file."
        )


def write_lock(path: Path, stamps: Mapping[str, Stamp]) -> None:
    write_output(path, msgspec.json.format(msgspec.json.encode(stamps, order="deterministic")) + b"\n")


def recipes(outputs: list[Output]) -> dict[str, Stamp]:
    """What each output would be made from today."""
    cached_digest, cached_database_digest = cache(digest), cache(database_digest)
    return {
        output.name: Stamp(
            __version__,
            # Even a digest of a password could be used to guess it.
            _digest_of(
                [
                    output.kind,
                    _public(output.table),
                    {key: _public(each) for key, each in output.options.items()},
                ]
            ),
            {key: cached_digest(path) for key, path in _sources(output).items()}
            | {
                key: _digest_of(cached_database_digest(url, output.options.get("query")))
                for key, url in output.databases.items()
            },
        )
        for output in outputs
    }


def _public(value: object) -> object:
    return without_passwords(value) if isinstance(value, str) else value


def _sources(output: Output) -> dict[str, Path]:
    """The output's inputs, and the pictures that its notes show."""
    inputs = output.inputs
    if (notes := inputs.get("notes")) is None or not notes.is_file():
        return inputs
    addresses = PICTURE.findall(notes.read_text("utf-8", errors="replace"))
    return inputs | {f"notes: {address}": notes.parent / unquote(address) for address in addresses}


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
    for key, path in _sources(output).items():
        if recipe.inputs.get(key) != stamp.inputs.get(key):
            return ("input" if path.exists() or is_pattern(path) else "missing"), path
    for key, url in output.databases.items():
        if recipe.inputs.get(key) != stamp.inputs.get(key):
            return "input", database_name(url)
    if recipe.version != stamp.version:
        return "version", stamp.version
    for name, recorded in stamp.files.items():
        if digest(path := output.folder / name) != recorded:
            return ("edited" if path.exists() else "missing"), path
    return None


def digest(path: Path) -> str:
    """The digest of a file, with CRLF read as LF, or of a folder's visible files. Empty if absent."""
    if is_pattern(path):
        return _digest_of(
            {file.relative_to(root_of(path)).as_posix(): digest(file) for file in files_of(path)}
        )
    if path.is_dir():
        return _digest_of(
            {each.name: digest(each) for each in path.iterdir() if not each.name.startswith(".")}
        )
    if not path.is_file():
        return ""
    hasher = hashlib.sha256()
    # SQLite and DuckDB keep their latest changes in a file beside the database.
    for part in filter(Path.is_file, (path, Path(f"{path}-wal"), Path(f"{path}.wal"))):
        with part.open("rb") as file:
            while block := file.read(1 << 20) + file.readline():
                hasher.update(block.replace(b"\r\n", b"\n") if b"\r" in block else block)
    return hasher.hexdigest()


def _digest_of(value: object) -> str:
    return hashlib.sha256(msgspec.json.encode(value, order="deterministic")).hexdigest()
