"""Writes an output whole or not at all, and never over an input."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path

from gaintree.errors import GaintreeError


def check_output(path: Path, inputs: Iterable[Path]) -> None:
    """Refuse a destination that is a folder or, under any name, one of the inputs."""
    if path.is_dir():
        raise GaintreeError(f"{path} is a folder. Give a file name.")
    if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
        raise GaintreeError(f"{path} is an input and would be overwritten. Choose another output name.")


def write_output(path: Path, content: bytes | Iterable[bytes], inputs: Iterable[Path] = ()) -> Path:
    """Write beside the destination, then rename, so that a failure leaves the earlier file intact."""
    check_output(path, inputs)
    destination = path.resolve()
    draft = destination.with_name(f".gaintree-{os.urandom(6).hex()}.tmp")
    try:
        if destination.exists() and not destination.is_file():
            raise GaintreeError(f"{path} is not an ordinary file. Choose another output name.")
        destination.parent.mkdir(parents=True, exist_ok=True)
        try:
            with draft.open("xb") as file:
                if destination.exists():
                    shutil.copymode(destination, draft)
                file.writelines([content] if isinstance(content, bytes) else content)
            draft.replace(destination)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GaintreeError(f"Cannot write {path}: {error.strerror}.") from error
    return path
