"""Runs jobs side by side in worker processes.

Unlike in the standard pools, a worker that dies takes only its own job with it, and an interruption ends the
workers together with the programs that they started.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from gaintree.runtime.cores import core_count

Job = Callable[[], Any]
GRACE = 2
"""Seconds that a worker gets to remove its drafts."""


class Outcome(NamedTuple):
    value: Any = None
    failure: str | None = None
    notices: tuple[str, ...] = ()


class Listener(Protocol):
    def say(self, message: str) -> None: ...
    def wrote(self, path: Path) -> None: ...
    def show_count(self, done: int, total: int) -> None: ...


def run_jobs(
    jobs: dict[str, Job], workers: int | None, listener: Listener, finished: Callable[[str, Outcome], None]
) -> None:
    """Start the jobs in their order, and hand each outcome to `finished` as it arrives."""
    crew = _Crew()
    threads = ThreadPoolExecutor(workers or core_count())
    try:
        names = {threads.submit(crew.run, job): name for name, job in jobs.items()}
        listener.show_count(0, len(jobs))
        for done, future in enumerate(as_completed(names), 1):
            name, outcome = names[future], future.result()
            for message in (*outcome.notices, *filter(None, [outcome.failure])):
                listener.say(f"{name}: {message}")
            finished(name, outcome)
            listener.show_count(done, len(jobs))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        crew.dismiss()


class _Crew:
    """One worker for each thread that asks, started when it is first needed."""

    def __init__(self) -> None:
        self._workers: dict[int, subprocess.Popen[bytes]] = {}
        self._hiring = threading.Lock()
        self._dismissed = False

    def run(self, job: Job) -> Outcome:
        thread = threading.get_ident()
        with self._hiring:
            if self._dismissed:
                return Outcome(failure="Interrupted.")
            if thread not in self._workers:
                self._workers[thread] = subprocess.Popen(
                    [sys.executable, "-P", "-m", "gaintree.project.worker"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    start_new_session=True,
                )
            worker = self._workers[thread]
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(job, worker.stdin)
            worker.stdin.flush()
            outcome: Outcome = pickle.load(worker.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            with self._hiring:
                if not self._dismissed:
                    _end([self._workers.pop(thread)])
            return Outcome(failure="Its process was killed, perhaps for want of memory. Try --jobs 1.")
        return outcome

    def dismiss(self) -> None:
        with self._hiring:
            self._dismissed = True
            _end(list(self._workers.values()))


def _end(workers: Sequence[subprocess.Popen[bytes]]) -> None:
    try:
        for worker in workers:
            _signal(worker, "SIGTERM")
        for worker in workers:
            with suppress(subprocess.TimeoutExpired):
                worker.wait(GRACE)
    finally:
        for worker in workers:
            _signal(worker, "SIGKILL")
            worker.wait()
            for pipe in filter(None, (worker.stdin, worker.stdout)):
                with suppress(OSError):
                    pipe.close()


def _signal(worker: subprocess.Popen[bytes], name: str) -> None:
    if sys.platform == "win32":
        worker.kill()
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(worker.pid, getattr(signal, name))
