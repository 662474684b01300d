"""Starts the typesetter's process, sends it jobs, and keeps it for later reports."""

import atexit
import os
from collections.abc import Callable
from string import ascii_letters
from threading import RLock

from gaintree.errors import GaintreeError
from gaintree.reporting.pdf.advice import missing_libraries
from gaintree.reporting.pdf.jobs import Attachment, Job, Result
from gaintree.runtime.child_process import ChildEnded, ChildProcess

_typesetters: dict[int, ChildProcess] = {}
"""By the id of the parent process, so that a forked copy of it starts its own."""

_lock = RLock()


def start() -> ChildProcess:
    """Return at once, while the child loads WeasyPrint."""
    with _lock:
        child = _typesetters.get(os.getpid())
        if child is None or child.process.poll() is not None:
            stop()
            child = _typesetters[os.getpid()] = ChildProcess("gaintree.reporting.pdf.typesetter", quiet=True)
        return child


@atexit.register
def stop() -> None:
    if child := _typesetters.pop(os.getpid(), None):
        child.kill()


def run(job: Job, attachment: Callable[[], Attachment] | None = None) -> Result:
    """The attachment is made here while the child lays out the pages."""
    from gaintree.drawing.fonts import report_missing, require_fonts

    with _lock:
        try:
            child = start()
            child.ask(job)
            result: Result = child.ask(attachment() if attachment else None)
        except ChildEnded:
            result = Result(failure="crash", cause="its process ended")
        except BaseException:
            stop()  # or the next job would get this one's answer
            raise
        if result.failure:
            stop()
    if result.failure == "libraries":
        raise GaintreeError(missing_libraries())
    if result.failure:
        require_fonts(ascii_letters)  # WeasyPrint crashes on a machine that has no fonts
        raise GaintreeError(
            f"WeasyPrint could not make the PDF: {result.cause}. Write an .html report instead."
        )
    report_missing(result.missing_characters)
    return result
