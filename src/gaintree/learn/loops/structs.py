"""The arguments of the loops."""

from typing import Any, NamedTuple

Array = Any
"""A NumPy array. While the loops are interpreted it is a memoryview, which is quicker to index."""


class Frontier(NamedTuple):
    """The entries of the open nodes. Those of a node are start[node]:start[node + 1], grouped by class."""

    start: Array
    row: Array
    label: Array
    weight: Array


class Codes(NamedTuple):
    """The attributes as codes, or as ranks if ordered. The code `size[attribute]` stands for missing."""

    tallied: Array  # [row, slot]: attributes with few values, which are counted in a table
    sorted: Array  # [row, slot]: the others, which are counted by sorting
    is_sorted: Array  # this and the rest are per attribute
    slot: Array
    size: Array
    ordered: Array  # a number or a date
    ordinal: Array  # categories on a scale


class Block(NamedTuple):
    """Attributes in neighbouring slots, which are counted together."""

    attributes: Array
    first_slot: int
    offsets: Array  # where each attribute's values begin in the tally
    is_sorted: bool


class Dictation(NamedTuple):
    """Per open node, how the rows must be divided by one attribute."""

    attribute: Array  # or −1
    place: Array  # the last rank that goes left or, for categories, where the node's own begin in `sides`
    missing_to: Array  # the one child that takes missing values, or −1
    sides: Array  # the child of each category


class SplitRules(NamedTuple):
    impurity: int  # one of those in `impurity.py`
    subsets: bool
    min_rows: float
    min_share: float  # of the known rows, on each side of a threshold
    min_share_cap: float  # the most rows that `min_share` may ask for
    terms: Array  # xlog2x of whole numbers
    class_values: Array  # for regression, per node: each class's value, and α; see `grow.numeric_target`
    l2: float  # a boosted tree's λ
    branch_l2: Array  # per attribute: the λ of its branches
    one_against_rest: Array  # per attribute: one of its two groups must be a single category
    score_missing: bool  # missing values are counted in the branch where they do best


class ScoreArrays(NamedTuple):
    """`model.record.Scores` while a tree grows. `low` and `high` are the ranks on either side of a cut."""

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
    branches: Array  # those with at least `min_rows`


class CellList(NamedTuple):
    """Cells, ordered by value (the key) and then by class."""

    key: Array
    label: Array
    weight: Array


class Scratch(NamedTuple):
    """Working space. Classes are numbered afresh at each node, so that absent ones cost nothing."""

    cells: CellList
    local: Array  # per entry: the number that its class has at this node
    classes: Array  # per class at this node: its code
    tally: Array
    node_total: Array  # per class at this node: its weight
    total: Array  # the same, over the rows whose value is known
    left: Array  # the same, on the left of the cut that is being tried
    term: Array
    class_values: Array  # those of this node, then α and λ
    first_cell: Array  # this and the rest are per category at this node
    order: Array
    ratio: Array
    side: Array


class Splits(NamedTuple):
    """The splits of some nodes. The threshold is NaN for categories; see `model.record.Routes`."""

    attribute: Array
    threshold: Array
    first_child: Array
    child_count: Array
    route_start: Array
    route_code: Array
    route_child: Array
