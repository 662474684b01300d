"""One node in the terminal: its candidates, its branches and its arithmetic."""

from collections.abc import Sequence

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from gaintree.export.terminal.styles import ACCENT, QUIET, Grid, class_counts, styled
from gaintree.model.candidates import Candidate
from gaintree.model.nodes import Node
from gaintree.model.record import Standing
from gaintree.wording.arithmetic import working
from gaintree.wording.condition_text import branch_text
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import candidate_name
from gaintree.wording.phrases import node_ref
from gaintree.wording.verdicts import disqualification, measure_name, score_places
from gaintree.wording.words import Words

BAR = 8
SHORT_NAME = 20
EIGHTHS = " ▏▎▍▌▋▊▉"
FOOTNOTES = "*†‡§¶"
BESIDE_SCORE = {
    "gain": ("split_info", "gain_ratio", "gini"),
    "gain-ratio": ("gain", "penalty", "split_info"),
    "gini": ("gini", "gain", "gain_ratio"),
}


def gain_table(
    node: Node, words: Words, limit: int | None = None, *, only: str | None = None, brief: bool = False
) -> RenderableType:
    """The candidates, best first, or `only` one beside the winner. A `brief` table has only the score."""
    shown, hidden = _cut([each for each in node.ranked if each.chosen or only in (None, each.name)], limit)
    fields = [] if brief else [*BESIDE_SCORE[node.record.settings.criterion], "known"]
    fields = [field for field in fields if _worth_showing(field, shown)]
    measure = measure_name(node.record.settings, words)
    bar = [] if brief else [""]
    headers = ["", words.text("audit.columns.attribute"), measure[:1].upper() + measure[1:], *bar]
    headers += [words.text(f"audit.columns.{each}") for each in fields]
    grid = Grid(headers, "btnb" + "n" * len(fields), spare=[] if brief else [3])
    best, places = max(each.score for each in shown), score_places(node)
    tied = {each.attribute for each in node.tied_with}
    notes: dict[str, str] = {}
    for each in shown:
        mark = "▸" if each.chosen else "=" if each.attribute in tied else ""
        if why := disqualification(each, words):
            mark += notes.setdefault(str(why), FOOTNOTES[len(notes) % len(FOOTNOTES)])
        others = (percent(each.known) if key == "known" else fixed(getattr(each, key)) for key in fields)
        grid.add_row(
            styled(mark, ACCENT),
            styled(str(candidate_name(each))),
            styled(fixed(each.score, places)),
            *(styled(_bar(each.score, best), ACCENT if each.chosen else QUIET) for _ in bar),
            *map(styled, others),
            style="bold" if each.chosen else "" if each.standing == Standing.ELIGIBLE else QUIET,
        )
    lines = [words.text("audit.more_candidates", count=hidden)] if hidden else []
    lines += [words.text("audit.ruled_out", mark=mark, why=why) for why, mark in notes.items()]
    return Group(grid, *(styled(line, QUIET) for line in lines))


def _cut(items: Sequence[Candidate], limit: int | None) -> tuple[Sequence[Candidate], int]:
    return (items, 0) if limit is None or len(items) <= limit + 2 else (items[:limit], len(items) - limit)


def _worth_showing(field: str, candidates: Sequence[Candidate]) -> bool:
    if field == "known":
        return any(each.known < 1 for each in candidates)
    return field != "penalty" or any(each.penalty for each in candidates)


def _bar(score: float, best: float) -> str:
    share = score / best if best > 0 else 0
    full, part = divmod(round(min(max(share, 0), 1) * BAR * 8), 8)
    return ("█" * full + EIGHTHS[part]).rstrip()


def branch_table(node: Node, words: Words, limit: int | None = None) -> RenderableType:
    """The children of a split; with a limit, the heaviest."""
    impurity = impurity_of(node)
    keys = "branch", "node", "rows", "classes", impurity, "then"
    grid = Grid([words.text(f"audit.columns.{key}") for key in keys], "tbntnt", spare=[2])
    children = node.children
    if limit and len(children) > limit + 2:
        children = sorted(sorted(children, key=lambda each: -each.rows)[:limit], key=lambda each: each.id)
    for child in children:
        assert child.condition
        grid.add_row(
            styled(branch_text(child.condition)),
            styled(node_ref(child.id)),
            styled(weight(child.rows)),
            styled(class_counts(child.counts, node.record.schema.classes, words)),
            styled(fixed(getattr(child, impurity))),
            _outcome(child, words),
        )
    hidden = len(node.child_ids) - len(children)
    return Group(grid, styled(words.text("audit.more_branches", count=hidden), QUIET)) if hidden else grid


def impurity_of(node: Node) -> str:
    return node.record.criterion.impurity.name


def _outcome(child: Node, words: Words) -> Text:
    if not child.is_leaf:
        name = child.column.name
        return styled(
            words.text("audit.splits_on" if len(name) <= SHORT_NAME else "audit.splits", attribute=name)
        )
    stop = words.text(f"audit.stop.{child.stop.name.lower()}")
    return styled(f"→ {child.prediction}", "bold") + styled(stop, f"not bold {QUIET}")


def candidate_table(candidate: Candidate, words: Words) -> Grid:
    """The branches that a candidate would have, over the rows whose value is known."""
    headers = (words.text(f"audit.columns.{key}") for key in ("known_rows", "classes", "entropy", "gini"))
    grid = Grid([candidate.name, *headers], "tntnn")
    for branch in candidate.branches:
        counts = class_counts(branch.counts, candidate.record.schema.classes, words, every=True)
        cells = (
            branch_text(branch.condition),
            weight(branch.rows),
            counts,
            fixed(branch.entropy),
            fixed(branch.gini),
        )
        grid.add_row(*map(styled, cells))
    return grid


def arithmetic(candidate: Candidate, words: Words, in_full: bool) -> Table:
    grid = Table.grid(padding=(0, 1, 0, 0))
    grid.add_column(overflow="fold", max_width=28, style=QUIET)
    grid.add_column(overflow="fold")
    for line in working(candidate, words, every_measure=in_full, every_branch=in_full):
        formula = f"= {line.expression} = " if line.expression else "= "
        grid.add_row(styled(line.label), styled(formula) + styled(line.result, "bold"))
    return grid
