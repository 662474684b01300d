"""Runs the command, in this process where that will do, and otherwise as a user's shell would."""

import io
import os
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout, suppress
from typing import NamedTuple

import pytest

from gaintree.cli.program import run

COMMAND = [sys.executable, "-m", "gaintree"]


class Result(NamedTuple):
    status: int
    out: str
    err: str


def gaintree(*arguments):
    out, err = (io.TextIOWrapper(io.BytesIO(), write_through=True) for _ in range(2))
    with redirect_stdout(out), redirect_stderr(err):
        status = run([str(argument) for argument in arguments])
    return Result(status, out.buffer.getvalue().decode(), err.buffer.getvalue().decode())


def succeed(*arguments):
    result = gaintree(*arguments)
    assert result.status == 0, result.err
    return result


def without_target_notice(err):
    """Standard error without the line that names the target whenever --target is not given."""
    lines = err.splitlines(keepends=True)
    return "".join(line for line in lines if line.startswith("gaintree: ") or "--target" not in line)


def refusal(*arguments):
    """The one line that bad input gets."""
    status, out, err = gaintree(*arguments)
    err = without_target_notice(err)
    assert (status, out, err.count("\n")) == (2, "", 1), err
    assert "Internal fault" not in err
    return err


def imported_by(*arguments):
    """The top-level modules that a successful run loads."""
    command = [sys.executable, "-X", "importtime", *COMMAND[1:], *map(str, arguments)]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    return {line.rpartition("|")[2].strip().partition(".")[0] for line in log.splitlines()}


def on_terminal(command, **environment):
    """The status, and the bytes that a terminal receives."""
    screen, device = pytest.importorskip("pty").openpty()
    process = subprocess.Popen(
        [str(part) for part in command], stdout=device, stderr=device, env=os.environ | environment
    )
    os.close(device)
    received = b""
    with os.fdopen(screen, "rb", buffering=0) as file, suppress(OSError):
        while chunk := file.read(65536):
            received += chunk
    return process.wait(), received


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
