"""The `gaintree` command: thin adapters over the API."""

import sys

from gaintree.project.process import dedicate_process, leave


def main() -> None:
    dedicate_process()
    try:
        from gaintree.cli.program import run

        leave(run(sys.argv[1:]))
    except KeyboardInterrupt:
        print("\ngaintree: interrupted.", file=sys.stderr)
        leave(130)
