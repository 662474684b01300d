"""Starts the second process, keeps it for later reports, and hands it jobs.

It is a plain subprocess: `multiprocessing` would import the user's script again, and cannot start
from a pool's worker.
"""

import atexit
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from threading import RLock

from gaintree.errors import GaintreeError
from gaintree.reporting.pdf.advice import missing_libraries
from gaintree.reporting.pdf.jobs import Job, Result

_workers: dict[int, "subprocess.Popen[bytes]"] = {}
"""By the id of the owning process, so that a forked child starts its own."""

_lock = RLock()


def start() -> "subprocess.Popen[bytes]":
    """Returns at once; the worker loads WeasyPrint meanwhile."""
    with _lock:
        worker = _workers.get(os.getpid())
        if worker is None or worker.poll() is not None:
            stop()
            worker = _workers[os.getpid()] = subprocess.Popen(
                [sys.executable, "-P", "-m", "gaintree.reporting.pdf.typesetter"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            )
        return worker


@atexit.register
def stop() -> None:
    if worker := _workers.pop(os.getpid(), None):
        with suppress(OSError), worker:
            worker.kill()


def run(job: Job) -> Result:
    with _lock:
        worker = start()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(job, worker.stdin)
            worker.stdin.flush()
            result: Result = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError):
            result = Result(failure="crash", cause="its process ended")
        except BaseException:
            stop()  # or the next job would get this one's answer
            raise
        if result.failure:
            stop()
    if result.failure == "libraries":
        raise GaintreeError(missing_libraries())
    if result.failure:
        raise GaintreeError(
            f"WeasyPrint could not make the PDF: {result.cause}. Write an .html report instead."
        )
    return result
