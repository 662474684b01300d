"""The sizes past which a table is refused."""

from gaintree.errors import GaintreeError

COLUMNS = 20_000
CLASSES = 5_000
CATEGORIES = 1_000_000
TEXT_LENGTH = 10_000


def check(count: int, limit: int, what: str, remedy: str) -> None:
    """`what` has a {} for the count."""
    if count > limit:
        before, _, after = what.rpartition("{}")
        raise GaintreeError(f"{before}{count:,}{after}; the limit is {limit:,}. {remedy}")


def check_width(count: int) -> None:
    check(count, COLUMNS, "The table has {} columns", "Save fewer columns, with one row per case.")
