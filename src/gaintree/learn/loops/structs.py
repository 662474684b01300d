"""The arguments of the loops."""

from typing import Annotated, Any, NamedTuple

import numpy as np


class ArrayType(NamedTuple):
    """The loops are compiled before they are called, so the type of each array is declared."""

    dtype: np.dtype[Any]
    ndim: int = 1


Array = Any
"""A NumPy array in C order. While the loops are interpreted it is a memoryview, which is quicker to index."""

Bools = Annotated[Array, ArrayType(np.dtype(bool))]
Int16s = Annotated[Array, ArrayType(np.dtype("i2"))]
Int32s = Annotated[Array, ArrayType(np.dtype("i4"))]
Int64s = Annotated[Array, ArrayType(np.dtype("i8"))]
UInt16s = Annotated[Array, ArrayType(np.dtype("u2"))]
Float64s = Annotated[Array, ArrayType(np.dtype("f8"))]
Int8Matrix = Annotated[Array, ArrayType(np.dtype("i1"), 2)]
Int32Matrix = Annotated[Array, ArrayType(np.dtype("i4"), 2)]
Int64Matrix = Annotated[Array, ArrayType(np.dtype("i8"), 2)]
UInt8Matrix = Annotated[Array, ArrayType(np.dtype("u1"), 2)]
Float64Matrix = Annotated[Array, ArrayType(np.dtype("f8"), 2)]


class Frontier(NamedTuple):
    """The entries of the open nodes. Those of a node are start[node]:start[node + 1], grouped by class."""

    start: Int64s
    row: Int32s
    label: Int16s
    weight: Float64s


class Codes(NamedTuple):
    """The attributes as codes, or as ranks if ordered. The code `size[attribute]` stands for missing."""

    narrow: UInt8Matrix  # [row, slot]: the attributes whose codes fit in a byte
    wide: Int32Matrix  # [row, slot]: the others
    is_wide: Bools  # this and the rest are per attribute
    slot: Int64s
    size: Int64s
    ordered: Bools  # a number or a date
    ordinal: Bools  # categories on a scale


class Block(NamedTuple):
    """Attributes in neighbouring slots, which are counted together."""

    attributes: Int64s
    first_slot: int
    offsets: Int64s  # where each attribute's values begin in the tally
    is_wide: bool


class Dictation(NamedTuple):
    """Per open node, how the rows must be divided by one attribute."""

    attribute: Int64s  # or −1
    place: Int64s  # the last rank that goes left or, for categories, where the node's own begin in `sides`
    missing_to: Int64s  # the one child that takes missing values, or −1
    sides: Int64s  # the child of each category


class SplitRules(NamedTuple):
    impurity: int  # one of those in `impurity.py`
    subsets: bool
    min_rows: float
    min_share: float  # of the known rows, on each side of a threshold
    min_share_cap: float  # the most rows that `min_share` may ask for
    terms: Float64s  # xlog2x of whole numbers
    class_values: (
        Float64Matrix  # for regression, per node: each class's value, and α; see `grow.numeric_target`
    )
    l2: float  # a boosted tree's λ
    branch_l2: Float64s  # per attribute: the λ of its branches
    one_against_rest: Bools  # per attribute: one of its two groups must be a single category
    score_missing: bool  # missing values are counted in the branch where they do best


class ScoreArrays(NamedTuple):
    """`model.record.Scores` while a tree grows. `low` and `high` are the ranks on either side of a cut."""

    standing: Int8Matrix
    score: Float64Matrix
    gain: Float64Matrix
    split_info: Float64Matrix
    gini: Float64Matrix
    known: Float64Matrix
    cuts: Int32Matrix
    tied_cuts: Int32Matrix
    cell_start: Int64Matrix
    cell_count: Int32Matrix
    low: Int32Matrix
    high: Int32Matrix
    branches: Int32Matrix  # those with at least `min_rows`


class CellList(NamedTuple):
    """Cells, ordered by value (the key) and then by class."""

    key: Int32s
    label: UInt16s
    weight: Float64s


class Scratch(NamedTuple):
    """Working space. Classes are numbered afresh at each node, so that absent ones cost nothing."""

    cells: CellList
    local: UInt16s  # per entry: the number that its class has at this node
    classes: UInt16s  # per class at this node: its code
    tally: Float64s
    node_total: Float64s  # per class at this node: its weight
    total: Float64s  # the same, over the rows whose value is known
    left: Float64s  # the same, on the left of the cut that is being tried
    term: Float64s
    rarity: Float64s  # 1 ÷ its share of `total`
    class_values: Float64s  # those of this node, then α and λ
    first_cell: Int64s  # this and the rest are per category at this node
    order: Int64s
    ratio: Float64s
    side: Int64s


class Splits(NamedTuple):
    """The splits of some nodes. The threshold is NaN for categories; see `model.record.Routes`."""

    attribute: Int64s
    threshold: Float64s
    first_child: Int64s
    child_count: Int64s
    route_start: Int64s
    route_code: Int64s
    route_child: Int64s
