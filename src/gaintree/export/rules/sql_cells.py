"""The subqueries that lead from the table to `tested_cells`, which has the values that the tree tests."""

from collections.abc import Iterator

from gaintree.export.rules.sql_categories import USUAL_MARKERS, category_value
from gaintree.export.rules.sql_notations import Step, text_steps
from gaintree.export.rules.sql_text import double
from gaintree.export.rules.tree_tables import filled
from gaintree.model.parsing.date_text import DAY
from gaintree.model.parsing.missing_text import MISSING_SIGNS, MISSING_WORDS, marker_numbers
from gaintree.model.schema import Column
from gaintree.model.sql_dialects import DUCKDB, PORTABLE, UNREADABLE, Dialect

MARKERS = {
    "category_markers": USUAL_MARKERS,
    "number_markers": {each.lower() for each in USUAL_MARKERS | MISSING_SIGNS | MISSING_WORDS},
}


def reading(columns: list[Column], headings: dict[str, str], row: str, dialect: Dialect) -> Iterator[str]:
    names = [dialect.cell_name(column.name) for column in columns]
    steps = [_steps(column, name, dialect) for column, name in zip(columns, names, strict=True)]
    expressions = "".join(each for own in steps for step in own for each in step.values())
    for table, markers in MARKERS.items():
        if f"FROM {table})" in expressions:
            rows = filled([dialect.texts([marker]) for marker in sorted(markers)], "  ")
            yield f"{table}(marker) AS (VALUES\n{rows}),"
    count, source = max(map(len, steps), default=1), _source(columns, headings, row, dialect)
    for place in range(count):
        selected = [row]
        for name, own in zip(names, steps, strict=True):
            step = own[place] if place < len(own) else {name: name}
            selected += [alias if alias == value else f"{value} AS {alias}" for alias, value in step.items()]
        table = "tested_cells" if place == count - 1 else f"reading_step{place + 1}"
        listing = ",\n    ".join(selected)
        # SQLite and PostgreSQL would repeat a step's expressions wherever the next step uses their names.
        is_stored = dialect is not DUCKDB and (count > 2 or place == count - 1)
        yield f"{table} AS {dialect.materialized if is_stored else ''}(SELECT {listing}\n  FROM {source}),"
        source = table


def _steps(column: Column, name: str, dialect: Dialect) -> list[Step]:
    """The first step reads the table `t`, and the last gives the value."""
    cell = dialect.cell_name(column.name, "t.")
    if not column.ordered:
        spelled = f"TRIM({dialect.as_text.format(cell)})"
        return [{name: spelled}, {name: category_value(column, name, dialect)}]
    by_kind = {"number": dialect.number, "time": dialect.time, "duration": dialect.duration}
    if not (template := by_kind.get(column.kind, dialect.moment)):
        return text_steps(column, cell)
    value = template.format(cell)
    if column.kind == "date":
        return [
            {name: value},
            {name: f"CASE {name} WHEN {UNREADABLE} THEN {name} ELSE {name} / {DAY} END"},
        ]
    if column.kind != "number":
        return [{name: value}]
    for marker in _missing_numbers(column, dialect):
        value = f"NULLIF({value}, {marker})"
    if column.notation == "comma":  # CAST would make 1.2 of the text 1.200.
        is_text = dialect.is_text.format(cell)
        value = f"CASE WHEN {is_text} AND {cell} IS NOT NULL THEN {UNREADABLE} ELSE {value} END"
    if column.unit != "%":
        return [{name: value}]
    could_be_share = f"ABS({name}) < 1 AND {name} <> 0"
    return [{name: value}, {name: f"CASE WHEN {could_be_share} THEN {UNREADABLE} ELSE {name} END"}]


def _missing_numbers(column: Column, dialect: Dialect) -> list[str]:
    signs = [each[:-3] for each in column.missing if each.lower() in ("inf", "+inf", "-inf")]
    finite = [double(marker) for marker in sorted(marker_numbers(column.missing))]
    return finite + [dialect.infinity.format(sign=sign) for sign in signs]


def _source(columns: list[Column], headings: dict[str, str], row: str, dialect: Dialect) -> str:
    """The table `t`. A column whose header had blanks around it may have been loaded with or without them.

    A natural join supplies whichever of the two names is absent. If both are, `t` has no rows.
    """
    cells, blanks, checks = [row], [], []
    for column in columns:
        name = dialect.cell_name(column.name)
        if column.name not in headings or dialect is not PORTABLE:
            cells.append(name)
            continue
        heading = dialect.identifier(headings[column.name])
        cells.append(f"COALESCE({name}, {heading}) AS {name}")
        blanks.append(f"NULL AS {name}, NULL AS {heading}")
        checks.append(f"NOT EXISTS (SELECT 1 FROM numbered_rows NATURAL JOIN (SELECT {blanks[-1]}))")
    if not blanks:
        return "numbered_rows AS t"
    return (
        f"(\n    SELECT {', '.join(cells)}\n"
        f"    FROM numbered_rows NATURAL LEFT JOIN (SELECT {', '.join(blanks)})\n"
        f"    WHERE {' AND '.join(checks)}\n  ) AS t"
    )
