"""A tree as one SQL query, which is the same for every engine but for the pieces of its `Dialect`."""

import csv
import re
from string import Template

from gaintree.errors import GaintreeError
from gaintree.export.rules import tree_tables
from gaintree.export.rules.sql_cells import reading
from gaintree.export.rules.sql_limits import check_sql_can_read
from gaintree.export.rules.sql_routing import leaf_case, row_parts
from gaintree.export.rules.sql_text import double, inert_comment
from gaintree.export.rules.tree_tables import filled
from gaintree.model.record import Record
from gaintree.model.settings import TIE
from gaintree.model.sql_dialects import DIALECTS, UNREADABLE, Dialect
from gaintree.options.declarations import RulesOptions
from gaintree.wording.words import Words

MOST_PROBABILITIES = 1_000
"""PostgreSQL returns at most 1,664 columns, and SQLite 2,000."""
SUBQUERY_NAME = re.compile(
    r"numbered_rows|(category|number)_markers|reading_step\d|tested_cells|node_outputs|row_parts|class_totals"
    r"|tree_(leaves|splits|branches|moves|walk|results)",
    re.IGNORECASE,
)

# Results are computed once for each outcome: a node's id, or minus the number of a row that was divided.
QUERY = Template("""\
$header

WITH ${recursive}numbered_rows AS $materialized(SELECT $row_number AS $row, *$copies FROM $table),
$reading

$tree_comment
tree_leaves AS $materialized(SELECT c.*,$materializing_column $leaf_case AS $leaf FROM tested_cells AS c),

$results_comment
node_outputs(node, class, amount) AS $materialized(VALUES
$outputs),
${walk}\
row_parts(outcome, node, weight) AS (
  SELECT DISTINCT node, node, CAST(1 AS $double) FROM node_outputs UNION ALL
$parts),
class_totals AS (
  SELECT outcome, leaf, class, SUM(weight * amount) AS total$highest
  FROM (SELECT *, FIRST_VALUE(node) OVER (PARTITION BY outcome ORDER BY ROUND(weight * 1e12) DESC, node)
    AS leaf FROM row_parts WHERE weight > 0) AS p
  JOIN node_outputs USING (node) GROUP BY outcome, leaf, class),
tree_results AS (SELECT outcome, leaf,
$results
  FROM class_totals GROUP BY outcome, leaf)

SELECT t.*, $added
FROM numbered_rows AS t JOIN tree_leaves AS c ON c.$row = t.$row
LEFT JOIN tree_results AS r ON r.outcome = COALESCE(c.$leaf, -t.$row)
ORDER BY t.$row;
""")


def sql_rules(record: Record, words: Words, options: RulesOptions) -> str:
    dialect, table = DIALECTS[options.dialect], "data" if options.sql_table is None else options.sql_table
    schema, columns = record.schema, tree_tables.tested_columns(record)
    check_sql_can_read(record, columns)
    results, highest = _results(record, dialect)
    taken = {each.lower() for each in (*schema.names, *schema.positions, schema.target.name)}
    row, leaf, *others = (_unused(name, taken) for name in ("tree_row", "leaf", *results))
    added = [f"r.leaf AS {leaf}"]
    added += [f"r.result{place} AS {dialect.identifier(name)}" for place, name in enumerate(others)]

    steps = "\n".join(reading(columns, dict(schema.headings), row, dialect))
    doubtful = [each for each in columns if each.ordered and UNREADABLE in steps]
    names = [(dialect.identifier(each.name), dialect.cell_name(each.name)) for each in columns]
    outputs = [
        f"({node}, {label}, {double(value)})"
        for node, values in tree_tables.outputs(record, record.outputs()).items()
        for label, value in values.items()
    ]
    walk, parts = row_parts(record, dialect, row, leaf)
    purpose = words.text("sql.purpose", engine=dialect.title, row=row, leaf=leaf, prediction=others[-1])
    cells = words.text("sql.typed" if options.dialect else "sql.typed_or_text")
    notes = [purpose, cells, *([words.text("sql.unreadable", mark=UNREADABLE)] if doubtful else [])]
    return QUERY.substitute(
        header=inert_comment(tree_tables.header(record, words, "--", str(words.sentences(notes)))),
        recursive="RECURSIVE " if walk else "",
        materialized=dialect.materialized,
        materializing_column=dialect.materializing_column,
        double=dialect.double_type,
        row_number=dialect.row_number,
        row=row,
        leaf=leaf,
        table=_table_name(table, dialect),
        copies="".join(f", {name} AS {copy}" for name, copy in names if name != copy),
        reading=steps,
        tree_comment=_comment(words, "sql.nested" if tree_tables.can_nest(record) else "sql.not_nested"),
        leaf_case=leaf_case(record, doubtful, words, dialect),
        results_comment=_comment(words, "sql.results"),
        outputs=filled(outputs, "  "),
        walk=walk,
        parts=parts,
        highest=highest,
        results=filled([f"{each} AS result{place}" for place, each in enumerate(results.values())], "    "),
        added=filled(added, "  ").lstrip(),
    )


def _comment(words: Words, key: str) -> str:
    return tree_tables.comment("--", words.text(key))


def _unused(name: str, taken: set[str]) -> str:
    """Adds the name to those that are taken. Most engines do not tell names apart by their letter case."""
    while name.lower() in taken:
        name += "_"
    taken.add(name.lower())
    return name


def _table_name(name: str, dialect: Dialect) -> str:
    """Dots divide a name into catalogue, schema and table. A part that holds a dot is given in quotes."""
    try:
        [parts] = csv.reader([name], delimiter=".", quotechar=dialect.identifier("a")[0], strict=True)
    except csv.Error:
        parts = []
    if not parts or not all(parts):
        raise GaintreeError(f"--sql-table cannot be {name!r}. Give a name such as loans or sales.loans.")
    if len(parts) == 1 and SUBQUERY_NAME.fullmatch(parts[0]):
        raise GaintreeError(f"The query has a part called {name}. Give --sql-table as SCHEMA.{name}.")
    return dialect.identifier(*parts)


def _results(record: Record, dialect: Dialect) -> tuple[dict[str, str], str]:
    """Each added column with its SQL, and the column of `class_totals` that the prediction needs."""
    classes, costs = record.schema.classes, record.settings.class_costs
    if record.schema.is_regression:
        return {"prediction": "SUM(total)"}, ""
    results = {
        f"p({name})": f"SUM(CASE class WHEN {label} THEN total ELSE 0 END)"
        for label, name in enumerate(classes if len(classes) <= MOST_PROBABILITIES else ())
    }
    by_class = " ".join(f"WHEN {label} THEN {double(cost)}" for label, cost in enumerate(costs or ()))
    at_cost = f" * CASE class {by_class} END" if costs else ""
    best = f"MIN(CASE WHEN total{at_cost} >= highest * (1 - {TIE}) THEN class END)"
    names = [f"WHEN {label} THEN {dialect.text(name)}" for label, name in enumerate(classes)]
    results["prediction"] = filled([f"CASE {best}", *names, "END"], "      ", separator="").lstrip()
    return results, f",\n    MAX(SUM(weight * amount){at_cost}) OVER (PARTITION BY outcome) AS highest"
