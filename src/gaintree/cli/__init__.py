"""The `gaintree` command: thin adapters over the API."""

import sys


def main() -> None:
    try:
        from gaintree.runtime.process import dedicate_process, leave

        dedicate_process()
        from gaintree.cli.program import run

        leave(run(sys.argv[1:]))
    except KeyboardInterrupt:
        print("\ngaintree: interrupted.", file=sys.stderr)
        sys.exit(130)
