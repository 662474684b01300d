"""Has the loops compiled, in another process, and keeps their machine code in a file for later runs."""

import os
import platform
import sys
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from subprocess import CalledProcessError

from gaintree.errors import GaintreeError
from gaintree.runtime.child_process import PYTHON, run_program, start_detached
from gaintree.runtime.files import write_output
from gaintree.runtime.progress import announce

COMPILER = [*PYTHON, "-m", "gaintree.learn.loops.compiler"]
SETTINGS = {"NUMBA_OPT": "0", "NUMBA_DISABLE_JIT": "0", "OPENBLAS_NUM_THREADS": "1"}
"""`compiler` optimises all the code once, which is quicker than letting Numba optimise each function."""
MOST_SECONDS = 300
"""A compiler in the background stops after this long, and until then no other is started."""


@cache
def cache_file() -> Path:
    """Its name depends on the kind of computer and on all the source that goes into the code."""
    from platformdirs import user_cache_path

    loops = Path(__file__).parent
    constants = (
        loops.parent.parent / "model" / f"{name}.py" for name in ("dataset", "measures", "record", "settings")
    )
    source = b"".join(file.read_bytes() for file in [*sorted(loops.glob("*.py")), *constants])
    folder = Path(os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("gaintree")).absolute()
    computer = f"{sys.platform}-{platform.machine()}-{object.__basicsize__}"
    return folder / f"loops-{computer}-{zlib.crc32(source):08x}.bin"


def saved_code() -> bytes | None:
    """None if there is none yet, or if it is damaged."""
    try:
        content = cache_file().read_bytes()
    except OSError:
        return None
    code = content[4:]
    return code if code and content[:4] == _checksum(code) else None


def save(path: Path, code: bytes) -> None:
    with suppress(GaintreeError, OSError):
        write_output(path, _checksum(code) + code)
        _claim_on(path).unlink(missing_ok=True)


def compile_now() -> bytes:
    announce("Compiling for large tables (once after installing)")
    try:
        done = run_program(COMPILER, variables=SETTINGS)
        done.check_returncode()
        code = done.stdout
    except (OSError, CalledProcessError):
        # Python that is embedded in another program cannot start a second Python. This way is slower.
        from gaintree.learn.loops.compiler import compile_loops

        code = compile_loops()
    save(cache_file(), code)
    return code


@cache
def compile_in_background() -> None:
    """Once in a process. Does nothing if another has lately begun to, or if the cache is read-only."""
    claim = _claim_on(cache_file())
    with suppress(OSError):
        claim.parent.mkdir(parents=True, exist_ok=True)
        if claim.exists() and not is_being_compiled():
            claim.unlink()
        claim.touch(exist_ok=False)
        start_detached([*COMPILER, str(cache_file())], SETTINGS)


def is_being_compiled() -> bool:
    """As far as can be told: a compiler that was killed leaves its claim behind."""
    try:
        return abs(time.time() - _claim_on(cache_file()).stat().st_mtime) < MOST_SECONDS
    except OSError:
        return False


def _claim_on(path: Path) -> Path:
    return path.with_suffix(".compiling")


def _checksum(code: bytes) -> bytes:
    return zlib.crc32(code).to_bytes(4)
