"""Where the tables and the peers are."""

import os
from pathlib import Path

ROOT = Path(__file__).parent.parent
PUBLIC = Path(os.environ.get("GAINTREE_TABLES", ROOT.parent / "shared" / "data" / "clean"))
WEKA = "/usr/share/java/weka.jar"


def path_of(name):
    """None for a public table that has not been downloaded."""
    return next(
        (path for folder in (ROOT / "data", PUBLIC) if (path := folder / f"{name}.csv").exists()), None
    )
