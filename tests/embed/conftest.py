import shutil

import pytest
from support import DATA

from gaintree.api import fitting
from gaintree.embed import store


@pytest.fixture
def project(tmp_path, monkeypatch):
    """The current folder, holding data/; its parent is outside the project."""
    root = tmp_path / "project"
    shutil.copytree(DATA, root / "data")
    monkeypatch.chdir(root)
    return root


@pytest.fixture
def fits(monkeypatch):
    """The names of the tables fitted so far. `fits.restart()` stands for a new process."""

    class Fits(list):
        def restart(self):
            self.clear()
            store._tree_slot.cache_clear()

    seen, fit = Fits(), fitting.fit
    monkeypatch.setattr(
        fitting, "fit", lambda path, **options: seen.append(path.name) or fit(path, **options)
    )
    return seen
