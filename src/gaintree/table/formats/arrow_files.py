"""The errors that Parquet and Feather files share."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from typing import Any

import polars as pl

from gaintree.errors import GaintreeError


def require_pyarrow(reason: str) -> Any:
    if not find_spec("pyarrow"):
        raise GaintreeError(f"{reason}, which needs pyarrow. Run pip install 'gaintree[arrow]'.")
    import pyarrow

    return pyarrow


@contextmanager
def undamaged(name: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError, ValueError):
        raise GaintreeError(
            f"{name} is a damaged or incomplete {kind} file, or has a column of a type that cannot be read, "
            "such as a decimal of over 38 digits. Save it again, without any such column."
        ) from None
