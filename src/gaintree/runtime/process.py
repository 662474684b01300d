"""Sets up a process that does nothing but gaintree's work. The library itself changes none of this."""

import _thread
import gc
import os
import signal
import sys
import threading
from typing import NoReturn


def dedicate_process() -> None:
    # A service or pythonw.exe may start a program without its standard streams.
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, os.O_RDWR), mode))
    # NumPy would start a thread per core for matrix products, which trees do not need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Imports and page layout make many objects and little garbage.
    gc.set_threshold(1_000_000, 10, 10)
    # Treat these like Ctrl-C, so that temporary files are removed and child processes are stopped.
    for name in ("SIGTERM", "SIGHUP"):
        if (number := getattr(signal, name, None)) and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, signal.default_int_handler)
    sys.unraisablehook = _interrupt_again


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python ignores a Ctrl-C during a finaliser or a callback from C, and Numba runs many. Send it again."""
    if lost.exc_type is KeyboardInterrupt:
        threading.Timer(0.02, _thread.interrupt_main).start()
    else:
        sys.__unraisablehook__(lost)


def leave(status: int) -> NoReturn:
    """Exit without a last garbage collection, which would only waste time."""
    try:
        sys.stdout.flush()
    except OSError:
        # Python would try again to write what a closed pipe or a full disk has refused.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()
    sys.exit(status)
