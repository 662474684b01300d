"""A worker process of the pool. It runs each job that it is sent, and answers with the outcome."""

import logging
import sys
from contextlib import suppress
from logging.handlers import BufferingHandler

from gaintree.project.pool import Job, Outcome
from gaintree.runtime.child_process import ParentProcess
from gaintree.runtime.failures import cause_of
from gaintree.runtime.process import dedicate_process, leave


def run_job(job: Job) -> Outcome:
    logger, log = logging.getLogger("gaintree"), BufferingHandler(sys.maxsize)
    logger.addHandler(log)
    try:
        outcome = Outcome(value=job())
    except Exception as error:
        outcome = Outcome(failure=cause_of(error))
    logger.removeHandler(log)
    return outcome._replace(notices=tuple(dict.fromkeys(record.getMessage() for record in log.buffer)))


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        dedicate_process()
        parent = ParentProcess()
        for job in parent.requests():
            parent.answer(run_job(job))
    leave(0)
