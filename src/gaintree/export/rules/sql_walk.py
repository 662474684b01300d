"""The SQL that walks rows down a tree that is held as data, a level at a time. No tree is too deep for it.

At a split a row gives an answer: its category, '<=' or '>', or a blank if its value is missing. It then moves
to one child or, in shares, to all. If no branch takes its category, it moves to `otherwise`, which is the
split itself unless the tree was imported.
"""

import json
from functools import cache
from string import Template

from gaintree.export.rules import tree_tables
from gaintree.export.rules.sql_text import double
from gaintree.export.rules.tree_tables import Split, filled
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.sql_dialects import SPARK, Dialect

RECURSION = Template("""\
tree_splits(node, attribute, threshold, otherwise) AS MATERIALIZED (VALUES
$splits),
tree_branches(node, answer, child, share) AS (VALUES
$branches),
tree_moves AS MATERIALIZED (
  SELECT node, answer, child, 1e0 AS share FROM tree_branches
  UNION ALL
  SELECT DISTINCT node, ' ', child, share FROM tree_branches WHERE share > 0),
tree_walk(outcome, node, weight, stopped, $values) AS (
  SELECT -$row, 0, CAST(1 AS $double), 1 = 0, $cells FROM tree_leaves WHERE $leaf IS NULL
  UNION ALL
  SELECT w.outcome, COALESCE(m.child, s.otherwise), w.weight * COALESCE(m.share, 1),
    COALESCE(m.child, s.otherwise) = w.node, $values
  FROM tree_walk AS w CROSS JOIN tree_splits AS s
  LEFT JOIN tree_moves AS m ON m.node = w.node AND m.answer = $answer
  WHERE s.node = w.node AND NOT w.stopped),
""")
RECURSION_ENDS = """\
  SELECT outcome, node, weight FROM tree_walk WHERE stopped OR node NOT IN (SELECT node FROM tree_splits)"""

# Spark runs each level of a recursive subquery as a job of its own, which is slow and would number the rows
# anew. So there each row loops over an array of its parts. `s` is the split that a part is at, or NULL.
LOOP = Template("""\
  SELECT -c.$row, part.node, part.weight FROM (SELECT * FROM tree_leaves WHERE $leaf IS NULL) AS c
  LATERAL VIEW INLINE(AGGREGATE(SEQUENCE(1, $depth), ARRAY(STRUCT(0 AS node, 1e0 AS weight)),
    (parts, level) -> FLATTEN(TRANSFORM(parts, p -> TRANSFORM(ARRAY(FROM_JSON($nodes,
      'ARRAY<STRUCT<attribute INT, threshold DOUBLE, otherwise INT,
        moves MAP<STRING, ARRAY<STRUCT<child INT, share DOUBLE>>>>>')[p.node]),
    s -> TRANSFORM(COALESCE(TRY_ELEMENT_AT(s.moves, $answer),
      ARRAY(STRUCT(COALESCE(s.otherwise, p.node) AS child, 1e0 AS share))),
      m -> STRUCT(m.child AS node, p.weight * m.share AS weight)))[0])))) part""")


def walk(record: Record, dialect: Dialect, row: str, leaf: str) -> tuple[str, str]:
    """The subqueries that it needs, and a SELECT of the parts of the rows that have no leaf yet."""
    columns = tree_tables.tested_columns(record)
    places = {column.name: place for place, column in enumerate(columns)}
    cells = [dialect.cell_name(column.name, "c." if dialect is SPARK else "") for column in columns]
    splits = list(tree_tables.splits(record))
    if dialect is SPARK:
        nodes = {split.node: _as_json(split, places[split.column.name]) for split in splits}
        listing = dialect.text(json.dumps(list(map(nodes.get, range(len(record)))), ensure_ascii=False))
        answer = _answer(columns, cells)
        return "", LOOP.substitute(row=row, leaf=leaf, depth=record.depth, nodes=listing, answer=answer)
    text, values = cache(dialect.text), [f"x{place}" for place in places.values()]
    tests, branches = [], []
    for split in splits:
        node, shares, place = split.node, split.shares, places[split.column.name]
        tests.append(f"({node}, {place}, {double(_threshold(split))}, {split.unseen or node})")
        answers = [(text(answer), child) for answer, child in split.children.items()]
        # An imported split may have a branch that only missing values take.
        answers += [("NULL", child) for child in shares.keys() - split.children.values()]
        branches += [f"({node}, {answer}, {child}, {double(shares[child])})" for answer, child in answers]
    recursion = RECURSION.substitute(
        splits=filled(tests, "  "),
        branches=filled(branches, "  "),
        row=row,
        leaf=leaf,
        double=dialect.double_type,
        cells=", ".join(cells),
        values=", ".join(values),
        answer=_answer(columns, values),
    )
    return recursion, RECURSION_ENDS


def _answer(columns: list[Column], cells: list[str]) -> str:
    lines = []
    for place, (column, cell) in enumerate(zip(columns, cells, strict=True)):
        side = f"CASE WHEN {cell} <= s.threshold THEN '<=' WHEN {cell} > s.threshold THEN '>' END"
        lines.append(f"    WHEN {place} THEN {side if column.ordered else cell}")
    return "\n".join(["COALESCE(CASE s.attribute", *lines, "  END, ' ')"])


def _threshold(split: Split) -> float:
    return split.threshold if split.column.ordered else 0.0


def _as_json(split: Split, place: int) -> dict[str, object]:
    moves = {answer: [{"child": child, "share": 1.0}] for answer, child in split.children.items()}
    moves[" "] = [{"child": child, "share": share} for child, share in split.shares.items() if share]
    return {"attribute": place, "threshold": _threshold(split), "otherwise": split.unseen, "moves": moves}
