"""Sends a result to standard output or to the file that -o names."""

import codecs
import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gaintree.api.exports import json_file, text_file
from gaintree.cli.status import STATUS
from gaintree.runtime.control_characters import safe
from gaintree.runtime.files import write_output

ASCII_FORMS = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "₂": "2", "…": "...", "→": "->"}
)


def prepare_streams() -> None:
    """A pipe gets UTF-8. A terminal keeps its encoding, and characters that it lacks are written in ASCII."""
    codecs.register_error("ascii-forms", _as_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="ascii-forms")


def _as_ascii(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(ASCII_FORMS)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def deliver(content: bytes | Iterable[bytes], path: Path | None) -> None:
    if path:
        STATUS.wrote(write_output(path, content))
        return
    parts = [content] if isinstance(content, bytes) else content
    if sys.stdout.isatty():
        lines = b"".join(parts).decode("utf-8-sig").splitlines()
        STATUS.finish()
        sys.stdout.writelines(f"{safe(line)}\n" for line in lines)
    else:
        sys.stdout.buffer.writelines(parts)
    sys.stdout.flush()


def deliver_result(result: Any, suffix: str, path: Path | None) -> None:
    """The result of `verify`, `diff` or `evaluate`."""
    if suffix == ".json":
        deliver(json_file(result), path)
    else:
        show(result, path)


def show(view: Any, path: Path | None) -> None:
    """Print a renderable of the library rich: in colour on a terminal, and otherwise as plain text."""
    if path or not sys.stdout.isatty():
        deliver(text_file(view), path)
        return
    from rich.console import Console

    console = Console()
    with console:
        console.print(view)
        STATUS.finish()
