"""Where the tables and the peers are."""

import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
LARGE_TABLES = os.environ.get("GAINTREE_TABLES")
"""A folder that holds, at any depth, the public tables that are not part of the repository."""
WEKA = "/usr/share/java/weka.jar"


def path_of(name):
    """The path of an example table or of a larger public one, or None if it is absent."""
    folders = [ROOT / "data", Path(LARGE_TABLES)] if LARGE_TABLES else [ROOT / "data"]
    return next((path for folder in folders for path in sorted(folder.rglob(f"{name}.csv"))), None)
