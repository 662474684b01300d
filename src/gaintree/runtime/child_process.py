"""Starting child processes and talking to them.

A Python child answers pickled requests over its standard input and output. `multiprocessing` is not used,
because it would import the user's script again and cannot start a child from one of its own workers.
"""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any

PYTHON = (sys.executable, "-P")
"""With -P, a file in the working folder cannot take the place of a module."""


class ChildEnded(Exception):
    """The child ended before it had answered."""


class ChildProcess:
    """The parent's end of the exchange. It runs a module that answers through `ParentProcess`."""

    def __init__(self, module: str, *, own_group: bool = False, quiet: bool = False) -> None:
        """A child in its `own_group` does not receive Ctrl-C, and is stopped with all that it started."""
        self._own_group = own_group and sys.platform != "win32"
        self.process = subprocess.Popen(
            [*PYTHON, "-m", module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else None,
            env=_environment(),
            start_new_session=own_group,
        )

    def ask(self, request: object) -> Any:
        """Send a request and wait for the answer."""
        assert self.process.stdin and self.process.stdout
        # Pickled twice, so that the child's reading thread only handles bytes and imports nothing.
        message = pickle.dumps(request)
        try:
            _send(message, self.process.stdin)
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, ValueError, pickle.UnpicklingError) as error:
            raise ChildEnded from error

    def terminate(self) -> None:
        self._signal("SIGTERM", self.process.terminate)

    def kill(self) -> None:
        # Leaving the block closes the pipes and waits for the process.
        with suppress(OSError), self.process:
            self._signal("SIGKILL", self.process.kill)

    def _signal(self, name: str, to_process_alone: Callable[[], None]) -> None:
        if self._own_group:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, getattr(signal, name))
        else:
            to_process_alone()


def stop_children(children: Collection[ChildProcess], seconds: float = 2) -> None:
    """Give each child some time to remove its temporary files, then kill it."""
    try:
        for child in children:
            child.terminate()
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(seconds)
    finally:
        for child in children:
            child.kill()


class ParentProcess:
    """The child's end of the exchange."""

    def __init__(self) -> None:
        # The pipes get new descriptors, so that what a library prints or reads cannot mix with the messages.
        self._incoming, self._outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        self._messages: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=self._receive, daemon=True).start()

    def requests(self) -> Iterator[Any]:
        while message := self._messages.get():
            yield pickle.loads(message)

    def answer(self, result: object) -> None:
        _send(result, self._outgoing)

    def _receive(self) -> None:
        """The pipe closes when the parent ends, however it ends. The child then stops, even if it is busy."""
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._messages.put(pickle.load(self._incoming))
        os.kill(os.getpid(), signal.SIGTERM)
        self._messages.put(b"")  # in case the signal is ignored


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def run_program(
    command: list[str],
    stdin: bytes = b"",
    seconds: float | None = None,
    variables: dict[str, str] | None = None,
) -> "subprocess.CompletedProcess[bytes]":
    """Run a program once. If it takes longer than `seconds`, kill it and raise TimeoutExpired."""
    environment = _environment() | (variables or {})
    return subprocess.run(command, input=stdin, capture_output=True, env=environment, timeout=seconds)


def start_detached(command: list[str], variables: dict[str, str]) -> None:
    """Start a program that may outlive this one. It shares no terminal, pipe or working folder with it."""
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=os.sep,
        env=_environment() | variables,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0)
        | getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
    Thread(target=process.wait, daemon=True).start()


def _environment() -> dict[str, str]:
    """A Python child must find the modules that its parent finds."""
    environment = {
        **os.environ,
        "PYTHONPATH": os.pathsep.join(str(Path(each).absolute()) for each in sys.path if each),
    }
    environment.pop("SERVER_NAME", None)  # a web server sets it, and Graphviz then warns about loading files
    return environment
