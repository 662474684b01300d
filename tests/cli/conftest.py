import shutil

import pytest
from support import DATA


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Each test works in a new folder that holds the example tables."""
    shutil.copytree(DATA, tmp_path / "data")
    monkeypatch.chdir(tmp_path)
    return tmp_path
