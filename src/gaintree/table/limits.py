"""The sizes past which a table is refused."""

from gaintree.errors import GaintreeError

COLUMNS = 20_000
CLASSES = 5_000
CATEGORIES = 1_000_000
TEXT_LENGTH = 10_000
UNPACKED_BYTES, PACKING_RATIO = 64_000_000, 200
"""A compressed file is refused only if it passes both."""
SPARSE_CELLS, SPARSENESS = 5_000_000, 100
"""So is a table whose source lists only its filled cells."""


def check(count: int, limit: int, what: str, remedy: str) -> None:
    """`what` has a {} for the count."""
    if count > limit:
        before, _, after = what.rpartition("{}")
        raise GaintreeError(f"{before}{count:,}{after}; the limit is {limit:,}. {remedy}")


def check_width(count: int) -> None:
    check(count, COLUMNS, "The table has {} columns", "Save fewer columns, with one row per case.")


def check_density(cells: int, filled: int) -> None:
    if is_too_sparse(cells, filled):
        raise GaintreeError(
            f"The table would have {cells:,} cells, and fewer than 1 in {SPARSENESS} is filled. "
            "Give each row the same keys."
        )


def is_too_sparse(cells: int, filled: int) -> bool:
    return cells > max(SPARSE_CELLS, SPARSENESS * filled)


def check_unpacked(unpacked: int, packed: int, name: str, remedy: str) -> None:
    if unpacked > max(UNPACKED_BYTES, PACKING_RATIO * packed):
        raise GaintreeError(
            f"{name} unpacks to over {PACKING_RATIO} times its size, which is the limit. {remedy}"
        )
