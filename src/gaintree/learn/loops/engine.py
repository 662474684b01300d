"""Runs the loops: interpreted at first, and compiled by Numba, on all cores, once the work is large enough.

Both ways give the same bits. A process switches to compiled code, and stays with it, as soon as it meets a
table of `cells` cells or its interpreted loops have run for `seconds`. The limits are lower when the compiled
code is already in the cache, because loading it takes half a second and compiling it takes about eight.
"""

import os
import time
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from gaintree.learn.loops import compiler
from gaintree.runtime.cores import core_count

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")


class Limits(NamedTuple):
    cells: float
    seconds: float


WHEN_CACHED = Limits(cells=200_000, seconds=0.3)
WHEN_NOT_CACHED = Limits(cells=1_000_000, seconds=8)
THREADS = min(8, core_count())

compiled = False
_interpreted_seconds = 0.0


def expect_cells(cells: float) -> None:
    """Call before working on a table of this size."""
    _switch_if_over(cells, _interpreted_seconds)


def expect_repeats(times: int) -> None:
    """Call before the work so far is repeated, as growing a tree is for each fold."""
    _switch_if_over(0, times * _interpreted_seconds)


def _switch_if_over(cells: float, seconds: float) -> None:
    global compiled

    def over(limits: Limits) -> bool:
        return cells >= limits.cells or seconds >= limits.seconds

    compiled = compiled or over(WHEN_NOT_CACHED) or (over(WHEN_CACHED) and compiler.is_cached())


def run(loop: Callable[..., Result], *arguments: Any) -> Result:
    global _interpreted_seconds
    if compiled:
        return compiler.call(loop, *arguments)
    began = time.thread_time()
    result = loop(*map(_as_memoryviews, arguments))
    _interpreted_seconds += time.thread_time() - began
    _switch_if_over(0, _interpreted_seconds)
    return result


def each(job: Callable[[Item], Result], items: Iterable[Item], *, large: bool) -> list[Result]:
    """`map`, on threads if the work is large. A job must not itself call this with `large`."""
    items = list(items)
    if large and compiled and len(items) > 1:
        return list(_pool(os.getpid()).map(job, items))
    return [job(item) for item in items]


def _as_memoryviews(argument: Any) -> Any:
    if isinstance(argument, np.ndarray):
        return argument.data
    if isinstance(argument, tuple):
        return tuple.__new__(type(argument), map(_as_memoryviews, argument))
    return argument


@cache
def _pool(process: int) -> "ThreadPoolExecutor":
    """One per process, because threads do not survive a fork."""
    from concurrent.futures import ThreadPoolExecutor

    return ThreadPoolExecutor(THREADS, "gaintree")
