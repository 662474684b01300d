"""A worker process: runs the pickled jobs that arrive on standard input, and answers each with an outcome."""

import logging
import os
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from logging.handlers import BufferingHandler
from typing import Any

from gaintree.project.pool import Outcome
from gaintree.runtime.failures import cause_of
from gaintree.runtime.process import dedicate_process, leave


def attempt(job: Callable[[], Any]) -> Outcome:
    logger, heard = logging.getLogger("gaintree"), BufferingHandler(sys.maxsize)
    logger.addHandler(heard)
    try:
        outcome = Outcome(value=job())
    except Exception as error:
        outcome = Outcome(failure=cause_of(error))
    logger.removeHandler(heard)
    return outcome._replace(notices=tuple(dict.fromkeys(record.getMessage() for record in heard.buffer)))


def serve() -> None:
    # Whatever a library prints must stay out of the answers.
    with os.fdopen(os.dup(1), "wb") as answers:
        os.dup2(2, 1)
        while True:
            pickle.dump(attempt(pickle.load(sys.stdin.buffer)), answers)
            answers.flush()


if __name__ == "__main__":
    with suppress(EOFError, BrokenPipeError, KeyboardInterrupt):
        dedicate_process()
        serve()
    leave(0)
