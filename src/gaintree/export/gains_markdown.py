"""Gain tables as Markdown, to paste into a page."""

from collections.abc import Callable, Iterator

from gaintree.export.candidate_arrays import selection
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.study import Curve
from gaintree.views.gain_table import gain_table
from gaintree.views.table_view import TableView
from gaintree.views.threshold_table import threshold_table, thresholds_title
from gaintree.wording.import_text import import_sentences
from gaintree.wording.node_text import node_facts, node_verdict, path_text
from gaintree.wording.phrases import name
from gaintree.wording.rule_text import paths, premise_text
from gaintree.wording.verdicts import default_tree_sentence, exclusions
from gaintree.wording.words import Words

COLUMNS = ("mark", "candidate", "known", "textbook_steps", "steps", "score")
Escape = Callable[[object], str]
"""Turns text or a phrase into Markdown in which none of it is markup."""


def gains_markdown(
    record: Record, words: Words, escape: Escape, node: int | None, attribute: str | None, curve: Curve | None
) -> str:
    """A section for each split, or for `node`. It has no title, so that it fits under any page's own."""
    selection(record, node, attribute)
    notes = [default_tree_sentence(record, words) if node is None and record.ledger else None]
    blocks = [escape(note) for note in [*notes, *import_sentences(record, words)] if note]
    if node is None and record.split_count:
        places = _paths_to_splits(record, words)
    else:
        places = {node or 0: path_text(Node(record, node or 0), words)}
    for id in sorted(places):
        blocks += _section(Node(record, id), places[id], words, escape, attribute)
    if curve and node is not None and attribute is not None:
        candidate = Node(record, node).candidate(attribute)
        blocks.append(escape(thresholds_title(candidate, curve, words)))
        blocks += _table(threshold_table(candidate, curve, words, bars=False), escape)
    return "\n\n".join(blocks) + "\n"


def _paths_to_splits(record: Record, words: Words) -> dict[int, str]:
    """In one walk, because a deep tree's paths are long."""
    texts = {
        id: premise_text([text for _, text in path.values()], words)
        for id, path in paths(record)
        if record.nodes.attribute[id] >= 0
    }
    return texts | {0: path_text(Node(record, 0), words)}


def _section(node: Node, path: str, words: Words, escape: Escape, attribute: str | None) -> Iterator[str]:
    title = words.text("audit.node", node=node.id)
    yield f"### {escape(f'{title} · {path}')}"
    yield escape(node_facts(node, words, every_class=True))
    yield escape(node_verdict(node, words))
    if any(each.chosen or attribute in (None, each.name) for each in node.candidates):
        yield from _table(gain_table(node, words, COLUMNS, only=attribute), escape)
    if note := exclusions(node, words):
        yield escape(note)


def _table(view: TableView, escape: Escape) -> Iterator[str]:
    lines = [
        [escape(column.title) for column in view.columns],
        ["--:" if column.kind == "number" else ":--" for column in view.columns],
    ]
    for row in view.rows:
        lines.append(
            [escape(name(str(cell)) if row.style == "chosen" and cell != "▸" else cell) for cell in row.cells]
        )
    yield "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
    yield from map(escape, view.notes)
