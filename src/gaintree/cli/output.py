"""Sends a result to standard output or to the file that -o names."""

import codecs
import io
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from gaintree.cli.status import STATUS
from gaintree.runtime.control_characters import safe
from gaintree.runtime.files import write_output

_STAND_INS = str.maketrans(
    {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "×": "*", "₂": "2", "…": "...", "→": "->"}
)


def prepare_streams() -> None:
    """A terminal keeps its own encoding and gets stand-ins for what that lacks; a pipe gets UTF-8."""
    codecs.register_error("stand-ins", _stand_in)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="stand-ins")


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_STAND_INS)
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


def show(view: Any, path: Path | None) -> None:
    """A rich renderable: in colour and at the terminal's width if there is one, else as plain text."""
    if path or not sys.stdout.isatty():
        from gaintree.export.terminal import plain_text

        deliver(plain_text(view).encode(), path)
        return
    from rich.console import Console

    console = Console()
    with console:
        console.print(view)
        STATUS.finish()
