"""Writes names, text and numbers as SQL."""

from collections.abc import Iterable, Mapping

from gaintree.model.schema import Column
from gaintree.wording.formatting import exact


def text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def texts(values: Iterable[str]) -> str:
    return f"({', '.join(map(text, values))})"


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def reference(column: Column) -> str:
    """A column's name within the query. SQLite renames a subquery's columns called true or false."""
    return identifier(f"{column.name} (column)" if column.name.lower() in ("true", "false") else column.name)


def double(value: float) -> str:
    """With an exponent, so that no engine reads it as a decimal and rounds it to fit its neighbours."""
    digits = exact(value)
    return digits if "e" in digits else f"{digits}e0"


def threshold(value: float, column: Column) -> str:
    """A number that stands alone. A date or a time is held as a number, so a comment spells it out."""
    digits = exact(value) if len(exact(value)) <= 15 else double(value)
    return digits if column.kind == "number" else f"{digits} /* {exact(value, column.kind)} */"


def case(*branches: str) -> str:
    return "\n      ".join(["CASE", *branches]) + " END"


def replaced(expression: str, changes: Mapping[str, str]) -> str:
    for old, new in changes.items():
        expression = f"REPLACE({expression}, {text(old)}, {text(new)})"
    return expression
