"""The figure of words through groups: a line for each, named at its end, with its intervals."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from PySide6.QtCore import QRectF

from rarevec import Estimated, GroupUse, WordTrend, WordTrends
from rarevec_gui.plots.canvas import LINE, Canvas, series_colour
from rarevec_gui.plots.drawing import Drawing
from rarevec_gui.plots.labels import faded

_HEADROOM = 1.6
"""Times the highest value. The interval of a small group is cut off there."""
_MOST_MARKED = 30
"""Groups. More get smaller marks."""


class Series(NamedTuple):
    label: str
    word: WordTrend
    figures: Sequence[Estimated | None]


class TrendMeasure(NamedTuple):
    heading: str
    style: str
    series: Callable[[WordTrend], Iterator[Series]]


def _series(label: str, word: WordTrend, figure: Callable[[GroupUse], Estimated | None]) -> Series:
    return Series(label, word, list(map(figure, word.groups)))


def _frequency(word: WordTrend) -> Iterator[Series]:
    yield _series(word.term, word, lambda group: group.per_million)


def _change(word: WordTrend) -> Iterator[Series]:
    changes = (group.change for group in word.groups)
    yield Series(word.term, word, [None if c is None else Estimated(c, c, c) for c in changes])


def _nearness(word: WordTrend) -> Iterator[Series]:
    for near in word.nearness:
        yield Series(f"{word.term}\nto {near}", word, [g.nearness.get(near) for g in word.groups])


def _senses(word: WordTrend) -> Iterator[Series]:
    for at, sense in enumerate(word.senses):
        shares = [group.senses[at] if group.senses else None for group in word.groups]
        yield Series(
            "\n".join([f"{word.term} #{sense.number}:", *sense.neighbours[:2]]), word, shares
        )


TREND_MEASURES = {
    "Frequency": TrendMeasure("Uses per million words, with 95% intervals", ",.10g", _frequency),
    "Nearness": TrendMeasure("Nearness (cosine), with 95% intervals", ".2g", _nearness),
    "Senses": TrendMeasure("Share of the word's uses, with 95% intervals", ".0%", _senses),
    "Change": TrendMeasure("Change of meaning from the group before (score)", ".2g", _change),
}


def series_of(words: Sequence[WordTrend], measure: str) -> list[Series]:
    found = (one for word in words if word.uses for one in TREND_MEASURES[measure].series(word))
    return [series for series in found if any(series.figures)]


@dataclass(frozen=True, kw_only=True, eq=False)
class TrendDrawing(Drawing):
    trends: WordTrends
    measure: str
    series: Sequence[Series]

    def draw(self, canvas: Canvas) -> None:
        heading, style, _ = TREND_MEASURES[self.measure]
        canvas.heading(
            heading if self.series else f"None of these words has a figure for {self.measure}."
        )
        if not (figures := [one for series in self.series for one in series.figures if one]):
            return
        xs = self.trends.positions or range(len(self.trends.names))
        gap = min((b - a for a, b in pairwise(xs)), default=1)
        ends = xs[0] - gap * 0.4, xs[-1] + gap * 0.4
        low, high = min(0, *(one.low for one in figures)), max(1e-3, *(one.high for one in figures))
        if self.measure == "Frequency":
            high = min(high, _HEADROOM * max(one.value for one in figures))
        canvas.keep_margin(one.label for one in self.series)
        room = (canvas.area.width() - 44) * gap / (ends[1] - ends[0])
        names, turn, step = self._tick_names(canvas, room)
        widest = min(
            max(map(canvas.width, names)), canvas.area.height() * 0.45 if turn else room * step
        )
        below = widest if turn else LINE * max(name.count("\n") + 1 for name in names)
        canvas.foot(self.trends.column, below)
        canvas.axes(ends, (low, high * 1.02), style)
        for x, name in list(zip(xs, names, strict=True))[::step]:
            canvas.tick(x, name, widest, turn)
        for number in range(len(self.series)):
            self._draw_series(canvas, number, xs, gap)
        lasts = (next(filter(None, one.figures[::-1])).value for one in self.series)
        canvas.name_ends([(one.label, y) for one, y in zip(self.series, lasts, strict=True)])

    def _tick_names(self, canvas: Canvas, room: float) -> tuple[list[str], int, int]:
        """As they fit in so many pixels each, with their turn and the step between those shown."""
        names = list(self.trends.names)
        if max(map(canvas.width, names)) > room:
            names = [name.replace("–", "–\n", 1).replace(" ", "\n", 1) for name in names]
        if (widest := max(map(canvas.width, names))) <= room:
            return names, 0, 1
        if self.trends.positions:
            return (
                names,
                0,
                next((n for n in (2, 3, 5, 10) if n * room > widest + 4), int(widest / room) + 2),
            )
        return list(self.trends.names), -90, int(LINE * 0.8 / room) + 1

    def _draw_series(self, canvas: Canvas, number: int, xs: Sequence[float], gap: float) -> None:
        """Groups that are no sequence get bars, side by side, and no line."""
        (_, word, figures), colour = self.series[number], series_colour(number)
        is_line = bool(self.trends.positions)
        shift = 0 if is_line else gap * 0.6 * ((number + 0.5) / len(self.series) - 0.5)
        points = [
            one and [canvas.at(x + shift, y) for y in one]
            for x, one in zip(xs, figures, strict=True)
        ]
        for is_known, run in groupby(points, bool):
            middles, lows, highs = (
                zip(*filter(None, run), strict=True) if is_known else ((), (), ())
            )
            if is_line and len(middles) > 1:
                canvas.shape([*lows, *highs[::-1]], faded(colour, 0.13))
                canvas.line(middles, colour, 1.8)
            else:
                for bar in zip(lows, highs, strict=True):
                    canvas.line(bar, faded(colour, 0.5), 1.2)
        for group, point in zip(word.groups, points, strict=True):
            if point:
                canvas.mark(point[0], number, colour, 3.5 if len(xs) <= _MOST_MARKED else 2)
                canvas.spots.append((QRectF(point[0], point[0]), group))
