"""Compiles a loop with Numba, and keeps the compiled code in a cache folder for later runs."""

import os
import shutil
import sys
import threading
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, TypeVar

from gaintree.learn.loops import counting, cuts, groups, impurity, level, routing, scoring
from gaintree.model import measures
from gaintree.runtime.progress import announce

Result = TypeVar("Result")

# Without reference counts, passing arrays between helpers costs nothing, which takes a fifth off the time
# to grow a tree. `_nrt` is private to Numba, so pyproject.toml has an upper bound on its version.
OPTIONS = {"_nrt": False, "error_model": "numpy"}

_ready: dict[Callable[..., Any], Any] = {}
_compiling = threading.Lock()


@cache
def cache_folder() -> Path:
    """Named after all the loops' files, because Numba notices a change only in the file of the outer loop."""
    from platformdirs import user_cache_path

    files = [*sorted(Path(__file__).parent.glob("*.py")), Path(measures.__file__)]
    version = repr([sys.version, *((str(file), file.stat().st_mtime_ns) for file in files)])
    parent = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("gaintree"))
    return parent / f"loops-{zlib.crc32(version.encode()):08x}"


def is_cached() -> bool:
    return os.path.exists(cache_folder() / "ready")  # noqa: PTH110 (Path.exists raises on a locked folder)


def call(loop: Callable[..., Result], *arguments: Any) -> Result:
    if loop not in _ready:
        with _compiling:
            if loop not in _ready:
                _ready[loop] = _compile(loop, arguments)
    result: Result = _ready[loop](*arguments)
    return result


def _compile(loop: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    import numba

    _register_helpers()
    types = tuple(map(numba.typeof, arguments))
    users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(cache_folder())
    try:
        cache_folder().mkdir(parents=True, exist_ok=True)
        machine_code = numba.njit(loop, cache=True, nogil=True, **OPTIONS)
        machine_code.compile(types)
    except Exception:
        # The cache is damaged or cannot be written, and either can raise nearly anything. The next run makes
        # a new one. An error in the loop itself is raised again when it is called.
        shutil.rmtree(cache_folder(), ignore_errors=True)
        return numba.njit(loop, nogil=True, **OPTIONS)
    finally:
        numba.config.CACHE_DIR = users_folder
    if loop is level.count_and_score:  # It takes most of the time to compile.
        with suppress(OSError):
            (cache_folder() / "ready").touch()
    return machine_code


@cache
def _register_helpers() -> None:
    """Let compiled loops call the plain Python functions beside them."""
    from numba.extending import overload, register_jitable

    if not is_cached():
        announce("Compiling for large tables (once after installing)")
    overload(counting.tally, jit_options=OPTIONS, strict=False)(lambda *_: counting.compiled_tally)
    helpers = {
        function
        for module in (counting, cuts, groups, impurity, routing, scoring)
        for function in vars(module).values()
        if isinstance(function, FunctionType) and function is not counting.tally
    }
    for helper in helpers:
        register_jitable(**OPTIONS, forceinline=True)(helper)
