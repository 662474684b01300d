"""Runs jobs side by side in worker processes.

Unlike in the standard pools, only its own job fails when a worker dies, and an interruption ends the
workers together with the programs that they started.
"""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from gaintree.runtime.child_process import ChildEnded, ChildProcess, stop_children
from gaintree.runtime.cores import core_count

Job = Callable[[], Any]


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
    processes = _Workers()
    threads = ThreadPoolExecutor(workers or core_count())
    try:
        names = {threads.submit(processes.run, job): name for name, job in jobs.items()}
        listener.show_count(0, len(jobs))
        for done, future in enumerate(as_completed(names), 1):
            name, outcome = names[future], future.result()
            for message in (*outcome.notices, *filter(None, [outcome.failure])):
                listener.say(f"{name}: {message}")
            finished(name, outcome)
            listener.show_count(done, len(jobs))
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        processes.stop()


class _Workers:
    """One worker process for each thread that asks, started when it is first needed."""

    def __init__(self) -> None:
        self._by_thread: dict[int, ChildProcess] = {}
        self._lock = threading.Lock()
        self._stopped = False

    def run(self, job: Job) -> Outcome:
        thread = threading.get_ident()
        with self._lock:
            if self._stopped:
                return Outcome(failure="Interrupted.")
            if thread not in self._by_thread:
                self._by_thread[thread] = ChildProcess("gaintree.project.worker", own_group=True)
            worker = self._by_thread[thread]
        try:
            outcome: Outcome = worker.ask(job)
        except ChildEnded:
            with self._lock:
                if not self._stopped:
                    stop_children([self._by_thread.pop(thread)])
            return Outcome(failure="Its process was killed, perhaps because memory ran out. Try --jobs 1.")
        return outcome

    def stop(self) -> None:
        with self._lock:
            self._stopped = True
            stop_children(self._by_thread.values())
