"""Turn a table into a decision tree that explains itself."""

from importlib import import_module
from typing import TYPE_CHECKING

from gaintree.errors import GaintreeError
from gaintree.version import __version__

if TYPE_CHECKING:
    from gaintree.api.checks import diff, verify
    from gaintree.api.diagrams import Diagram, diagram
    from gaintree.api.fitting import fit, load
    from gaintree.api.importers.scikit_learn import from_sklearn
    from gaintree.api.reports import Report, report
    from gaintree.api.tree import Tree

# Imported on first use, so that `gaintree --help` loads neither NumPy nor polars.
_HOMES = {
    "Diagram": "diagrams",
    "Report": "reports",
    "Tree": "tree",
    "diagram": "diagrams",
    "diff": "checks",
    "fit": "fitting",
    "from_sklearn": "foreign",
    "load": "fitting",
    "report": "reports",
    "verify": "checks",
}

__all__ = [
    "Diagram",
    "GaintreeError",
    "Report",
    "Tree",
    "__version__",
    "diagram",
    "diff",
    "fit",
    "from_sklearn",
    "load",
    "report",
    "verify",
]


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'gaintree' has no attribute {name!r}")
    return getattr(import_module(f"gaintree.api.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
