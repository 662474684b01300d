"""The set-up script, on machines made of stand-in commands, and CI's rule about skipped tests."""

import shutil
import subprocess
import sys

import pytest
from support import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")

DEBIAN = {
    "apt-get": 'echo "RAN apt-get $*"',
    "dpkg-query": 'case "$4" in graphviz|fonts-noto-cjk) exit 1;; *) echo "install ok installed";; esac',
    "id": "echo 1000",
}
SUDO = {"sudo": 'echo "RAN sudo"; "$@"'}


def set_up(folder, commands):
    for name in ("grep", "env"):
        (folder / name).symlink_to(shutil.which(name))
    for name, body in commands.items():
        (folder / name).write_text(f"#!/bin/sh\n{body}\n")
        (folder / name).chmod(0o755)
    command = [shutil.which("sh"), ROOT / "scripts" / "setup.sh", "system"]
    done = subprocess.run(command, env={"PATH": str(folder)}, capture_output=True, text=True, check=True)
    return done.stdout + done.stderr


@pytest.mark.parametrize(("user", "with_sudo"), [("0", False), ("1000", True)])
def test_apt_installs_just_what_is_missing_and_says_so(tmp_path, user, with_sudo):
    said, *_, ran = set_up(tmp_path, DEBIAN | SUDO | {"id": f"echo {user}"}).splitlines()
    assert said == f"+ {'sudo ' * with_sudo}apt-get update -qq"
    assert ran == "RAN apt-get install -y -qq --no-install-recommends graphviz fonts-noto-cjk"


def test_nothing_runs_when_all_is_there(tmp_path):
    assert set_up(tmp_path, DEBIAN | SUDO | {"dpkg-query": "echo install ok installed"}) == ""


def test_without_sudo_it_says_what_to_ask_for(tmp_path):
    said = set_up(tmp_path, DEBIAN)
    assert "apt-get install graphviz fonts-noto-cjk" in said
    assert "RAN" not in said


def test_homebrew(tmp_path):
    brew = 'if [ "$1" = list ]; then echo pango; echo harfbuzz; else echo "RAN brew $*"; fi'
    assert "RAN brew install graphviz font-" in set_up(tmp_path, {"brew": brew})


@pytest.mark.parametrize(("setting", "fails"), [("1", True), ("", False)])
@pytest.mark.parametrize("skip", ["def test_b(): pytest.skip('why')", "pytest.importorskip('why')"])
def test_a_skip_fails_the_run_only_when_ci_asks(tmp_path, monkeypatch, setting, fails, skip):
    for name in ("conftest.py", "servers.py"):
        shutil.copy(ROOT / "tests" / name, tmp_path)
    (tmp_path / "test_a.py").write_text("def test_a(): pass")
    (tmp_path / "test_b.py").write_text(f"import pytest\n{skip}")
    monkeypatch.setenv("GAINTREE_NO_SKIPS", setting)
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True, text=True)
    assert bool(done.returncode) == ("no test may be skipped" in done.stdout) == fails
