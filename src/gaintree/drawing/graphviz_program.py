"""The one gateway to Graphviz: `dot` if it is on PATH, otherwise the copy in the pygraphviz wheel."""

import logging
import os
import shutil
import subprocess
import sys

from gaintree.errors import GaintreeError

# In a child process, because the wheel's Pango and WeasyPrint's cannot live in one.
BUNDLED = """
import sys, pygraphviz
for source in sys.stdin.buffer.read().decode().split("\\f"):
    graph = pygraphviz.AGraph(string=source)
    graph.layout(graph.graph_attr.get("layout") or "dot")
    sys.stdout.buffer.write(graph.draw(format=sys.argv[1]))
"""
REMEDY = "Install Graphviz (https://graphviz.org/download/) so that `dot` is on PATH."


def run_graphviz(sources: list[str], format: str) -> bytes:
    """The outputs of several graphs, one after another, from one process."""
    if dot := shutil.which("dot"):
        command, separator = [dot, f"-T{format}"], "\n"
    else:
        command, separator = [sys.executable, "-P", "-c", BUNDLED, format], "\f"
    # A server's settings, if inherited, make Graphviz warn about loading files.
    environment = {name: value for name, value in os.environ.items() if name != "SERVER_NAME"}
    try:
        done = subprocess.run(
            command, input=separator.join(sources).encode(), capture_output=True, env=environment
        )
    except OSError as error:
        raise GaintreeError(f"Cannot run {command[0]}: {error.strerror}. {REMEDY}") from error
    said = done.stderr.decode(errors="replace").splitlines()
    said = [line for line in said if line.strip() and not line.startswith("Fontconfig")]
    # The wheel reports some errors without failing.
    if done.returncode or not done.stdout or any(line.startswith("Error") for line in said):
        cause = said[-1].rstrip(".") if said else f"it drew nothing and exited with {done.returncode}"
        raise GaintreeError(f"Graphviz failed: {cause}. {REMEDY}")
    for line in said:
        logging.getLogger("gaintree").warning("Graphviz: %s", line)
    return done.stdout
