"""Stops a forked process from using polars, which would wait for ever for threads that a fork does not copy.

Only a fork that comes after this module is imported can be noticed.
"""

import os
import sys
from pathlib import Path

from gaintree.errors import GaintreeError

_parent_ran_polars = False
_usable = True


def polars_is_usable() -> bool:
    return _usable


def require_polars() -> None:
    """Call this before any use of polars."""
    if not _usable:
        raise GaintreeError(
            "This process was forked from one that had already used polars, so polars would hang here. "
            'Start the workers with multiprocessing.get_context("spawn").'
        )


def _polars_has_run() -> bool:
    """Linux lists a process's threads, and polars numbers its workers. Elsewhere an import must count."""
    if "polars" not in sys.modules:
        return False
    try:
        threads = [(task / "comm").read_bytes() for task in Path("/proc/self/task").iterdir()]
    except OSError:
        return True
    return any(name.startswith((b"polars-0", b"async-executor", b"tokio")) for name in threads)


def _before_fork() -> None:
    global _parent_ran_polars
    _parent_ran_polars = _polars_has_run()


def _in_child() -> None:
    global _usable
    _usable = _usable and not _parent_ran_polars


if sys.platform != "win32":
    os.register_at_fork(before=_before_fork, after_in_child=_in_child)
