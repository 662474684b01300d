"""Writes an output whole or not at all, and never over an input or a file that the user did not name."""

import os
import re
import shutil
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from gaintree.errors import GaintreeError

MODEL_FORMAT = "gaintree-model"
_SIGNATURES = {
    ".html": rb'<meta name="generator" content="gaintree',
    ".md": "gaintree [0-9]\\S* · ".encode(),
    ".pdf": rb"/Creator ?\(gaintree",
    # A diagram has a class. A report's chart is known by how its root element begins.
    ".svg": rb'\A<svg (?:[^>]*class="gaintree-|viewBox="[0-9. ]+" role="img" font-size="7\.4" )',
}


def located(path: str | os.PathLike[str]) -> Path:
    """A leading ~ is the home folder. Unlike Path.expanduser, this lets a file be called ~draft.csv."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def is_model(head: bytes) -> bool:
    pattern = rb'(?:\xef\xbb\xbf)?\s*\{.*?"format"\s*:\s*"%b"' % MODEL_FORMAT.encode()
    return re.match(pattern, head[:1024], re.DOTALL) is not None


def spare_others(path: Path, remedy: str) -> None:
    """Refuse to replace a file that gaintree did not make. Call it when the user did not choose the name."""
    _check_name(path)
    if path.is_file() and (content := path.read_bytes()) and not _is_ours(content, path.suffix.lower()):
        raise GaintreeError(f"{path} was not made by gaintree and would be overwritten. {remedy}")


def _is_ours(content: bytes, suffix: str) -> bool:
    if suffix == ".json":
        return is_model(content)
    # A PDF's properties lie in its compressed stream of objects.
    if suffix == ".pdf" and (objects := re.search(rb"/ObjStm[^>]*>>\s*stream\r?\n", content)):
        with suppress(zlib.error):
            content = zlib.decompressobj().decompress(content[objects.end() :])
    return suffix in _SIGNATURES and re.search(_SIGNATURES[suffix], content) is not None


def _check_name(path: Path) -> None:
    """Refuse a name that the system cannot use, or that goes through a link that leads nowhere."""
    try:
        with suppress(FileNotFoundError, NotADirectoryError):
            path.stat()
    except OSError as error:
        raise GaintreeError(f"Cannot write {path}: {error.strerror}. Choose another output name.") from error
    except ValueError as error:
        raise GaintreeError(f"Cannot write {str(path)!r}: no file can have this name.") from error
    for part in (path, *path.parents):
        if part.is_symlink() and not part.exists():
            raise GaintreeError(
                f"Cannot write {path}: {part} is a link to {part.readlink()}, which does not exist. "
                "Remove the link, or choose another output name."
            )


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a destination that cannot be a file, or that is one of the inputs under any name."""
    path = located(path)
    _check_name(path)
    if path.is_dir():
        raise GaintreeError(f"{path} is a folder. Give a file name.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in map(located, inputs)):
        raise GaintreeError(f"{path} is an input and would be overwritten. Choose another output name.")


def write_output(path: Path, content: bytes | Iterable[bytes], inputs: Iterable[Path] = ()) -> Path:
    """Write beside the destination, then rename, so that a failure leaves the earlier file intact."""
    path = located(path)
    check_output(path, inputs)
    destination = path.resolve()
    temporary = destination.with_name(f".gaintree-{os.urandom(6).hex()}.tmp")
    try:
        if destination.exists() and not destination.is_file():
            raise GaintreeError(f"{path} is not an ordinary file. Choose another output name.")
        destination.parent.mkdir(parents=True, exist_ok=True)
        try:
            with temporary.open("xb") as file:
                if destination.exists():
                    shutil.copymode(destination, temporary)
                file.writelines([content] if isinstance(content, bytes) else content)
            temporary.replace(destination)
        finally:
            temporary.unlink(missing_ok=True)
    except OSError as error:
        raise GaintreeError(f"Cannot write {path}: {error.strerror}.") from error
    return path
