"""What the loops are handed."""

from typing import Any, NamedTuple

Array = Any
"""A NumPy array; a memoryview of it while interpreted, because that is quicker to index."""


class Frontier(NamedTuple):
    """The rows at some open nodes. A node's entries are start[node]:start[node + 1], grouped by class."""

    start: Array
    row: Array
    label: Array
    weight: Array


class Codes(NamedTuple):
    """The attributes as codes, or ranks if ordered. The code `size[attribute]` stands for missing."""

    narrow: Array  # [row, slot], attributes with few values: these are counted
    wide: Array  # [row, slot], the others: these are sorted
    is_wide: Array
    slot: Array
    size: Array
    ordered: Array


class Block(NamedTuple):
    """Attributes in neighbouring slots, which are scored together."""

    attributes: Array
    first_slot: int
    offsets: Array  # where each attribute's values begin in the tally
    wide: bool


class Rules(NamedTuple):
    by_gini: bool
    subsets: bool
    min_rows: float
    min_share: float  # of the known rows, on each side of a threshold
    terms: Array  # xlog2x of whole numbers
    fixed_attribute: Array  # per node: the attribute whose threshold is dictated, or −1
    fixed_rank: Array


class Sheet(NamedTuple):
    """Scores as they are written down, [node, attribute]. `low` and `high` are the ranks around a cut."""

    standing: Array
    score: Array
    gain: Array
    split_info: Array
    gini: Array
    known: Array
    cuts: Array
    tied_cuts: Array
    cell_start: Array
    cell_count: Array
    low: Array
    high: Array


class CellList(NamedTuple):
    """Weights by value and class."""

    key: Array
    label: Array
    weight: Array


class Scratch(NamedTuple):
    """Working space. Classes are numbered afresh at each node, so that absent ones cost nothing."""

    cells: CellList
    local: Array  # per entry: its class's number here
    classes: Array  # per class here: its code
    tally: Array
    node_total: Array  # per class here
    total: Array  # the same over known values
    left: Array
    term: Array
    first_cell: Array  # per category here
    order: Array
    ratio: Array
    side: Array


class Tests(NamedTuple):
    """The splits of some nodes. The threshold is NaN for categories; see `model.record.Routes`."""

    attribute: Array
    threshold: Array
    first_child: Array
    child_count: Array
    route_start: Array
    route_code: Array
    route_child: Array
