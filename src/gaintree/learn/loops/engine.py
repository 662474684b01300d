"""Runs the loops: interpreted at first, and as machine code, on all cores, once the work is large enough.

Both ways give the same bits. After installing there is no machine code yet. Middling work then has it
compiled in the background, and changes to it when it is ready; large work waits for it.
"""

import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from operator import length_hint
from typing import TYPE_CHECKING, Any, TypeVar, cast

import numpy as np

from gaintree.learn.loops import code_cache
from gaintree.runtime.cores import core_count

if TYPE_CHECKING:
    from concurrent.futures import ThreadPoolExecutor

    from gaintree.learn.loops.machine_code import MachineCode

Item = TypeVar("Item")
Result = TypeVar("Result")

SECONDS_A_CELL = 5e-6
"""About how long the interpreted loops take to grow a tree, for each cell of its table."""
LOAD_FROM, BACKGROUND_FROM, WAIT_FROM = 0.03, 0.2, 10.0
"""Seconds of interpreted work from which it pays to load machine code, to have it made, and to wait."""
WAIT_FROM_IF_BEING_COMPILED = 30.0
"""To wait is to start a compiler afresh, although the one in the background may have nearly finished."""
THREADS = min(8, core_count())

compiled = False
_interpreted_seconds = 0.0
_loading = threading.Lock()


def expect_cells(cells: float) -> None:
    """Call before working on a table of this size."""
    _switch_if_over(cells * SECONDS_A_CELL)


def expect_repeats(times: int) -> None:
    """Call before the work so far is repeated, as growing a tree is for each fold."""
    _switch_if_over(min(times * _interpreted_seconds, BACKGROUND_FROM))


def _switch_if_over(seconds: float) -> None:
    global compiled
    if compiled or seconds < LOAD_FROM:
        return
    wait_from = WAIT_FROM_IF_BEING_COMPILED if code_cache.is_being_compiled() else WAIT_FROM
    compiled = seconds >= wait_from or code_cache.saved_code() is not None
    if not compiled and seconds >= BACKGROUND_FROM:
        code_cache.compile_in_background()


def run(loop: Callable[..., Result], *arguments: Any) -> Result:
    global _interpreted_seconds
    if compiled:
        with _loading:
            code = _machine_code()
        return cast(Result, code.loops[loop](*arguments))
    began = time.thread_time()
    result = loop(*map(_as_memoryviews, arguments))
    _interpreted_seconds += time.thread_time() - began
    _switch_if_over(_interpreted_seconds)
    return result


@cache
def _machine_code() -> "MachineCode":
    from gaintree.learn.loops.machine_code import MachineCode

    return MachineCode(code_cache.saved_code() or code_cache.compile_now())


def each(job: Callable[[Item], Result], items: Iterable[Item], *, large: bool) -> list[Result]:
    """`map`, on threads if the work is large. Items are taken in order, as threads become free.

    The calling thread works too, so a job may itself call this.
    """
    helper_count = min(THREADS, length_hint(items, THREADS)) - 1
    if not (large and compiled and helper_count > 0):
        return [job(item) for item in items]
    waiting: Iterator[tuple[int, Item]] = enumerate(items)
    taking, results = threading.Lock(), {}

    def work() -> None:
        nonlocal waiting
        try:
            while True:
                with taking:
                    taken = next(waiting, None)
                if taken is None:
                    return
                results[taken[0]] = job(taken[1])
        finally:
            waiting = iter(())  # After an error or Ctrl-C, no thread takes another item.

    helpers = [_pool(os.getpid()).submit(work) for _ in range(helper_count)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return [results[place] for place in range(len(results))]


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

    return ThreadPoolExecutor(THREADS - 1, "gaintree")
