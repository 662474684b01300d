"""A tree as a Python module that needs only the standard library."""

from collections.abc import Iterator
from string import Template

from gaintree.export.rules import cell_rules, tree_tables
from gaintree.model.conditions import Condition
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.settings import TIE
from gaintree.wording.formatting import exact
from gaintree.wording.words import Words

MODULE = Template('''\
$header
$imports

def predict(row):
    """$predict"""
    row = read(row)
$tests    return vote(row)


def vote(row):
    """$vote"""
    totals = dict.fromkeys(CLASSES, 0.0)
    waiting = [(0, 1.0)]
    while waiting:
        node, weight = waiting.pop()
        if node in SPLITS:
            column, threshold, children, shares = SPLITS[node]
            value = row[column]
            if value != value:  # NaN
                waiting += [(child, weight * share) for child, share in shares.items() if share]
                continue
            if threshold is not None:
                value = "<=" if value <= threshold else ">"
            if value in children:
                waiting.append((children[value], weight))
                continue
        for label, rows in ROWS[node].items():
            totals[label] += weight * rows / sum(ROWS[node].values())
    highest = max(totals.values())
    return next(label for label in CLASSES if totals[label] >= highest * (1 - $tie))


def read(row):
    """$read"""
    return {
$columns    }


$readers

CLASSES = $classes

$splits_comment
SPLITS = {
$splits}

$rows_comment
ROWS = {
$rows}
''')

READERS = {
    "category": """\
def category(cell, missing, spellings=None):
    text = "" if cell is None or (isinstance(cell, float) and cell != cell) else str(cell).strip()
    if text in missing:
        return nan
    if spellings:
        return spellings.get(text) or spellings.get(text.lower(), text)
    return text
""",
    "number": """\
def number(cell, missing=(), decimal=None, unit=""):
    text = str(cell).replace(unit, "").replace("\\u2212", "-").strip()
    if text.lower() in ("true", "false"):
        return float(text.lower() == "true")
    if text in missing or not re.search(r"\\d", text) or text.startswith("#"):
        return nan
    if isinstance(cell, str) and decimal:
        grouping = "," if decimal == "." else "."
        text = re.sub(rf"[\\s'{grouping}]", "", text).replace(decimal, ".")
    return float(text if isinstance(cell, str) else cell)
""",
    "moment": """\
def moment(cell, order="ymd"):
    text = str(cell).strip()
    if not text[:1].isdigit():
        return nan
    if parts := re.fullmatch(r"(\\d\\d?|\\d{4})[-/.](\\d\\d?)[-/.](\\d{4}|\\d\\d?)\\b(.*)", text):
        date = dict(zip("ymd" if len(parts[1]) == 4 else order, parts.groups()))
        text = f"{date['y']}-{date['m']:0>2}-{date['d']:0>2}{parts[4]}"
    when = datetime.fromisoformat(text)
    return when.replace(tzinfo=when.tzinfo or timezone.utc).timestamp()
""",
}
IMPORTS = {
    "category": ["from math import nan"],
    "number": ["import re", "from math import nan"],
    "moment": ["import re", "from datetime import datetime, timezone", "from math import nan"],
}


def python_rules(record: Record, words: Words) -> str:
    columns, classes = cell_rules.tested_columns(record), record.schema.classes
    header = tree_tables.header(
        record, words, "#", words.text("rules.code.python"), words.text("rules.code.cells")
    )
    if not columns:
        return f"{header}\n\n\ndef predict(row):\n    return {_text(classes[record.nodes.prediction[0]])}\n"
    readers = [reader for reader in READERS if reader in map(_reader, columns)]
    imports = {line for reader in readers for line in IMPORTS[reader]}
    common = cell_rules.common_markers(columns)
    definitions = [READERS[reader] for reader in readers] + [f"MISSING = {_wrapped_set(common)}"] * (
        "category" in readers
    )
    rows = (
        f"    {node}: {_mapping({_text(classes[label]): exact(rows) for label, rows in counts.items()})},\n"
        for node, counts in tree_tables.class_rows(record).items()
    )
    return MODULE.substitute(
        {key: words.text(f"rules.code.{key}") for key in ("predict", "vote", "read")},
        header=header,
        imports="\n"
        + "".join(f"{line}\n" for line in sorted(imports, key=lambda line: (line[0] == "f", line))),
        tests="".join(_tests(record, words)) if tree_tables.can_nest(record) else "",
        tie=TIE,
        columns="".join(
            f"        {_text(column.name)}: {_reading(record, column, common)},\n" for column in columns
        ),
        readers="\n\n".join(definitions),
        classes=f"[{', '.join(map(_text, classes))}]",
        splits_comment=tree_tables.comment("#", words.text("rules.code.splits")),
        splits="".join(map(_split, tree_tables.splits(record))),
        rows_comment=tree_tables.comment("#", words.text("rules.code.rows")),
        rows="".join(rows),
    )


def _text(text: str) -> str:
    literal = repr(text)
    return literal if '"' in text else f'"{literal[1:-1]}"'


def _mapping(items: dict[str, str]) -> str:
    return f"{{{', '.join(f'{key}: {value}' for key, value in items.items())}}}"


def _set(texts: set[str] | list[str]) -> str:
    return f"{{{', '.join(map(_text, sorted(texts)))}}}"


def _wrapped_set(texts: set[str]) -> str:
    return (
        "{\n" + tree_tables.filled([_text(text) for text in sorted(texts)], "    ") + ",\n}"
        if texts
        else "set()"
    )


def _reader(column: Column) -> str:
    return column.kind if column.kind in READERS else "moment"


def _reading(record: Record, column: Column, common: set[str]) -> str:
    arguments = [f"row[{_text(column.name)}]"]
    if not column.ordered:
        own = cell_rules.missing_markers(column) - common
        spellings = cell_rules.folded(record, column) | cell_rules.spellings(column)
        arguments.append(f"MISSING | {_set(own)}" if own else "MISSING")
        if spellings:
            arguments.append(_mapping({_text(key): _text(value) for key, value in spellings.items()}))
    elif column.kind == "number":
        if listed := cell_rules.own_markers(column):
            arguments.append(f"missing={_set(listed)}")
        if column.notation:
            arguments.append('decimal=","' if column.notation == "comma" else 'decimal="."')
        if column.unit:
            arguments.append(f"unit={_text(column.unit)}")
    elif column.notation in ("dmy", "mdy"):
        arguments.append(f"order={_text(column.notation)}")
    return f"{_reader(column)}({', '.join(arguments)})"


def _threshold(value: float, column: Column) -> str:
    return exact(value) if column.kind == "number" else f"moment({_text(exact(value, column.kind))})"


def _test(condition: Condition) -> str:
    cell, column = f"row[{_text(condition.column.name)}]", condition.column
    if comparison := tree_tables.comparison(condition):
        sign, bound = comparison
        return f"{cell} {sign} {_threshold(bound, column)}"
    categories = condition.categories
    return f"{cell} == {_text(categories[0])}" if len(categories) == 1 else f"{cell} in {_set(categories)}"


def _tests(record: Record, words: Words) -> Iterator[str]:
    for event, node in tree_tables.nested(record):
        if event == "enter" and node.condition:
            indent = "    " * node.depth
            yield f"{indent}if {_test(node.condition)}:\n"
            if node.is_leaf:
                yield f"{indent}    return {_text(node.prediction)}  # {tree_tables.leaf_note(node, words)}\n"
    yield tree_tables.comment("    #", words.text("rules.code.undecided")) + "\n"


def _split(split: tree_tables.Split) -> str:
    threshold = _threshold(split.threshold, split.column) if split.column.ordered else None
    children = _mapping({_text(answer): str(child) for answer, child in split.children.items()})
    return f"    {split.node}: ({_text(split.column.name)}, {threshold}, {children}, {split.shares}),\n"
