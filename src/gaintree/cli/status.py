"""Writes to standard error: notices and, on a terminal, a line that shows the progress of slow work."""

import logging
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

import click

from gaintree.errors import without_passwords
from gaintree.runtime import progress
from gaintree.runtime.control_characters import safe

DELAY = 1.5
"""Seconds before the line appears, so that quick runs show nothing."""
ERASE = "\r\x1b[K"


class StatusLine(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self.activity = "Working"
        self._drawing = threading.Lock()
        self._drawn = False
        self._finished = threading.Event()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.say(record.getMessage())
        elif record.name == progress.LOGGER.name:
            self.activity = record.getMessage()

    def say(self, message: str) -> None:
        with self._drawing:
            self._erase()
            print(safe(without_passwords(message)), file=sys.stderr, flush=True)

    def wrote(self, path: Path) -> None:
        self.say(f"→ {path}")

    def show_count(self, done: int, total: int) -> None:
        filled = 24 * done // total
        self.activity = f"[{'#' * filled}{'-' * (24 - filled)}] {done}/{total}"

    def finish(self) -> None:
        """Call before results are printed, which would otherwise run into the line."""
        with self._drawing:
            self._finished.set()
            self._erase()

    @contextmanager
    def watching(self) -> Iterator[None]:
        logger = logging.getLogger("gaintree")
        logger.addHandler(self)
        progress.LOGGER.setLevel(logging.DEBUG)
        if sys.stderr.isatty():
            threading.Thread(target=self._animate, daemon=True).start()
        try:
            yield
        finally:
            self.finish()
            logger.removeHandler(self)
            progress.LOGGER.setLevel(logging.NOTSET)

    def _animate(self) -> None:
        started = time.monotonic()
        self._finished.wait(DELAY)
        for frame in cycle("|/-\\"):
            with self._drawing:
                if self._finished.is_set():
                    return
                line = f"{frame} {time.monotonic() - started:.0f} s  {safe(self.activity)}"
                # A line that wraps cannot be erased, and a Chinese character takes two columns.
                room = shutil.get_terminal_size().columns // (1 if line.isascii() else 2) - 1
                click.echo(ERASE + line[:room], err=True, nl=False)
                self._drawn = True
            self._finished.wait(0.15)

    def _erase(self) -> None:
        if self._drawn:
            click.echo(ERASE, err=True, nl=False)
            self._drawn = False


STATUS = StatusLine()
