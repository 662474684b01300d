"""A tree as one query that SQLite and DuckDB both run.

A small tree is a nested CASE. Rows that it cannot decide, and all rows of a large tree, walk the tree as
tables in a recursive query, which can divide a row and has no limit on depth.
"""

from collections.abc import Iterable, Iterator
from string import Template

from gaintree.export.rules import tree_tables
from gaintree.export.rules.sql_categories import USUAL_MARKERS
from gaintree.export.rules.sql_cells import ORDERED_MARKERS, UNREADABLE, reading_steps
from gaintree.export.rules.sql_limits import check_sql_can_read
from gaintree.export.rules.sql_text import double, identifier, reference, text, texts, threshold
from gaintree.model.conditions import Condition
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.settings import TIE
from gaintree.wording.words import Words

QUERY = Template("""\
$header

WITH RECURSIVE
numbered AS MATERIALIZED (SELECT ROW_NUMBER() OVER () AS $row, *$copies FROM data),
$reading

${tree}\
$walk_comment
splits(node, attribute, threshold, unseen) AS MATERIALIZED (VALUES
$splits
),
branches(node, answer, child, share) AS (VALUES
$branches
),
outputs(node, class, amount) AS MATERIALIZED (VALUES
$outputs
),
moves AS MATERIALIZED (
  SELECT node, answer, child, 1e0 AS share FROM branches
  UNION ALL
  SELECT DISTINCT node, '', child, share FROM branches WHERE share > 0
),
walk($row, node, weight, stuck) AS (
  SELECT $row, 0, 1e0, 1 = 0 FROM $start
  UNION ALL
  SELECT w.$row, COALESCE(m.child, s.unseen, w.node), w.weight * COALESCE(m.share, 1),
    COALESCE(m.child, s.unseen) IS NULL
  FROM walk AS w
  CROSS JOIN splits AS s
  CROSS JOIN cells AS c
  LEFT JOIN moves AS m ON m.node = w.node AND m.answer = COALESCE(CASE s.attribute
$answers
  END, '')
  WHERE s.node = w.node AND c.$row = w.$row AND NOT w.stuck
),
totals AS (
  SELECT $row, class, SUM(weight * amount) AS total,
    MAX(SUM(weight * amount)) OVER (PARTITION BY $row) AS highest
  FROM walk CROSS JOIN outputs AS o
  WHERE o.node = walk.node AND (stuck OR walk.node NOT IN (SELECT node FROM splits))
  GROUP BY $row, class
),
$walked

SELECT numbered.*, $answer AS $prediction
FROM numbered
${join}\
${join_cells}\
LEFT JOIN walked ON walked.$row = numbered.$row
ORDER BY numbered.$row;
""")

BEST_CLASS = Template("""\
classes(class, name) AS (VALUES
$classes
),
walked AS (
  SELECT $row, name AS result FROM classes JOIN (
    SELECT $row, MIN(class) AS best FROM totals WHERE total >= highest * (1 - $tie) GROUP BY $row
  ) AS voted ON class = best
)""")
AVERAGE = Template("walked AS (SELECT $row, total AS result FROM totals)")

TREE = Template("""\
$comment
decided AS MATERIALIZED (
  SELECT $row,
    CASE
$tests
    END AS result
  FROM cells
),

""")


def sql_rules(record: Record, words: Words) -> str:
    columns = tree_tables.tested_columns(record)
    row, prediction = _unused("tree_row", record), _unused("prediction", record)
    purpose = words.text("rules.code.sql", row=row, prediction=prediction)
    header = tree_tables.header(record, words, "--", purpose, words.text("rules.code.sql_cells"))
    if not columns:
        label = _literal(Node(record, 0).prediction)
        return f"{header}\n\nSELECT ROW_NUMBER() OVER () AS {row}, *, {label} AS {prediction} FROM data;\n"
    check_sql_can_read(record, columns)
    parts = _nested_parts(record, words, row) | _tables(record) | {"join_cells": ""}
    if ordered := [f"c.{reference(each)}" for each in columns if each.ordered]:
        unreadable = f"{UNREADABLE} IN (\n{tree_tables.filled(ordered, '  ')}\n)"
        parts["answer"] = f"CASE WHEN {unreadable} THEN NULL ELSE {parts['answer']} END"
        parts["join_cells"] = f"JOIN cells AS c ON c.{row} = numbered.{row}\n"
    renamed = (each for each in columns if identifier(each.name) != reference(each))
    return QUERY.substitute(
        parts,
        header=header,
        row=row,
        prediction=prediction,
        copies="".join(f", {identifier(each.name)} AS {reference(each)}" for each in renamed),
        reading="\n".join(_reading(record, columns, row, words)),
        answers="\n".join(f"    WHEN {text(each.name)} THEN {_answer(each)}" for each in columns),
        walked=_walked(record, row),
    )


def _literal(prediction: str | float) -> str:
    return text(prediction) if isinstance(prediction, str) else double(prediction)


def _walked(record: Record, row: str) -> str:
    """The subquery that turns a row's totals into its prediction."""
    classes = [f"({label}, {text(name)})" for label, name in enumerate(record.schema.classes)]
    template = AVERAGE if record.schema.is_regression else BEST_CLASS
    return template.substitute(row=row, classes=tree_tables.filled(classes, "  "), tie=TIE)


def _reading(record: Record, columns: list[Column], row: str, words: Words) -> Iterator[str]:
    """The subqueries that lead from the table to `cells`, which has the values that the tree tests."""
    yield tree_tables.comment("--", words.text("rules.code.steps", unreadable=UNREADABLE))
    if not all(column.ordered for column in columns):
        yield _marker_table("missing", USUAL_MARKERS)
    if any(column.ordered for column in columns):
        yield _marker_table("no_value", ORDERED_MARKERS)
    steps = [reading_steps(column) for column in columns]
    count, source = max(map(len, steps)), _source(columns, dict(record.schema.headings), row)
    for place in range(count):
        selected = [row]
        for column, own in zip(columns, steps, strict=True):
            step = own[place] if place < len(own) else {reference(column): reference(column)}
            selected += [name if name == value else f"{value} AS {name}" for name, value in step.items()]
        name = "cells" if place == count - 1 else f"step{place + 1}"
        listing = ",\n    ".join(selected)
        yield f"{name} AS MATERIALIZED (\n  SELECT {listing}\n  FROM {source}\n),"
        source = name


def _source(columns: list[Column], headings: dict[str, str], row: str) -> str:
    """The table `t`. A column whose header had blanks around it may have been loaded with or without them.

    A natural join supplies whichever of the two names is absent. If both are, `t` has no rows.
    """
    cells, blanks, checks = [row], [], []
    for column in columns:
        if column.name not in headings:
            cells.append(reference(column))
            continue
        name, heading = reference(column), identifier(headings[column.name])
        cells.append(f"COALESCE({name}, {heading}) AS {name}")
        blanks.append(f"NULL AS {name}, NULL AS {heading}")
        checks.append(f"NOT EXISTS (SELECT 1 FROM numbered NATURAL JOIN (SELECT {blanks[-1]}))")
    if not blanks:
        return "numbered AS t"
    return (
        f"(\n    SELECT {', '.join(cells)}\n"
        f"    FROM numbered NATURAL LEFT JOIN (SELECT {', '.join(blanks)})\n"
        f"    WHERE {' AND '.join(checks)}\n  ) AS t"
    )


def _marker_table(name: str, markers: Iterable[str]) -> str:
    rows = tree_tables.filled([texts([marker]) for marker in sorted(markers)], "  ")
    return f"{name}(marker) AS (VALUES\n{rows}\n),"


def _unused(name: str, record: Record) -> str:
    schema = record.schema
    taken = {each.lower() for each in (*schema.names, *schema.positions, schema.target.name)}
    while name in taken:
        name += "_"
    return name


def _nested_parts(record: Record, words: Words, row: str) -> dict[str, str]:
    walk = words.text(f"{tree_tables.kind_of(record)}.walk")
    if not tree_tables.can_nest(record):
        parts = {"tree": "", "start": "cells", "answer": "walked.result", "join": ""}
        return parts | {"walk_comment": tree_tables.comment("--", walk)}
    comment = tree_tables.comment("--", words.text("rules.code.tree"))
    return {
        "tree": TREE.substitute(comment=comment, row=row, tests="\n".join(_tests(record, words))),
        "start": "decided WHERE result IS NULL",
        "answer": "COALESCE(decided.result, walked.result)",
        "join": f"JOIN decided ON decided.{row} = numbered.{row}\n",
        "walk_comment": "\n".join(
            tree_tables.comment("--", each) for each in (words.text("rules.code.rest"), walk)
        ),
    }


def _tests(record: Record, words: Words) -> Iterator[str]:
    for event, node in tree_tables.nested(record):
        indent = "  " * (node.depth + 2)
        if event == "leave":
            yield f"{indent}END"
        elif node.condition:
            then = (
                f"{_literal(node.prediction)}  -- {tree_tables.leaf_note(node, words)}"
                if node.is_leaf
                else "CASE"
            )
            yield f"{indent}WHEN {_test(node.condition)} THEN {then}"


def _test(condition: Condition) -> str:
    cell, column = reference(condition.column), condition.column
    if comparison := tree_tables.comparison(condition):
        sign, bound = comparison
        return f"{cell} {sign} {threshold(bound, column)}"
    if not (categories := condition.categories):
        return "1 = 0"
    return f"{cell} = {text(categories[0])}" if len(categories) == 1 else f"{cell} IN {texts(categories)}"


def _answer(column: Column) -> str:
    cell = f"c.{reference(column)}"
    if not column.ordered:
        return cell
    return f"CASE WHEN {cell} <= s.threshold THEN '<=' WHEN {cell} > s.threshold THEN '>' END"


def _tables(record: Record) -> dict[str, str]:
    splits, branches = [], []
    for split in tree_tables.splits(record):
        bound = double(split.threshold) if split.column.ordered else "NULL"
        splits.append(f"({split.node}, {text(split.column.name)}, {bound}, {split.unseen or 'NULL'})")
        branches += [
            f"({split.node}, {text(answer)}, {child}, {double(split.shares[child])})"
            for answer, child in split.children.items()
        ]
        # An imported split may have a branch that only missing values take.
        branches += [
            f"({split.node}, NULL, {child}, 1e0)" for child in split.shares.keys() - split.children.values()
        ]
    outputs = [
        f"({node}, {label}, {double(value)})"
        for node, values in tree_tables.outputs(record).items()
        for label, value in values.items()
    ]
    tables = {"splits": splits, "branches": branches, "outputs": outputs}
    return {key: tree_tables.filled(rows, "  ") for key, rows in tables.items()}
