"""What was read: each decision about the file, each column's shape and importance, and what was set aside."""

from dataclasses import dataclass

import numpy as np

from gaintree.model.record import Stop
from gaintree.model.schema import Column
from gaintree.model.study import Profile
from gaintree.reporting.charts import rounded, sparkline
from gaintree.reporting.parts import Bar, Cell, Heading, Row, Table, Text, ems, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.views.table_view import shown_count
from gaintree.wording.amounts import amount_text
from gaintree.wording.formatting import fixed, share_cell, weight
from gaintree.wording.naming import quoted, some_names
from gaintree.wording.notice_text import notice_phrase
from gaintree.wording.phrases import Phrase, code

SEPARATORS = {",": "comma", ";": "semicolon", "\t": "tab", " ": "blanks"}
FORMATS = {
    "feather": "Feather",
    "stata": "Stata",
    "excel": "Excel",
    "parquet": "Parquet",
    "jsonl": "JSON Lines",
    "sqlite": "SQLite",
    "duckdb": "DuckDB",
    "postgresql": "PostgreSQL",
    "spark": "Spark",
}
LONGEST_NAME = 14
VALUES_EMS = 38.0
"""The width that four columns share: the names, the missing counts, the charts and the commonest values."""


@dataclass(frozen=True, kw_only=True)
class Data:
    intro: Phrase
    columns: Table | None
    set_aside: Table | None
    notices: list[Text]


def data(context: ReportContext) -> Data:
    record = context.record
    # The introduction names the target and the columns that were cut, and set-aside columns have a table.
    said_elsewhere = {"target", "target_named", "cut", *(each.reason for each in record.set_aside)}
    notices = [each for each in record.provenance.notices if each.code not in said_elsewhere]
    shown = notices[: shown_count(len(notices), context.limits.columns)]
    texts: list[Text] = [notice_phrase(each, context.words) for each in shown]
    if left := len(notices) - len(shown):
        texts.append(context.phrase("data.more_notices", count=weight(left)))
    return Data(
        intro=_intro(context),
        columns=_columns(context) if record.schema.attributes else None,
        set_aside=_set_aside(context) if record.set_aside else None,
        notices=texts,
    )


def _intro(context: ReportContext) -> Phrase:
    source, schema, words = context.record.provenance, context.record.schema, context.words
    how = [] if source.format in ("csv", "frame") else [FORMATS.get(source.format, source.format.upper())]
    if query := context.query:
        how.append(shorten(" ".join(query.split()), 60))
    if source.sheet:
        how.append(context.text("data.sheet", sheet=source.sheet))
    if source.encoding:
        how.append(source.encoding.upper().replace("_", "-"))
    if source.separator:
        key = SEPARATORS.get(source.separator, "other")
        how.append(context.text(f"data.separator.{key}", sign=source.separator))
    if source.header is not None:
        how.append(context.text("data.header" if source.header else "data.no_header"))
    rows = context.count("rows", source.rows)
    described = context.text("data.how", how=context.text("comma").join(how)) if how else ""
    sentences = [
        context.phrase(
            "data.file" if source.name else "data.frame", name=source.name, rows=rows, how=described
        ),
        context.phrase("data.target", target=quoted(schema.target.name, words)),
    ]
    sentences += _counted(context)
    ledger = context.record.ledger
    held_out = (ledger.validation_rows or 0) if ledger and ledger.held_out else 0
    sentences += _weights(context, float(context.record.rows[0]) + held_out)
    if held_out:
        sentences.append(context.phrase("data.held_out", rows=amount_text(held_out, schema.weighted, words)))
    if source.missing_markers:
        sentences.append(context.phrase("data.markers", markers=some_names(source.missing_markers, words, 8)))
    if context.record.split_count:
        sentences.append(context.phrase("data.importance"))
    return words.sentences(sentences)


def _counted(context: ReportContext) -> list[Phrase]:
    """For a table that stayed in its database: what is exact, and what is not."""
    record, words = context.record, context.words
    if not (counted := record.provenance.counted):
        return []
    rows, sample = (context.count("rows", each) for each in (record.provenance.rows, counted.sample_rows))
    sentences = [words.phrase("counted.exact", engine=counted.engine, rows=rows)]
    if counted.cuts:
        most = max(map(len, counted.cuts.values()))
        sentences.append(
            words.phrase("counted.cuts", columns=some_names(list(counted.cuts), words, 8), most=most)
        )
    if stopped := int((record.nodes.stop == Stop.NOT_COUNTED).sum()):
        sentences.append(words.phrase("counted.stopped", count=stopped))
    return [*sentences, words.phrase("counted.sample", rows=sample)]


def _weights(context: ReportContext, total: float) -> list[Phrase]:
    """Whether the weights were taken as counts or as relative weights, and what decided that."""
    schema, words = context.record.schema, context.words
    if not (schema.weight or schema.weighted):
        return []
    sentences = [
        words.phrase(
            "weights.column_total" if schema.weight else "weights.total",
            column=quoted(schema.weight or "", words),
            total=weight(total),
        ),
        words.phrase(
            f"weights.taken_as.{schema.weight_type}",
            average=weight(schema.row_weight, 3),
            option=code("--min-rows"),
        ),
    ]
    if schema.weight:
        key = "chosen" if context.fit_options.get("weight_type") else "rule"
        sentences.append(words.phrase(f"weights.{key}", option=code("--weight-type")))
    return sentences


def _columns(context: ReportContext) -> Table:
    study, attributes = context.study, context.record.schema.attributes
    assert study
    order = np.argsort(-np.array(study.importance).round(12), kind="stable")
    shown = order[: shown_count(len(order), context.limits.columns)].tolist()
    has_missing, top = any(profile.missing for profile in study.profiles), max(study.importance) or 1

    cut = counted.cuts if (counted := context.record.provenance.counted) else {}
    longest = max(ems(attributes[at].name) for at in shown)
    chart = 1.5 + max(8 if it.histogram else len(it.commonest) for it in study.profiles)
    room = VALUES_EMS - min(longest, LONGEST_NAME) - (4.5 if has_missing else 0) - chart

    def row(at: int) -> Row:
        column, profile, importance = attributes[at], study.profiles[at], study.importance[at]
        # Of a column that a database cut into ranges, only the sample's values were counted.
        distinct = ("≥\xa0" if column.name in cut else "") + weight(profile.distinct)
        cells: list[Cell] = [column.name, context.text(f"data.kind.{column.kind}"), distinct]
        if has_missing:
            cells.append(weight(profile.missing))
        cells += _distribution(context, column, profile, room)
        return Row([*cells, share_cell(importance or None), Bar(((importance / top, None),))])

    headings = [
        Heading(context.title("attribute"), "label", LONGEST_NAME),
        Heading(context.title("kind"), "label"),
        *(Heading(context.title(key)) for key in (["distinct", "missing"] if has_missing else ["distinct"])),
        Heading("", "graphic", chart),
        Heading(context.title("distribution"), "text"),
        Heading(context.title("importance")),
        Heading("", "graphic", 4.5),
    ]
    left = len(order) - len(shown)
    notes: list[Text] = [context.phrase("data.more_columns", count=weight(left))] if left else []
    return Table("columns", headings, [row(at) for at in shown], notes)


def _distribution(context: ReportContext, column: Column, profile: Profile, room: float) -> list[Cell]:
    alt = context.text("data.chart", attribute=column.name)
    if profile.histogram and profile.low is not None and profile.high is not None:
        low, high = rounded(profile.low, column.kind), rounded(profile.high, column.kind)
        text = context.text("data.range", low=low, high=high, unit=column.unit).rstrip()
        return [sparkline([sum(each) for each in profile.histogram.counts], alt, apart=False), text]
    if not profile.commonest:
        return ["", ""]
    items = [f"{shorten(value, room - 5)}\xa0({weight(count)})" for value, count in profile.commonest]
    fitting = max(int(np.searchsorted(np.cumsum([ems(item) + 0.4 for item in items]), room)), 1)
    text = context.words.text("common.comma").join(items[:fitting])
    if fitting < profile.distinct:
        text += " …"
    return [sparkline([count for _, count in profile.commonest], alt, apart=True), text]


def _set_aside(context: ReportContext) -> Table:
    columns = sorted(context.record.set_aside, key=lambda each: each.gain is None)
    shown = columns[: shown_count(len(columns), context.limits.columns)]
    rows = [
        Row(
            [
                each.column,
                context.phrase(f"data.aside.{each.reason}", option=code("--ignore")),
                "–" if each.distinct is None else weight(each.distinct),
                "–" if each.gain is None else fixed(each.gain),
            ]
        )
        for each in shown
    ]
    headings = [
        Heading(context.title("set_aside"), "label", 22),
        Heading(context.title("reason"), "text"),
        Heading(context.title("distinct")),
        Heading(context.title("would_gain"), ems=9),
    ]
    notes: list[Text] = []
    if columns[0].gain is not None:
        advice = None if context.is_handout else context.phrase("data.keep", option=code("--keep"))
        notes.append(context.words.sentences([context.phrase("data.identifiers"), advice]))
    if left := len(columns) - len(shown):
        notes.append(context.phrase("data.more_aside", count=weight(left)))
    return Table("aside", headings, rows, notes)
