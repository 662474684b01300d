"""The results of `diff` and `verify` in the terminal."""

from collections.abc import Iterator

from msgspec import structs
from rich.console import Group, RenderableType
from rich.table import Table

from gaintree.export.terminal.split_tables import BRIEF_GAIN_COLUMNS, lay_out
from gaintree.export.terminal.styles import (
    QUIET,
    heading,
    paragraphs,
    styled,
)
from gaintree.model.comparison import Difference, Parting, Verification
from gaintree.model.nodes import Node
from gaintree.model.record import Record
from gaintree.model.settings import PRESETS
from gaintree.options.declarations import GrowOptions
from gaintree.views.gain_table import gain_table
from gaintree.wording.amounts import rows_text
from gaintree.wording.formatting import percent, weight
from gaintree.wording.naming import algorithm_name, candidate_name, quoted
from gaintree.wording.node_text import node_facts, path_text
from gaintree.wording.phrases import Phrase, code, name, node_ref
from gaintree.wording.prediction_text import prediction_text
from gaintree.wording.verdicts import verdict
from gaintree.wording.words import Words, forms_of

MOST_DIFFERENCES = 10
MOST_CANDIDATES = 8


def diff_view(first: Record, second: Record, difference: Difference, words: Words) -> RenderableType:
    partings = difference.partings
    count, forms = weight(len(partings)), forms_of(first)
    lines = [
        styled(
            words.text("comparison.differ" if partings else "comparison.alike", count=count, **forms), "bold"
        )
    ]
    lines += [styled(_tree("A", first, second, words)), styled(_tree("B", second, first, words))]
    if difference.rows and difference.changed is not None:
        share, changed = percent(difference.changed / difference.rows), weight(difference.changed)
        rows = rows_text(difference.rows, words)
        lines.append(
            styled(words.text("comparison.changed", changed=changed, rows=rows, share=share, **forms))
        )
    heaviest = sorted(partings, key=lambda each: -first.rows[each.first])[:MOST_DIFFERENCES]
    parts: list[RenderableType] = [Group(*lines)]
    for parting in sorted(heaviest, key=lambda each: each.first):
        parts += _difference(Node(first, parting.first), Node(second, parting.second), parting, words)
    if len(partings) > len(heaviest):
        parts.append(styled(words.text("comparison.rest", shown=len(heaviest), count=count)))
    return paragraphs(parts)


def _tree(side: str, record: Record, other: Record, words: Words) -> Phrase:
    table = record.provenance.name or words.text("comparison.unnamed")
    digest = record.provenance.sha256
    if digest and record.provenance.name == other.provenance.name and digest != other.provenance.sha256:
        table += f" (SHA-256 {digest[:8]})"
    return words.phrase(
        "comparison.tree",
        side=name(side),
        table=table,
        algorithm=" ".join([algorithm_name(record, words), *_own_options(record, other)]),
        splits=words.text("common.splits", count=weight(record.split_count)),
        leaves=words.text("common.leaves", count=weight(record.leaf_count)),
    )


def _own_options(record: Record, other: Record) -> Iterator[str]:
    """The flags that this tree was given and the other was not."""
    preset = PRESETS[record.settings.algorithm]
    settings = {} if record.settings.imported else structs.asdict(record.settings)
    for field, value in settings.items():
        if field in GrowOptions.__struct_fields__ and value not in (
            getattr(preset, field),
            getattr(other.settings, field),
        ):
            for each in value if isinstance(value, tuple) else [value]:
                yield f"--{field.replace('_', '-')} {f'{each:g}' if isinstance(each, float) else each}"
    if ignored := [name for name in _ignored(record) if name not in _ignored(other)]:
        yield f"--ignore {','.join(ignored)}"


def _ignored(record: Record) -> list[str]:
    return [each.column for each in record.set_aside if each.reason == "ignored"]


def _difference(one: Node, other: Node, parting: Parting, words: Words) -> Iterator[RenderableType]:
    title = heading(words.text(f"comparison.reason.{parting.reason}", **forms_of(one.record)))
    yield Group(title, styled(path_text(one, words), "bold"))
    sides = Table.grid(padding=(0, 3, 0, 0), expand=True)
    for _ in range(2):
        sides.add_column(ratio=1, overflow="fold")
    for row in zip(_side("A", one, words), _side("B", other, words), strict=True):
        sides.add_row(*row)
    yield sides


def _side(side: str, node: Node, words: Words) -> Iterator[RenderableType]:
    if node.is_leaf:
        key, what = "comparison.leaf", quoted(prediction_text(node), words)
    else:
        key, what = "comparison.split", words.phrase("verdicts.name", name=candidate_name(node.winner))
    yield styled(
        words.phrase(key, side=name(side), node=node_ref(node.id), what=what, **forms_of(node.record))
    )
    yield styled(node_facts(node, words), QUIET)
    yield ""
    if node.candidates:
        yield lay_out(gain_table(node, words, BRIEF_GAIN_COLUMNS, MOST_CANDIDATES), (), words)
    else:
        yield ""
    yield ""
    yield styled(verdict(node, words))


def verification_view(verification: Verification, words: Words) -> RenderableType:
    if (mismatch := verification.mismatch) is None:
        nodes = words.text("comparison.nodes", count=weight(verification.nodes))
        candidates = words.text("comparison.candidates", count=weight(verification.candidates))
        key = "verified_in_part" if verification.unchecked else "verified"
        lines = [styled(words.text(f"comparison.{key}", nodes=nodes, candidates=candidates), "green")]
        if unchecked := [words.text(f"comparison.study.{part}") for part in verification.unchecked]:
            lines.append(
                styled(words.phrase("comparison.unchecked", parts=words.listing(unchecked)), "yellow")
            )
    else:
        field = code(mismatch.field)
        if mismatch.attribute is not None:
            field = words.phrase(
                "comparison.field_of", field=field, attribute=quoted(mismatch.attribute, words)
            )
        lines = [
            styled(words.phrase("comparison.mismatch", node=mismatch.node, field=field), "red"),
            styled(words.text("comparison.recorded", value=mismatch.recorded)),
            styled(words.text("comparison.recomputed", value=mismatch.recomputed)),
        ]
    if verification.same_bytes is not None:
        key = "same_file" if verification.same_bytes else "other_file"
        lines.append(styled(words.text(f"comparison.{key}.{'failed' if mismatch else 'passed'}")))
    return Group(*lines)
