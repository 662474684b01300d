"""Runs Graphviz: `dot` if it is on PATH, otherwise the copy in the pygraphviz wheel."""

import logging
import shutil
from subprocess import TimeoutExpired
from textwrap import shorten

from gaintree.errors import GaintreeError
from gaintree.runtime.child_process import PYTHON, run_program
from gaintree.runtime.control_characters import safe

# This runs in a child process, because the wheel's Pango and WeasyPrint's cannot be loaded together.
BUNDLED = """
import sys, pygraphviz
for source in sys.stdin.buffer.read().decode().split("\\f"):
    graph = pygraphviz.AGraph(string=source)
    graph.layout(graph.graph_attr.get("layout") or "dot")
    sys.stdout.buffer.write(graph.draw(format=sys.argv[1]))
"""
TIME_LIMIT, BYTES_PER_SECOND = 30, 20_000
"""Graphviz gets this many seconds, and more for a long input, before it is taken to have hung."""
FIRST_AND_LAST_BYTES = {"png": (b"\x89PNG", b"IEND\xaeB`\x82"), "pdf": (b"%PDF", b"%%EOF")}


def run_graphviz(sources: list[str], format: str) -> bytes:
    """The outputs of several graphs, one after another, from one process."""
    if dot := shutil.which("dot"):
        command, stdin = [dot, f"-T{format}"], "\n".join(sources).encode()
    else:
        command, stdin = [*PYTHON, "-c", BUNDLED, format], "\f".join(sources).encode()
    seconds = TIME_LIMIT + len(stdin) // BYTES_PER_SECOND
    try:
        done = run_program(command, stdin, seconds)
    except OSError as error:
        raise graphviz_error(f"it could not be started ({error.strerror})") from error
    except TimeoutExpired as error:
        raise graphviz_error(f"it did not finish in {seconds} seconds") from error
    lines = done.stderr.decode(errors="replace").splitlines()
    messages = [
        shorten(safe(line), 300) for line in lines if line.strip() and not line.startswith("Fontconfig")
    ]
    # The wheel reports some errors without failing.
    if done.returncode or not done.stdout or any(line.startswith("Error") for line in messages):
        if messages:
            raise graphviz_error(messages[-1].rstrip("."))
        raise graphviz_error(
            f"it ended with status {done.returncode}" if done.returncode else "it drew nothing"
        )
    first, last = FIRST_AND_LAST_BYTES.get(format, (b"", b""))
    if not (done.stdout.startswith(first) and done.stdout.rstrip().endswith(last)):
        raise graphviz_error(f"what it wrote is not a {format.upper()} file")
    for line in messages:
        logging.getLogger("gaintree").warning("Graphviz: %s", line)
    return done.stdout


def graphviz_error(cause: str) -> GaintreeError:
    if dot := shutil.which("dot"):
        remedy = f"Reinstall Graphviz, or take {dot} off PATH so that gaintree uses its own copy."
    else:
        remedy = "Install Graphviz (https://graphviz.org/download/) so that `dot` is on PATH."
    return GaintreeError(f"Graphviz failed: {cause}. {remedy}")
