"""The gain table: a node's candidates, best first, with the figures that lead to each one's score."""

from collections.abc import Sequence

from gaintree.model.candidates import Candidate, entropies_after
from gaintree.model.nodes import Node
from gaintree.model.record import Standing
from gaintree.model.settings import TIE
from gaintree.model.study import Stability
from gaintree.views.table_view import (
    ColumnKind,
    RowStyle,
    ScoreBar,
    TableView,
    ViewCell,
    ViewColumn,
    ViewRow,
    shown_count,
)
from gaintree.wording.formatting import fixed, percent, weight
from gaintree.wording.naming import candidate_text
from gaintree.wording.phrases import Phrase
from gaintree.wording.scores import MEASURES, compared_by, measure_text, score_places
from gaintree.wording.verdicts import disqualification
from gaintree.wording.words import Words

KINDS: dict[str, ColumnKind] = {"mark": "label", "candidate": "text", "bar": "graphic"}
ELIGIBLE = Standing.ELIGIBLE
"""Python 3.11 is slow to look up a member of an enum."""
FOOTNOTE_MARKS = "*†‡§¶"


def gain_table(
    node: Node,
    words: Words,
    parts: Sequence[str],
    limit: int | None = None,
    *,
    listed: int = 0,
    only: str | None = None,
    stability: Stability | None = None,
) -> TableView:
    """`parts` are the columns, in order. A part with nothing to show is left out.

    - "mark": signs for the winner and for those that tie with it;
    - "candidate", and "score", which is the measure that the verdict names;
    - "bar", which draws the score. Where the verdict names another measure, the score comes with its bar;
    - "steps", "textbook_steps" and "other_measures": the measures that the criterion names so;
    - "known": the share of rows that have a value;
    - "wins": how often the candidate came first in the resamples of `stability`.

    Candidates beyond `limit` get no row, but the next `listed` are named in a note. With `only`, the table
    has just that candidate and the winner.
    """
    ranked = [each for each in node.ranked if each.chosen or only in (None, each.name)]
    count = shown_count(len(ranked), limit)
    shown, named = ranked[:count], ranked[count : count + listed]
    wins = stability.wins if stability and len(ranked) > 1 else None
    keys = _column_keys(node, shown, parts, wins is not None)
    places, best = score_places(node), max(each.score for each in shown)
    tied = {each.name for each in node.tied_with} if "mark" in keys else set()
    after = dict(zip(shown, entropies_after(shown), strict=True)) if "entropy_after" in keys else {}
    marks, footnotes = _footnotes(shown + named, words)

    def cell(key: str, each: Candidate) -> ViewCell:
        match key:
            case "mark" if each.chosen:
                return f"▸{marks[each.name]}"
            case "mark":
                return f"={marks[each.name]}" if each.name in tied else marks[each.name]
            case "candidate":
                return f"{candidate_text(each)} {'' if 'mark' in keys else marks[each.name]}".rstrip()
            case "entropy_after":
                return fixed(after[each], places)
            case "known":
                return percent(each.known)
            case "bar":
                return ScoreBar(each.score / best if each.score > TIE else 0.0)
            case "wins" if wins is not None:
                return percent(wins.get(each.name, 0.0), 0)
        return measure_text(node, key, MEASURES[key](each), places)

    notes: list[str | Phrase] = []
    measure = compared_by(node)
    if node.record.criterion.stated_as == "gini_index" and len(ranked) > 1:
        notes.append(words.text("tables.lowest_wins" if measure == "gini_index" else "tables.fall_wins"))
    unnamed = len(ranked) - len(shown) - len(named)
    if named:
        items = [f"{each.name}{marks[each.name]}\xa0{cell(measure, each)}" for each in named]
        if unnamed:
            items.append(words.text("tables.more", count=weight(unnamed)))
        notes.append(words.phrase("tables.other_candidates", candidates=words.listing(items, "comma")))
    elif unnamed:
        notes.append(words.text("tables.more_candidates", count=weight(unnamed)))
    notes += [words.phrase("tables.ruled_out", mark=mark, why=why) for why, mark in footnotes.items()]
    columns = [ViewColumn(key, words.text(f"columns.{key}"), KINDS.get(key, "number")) for key in keys]
    rows = [ViewRow([cell(key, each) for key in keys], _style(each)) for each in shown]
    return TableView("gains", columns, rows, notes)


def _column_keys(node: Node, shown: list[Candidate], parts: Sequence[str], has_wins: bool) -> list[str]:
    criterion = node.record.criterion
    all_known = all(each.known == 1 for each in shown)
    has_penalty = node.record.settings.c45_rules and any(each.penalty for each in shown)
    *steps, score = criterion.steps_with(penalty=has_penalty)
    stated = compared_by(node)
    is_restated = stated in steps
    expanded: dict[str, Sequence[str]] = {
        "steps": [] if is_restated else steps,
        "score": [stated if is_restated else score],
        "bar": [score, "bar"] if is_restated else ["bar"],
        # A textbook's steps add up to the score only if nothing else has changed it.
        "textbook_steps": criterion.textbook_steps if all_known and not steps else [],
        "other_measures": criterion.other_measures,
        "known": [] if all_known else ["known"],
        "wins": ["wins"] if has_wins else [],
    }
    return [key for part in parts for key in expanded.get(part, [part])]


def _footnotes(candidates: list[Candidate], words: Words) -> tuple[dict[str, str], dict[str, str]]:
    """Each candidate's footnote mark, by name (empty unless it was ruled out), and each reason's mark."""
    marks = {each.name: "" for each in candidates}
    reasons: dict[str, str] = {}
    for each in candidates:
        if each.standing != ELIGIBLE:
            why = str(disqualification(each, words))
            if why not in reasons:
                reasons[why] = FOOTNOTE_MARKS[len(reasons)]
            marks[each.name] = reasons[why]
    return marks, reasons


def _style(candidate: Candidate) -> RowStyle:
    if candidate.chosen:
        return "chosen"
    return "" if candidate.standing == ELIGIBLE else "quiet"
