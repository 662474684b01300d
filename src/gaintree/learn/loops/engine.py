"""Runs the loops: interpreted while the work is small, compiled by Numba and on all cores once that pays."""

import os
import threading
import zlib
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from gaintree.learn import loops
from gaintree.learn.loops import cuts, gathering, groups, routing, scoring, sums
from gaintree.model import measures
from gaintree.runtime.progress import announce

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

SECONDS_TO_LOAD = 0.6
SECONDS_TO_COMPILE = 8.0
CORES = min(8, len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1)

Item = TypeVar("Item")
Result = TypeVar("Result")

compiled = False
_interpreted_seconds = 0.0
_setting_up = threading.Lock()


def expect(seconds: float, spent: float = 0.0) -> None:
    """Say how long some work would take interpreted, and what its job has `spent`. Results never differ.

    Only a job that is itself longer than compiling waits for the compiler. Code that is already
    compiled is loaded as soon as the jobs of this process add up to the time that loading takes.
    """
    global compiled, _interpreted_seconds
    if not compiled:
        _interpreted_seconds += seconds
        compiled = seconds + spent > SECONDS_TO_COMPILE or (
            _interpreted_seconds > SECONDS_TO_LOAD and _is_cached()
        )


def run(loop: Callable[..., Result], *arguments: Any) -> Result:
    if compiled:
        with _setting_up:
            machine_code: Callable[..., Result] = _compile(loop)
        return machine_code(*arguments)
    return loop(*map(_viewed, arguments))


def each(job: Callable[[Item], Result], items: Iterable[Item], *, large: bool) -> list[Result]:
    """`map`, on threads if the work is large. A job must not itself call this with `large`."""
    items = list(items)
    if large and compiled and len(items) > 1:
        return list(_pool(os.getpid()).map(job, items))
    return [job(item) for item in items]


def _viewed(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple):
        return tuple.__new__(type(argument), map(_viewed, argument))
    return argument


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """One per process: threads do not survive a fork."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(CORES, "gaintree")


@cache
def _version() -> str:
    """Numba notices a change only in the file of the loop that is called, not in its helpers."""
    sources = [*sorted(Path(loops.__file__).parent.glob("*.py")), Path(measures.__file__), Path(__file__)]
    return f"v{zlib.crc32(b''.join(source.read_bytes() for source in sources)):08x}"


def _is_cached() -> bool:
    """Looks where Numba would, without the cost of importing it."""
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        folders = list(Path(chosen).glob("loops_*"))
    else:
        user_cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
        folders = [Path(loops.__file__).parent / "__pycache__", *user_cache.glob("numba/loops_*")]
    return any(any(folder.glob(f"scoring.score_block_{_version()}*.nbc")) for folder in folders)


# Without reference counts, passing arrays between the loops' helpers costs nothing.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}


@cache
def _register_helpers() -> None:
    from numba.extending import overload, register_jitable

    if not _is_cached():
        announce("Compiling for large tables (once after installing)")
    overload(gathering.tally, jit_options=_OPTIONS, strict=False)(lambda *_: gathering.compiled_tally)
    helpers = {measures.xlog2x} | {
        function
        for module in (cuts, gathering, groups, routing, scoring, sums)
        for function in vars(module).values()
        if isinstance(function, FunctionType) and function is not gathering.tally
    }
    for helper in helpers:
        register_jitable(**_OPTIONS, forceinline=True)(helper)


@cache
def _compile(loop: FunctionType) -> Any:
    from numba import njit

    _register_helpers()
    loop.__qualname__ = f"{loop.__name__}_{_version()}"
    try:
        return njit(loop, cache=True, nogil=True, **_OPTIONS)
    except RuntimeError:  # no folder is writable
        return njit(loop, nogil=True, **_OPTIONS)
