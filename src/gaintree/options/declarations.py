"""Every option, declared once for the commands, project files, documentation blocks and the API.

After changing one, run `python scripts/write_stub.py`, which shows the options to editors.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

Algorithm = Literal["id3", "c45", "cart"]
CriterionName = Literal["gain", "gain-ratio", "gini", "variance"]
Pruning = Literal["none", "bits", "pre", "reduced-error", "error-based", "cost-complexity"]
Language = Literal["en", "zh"]
SqlDialect = Literal["sqlite", "duckdb", "postgresql", "spark"]
WeightType = Literal["counts", "relative"]
Texts = tuple[str, ...]
Values = str | float | Iterable[str | float]


def about(description: str, metavar: str | None = None, python: Any = None) -> Meta:
    """An option's help. The metavars FILE and DIR mark it as a path.

    `python` is the type that Python callers may pass, if that is wider than usual.
    """
    return Meta(description=description, extra={"metavar": metavar, "python": python})


class ReadOptions(Struct, frozen=True, kw_only=True):
    """Reading the table"""

    target: Annotated[
        str | None, about("The column to predict. Default: one named like 'class', or else the last.", "COL")
    ] = None
    ignore: Annotated[Texts, about("Columns to leave out.", "COL,…")] = ()
    keep: Annotated[Texts, about("Columns to use even though they look like identifiers.", "COL,…")] = ()
    categorical: Annotated[Texts, about("Columns to read as categories, or 'all'.", "COL,…")] = ()
    numeric: Annotated[
        Texts, about("Columns to read as numbers. Name the target for a regression tree.", "COL,…")
    ] = ()
    missing: Annotated[Texts, about("Cell text that means missing.", "TEXT,…", Values)] = ()
    weight: Annotated[str | None, about("A column of row weights or counts.", "COL", Any)] = None
    weight_type: Annotated[
        WeightType | None,
        about("Whether a weight counts rows, or says how much one row matters. Default: detected."),
    ] = None
    class_order: Annotated[
        Texts, about("The order of the classes; the first wins ties.", "CLASS,…", Values)
    ] = ()
    names: Annotated[Texts, about("Column names, for a table without a header.", "NAME,…")] = ()
    header: Annotated[bool | None, about("Whether the first row holds the names.")] = None
    labels: Annotated[str | None, about("A TOML file that names coded values.", "FILE")] = None
    sheet: Annotated[str | None, about("The sheet of a workbook.", "NAME")] = None
    query: Annotated[str | None, about("The table, view or SELECT to read from a database.", "TEXT")] = None
    fetch_rows: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        about("Above this many rows, a database counts the rows in place. Default: a million.", "N"),
    ] = None
    encoding: Annotated[str | None, about("The text encoding. Default: detected.", "NAME")] = None
    separator: Annotated[
        str | None, about("What separates cells: a character, 'tab' or 'blanks'. Default: detected.", "CHAR")
    ] = None
    decimal: Annotated[Literal["point", "comma"] | None, about("The decimal mark. Default: detected.")] = None
    date_order: Annotated[
        Literal["dmy", "mdy", "ymd"] | None, about("How to read a date such as 01/02/03. Default: detected.")
    ] = None
    verbatim: Annotated[
        Texts, about("Columns in which no spellings are merged, and NA is a category.", "COL,…")
    ] = ()


class GrowOptions(Struct, frozen=True, kw_only=True):
    """Growing and pruning"""

    algorithm: Annotated[
        Algorithm | None,
        about(
            "A preset for the criterion, the splits and the pruning. Default: ID3, pruned if it fits noise."
        ),
    ] = None
    criterion: Annotated[
        CriterionName | None,
        about(
            "The score that chooses a split. 'entropy' is another name for 'gain'.",
            python=Literal[CriterionName, "entropy"],
        ),
    ] = None
    prune: Annotated[Pruning | None, about("The pruning method.")] = None
    max_depth: Annotated[
        Annotated[int, Meta(ge=0)] | None, about("The most splits between the root and a leaf.", "N")
    ] = None
    max_leaves: Annotated[
        Annotated[int, Meta(ge=1)] | None, about("Prune to the best tree that has at most N leaves.", "N")
    ] = None
    min_rows: Annotated[
        Annotated[float, Meta(ge=0, le=1e300)] | None,
        about("A split needs two branches with at least this many rows.", "N"),
    ] = None
    min_gain: Annotated[
        Annotated[float, Meta(ge=0, le=1e300)] | None, about("A split needs at least this score.", "X")
    ] = None
    tie_order: Annotated[Texts, about("Attributes that win ties, first to last.", "COL,…")] = ()
    force: Annotated[
        Texts,
        about(
            "Split these nodes as you say, as in 0=age or '0=age<=30'.",
            "NODE=ATTRIBUTE,…",
            str | Iterable[str] | Mapping[int, str],
        ),
    ] = ()
    costs: Annotated[
        Texts,
        about(
            "What it costs to miss a row of a class (default 1), or 'balanced'.",
            "CLASS=COST,…",
            str | Iterable[str] | Mapping[Any, float],
        ),
    ] = ()
    positive: Annotated[
        str | None, about("The class of interest. Default: the rarer one, if there are two.", "CLASS", Any)
    ] = None
    validation: Annotated[
        str | None, about("A table to prune against. Default: a third of the rows, held out.", "FILE", Any)
    ] = None
    seed: Annotated[int, Meta(ge=0), about("The random seed for folds, hold-outs and resamples.", "N")] = 0


class StudyOptions(Struct, frozen=True, kw_only=True):
    """Evaluation"""

    test: Annotated[
        str | None, about("A table to measure accuracy on, instead of cross-validation.", "FILE", Any)
    ] = None
    by: Annotated[str | None, about("Also measure the test table for each value of this column.", "COL")] = (
        None
    )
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
    colors: Annotated[
        Texts,
        about(
            "Class colours, such as yes=#0072b2.", "CLASS=COLOUR,…", str | Iterable[str] | Mapping[Any, str]
        ),
    ] = ()
    direction: Annotated[
        Literal["auto", "top-down", "left-right"], about("Which way the tree grows on the page.")
    ] = "auto"
    style: Annotated[
        Literal["cards", "plain", "rates", "distributions"] | None,
        about("How the tree is drawn. Default: cards, or rates in the report on a real table."),
    ] = None
    full: Annotated[bool, about("Show everything, however large the tree.")] = False


class DiagramOptions(StyleOptions, frozen=True, kw_only=True):
    """The diagram"""

    depth: Annotated[Annotated[int, Meta(ge=0)] | None, about("Levels to draw; the rest is folded.", "N")] = (
        None
    )
    node: Annotated[int, Meta(ge=0), about("Draw the subtree under this node.", "N")] = 0
    row: Annotated[
        str | None, about("Highlight a row's path: its number in the table, or COL=VALUE,…", "ROW", int | str)
    ] = None
    theme: Annotated[
        Literal["light", "dark", "auto"] | None,
        about("The colours. The default suits both light and dark pages."),
    ] = None


class ReportOptions(StyleOptions, frozen=True, kw_only=True):
    """The report"""

    title: Annotated[str | None, about("The report's title. Default: from the table's name.", "TEXT")] = None
    author: Annotated[str | None, about("A name to show under the title.", "TEXT")] = None
    notes: Annotated[str | None, about("Your own Markdown, placed after the summary.", "FILE")] = None
    css: Annotated[str | None, about("A style sheet applied last.", "FILE")] = None
    templates: Annotated[str | None, about("Templates that replace the built-in ones.", "DIR")] = None
    paper: Annotated[Literal["a4", "letter"], about("The PDF's page size.")] = "a4"
    working: Annotated[
        Literal["winner", "all", "none"],
        about("Which candidates have their arithmetic printed; 'all' makes a handout."),
    ] = "winner"


class AuditOptions(LanguageOptions, frozen=True, kw_only=True):
    """The audit"""

    node: Annotated[Annotated[int, Meta(ge=0)] | None, about("Only this node, in detail.", "N")] = None
    attribute: Annotated[str | None, about("Only this candidate, with its arithmetic.", "COL")] = None


class RulesOptions(Struct, frozen=True, kw_only=True):
    """SQL"""

    dialect: Annotated[
        SqlDialect | None,
        about(
            "The engine that runs the SQL, on typed columns. Default: SQLite or DuckDB, on text too.",
            python=Literal[SqlDialect, "postgres"],
        ),
    ] = None
    sql_table: Annotated[
        str | None, about("The table or view that the SQL reads, such as sales.loans. Default: data.", "NAME")
    ] = None


FIT_GROUPS = (ReadOptions, GrowOptions, StudyOptions)
SETTLED_BY_MODEL = frozenset(
    {"target", "ignore", "keep", "categorical", "numeric", "verbatim", "weight", "weight_type", "class_order"}
)
"""The reading options that have no effect on a table that is read for an existing tree."""
LAYOUT_OPTIONS = (
    "sheet",
    "query",
    "fetch_rows",
    "encoding",
    "header",
    "names",
    "separator",
    "decimal",
    "date_order",
)
"""The options that describe the file, rather than the tree."""
