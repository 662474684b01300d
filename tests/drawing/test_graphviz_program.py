"""Stand-ins for a `dot` that does not work."""

import os
import shutil

import pytest

import gaintree
from gaintree.drawing import graphviz_program

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


@pytest.fixture
def install_dot(tmp_path, monkeypatch):
    def install(script):
        (tmp_path / "dot").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "dot").chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    return install


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo garbage", "not a picture"),
        (r"printf '\377\376</svg>'", "not a picture"),
        ("echo '<svg></svg>'", "not a picture"),
        (f"echo 'digraph {{ a }}' | {shutil.which('dot')} -Tsvg", "not a picture"),
        ("true", "drew nothing"),
        ("exit 7", "status 7"),
        ("kill -9 $$", "status -9"),
        (r"printf 'Error: \033[2Jbad\n' >&2", r"Error: \[2Jbad"),
    ],
)
def test_a_broken_dot_is_named_in_one_line(trees, install_dot, tmp_path, script, cause):
    install_dot(script)
    with pytest.raises(
        gaintree.GaintreeError, match=rf"^Graphviz failed: .*{cause}.* take .*dot off PATH.*$"
    ):
        gaintree.diagram(trees("lenses")).render()


def test_a_dot_that_hangs_is_stopped(trees, install_dot, monkeypatch):
    install_dot("exec sleep 600")
    monkeypatch.setattr(graphviz_program, "TIME_LIMIT", 1)
    with pytest.raises(gaintree.GaintreeError, match="did not finish"):
        gaintree.diagram(trees("lenses")).render()


@pytest.mark.parametrize("format", ["png", "pdf"])
@pytest.mark.parametrize("script", ["echo garbage", f'{shutil.which("dot")} "$@" | head -c 500'])
def test_garbage_or_half_a_picture_is_not_saved(trees, install_dot, tmp_path, format, script):
    diagram, output = gaintree.diagram(trees("lenses")), tmp_path / f"tree.{format}"
    assert diagram.svg
    install_dot(script)
    with pytest.raises(gaintree.GaintreeError, match=f"not a {format.upper()} file"):
        diagram.save(output)
    assert not output.exists()
