"""Charts of the whole tree: gains, calibration, predicted against actual, and the attributes' importance."""

from collections.abc import Callable, Sequence
from math import ceil, floor, log10

from gaintree.model.measures import wilson_interval
from gaintree.model.study import ClassScore, PredictionBin
from gaintree.reporting.charts import TYPE_SIZE, Canvas
from gaintree.reporting.parts import Picture, ems, shorten
from gaintree.reporting.report_context import ReportContext
from gaintree.wording.formatting import percent

WIDTH, HEIGHT = 236.0, 150.0
TOP, BOTTOM = 18.0, 24.0
MOST_BARS = 8
SHARES = (0, 0.2, 0.4, 0.6, 0.8, 1)


class Plot(Canvas):
    """Two axes with the same ticks, and the diagonal on which the two values are equal."""

    def __init__(
        self,
        context: ReportContext,
        ticks: Sequence[float],
        text: Callable[[float], str],
        across: str,
        up: str,
    ) -> None:
        super().__init__(WIDTH, HEIGHT, context.options.font)
        self.low, self.high = ticks[0], ticks[-1]
        widest = max(ems(text(tick)) for tick in ticks) * TYPE_SIZE
        self.left, self.right = widest + 5, WIDTH - widest / 2 - 1
        every = ceil((widest + 4) * (len(ticks) - 1) / (self.right - self.left))
        for at, tick in enumerate(ticks):
            x, y = self.place(tick, tick)
            self.line([(self.left, y), (self.right, y)], "rule", 0.4 if at else 0.8)
            self.label(self.left - 4, y + 2.6, text(tick), "end")
            if at % every == 0:
                self.label(x, HEIGHT - BOTTOM + 10, text(tick), "middle")
        self.line([self.place(self.low, self.low), self.place(self.high, self.high)], "bar", 0.8, "3 2")
        self.label(0, 8, up, colour="ink")
        self.label((self.left + self.right) / 2, HEIGHT - 3, across, "middle", "ink")

    def place(self, across: float, up: float) -> tuple[float, float]:
        x, y = ((value - self.low) / (self.high - self.low) for value in (across, up))
        return self.left + x * (self.right - self.left), HEIGHT - BOTTOM - y * (HEIGHT - BOTTOM - TOP)

    def point(self, across: float, up: float, low: float, high: float) -> None:
        self.line([self.place(across, low), self.place(across, high)], "accent", 0.7)
        self.dot(*self.place(across, up), "accent")


def _plot(
    context: ReportContext, key: str, ticks: Sequence[float], text: Callable[[float], str], label: str
) -> Plot:
    across, up = (context.text(f"charts.{key}.{side}", label=label) for side in ("across", "up"))
    return Plot(context, ticks, text, across, up)


def gains_chart(
    context: ReportContext, score: ClassScore, label: str, marked: tuple[float, float]
) -> Picture:
    plot = _plot(context, "gains", SHARES, percent, label)
    plot.line([plot.place(*point) for point in score.gains], "accent", 1.5)
    x, y = plot.place(*marked)
    plot.line([plot.place(marked[0], 0), (x, y)], "accent", 0.5, "1 1.5")
    plot.dot(x, y, "accent")
    plot.label(x + 4, y + 9, percent(marked[1], 0), colour="accent")
    return plot.picture("gains", context.text("charts.gains.alt", label=label))


def calibration_chart(context: ReportContext, score: ClassScore, label: str, row_weight: float) -> Picture:
    plot = _plot(context, "calibration", SHARES, percent, label)
    for each in score.calibration:
        plot.point(each.predicted, each.observed, *wilson_interval(each.observed, each.rows / row_weight))
    return plot.picture("calibration", context.text("charts.calibration.alt", label=label))


def prediction_chart(context: ReportContext, bins: Sequence[PredictionBin], label: str) -> Picture:
    values = [value for each in bins for value in (each.low, each.high, each.predicted, each.actual)]
    span = max(values) - min(values) or abs(values[0]) or 1
    power = floor(log10(span / 6))
    step = next(each * 10.0**power for each in (1, 2, 5, 10) if each * 10.0**power >= span / 6)
    first = floor(min(values) / step)
    ticks = [at * step for at in range(first, max(ceil(max(values) / step), first + 1) + 1)]
    form = f"z,.{max(-floor(log10(step)), 0)}f" if abs(power) < 9 else "z.4g"
    plot = _plot(context, "prediction", ticks, lambda value: format(value, form), label)
    for each in bins:
        plot.point(each.predicted, each.actual, each.low, each.high)
    return plot.picture("prediction", context.text("charts.prediction.alt", label=label))


def importance_chart(context: ReportContext, full_height: bool) -> Picture:
    bars = [(shorten(name, 14), share) for name, share in context.importance[:MOST_BARS] if share > 0]
    height = HEIGHT if full_height else TOP + 16 * len(bars)
    canvas, title = Canvas(WIDTH, height, context.options.font), context.text("charts.importance.title")
    canvas.label(0, 8, title, colour="ink")
    left = max((ems(name) for name, _ in bars), default=0) * TYPE_SIZE + 5
    for at, (name, share) in enumerate(bars):
        top, length = TOP + 16 * at, share / bars[0][1] * (WIDTH - left - 26)
        canvas.label(left - 5, top + 7.6, name, "end", "ink")
        canvas.boxes([(left, top, length, 10)], "accent")
        canvas.label(left + length + 3, top + 7.6, percent(share, 0))
    return canvas.picture("importance", title)
