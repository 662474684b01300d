"""What each card shows, line by line, in each style."""

from dataclasses import replace

import numpy as np

from gaintree.drawing.card_lines import SHORT_BAR, WHOLE_BAR, Content, Line, Segment
from gaintree.drawing.card_text import DiagramWording
from gaintree.drawing.folding import STACKED, Box
from gaintree.drawing.palette import class_colours
from gaintree.drawing.shading import Scale, mean_scale, rate_scale
from gaintree.drawing.split_charts import Curves, SplitCharts
from gaintree.drawing.text_metrics import Face
from gaintree.options.declarations import StyleOptions
from gaintree.wording.formatting import percent, weight

MOST_BESIDE_BAR = 2


class ContentWriter:
    def __init__(
        self, wording: DiagramWording, options: StyleOptions, face: Face, curves: Curves | None
    ) -> None:
        self.wording, self.record, self.face = wording, wording.record, face
        self.style = options.style or "cards"
        # No class is quite white, because the `auto` theme turns white into the dark card's colour.
        colours = class_colours(self.record.schema.classes, options.colors)
        self.colours = [colour.replace("#ffffff", "#fefefe") for colour in colours]
        self.scale: Scale | None = None
        if self.record.schema.is_regression:
            self.scale = mean_scale(self.record)
        elif self.style == "rates":
            self.scale = rate_scale(self.record, self.colours)
        self.charts = SplitCharts(wording, self.colours, self.scale, face, curves)

    def content(self, box: Box, low: bool) -> Content:
        """A `low` card has facts side by side, to save height."""
        wording, node = self.wording, self.wording.node(box.ids[0])
        tests = box.kind in ("split", "folded")
        name = wording.attribute(node.column) if tests else wording.prediction(box.ids)
        if box.kind == "rest":
            name = wording.message("rest", count=weight(len(box.ids)))
        if box.kind == "empty":
            return self._empty_branch(box, name)
        reach = sum(wording.highlight.reach.get(each, 0.0) for each in box.ids)
        rows, removed = wording.rows(box.ids), not wording.final_ids(box.ids)
        content = Content(wording.tab(box), name, [], rows, highlighted=reach > 0, dashed=removed)
        badges = [wording.message("dictated")] if tests and node.forced else []
        if tests and not removed and wording.is_cut(node):
            badges.append(wording.message("cut", name=wording.prediction(box.ids)))
        if self.style == "plain":
            folded = [wording.folded(box)] if box.kind in STACKED else []
            return replace(content, lines=[Line("title", text) for text in (name, *folded, *badges)])
        lines = (self._rate_lines if self.style == "rates" else self._card_lines)(box, name, low)
        if box.kind == "split":
            lines.append(Line("remark", wording.tie(node)))
        lines += [Line("badge", badge) for badge in badges]
        lines += [
            Line("row", note) for note in wording.row_notes(node if box.kind == "split" else None, reach)
        ]
        content = replace(content, lines=lines)
        if removed:
            return content
        if self.scale and (box.kind == "leaf" or self.style == "rates"):
            return replace(content, fill=self.scale.colour(wording.average(self.scale.values, box.ids)))
        return (
            replace(content, colour=self.colours[wording.label(box.ids)]) if box.kind == "leaf" else content
        )

    def _empty_branch(self, box: Box, name: str) -> Content:
        wording, highlight, parent = self.wording, self.wording.highlight, box.ids[0]
        highlighted = highlight.unmatched_value(parent) in box.values
        removed = wording.is_cut(self.wording.node(parent))
        if self.style == "plain":
            return Content(
                wording.tab(box), name, [Line("title", name)], highlighted=highlighted, dashed=removed
            )
        unseen = highlighted and highlight.steps[parent].how == "unseen"
        lines = [Line("title", name), Line("detail", wording.message("unseen" if unseen else "empty"))]
        if highlighted:
            lines += [Line("row", note) for note in wording.row_notes(None, highlight.reach[parent])]
        colour = None if self.scale or removed else self.colours[wording.label(box.ids)]
        return Content(wording.tab(box), name, lines, colour=colour, highlighted=highlighted, dashed=True)

    def _card_lines(self, box: Box, name: str, low: bool) -> list[Line]:
        wording = self.wording
        *weights, size = wording.sizes(box.ids)
        footer = size if box.kind == "rest" else _facts(wording.ids(box.ids), size)
        weighed = [Line("detail", each) for each in weights]
        if box.kind == "split":
            node = self.wording.node(box.ids[0])
            scores = Line("detail", wording.scores(node))
            chart = self.charts.lines(node) if self.style == "distributions" else []
            return [Line("title", name), scores, *chart, self._bar(box), *weighed, Line("detail", footer)]
        if box.kind in STACKED:
            return [Line("title", name), self._bar(box), *weighed, *_pair(footer, wording.folded(box), low)]
        figure, bars = "", []
        if self.scale:
            figure = wording.spread(box.ids)
        elif np.count_nonzero(counts := wording.counts(box.ids)) > 1:
            figure, bars = (
                self._weighted(percent(counts[wording.label(box.ids)] / counts.sum(), 0)),
                [self._bar(box)],
            )
        if low and not weights:
            return [Line("title", name, _facts(figure, footer)), *bars]
        return [Line("title", name, figure), *bars, *weighed, Line("detail", footer)]

    def _rate_lines(self, box: Box, name: str, low: bool) -> list[Line]:
        wording, record, positive = self.wording, self.record, self.record.positive_class
        headline = self._value(box)
        *weights, size = wording.sizes(box.ids)
        if positive is not None:
            headline = wording.message("rate", rate=headline, name=wording.class_name(positive))
            if not weights:
                size = wording.message("part", part=wording.class_size(box.ids, positive), rows=size)
        share = wording.rows(box.ids) / record.rows[0]
        of_all = self._weighted(wording.message("of_all", share=percent(share, 1 if share < 0.2 else 0)))
        lines = [Line("title", headline, "" if box.kind == "rest" else wording.ids(box.ids))]
        lines += [Line("detail", f"{size} · {of_all}")] if low else _pair(size, of_all, low)
        if box.kind == "split":
            lines += [Line("remark", name), Line("detail", wording.scores(wording.node(box.ids[0])))]
        elif box.kind in STACKED:
            lines.append(Line("remark", name, wording.folded(box)))
        elif record.settings.class_costs:
            lines.append(Line("remark", wording.message("predicts", name=name)))
        return lines

    def _value(self, box: Box) -> str:
        """The mean or the rate. The other branches of a wide split may differ much, so they give a range."""
        assert self.scale
        if box.kind != "rest":
            return self.scale.text(self.wording.average(self.scale.values, box.ids))
        values = self.scale.values[list(box.ids)]
        low, high = self.scale.text(values.min()), self.scale.text(values.max())
        return low if low == high else self.wording.message("range", low=low, high=high)

    def _weighted(self, share: str) -> str:
        return self.wording.message("weighted.share", share=share) if self.record.schema.weighted else share

    def _bar(self, box: Box) -> Line:
        """The classes with their counts, or the mean. A count that does not fit goes beside the bar."""
        wording = self.wording
        if self.scale:
            shade = self.scale.colour(wording.average(self.scale.values, box.ids))
            text = self._value(box) if box.kind == "rest" else wording.tally(box.ids)
            return Line("bar", segments=(Segment(1, shade, text),))
        counts, rows = wording.counts(box.ids).tolist(), wording.rows(box.ids)
        shares = {label: count / rows for label, count in enumerate(counts) if count}
        texts = {label: weight(counts[label], 1) for label in shares}

        def too_long(width: float) -> list[int]:
            return [each for each in shares if self.face.width(texts[each]) * 1.1 + 2 > shares[each] * width]

        hidden, beside = too_long(WHOLE_BAR), []
        if hidden and len(too_long(SHORT_BAR)) <= MOST_BESIDE_BAR:
            hidden = beside = too_long(SHORT_BAR)
        elif self.record.positive_class in hidden:
            hidden, beside = too_long(SHORT_BAR), [self.record.positive_class]
        named = (
            wording.message("class_count", name=wording.class_name(each), size=texts[each]) for each in beside
        )
        segments = tuple(
            Segment(share, self.colours[label], "" if label in hidden else texts[label])
            for label, share in shares.items()
        )
        return Line("bar", aside=str(wording.words.listing(named, "comma")), segments=segments)


def _facts(*facts: str) -> str:
    return " · ".join(filter(None, facts))


def _pair(first: str, second: str, low: bool) -> list[Line]:
    return [Line("detail", first, second)] if low else [Line("detail", first), Line("detail", second)]
