"""Every option, declared once for the commands, the TOML file, the documentation plug-ins and the API."""

import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct

from gaintree.errors import GaintreeError, suggestion

Algorithm = Literal["id3", "c45", "cart"]
CriterionName = Literal["gain", "gain-ratio", "gini"]
Pruning = Literal["none", "pre", "reduced-error", "error-based", "cost-complexity"]
Language = Literal["en", "zh"]
WeightType = Literal["counts", "relative"]
Texts = tuple[str, ...]


def about(description: str, metavar: str | None = None) -> Meta:
    """An option's help. The metavars FILE and DIR mark it as a path."""
    return Meta(description=description, extra={"metavar": metavar})


class ReadOptions(Struct, frozen=True, kw_only=True):
    """Reading the table"""

    target: Annotated[str | None, about("The column to predict. Default: the last.", "COL")] = None
    ignore: Annotated[Texts, about("Columns to leave out.", "COL,…")] = ()
    keep: Annotated[Texts, about("Columns to use though they look like identifiers.", "COL,…")] = ()
    categorical: Annotated[Texts, about("Columns to read as categories, or 'all'.", "COL,…")] = ()
    numeric: Annotated[Texts, about("Columns to read as numbers.", "COL,…")] = ()
    missing: Annotated[Texts, about("Cell text that means missing.", "TEXT,…")] = ()
    weight: Annotated[str | None, about("A column of row weights or counts.", "COL")] = None
    weight_type: Annotated[
        WeightType | None,
        about("Whether a weight counts rows, or says how much one row matters. Default: detected."),
    ] = None
    class_order: Annotated[Texts, about("The order of the classes; the first wins ties.", "CLASS,…")] = ()
    names: Annotated[Texts, about("Column names, for a table without a header.", "NAME,…")] = ()
    header: Annotated[bool | None, about("Whether the first row holds the names.")] = None
    labels: Annotated[str | None, about("A TOML file that names coded values.", "FILE")] = None
    sheet: Annotated[str | None, about("The sheet of a workbook.", "NAME")] = None
    encoding: Annotated[str | None, about("The text encoding. Default: detected.", "NAME")] = None
    separator: Annotated[
        str | None, about("What parts the cells: a character, 'tab' or 'blanks'. Default: detected.", "CHAR")
    ] = None
    decimal: Annotated[Literal["point", "comma"] | None, about("The decimal mark. Default: detected.")] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, about("How to read a date such as 01/02/03. Default: detected.")
    ] = None
    verbatim: Annotated[
        Texts, about("Columns of categories whose spellings stay apart, with NA as a value.", "COL,…")
    ] = ()


class GrowOptions(Struct, frozen=True, kw_only=True):
    """Growing and pruning"""

    algorithm: Annotated[Algorithm, about("A preset of the options below.")] = "id3"
    criterion: Annotated[CriterionName | None, about("What a split is chosen by.")] = None
    prune: Annotated[Pruning | None, about("How the tree is cut back.")] = None
    max_depth: Annotated[
        Annotated[int, Meta(ge=0)] | None, about("The most splits on a path; 1 is a stump.", "N")
    ] = None
    min_rows: Annotated[
        Annotated[float, Meta(ge=0, le=1e300)] | None,
        about("The rows that at least two branches of a split must hold.", "N"),
    ] = None
    min_gain: Annotated[
        Annotated[float, Meta(ge=0, le=1e300)] | None, about("The lowest score worth a split.", "X")
    ] = None
    tie_order: Annotated[Texts, about("Attributes that win ties, first to last.", "COL,…")] = ()
    force: Annotated[Texts, about("Dictate a node's split. May be repeated.", "NODE=ATTRIBUTE")] = ()
    validation: Annotated[
        str | None, about("A table to prune against. Default: a third of the rows, held out.", "FILE")
    ] = None
    seed: Annotated[int, Meta(ge=0), about("The seed of folds, hold-outs and resamples.", "N")] = 0


class StudyOptions(Struct, frozen=True, kw_only=True):
    """Evaluation"""

    test: Annotated[str | None, about("A table to measure accuracy on, in place of folds.", "FILE")] = None
    folds: Annotated[int, Meta(ge=0), about("Folds of cross-validation; 0 for none.", "N")] = 10
    resamples: Annotated[
        int, Meta(ge=0, le=100_000), about("Resamples that test a split's stability; 0 for none.", "N")
    ] = 100


class LanguageOptions(Struct, frozen=True, kw_only=True):
    """Language"""

    lang: Annotated[Language, about("The language of the output.")] = "en"


class StyleOptions(LanguageOptions, frozen=True, kw_only=True):
    """Look"""

    font: Annotated[str | None, about("An installed font family.", "NAME")] = None
    colors: Annotated[Texts, about("Class colours, such as yes=#0072b2.", "CLASS=COLOUR,…")] = ()
    direction: Annotated[
        Literal["auto", "top-down", "left-right"], about("Which way the tree grows on the page.")
    ] = "auto"
    full: Annotated[bool, about("Show everything, however large the tree.")] = False


class DiagramOptions(StyleOptions, frozen=True, kw_only=True):
    """The diagram"""

    depth: Annotated[Annotated[int, Meta(ge=0)] | None, about("Levels to draw; the rest is folded.", "N")] = (
        None
    )
    node: Annotated[int, Meta(ge=0), about("Draw the subtree under this node.", "N")] = 0
    row: Annotated[
        str | None, about("Highlight a row's path: its number in the table, or COL=VALUE,…", "ROW")
    ] = None
    theme: Annotated[
        Literal["light", "dark", "auto"] | None, about("Default: one that reads on light and dark pages.")
    ] = None


class ReportOptions(StyleOptions, frozen=True, kw_only=True):
    """The report"""

    title: Annotated[str | None, about("Default: from the table's name.", "TEXT")] = None
    author: Annotated[str | None, about("Shown under the title.", "TEXT")] = None
    notes: Annotated[str | None, about("Your own Markdown, placed after the summary.", "FILE")] = None
    css: Annotated[str | None, about("A style sheet applied last.", "FILE")] = None
    templates: Annotated[str | None, about("Templates that replace the built-in ones.", "DIR")] = None
    paper: Annotated[Literal["a4", "letter"], about("The PDF's page size.")] = "a4"
    working: Annotated[
        Literal["winner", "all", "none"], about("Whose arithmetic is printed; 'all' makes a handout.")
    ] = "winner"


FIT_GROUPS = (ReadOptions, GrowOptions, StudyOptions)

Group = TypeVar("Group", bound=Struct)


def reject_unknown(given: Iterable[str], *groups: type[Struct]) -> None:
    known = [name for group in groups for name in group.__struct_fields__]
    for name in given:
        if name not in known:
            raise GaintreeError(f"There is no option {name!r}. {suggestion(name, known)}")


def pick(group: type[Group], given: Mapping[str, Any]) -> Group:
    """Check and convert the options in `given` that belong to `group`. None stands for the default."""
    values = {}
    for field in _fields(group):
        if (value := given.get(field.name)) is None:
            continue
        if isinstance(value, str):
            value = _respelled(value, choices_of(field.type))
        try:
            values[field.name] = msgspec.convert(_plain(value, field.default == ()), field.type, strict=False)
        except msgspec.ValidationError as error:
            flag = field.name.replace("_", "-")
            raise GaintreeError(f"--{flag} cannot be {value!r}. {_expectation(field.type, error)}") from None
    return group(**values)


@cache
def _fields(group: type[Struct]) -> tuple[msgspec.structs.FieldInfo, ...]:
    return msgspec.structs.fields(group)


def _respelled(value: str, choices: tuple[str, ...]) -> str:
    """Outputs say "C4.5" and "gain ratio", so users type those."""
    by_letters = {choice.replace("-", ""): choice for choice in choices}
    return by_letters.get("".join(filter(str.isalnum, value)).lower(), value)


def _plain(value: Any, several: bool) -> Any:
    """Python callers may pass a path, a NumPy number, a mapping, or one item in place of several."""
    if not several:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        return value.item() if getattr(value, "ndim", None) == 0 else value
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    return [str(item) for item in value] if _is_collection(value) else [str(value)]


def _is_collection(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str)


def choices_of(annotation: Any) -> tuple[str, ...]:
    """The words that an option accepts, or nothing if it is not a choice."""
    if getattr(annotation, "__origin__", None) is Literal:
        return tuple(annotation.__args__)
    return tuple(word for part in getattr(annotation, "__args__", ()) for word in choices_of(part))


def _expectation(annotation: Any, error: Exception) -> str:
    if choices := choices_of(annotation):
        return f"Choose from {', '.join(choices)}."
    return f"{str(error).replace('`', '').replace(' | null', '')}."


def resolve_names(items: Iterable[str], known: Sequence[str], option: str, noun: str = "column") -> list[str]:
    """The known names that an option lists. An item is split at commas unless it is itself a name."""
    names = []
    for item in items:
        for name in [item] if item in known else [part.strip() for part in item.split(",")]:
            if name not in known:
                raise GaintreeError(f"--{option}: there is no {noun} {name!r}. {suggestion(name, known)}")
            names.append(name)
    return list(dict.fromkeys(names))
