"""The `gaintree` command: a thin layer over the API."""

import os
import sys


def main() -> None:
    if sys.getfilesystemencoding() == "ascii":
        # In the C locale, Python could neither decode a Chinese argument nor open a file with such a name.
        command = [sys.executable, "-P", "-m", "gaintree", *sys.argv[1:]]
        os.execve(sys.executable, command, os.environ | {"PYTHONUTF8": "1"})
    try:
        from gaintree.runtime.process import dedicate_process, leave

        dedicate_process()
        from gaintree.cli.program import run

        leave(run(sys.argv[1:]))
    except KeyboardInterrupt:
        print("\ngaintree: interrupted.", file=sys.stderr)
        sys.exit(130)
