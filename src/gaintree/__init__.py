"""Turn a table into a decision tree that explains itself."""

from importlib import import_module

from gaintree.errors import GaintreeError
from gaintree.runtime import fork_guard  # noqa: F401 (it must be watching before any fork)
from gaintree.version import __version__

# Each name is imported on first use, so that `gaintree --help` loads neither NumPy nor polars.
# Editors and type checkers read __init__.pyi instead.
_MODULES = {
    "Diagram": "diagrams",
    "Report": "reports",
    "Tree": "tree",
    "diagram": "diagrams",
    "diff": "checks",
    "fit": "fitting",
    "from_lightgbm": "importers.lightgbm_trees",
    "from_sklearn": "importers.scikit_learn",
    "from_xgboost": "importers.xgboost_trees",
    "load": "fitting",
    "report": "reports",
    "verify": "checks",
}

__all__ = ["GaintreeError", "__version__"]
__all__ += _MODULES


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'gaintree' has no attribute {name!r}")
    return getattr(import_module(f"gaintree.api.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
