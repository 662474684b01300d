"""Lets long work say what it is doing. The command line shows it; elsewhere it is silent."""

import logging

LOGGER = logging.getLogger("gaintree.runtime.progress")


def announce(activity: str) -> None:
    LOGGER.debug(activity)
