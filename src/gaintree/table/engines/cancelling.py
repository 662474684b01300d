"""Passes Ctrl-C on to an engine whose driver would not notice it until the query ends."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

Result = TypeVar("Result")


def cancellable(query: Callable[[], Result], cancel: Callable[[], object]) -> Result:
    """The query runs in another thread, so that this one stays free."""
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(query)
        try:
            return running.result()
        finally:
            while not running.done():  # A query that is still being planned cannot be cancelled yet.
                cancel()
                wait([running], timeout=0.1)
