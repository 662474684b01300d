"""The SQL that sends rows down a tree.

A nested CASE finds the leaf of each row that has one way to go. The other rows, and all rows of a tree that
is too large to nest, are divided into parts: the nodes where a row ends, each with its weight. A small tree
multiplies the weights out along each path. A larger one is walked (`sql_walk.py`).
"""

from collections.abc import Collection, Iterator
from string import Template

from gaintree.export.rules import tree_tables
from gaintree.export.rules.sql_text import double, inert_comment
from gaintree.export.rules.sql_walk import walk
from gaintree.export.rules.tree_tables import filled
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.sql_dialects import UNREADABLE, Dialect
from gaintree.runtime.control_characters import safe
from gaintree.wording.formatting import exact
from gaintree.wording.words import Words

MOST_MULTIPLIED_NODES = 64

PRODUCTS = Template("""\
  SELECT -c.$row, ends.node, CASE ends.node
$weights END
  FROM tree_leaves AS c CROSS JOIN (SELECT DISTINCT node FROM node_outputs) AS ends WHERE c.$leaf IS NULL""")


def leaf_case(record: Record, doubtful: list[Column], words: Words, dialect: Dialect) -> str:
    """The id of the row's leaf. It is NULL if the row meets a missing value or a category with no branch.

    If a cell of a `doubtful` column is unreadable, the row gets an id that no node has, and so no results.
    """
    if len(record) == 1:
        return "0"
    tests = list(_tests(record, words, dialect)) if tree_tables.can_nest(record) else []
    if doubtful:
        cells = filled([dialect.cell_name(column.name, "c.") for column in doubtful], "      ").lstrip()
        tests.insert(
            0, f"    WHEN {UNREADABLE} IN ({cells}) THEN {len(record)}  -- {words.text('sql.no_leaf')}"
        )
    return "\n".join(["CASE", *tests, "  END"]) if tests else "CAST(NULL AS INT)"


def _tests(record: Record, words: Words, dialect: Dialect) -> Iterator[str]:
    for event, node in tree_tables.nested(record):
        indent = "  " * (node.depth + 1)
        if event == "leave":
            yield f"{indent}END"
        elif condition := node.condition:
            comparison = tree_tables.comparison(condition)
            if comparison:
                test = _compared(condition.column, *comparison, dialect)
            else:
                test = _is_in(condition.column, condition.categories, dialect)
            then = "CASE"
            if node.is_leaf:
                shown = node.prediction if isinstance(node.prediction, str) else exact(node.prediction)
                note = safe(f"-- {shown} ({tree_tables.leaf_note(node, words)})")
                then = f"{node.id}  {inert_comment(note)}"
            yield f"{indent}WHEN {test} THEN {then}"


def _compared(column: Column, sign: str, bound: float, dialect: Dialect) -> str:
    """A date or a time is held as a number, so a comment spells it out."""
    digits = exact(bound) if len(exact(bound)) <= 15 else double(bound)
    spelled = "" if column.kind == "number" else f" /* {exact(bound, column.kind)} */"
    return f"{dialect.cell_name(column.name, 'c.')} {sign} {digits}{spelled}"


def _is_in(column: Column, categories: Collection[str], dialect: Dialect) -> str:
    """Like any comparison, it is NULL if the cell is, even when there are no categories."""
    cell = dialect.cell_name(column.name, "c.")
    if len(categories) > 1:
        return f"{cell} IN {dialect.texts(categories)}"
    return f"{cell} = {dialect.text(*categories)}" if categories else f"{cell} <> {cell}"


def row_parts(record: Record, dialect: Dialect, row: str, leaf: str) -> tuple[str, str]:
    """The subqueries that it needs, and a SELECT of the parts of the rows that the CASE did not decide."""
    if len(record) > MOST_MULTIPLIED_NODES:
        return walk(record, dialect, row, leaf)
    weights = "\n".join(f"    WHEN {node} THEN {weight}" for node, weight in _weights(record, dialect))
    return "", PRODUCTS.substitute(row=row, leaf=leaf, weights=weights)


def _weights(record: Record, dialect: Dialect) -> list[tuple[int, str]]:
    """For each node where a row can end, the product of the factors on the way to it."""
    paths: dict[int, list[str]] = {0: []}
    for split in tree_tables.splits(record):
        column, path, answers = split.column, paths.pop(split.node), split.children
        # A category with no branch stays at the split, unless an imported tree sends it on.
        otherwise = split.unseen or split.node
        for end, share in (split.shares if column.ordered else {otherwise: 0.0} | split.shares).items():
            own = [answer for answer, child in answers.items() if child == end]
            if column.ordered:
                test = _compared(column, own[0], split.threshold, dialect)
            elif end == otherwise:
                test = f"NOT {_is_in(column, [each for each in answers if answers[each] != end], dialect)}"
            else:
                test = _is_in(column, own, dialect)
            paths[end] = [*path, f"COALESCE(CAST({test} AS INT), {double(share)})"]
    return [(node, " * ".join(paths[node]) or "1") for node in sorted(paths)]
