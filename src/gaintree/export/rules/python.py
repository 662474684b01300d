"""A tree as a Python module that needs only the standard library."""

from collections.abc import Iterator
from string import Template

from gaintree.export.rules import tree_tables
from gaintree.export.rules.parser_source import parser_source
from gaintree.model.conditions import Condition
from gaintree.model.nodes import Node
from gaintree.model.parsing.column_readers import reader_call
from gaintree.model.record import Record
from gaintree.model.schema import Column
from gaintree.model.settings import TIE
from gaintree.wording.formatting import exact
from gaintree.wording.words import Words

MODULE = Template('''\
$header

$imports
from functools import lru_cache
from numbers import Number


def predict(row):
    """$predict"""
    row = read(row)
$tests    return vote(row)


def vote(row):
    """$vote"""
    ends, waiting = [], [(0, 1.0)]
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
            if child := children.get(value) or children.get(None):
                waiting.append((child, weight))
                continue
        ends.append((OUTPUTS[node], weight))
$combine


def read(row):
    """$read"""
    try:
        cells = {name: row[name] for name in READERS}
    except LookupError:
        by_tidy_name = {tidy(str(name)): cell for name, cell in dict(row).items()}
        cells = {name: by_tidy_name[tidy(name)] for name in READERS}
    return {name: read_cell(name, cell) for name, cell in cells.items()}


@lru_cache(maxsize=10_000, typed=True)
def read_cell(name, cell):
    reader, takes_numbers = READERS[name]
    text = "" if cell is None else str(cell)
    if takes_numbers and isinstance(cell, Number):
        cell = float(cell)
    elif isinstance(cell, float):
        cell = "" if cell != cell else text.removesuffix(".0")
    else:
        cell = tidy(text)
    try:
        value = reader(cell)
    except ValueError as problem:
        raise ValueError(f"Column {name!r}: {text!r} {problem}") from None
    return float("nan") if value is None else value


$parser_comment

$parser


$readers_comment
READERS = {
$readers}

${classes}$splits_comment
SPLITS = {
$splits}

$outputs_comment
OUTPUTS = {
$outputs}
''')
BEST_CLASS = f"""\
    totals = {{label: sum(weight * votes.get(label, 0) for votes, weight in ends) for label in CLASSES}}
    highest = max(totals.values())
    return next(label for label in CLASSES if totals[label] >= highest * (1 - {TIE}))"""
AVERAGE = "    return sum(weight * mean for mean, weight in ends)"


def python_rules(record: Record, words: Words) -> str:
    columns, classes = tree_tables.tested_columns(record), record.schema.classes
    header = tree_tables.header(
        record, words, "#", words.text("rules.code.python"), words.text("rules.code.python_cells")
    )
    if not columns:
        return f"{header}\n\n\ndef predict(row):\n    return {_literal(Node(record, 0).prediction)}\n"
    imports, parser = parser_source({"tidy", *(reader_call(column)[0].__name__ for column in columns)})
    kind = tree_tables.kind_of(record)
    docstrings = {key: words.text(f"rules.code.{key}") for key in ("predict", "vote", "read")}
    comments = {key: words.text(f"rules.code.{key}") for key in ("parser", "readers", "splits")}
    comments["outputs"] = words.text(f"{kind}.outputs")
    outputs = tree_tables.outputs(record, record.statistics.at_cost(record.outputs())).items()
    return MODULE.substitute(
        docstrings | {f"{key}_comment": tree_tables.comment("#", text) for key, text in comments.items()},
        header=header,
        imports=imports,
        tests="".join(_tests(record, words)) if tree_tables.can_nest(record) else "",
        combine=BEST_CLASS if classes else AVERAGE,
        parser=parser,
        readers="".join(map(_reader, columns)),
        classes=f"CLASSES = [{', '.join(map(_text, classes))}]\n\n" if classes else "",
        splits="".join(map(_split, tree_tables.splits(record))),
        outputs="".join(f"    {node}: {_output(values, classes)},\n" for node, values in outputs),
    )


def _text(text: str) -> str:
    literal = repr(text)
    return literal if '"' in text else f'"{literal[1:-1]}"'


def _literal(prediction: str | float) -> str:
    return _text(prediction) if isinstance(prediction, str) else repr(prediction)


def _output(values: dict[int, float], classes: tuple[str, ...]) -> str:
    if not classes:
        return repr(values[0])
    return _mapping({_text(classes[label]): exact(value) for label, value in values.items()})


def _mapping(items: dict[str, str]) -> str:
    return f"{{{', '.join(f'{key}: {value}' for key, value in items.items())}}}"


def _reader(column: Column) -> str:
    make, arguments = reader_call(column)
    given = ", ".join(f"{name}={value!r}" for name, value in arguments.items() if value)
    return f"    {_text(column.name)}: ({make.__name__}({given}), {column.kind == 'number'}),\n"


def _test(condition: Condition) -> str:
    """The line that opens a branch. A date or a time is held as a number, so a comment spells it out."""
    cell, kind = f"row[{_text(condition.column.name)}]", condition.column.kind
    if comparison := tree_tables.comparison(condition):
        sign, bound = comparison
        return f"if {cell} {sign} {exact(bound)}:" + ("" if kind == "number" else f"  # {exact(bound, kind)}")
    if len(condition.categories) == 1:
        return f"if {cell} == {_text(condition.categories[0])}:"
    return f"if {cell} in {{{', '.join(map(_text, condition.categories))}}}:"


def _tests(record: Record, words: Words) -> Iterator[str]:
    for event, node in tree_tables.nested(record):
        if event == "enter" and node.condition:
            indent = "    " * node.depth
            yield f"{indent}{_test(node.condition)}\n"
            if node.is_leaf:
                note = tree_tables.leaf_note(node, words)
                yield f"{indent}    return {_literal(node.prediction)}  # {note}\n"
    yield tree_tables.comment("    #", words.text("rules.code.undecided")) + "\n"


def _split(split: tree_tables.Split) -> str:
    threshold = exact(split.threshold) if split.column.ordered else None
    answers = {_text(answer): str(child) for answer, child in split.children.items()}
    children = _mapping(answers if split.unseen is None else answers | {"None": str(split.unseen)})
    return f"    {split.node}: ({_text(split.column.name)}, {threshold}, {children}, {split.shares}),\n"
