"""The tables that a block of a documentation page can show."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import msgspec

if TYPE_CHECKING:
    from gaintree.api.tree import Tree


def block_table(tree: "Tree", show: str, options: Mapping[str, Any], format: str) -> bytes:
    """The "gains" or "working" of a node, or the "rules". `format` is "html", or "cells" for text in JSON."""
    from gaintree.reporting.fragments import FRAGMENTS

    fragment = FRAGMENTS[show](tree.record, **options)
    return fragment.html().strip().encode() if format == "html" else msgspec.json.encode(fragment.cells())
