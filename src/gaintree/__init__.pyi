# Written by scripts/write_stub.py from options/declarations.py. Do not edit.
# ruff: noqa
# fmt: off
# mypy: disable-error-code=override
import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

import polars as pl

from gaintree.api import tree
from gaintree.api.diagrams import Diagram
from gaintree.api.reports import Report
from gaintree.api.results import ShownDifference, ShownVerification
from gaintree.errors import GaintreeError
from gaintree.model.arrays import Floats
from gaintree.version import __version__

__all__ = ['GaintreeError', '__version__', 'Diagram', 'Report', 'Tree', 'diagram', 'diff', 'fit', 'from_lightgbm', 'from_sklearn', 'from_xgboost', 'load', 'report', 'verify']

def diagram(
    source: Any,
    *,
    lang: Literal['en', 'zh'] = 'en',
    font: str | None = None,
    colors: str | Iterable[str] | Mapping[Any, str] = (),
    direction: Literal['auto', 'top-down', 'left-right'] = 'auto',
    style: Literal['cards', 'plain', 'rates', 'distributions'] | None = None,
    full: bool = False,
    depth: int | None = None,
    node: int = 0,
    row: int | str | None = None,
    theme: Literal['light', 'dark', 'auto'] | None = None,
    target: str | None = None,
    ignore: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    categorical: str | Iterable[str] = (),
    numeric: str | Iterable[str] = (),
    missing: str | float | Iterable[str | float] = (),
    weight: Any = None,
    weight_type: Literal['counts', 'relative'] | None = None,
    class_order: str | float | Iterable[str | float] = (),
    names: str | Iterable[str] = (),
    header: bool | None = None,
    labels: str | os.PathLike[str] | None = None,
    sheet: str | None = None,
    query: str | None = None,
    fetch_rows: int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    verbatim: str | Iterable[str] = (),
    algorithm: Literal['id3', 'c45', 'cart'] | None = None,
    criterion: Literal['gain', 'gain-ratio', 'gini', 'variance', 'entropy'] | None = None,
    prune: Literal['none', 'bits', 'pre', 'reduced-error', 'error-based', 'cost-complexity'] | None = None,
    max_depth: int | None = None,
    max_leaves: int | None = None,
    min_rows: float | None = None,
    min_gain: float | None = None,
    tie_order: str | Iterable[str] = (),
    force: str | Iterable[str] | Mapping[int, str] = (),
    costs: str | Iterable[str] | Mapping[Any, float] = (),
    positive: Any = None,
    validation: Any = None,
    seed: int = 0,
    test: Any = None,
    by: str | None = None,
    folds: int = 10,
    resamples: int = 100,
) -> Diagram:
    """Draw a tree, a saved model, or the tree of a table. Only a table takes the options of `fit`.

    Args:
        lang: The language of the output.
        font: An installed font family.
        colors: Class colours, such as yes=#0072b2.
        direction: Which way the tree grows on the page.
        style: How the tree is drawn. Default: cards, or rates in the report on a real table.
        full: Show everything, however large the tree.
        depth: Levels to draw; the rest is folded.
        node: Draw the subtree under this node.
        row: Highlight a row's path: its number in the table, or COL=VALUE,…
        theme: The colours. The default suits both light and dark pages.
        target: The column to predict. Default: one named like 'class', or else the last.
        ignore: Columns to leave out.
        keep: Columns to use even though they look like identifiers.
        categorical: Columns to read as categories, or 'all'.
        numeric: Columns to read as numbers. Name the target for a regression tree.
        missing: Cell text that means missing.
        weight: A column of row weights or counts.
        weight_type: Whether a weight counts rows, or says how much one row matters. Default: detected.
        class_order: The order of the classes; the first wins ties.
        names: Column names, for a table without a header.
        header: Whether the first row holds the names.
        labels: A TOML file that names coded values.
        sheet: The sheet of a workbook.
        query: The table, view or SELECT to read from a database.
        fetch_rows: Above this many rows, a database counts the rows in place. Default: a million.
        encoding: The text encoding. Default: detected.
        separator: What separates cells: a character, 'tab' or 'blanks'. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read a date such as 01/02/03. Default: detected.
        verbatim: Columns in which no spellings are merged, and NA is a category.
        algorithm: A preset for the criterion, the splits and the pruning. Default: ID3, pruned if it fits noise.
        criterion: The score that chooses a split. 'entropy' is another name for 'gain'.
        prune: The pruning method.
        max_depth: The most splits between the root and a leaf.
        max_leaves: Prune to the best tree that has at most N leaves.
        min_rows: A split needs two branches with at least this many rows.
        min_gain: A split needs at least this score.
        tie_order: Attributes that win ties, first to last.
        force: Split these nodes as you say, as in 0=age or '0=age<=30'.
        costs: What it costs to miss a row of a class (default 1), or 'balanced'.
        positive: The class of interest. Default: the rarer one, if there are two.
        validation: A table to prune against. Default: a third of the rows, held out.
        seed: The random seed for folds, hold-outs and resamples.
        test: A table to measure accuracy on, instead of cross-validation.
        by: Also measure the test table for each value of this column.
        folds: Folds of cross-validation; 0 for none.
        resamples: Resamples that test a split's stability; 0 for none.
    """

def diff(
    first: Any,
    second: Any,
    table: Any = None,
    *,
    target: str | None = None,
    ignore: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    categorical: str | Iterable[str] = (),
    numeric: str | Iterable[str] = (),
    missing: str | float | Iterable[str | float] = (),
    weight: Any = None,
    weight_type: Literal['counts', 'relative'] | None = None,
    class_order: str | float | Iterable[str | float] = (),
    names: str | Iterable[str] = (),
    header: bool | None = None,
    labels: str | os.PathLike[str] | None = None,
    sheet: str | None = None,
    query: str | None = None,
    fetch_rows: int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    verbatim: str | Iterable[str] = (),
    algorithm: Literal['id3', 'c45', 'cart'] | None = None,
    criterion: Literal['gain', 'gain-ratio', 'gini', 'variance', 'entropy'] | None = None,
    prune: Literal['none', 'bits', 'pre', 'reduced-error', 'error-based', 'cost-complexity'] | None = None,
    max_depth: int | None = None,
    max_leaves: int | None = None,
    min_rows: float | None = None,
    min_gain: float | None = None,
    tie_order: str | Iterable[str] = (),
    force: str | Iterable[str] | Mapping[int, str] = (),
    costs: str | Iterable[str] | Mapping[Any, float] = (),
    positive: Any = None,
    validation: Any = None,
    seed: int = 0,
    test: Any = None,
    by: str | None = None,
    folds: int = 10,
    resamples: int = 100,
    lang: Literal['en', 'zh'] = 'en',
) -> ShownDifference:
    """Find where two trees differ. With `table`, also count the rows that they classify differently.

    `first` and `second` are trees, saved models or tables. The options grow the tree of a table.

    Args:
        target: The column to predict. Default: one named like 'class', or else the last.
        ignore: Columns to leave out.
        keep: Columns to use even though they look like identifiers.
        categorical: Columns to read as categories, or 'all'.
        numeric: Columns to read as numbers. Name the target for a regression tree.
        missing: Cell text that means missing.
        weight: A column of row weights or counts.
        weight_type: Whether a weight counts rows, or says how much one row matters. Default: detected.
        class_order: The order of the classes; the first wins ties.
        names: Column names, for a table without a header.
        header: Whether the first row holds the names.
        labels: A TOML file that names coded values.
        sheet: The sheet of a workbook.
        query: The table, view or SELECT to read from a database.
        fetch_rows: Above this many rows, a database counts the rows in place. Default: a million.
        encoding: The text encoding. Default: detected.
        separator: What separates cells: a character, 'tab' or 'blanks'. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read a date such as 01/02/03. Default: detected.
        verbatim: Columns in which no spellings are merged, and NA is a category.
        algorithm: A preset for the criterion, the splits and the pruning. Default: ID3, pruned if it fits noise.
        criterion: The score that chooses a split. 'entropy' is another name for 'gain'.
        prune: The pruning method.
        max_depth: The most splits between the root and a leaf.
        max_leaves: Prune to the best tree that has at most N leaves.
        min_rows: A split needs two branches with at least this many rows.
        min_gain: A split needs at least this score.
        tie_order: Attributes that win ties, first to last.
        force: Split these nodes as you say, as in 0=age or '0=age<=30'.
        costs: What it costs to miss a row of a class (default 1), or 'balanced'.
        positive: The class of interest. Default: the rarer one, if there are two.
        validation: A table to prune against. Default: a third of the rows, held out.
        seed: The random seed for folds, hold-outs and resamples.
        test: A table to measure accuracy on, instead of cross-validation.
        by: Also measure the test table for each value of this column.
        folds: Folds of cross-validation; 0 for none.
        resamples: Resamples that test a split's stability; 0 for none.
        lang: The language of the output.
    """

def fit(
    source: Any,
    y: Any = None,
    *,
    target: str | None = None,
    ignore: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    categorical: str | Iterable[str] = (),
    numeric: str | Iterable[str] = (),
    missing: str | float | Iterable[str | float] = (),
    weight: Any = None,
    weight_type: Literal['counts', 'relative'] | None = None,
    class_order: str | float | Iterable[str | float] = (),
    names: str | Iterable[str] = (),
    header: bool | None = None,
    labels: str | os.PathLike[str] | None = None,
    sheet: str | None = None,
    query: str | None = None,
    fetch_rows: int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    verbatim: str | Iterable[str] = (),
    algorithm: Literal['id3', 'c45', 'cart'] | None = None,
    criterion: Literal['gain', 'gain-ratio', 'gini', 'variance', 'entropy'] | None = None,
    prune: Literal['none', 'bits', 'pre', 'reduced-error', 'error-based', 'cost-complexity'] | None = None,
    max_depth: int | None = None,
    max_leaves: int | None = None,
    min_rows: float | None = None,
    min_gain: float | None = None,
    tie_order: str | Iterable[str] = (),
    force: str | Iterable[str] | Mapping[int, str] = (),
    costs: str | Iterable[str] | Mapping[Any, float] = (),
    positive: Any = None,
    validation: Any = None,
    seed: int = 0,
    test: Any = None,
    by: str | None = None,
    folds: int = 10,
    resamples: int = 100,
    lang: Literal['en', 'zh'] = 'en',
) -> Tree:
    """Grow a decision tree.

    `source` is a file's path, a postgresql:// URL, a pandas, polars, Arrow, DuckDB or Spark table, a list of
    dicts or an array. If `y` gives each row's target, `source` holds only the attributes. `weight` may also
    be a weight for each row, and `validation` and `test` may be any table.

    Args:
        target: The column to predict. Default: one named like 'class', or else the last.
        ignore: Columns to leave out.
        keep: Columns to use even though they look like identifiers.
        categorical: Columns to read as categories, or 'all'.
        numeric: Columns to read as numbers. Name the target for a regression tree.
        missing: Cell text that means missing.
        weight: A column of row weights or counts.
        weight_type: Whether a weight counts rows, or says how much one row matters. Default: detected.
        class_order: The order of the classes; the first wins ties.
        names: Column names, for a table without a header.
        header: Whether the first row holds the names.
        labels: A TOML file that names coded values.
        sheet: The sheet of a workbook.
        query: The table, view or SELECT to read from a database.
        fetch_rows: Above this many rows, a database counts the rows in place. Default: a million.
        encoding: The text encoding. Default: detected.
        separator: What separates cells: a character, 'tab' or 'blanks'. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read a date such as 01/02/03. Default: detected.
        verbatim: Columns in which no spellings are merged, and NA is a category.
        algorithm: A preset for the criterion, the splits and the pruning. Default: ID3, pruned if it fits noise.
        criterion: The score that chooses a split. 'entropy' is another name for 'gain'.
        prune: The pruning method.
        max_depth: The most splits between the root and a leaf.
        max_leaves: Prune to the best tree that has at most N leaves.
        min_rows: A split needs two branches with at least this many rows.
        min_gain: A split needs at least this score.
        tie_order: Attributes that win ties, first to last.
        force: Split these nodes as you say, as in 0=age or '0=age<=30'.
        costs: What it costs to miss a row of a class (default 1), or 'balanced'.
        positive: The class of interest. Default: the rarer one, if there are two.
        validation: A table to prune against. Default: a third of the rows, held out.
        seed: The random seed for folds, hold-outs and resamples.
        test: A table to measure accuracy on, instead of cross-validation.
        by: Also measure the test table for each value of this column.
        folds: Folds of cross-validation; 0 for none.
        resamples: Resamples that test a split's stability; 0 for none.
        lang: The language of the output.
    """

def from_lightgbm(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    tree: int = 0,
    weight_type: Literal['counts', 'relative'] = 'relative',
    resamples: int = 100,
    lang: Literal['en', 'zh'] = 'en',
) -> Tree:
    """Audit one tree of a LightGBM model, given the rows that the model was fitted on.

    `model` is a Booster, an LGBMRegressor or an LGBMClassifier, or a Pipeline or a fitted search that ends in
    one. `tree` counts from 0, as in `dump_model`. Gains are on LightGBM's own scale.

    Args:
        resamples: Resamples that test a split's stability; 0 for none.
        lang: The language of the output.
    """

def from_sklearn(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    tree: int | None = None,
    weight_type: Literal['counts', 'relative'] = 'relative',
    test: Any = None,
    by: str | None = None,
    folds: int = 10,
    resamples: int = 100,
    lang: Literal['en', 'zh'] = 'en',
) -> Tree:
    """Audit a tree that scikit-learn grew, given the rows that the model was fitted on.

    `model` is a decision tree, a random forest, extra trees or gradient boosting, or a Pipeline or a fitted
    search that ends in one. `tree` chooses one of several trees, counting from 0.
    Pass `weight_type="counts"` if `sample_weight` counts rows. Class weights are always relative.

    Args:
        test: A table to measure accuracy on, instead of cross-validation.
        by: Also measure the test table for each value of this column.
        folds: Folds of cross-validation; 0 for none.
        resamples: Resamples that test a split's stability; 0 for none.
        lang: The language of the output.
    """

def from_xgboost(
    model: Any,
    X: Any,
    y: Any,
    sample_weight: Any = None,
    *,
    tree: int = 0,
    weight_type: Literal['counts', 'relative'] = 'relative',
    resamples: int = 100,
    lang: Literal['en', 'zh'] = 'en',
) -> Tree:
    """Audit one tree of an XGBoost model, given the rows that the model was fitted on.

    `model` is a Booster, an XGBRegressor or an XGBClassifier, or a Pipeline or a fitted search that ends in
    one. `tree` counts from 0, as in `get_dump`. Gains are on XGBoost's own scale.

    Args:
        resamples: Resamples that test a split's stability; 0 for none.
        lang: The language of the output.
    """

def load(
    path: str | os.PathLike[str],
    lang: Literal['en', 'zh'] | None = None,
) -> Tree:
    """Open a model that `Tree.save` or `gaintree fit` wrote. `lang` is the language of its outputs.
    """

def report(
    source: Any,
    *,
    lang: Literal['en', 'zh'] = 'en',
    font: str | None = None,
    colors: str | Iterable[str] | Mapping[Any, str] = (),
    direction: Literal['auto', 'top-down', 'left-right'] = 'auto',
    style: Literal['cards', 'plain', 'rates', 'distributions'] | None = None,
    full: bool = False,
    title: str | None = None,
    author: str | None = None,
    notes: str | os.PathLike[str] | None = None,
    css: str | os.PathLike[str] | None = None,
    templates: str | os.PathLike[str] | None = None,
    paper: Literal['a4', 'letter'] = 'a4',
    working: Literal['winner', 'all', 'none'] = 'winner',
    target: str | None = None,
    ignore: str | Iterable[str] = (),
    keep: str | Iterable[str] = (),
    categorical: str | Iterable[str] = (),
    numeric: str | Iterable[str] = (),
    missing: str | float | Iterable[str | float] = (),
    weight: Any = None,
    weight_type: Literal['counts', 'relative'] | None = None,
    class_order: str | float | Iterable[str | float] = (),
    names: str | Iterable[str] = (),
    header: bool | None = None,
    labels: str | os.PathLike[str] | None = None,
    sheet: str | None = None,
    query: str | None = None,
    fetch_rows: int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    verbatim: str | Iterable[str] = (),
    algorithm: Literal['id3', 'c45', 'cart'] | None = None,
    criterion: Literal['gain', 'gain-ratio', 'gini', 'variance', 'entropy'] | None = None,
    prune: Literal['none', 'bits', 'pre', 'reduced-error', 'error-based', 'cost-complexity'] | None = None,
    max_depth: int | None = None,
    max_leaves: int | None = None,
    min_rows: float | None = None,
    min_gain: float | None = None,
    tie_order: str | Iterable[str] = (),
    force: str | Iterable[str] | Mapping[int, str] = (),
    costs: str | Iterable[str] | Mapping[Any, float] = (),
    positive: Any = None,
    validation: Any = None,
    seed: int = 0,
    test: Any = None,
    by: str | None = None,
    folds: int = 10,
    resamples: int = 100,
) -> Report:
    """A report on a tree, a saved model, or the tree of a table. Only a table takes the options of `fit`.

    Args:
        lang: The language of the output.
        font: An installed font family.
        colors: Class colours, such as yes=#0072b2.
        direction: Which way the tree grows on the page.
        style: How the tree is drawn. Default: cards, or rates in the report on a real table.
        full: Show everything, however large the tree.
        title: The report's title. Default: from the table's name.
        author: A name to show under the title.
        notes: Your own Markdown, placed after the summary.
        css: A style sheet applied last.
        templates: Templates that replace the built-in ones.
        paper: The PDF's page size.
        working: Which candidates have their arithmetic printed; 'all' makes a handout.
        target: The column to predict. Default: one named like 'class', or else the last.
        ignore: Columns to leave out.
        keep: Columns to use even though they look like identifiers.
        categorical: Columns to read as categories, or 'all'.
        numeric: Columns to read as numbers. Name the target for a regression tree.
        missing: Cell text that means missing.
        weight: A column of row weights or counts.
        weight_type: Whether a weight counts rows, or says how much one row matters. Default: detected.
        class_order: The order of the classes; the first wins ties.
        names: Column names, for a table without a header.
        header: Whether the first row holds the names.
        labels: A TOML file that names coded values.
        sheet: The sheet of a workbook.
        query: The table, view or SELECT to read from a database.
        fetch_rows: Above this many rows, a database counts the rows in place. Default: a million.
        encoding: The text encoding. Default: detected.
        separator: What separates cells: a character, 'tab' or 'blanks'. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read a date such as 01/02/03. Default: detected.
        verbatim: Columns in which no spellings are merged, and NA is a category.
        algorithm: A preset for the criterion, the splits and the pruning. Default: ID3, pruned if it fits noise.
        criterion: The score that chooses a split. 'entropy' is another name for 'gain'.
        prune: The pruning method.
        max_depth: The most splits between the root and a leaf.
        max_leaves: Prune to the best tree that has at most N leaves.
        min_rows: A split needs two branches with at least this many rows.
        min_gain: A split needs at least this score.
        tie_order: Attributes that win ties, first to last.
        force: Split these nodes as you say, as in 0=age or '0=age<=30'.
        costs: What it costs to miss a row of a class (default 1), or 'balanced'.
        positive: The class of interest. Default: the rarer one, if there are two.
        validation: A table to prune against. Default: a third of the rows, held out.
        seed: The random seed for folds, hold-outs and resamples.
        test: A table to measure accuracy on, instead of cross-validation.
        by: Also measure the test table for each value of this column.
        folds: Folds of cross-validation; 0 for none.
        resamples: Resamples that test a split's stability; 0 for none.
    """

def verify(
    model: Any,
    table: Any,
    validation: Any = None,
    *,
    test: Any = None,
    y: Any = None,
    missing: str | float | Iterable[str | float] = (),
    weight: Any = None,
    names: str | Iterable[str] = (),
    header: bool | None = None,
    labels: str | os.PathLike[str] | None = None,
    sheet: str | None = None,
    query: str | None = None,
    fetch_rows: int | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    decimal: Literal['point', 'comma'] | None = None,
    date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    lang: Literal['en', 'zh'] = 'en',
) -> ShownVerification:
    """Grow the tree again from `table` and compare every number. The result is true if all agree.

    `model` is a tree or the path of a saved model. If its classes or weights were given apart from the table,
    pass them again as `y` and `weight`. `validation` is the table that the tree was pruned against, if any,
    and `test` the one that it was evaluated on.

    Args:
        missing: Cell text that means missing.
        weight: A column of row weights or counts.
        names: Column names, for a table without a header.
        header: Whether the first row holds the names.
        labels: A TOML file that names coded values.
        sheet: The sheet of a workbook.
        query: The table, view or SELECT to read from a database.
        fetch_rows: Above this many rows, a database counts the rows in place. Default: a million.
        encoding: The text encoding. Default: detected.
        separator: What separates cells: a character, 'tab' or 'blanks'. Default: detected.
        decimal: The decimal mark. Default: detected.
        date_order: How to read a date such as 01/02/03. Default: detected.
        lang: The language of the output.
    """

class Tree(tree.Tree):
    """A decision tree with the record of how each split was chosen. `fit` and `load` make one.
    """

    def predict(
        self,
        rows: Any,
        *,
        missing: str | float | Iterable[str | float] = (),
        names: str | Iterable[str] = (),
        header: bool | None = None,
        labels: str | os.PathLike[str] | None = None,
        sheet: str | None = None,
        query: str | None = None,
        fetch_rows: int | None = None,
        encoding: str | None = None,
        separator: str | None = None,
        decimal: Literal['point', 'comma'] | None = None,
        date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    ) -> list[Any]:
        """The class, or the number, of each row of any table. Columns are matched by name.

        Args:
            missing: Cell text that means missing.
            names: Column names, for a table without a header.
            header: Whether the first row holds the names.
            labels: A TOML file that names coded values.
            sheet: The sheet of a workbook.
            query: The table, view or SELECT to read from a database.
            fetch_rows: Above this many rows, a database counts the rows in place. Default: a million.
            encoding: The text encoding. Default: detected.
            separator: What separates cells: a character, 'tab' or 'blanks'. Default: detected.
            decimal: The decimal mark. Default: detected.
            date_order: How to read a date such as 01/02/03. Default: detected.
        """

    def predict_proba(
        self,
        rows: Any,
        *,
        missing: str | float | Iterable[str | float] = (),
        names: str | Iterable[str] = (),
        header: bool | None = None,
        labels: str | os.PathLike[str] | None = None,
        sheet: str | None = None,
        query: str | None = None,
        fetch_rows: int | None = None,
        encoding: str | None = None,
        separator: str | None = None,
        decimal: Literal['point', 'comma'] | None = None,
        date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    ) -> Floats:
        """The probabilities, with a row for each of `rows` and a column for each of `classes`.

        Args:
            missing: Cell text that means missing.
            names: Column names, for a table without a header.
            header: Whether the first row holds the names.
            labels: A TOML file that names coded values.
            sheet: The sheet of a workbook.
            query: The table, view or SELECT to read from a database.
            fetch_rows: Above this many rows, a database counts the rows in place. Default: a million.
            encoding: The text encoding. Default: detected.
            separator: What separates cells: a character, 'tab' or 'blanks'. Default: detected.
            decimal: The decimal mark. Default: detected.
            date_order: How to read a date such as 01/02/03. Default: detected.
        """

    def predictions(
        self,
        rows: Any,
        explain: bool = False,
        *,
        missing: str | float | Iterable[str | float] = (),
        names: str | Iterable[str] = (),
        header: bool | None = None,
        labels: str | os.PathLike[str] | None = None,
        sheet: str | None = None,
        query: str | None = None,
        fetch_rows: int | None = None,
        encoding: str | None = None,
        separator: str | None = None,
        decimal: Literal['point', 'comma'] | None = None,
        date_order: Literal['dmy', 'mdy', 'ymd'] | None = None,
    ) -> pl.DataFrame:
        """The input's columns, the prediction, each class's probability, the leaf and, if asked, the path.

        Args:
            missing: Cell text that means missing.
            names: Column names, for a table without a header.
            header: Whether the first row holds the names.
            labels: A TOML file that names coded values.
            sheet: The sheet of a workbook.
            query: The table, view or SELECT to read from a database.
            fetch_rows: Above this many rows, a database counts the rows in place. Default: a million.
            encoding: The text encoding. Default: detected.
            separator: What separates cells: a character, 'tab' or 'blanks'. Default: detected.
            decimal: The decimal mark. Default: detected.
            date_order: How to read a date such as 01/02/03. Default: detected.
        """
