"""Three views of the moves of fine-tuning: the order, the cosines and the path."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from rarevec.inference.paper import Replay
from rarevec.vectors.arrays import Longs
from rarevec_gui.plots.canvas import LINE, Align, Canvas, padded, round_numbers, series_colour
from rarevec_gui.plots.labels import faded
from rarevec_gui.plots.plot import Plot, label_dots, project

_MOST_CURVE_POINTS = 1200
_MOST_POINTS, _MOST_AVOIDED = 600, 20
_MOST_LABELS = 10
"""Further words are known by their marks, from the plot of the order."""


def thinned(last: int, most: int) -> Longs:
    """At most `most` evenly spread steps from 0 to `last`. Drawing a long run whole would stall."""
    return np.linspace(0, last, min(last + 1, most)).round().astype(np.int64)


class ReplayPlot(Plot):
    _shown: tuple[Replay, int] | None = None

    def show_state(self, replay: Replay, state: int) -> None:
        self._shown = replay, state
        self.redraw()

    def draw(self, canvas: Canvas) -> None:
        if self._shown:
            self._draw_state(canvas, *self._shown)

    def _draw_state(self, canvas: Canvas, replay: Replay, state: int) -> None:
        raise NotImplementedError


class OrderPlot(ReplayPlot):
    """The wanted order of the related words against their present order.

    A line joins each word's two places, so two lines cross exactly where a pair is violated.
    """

    def _draw_state(self, canvas: Canvas, replay: Replay, state: int) -> None:
        words, ranks, left = replay.tuning.words, replay.ranks(state), canvas.area.left()
        width = min(max(map(canvas.width, words)), canvas.area.width() * 0.6)
        canvas.area.adjust(width + LINE, LINE, -LINE, -LINE - 8)
        canvas.xs, canvas.ys = (0, 1), (len(words) - 0.5, -0.5)
        canvas.level_ticks({0: "Wanted", 1: "Now"})
        for wanted, (word, rank) in enumerate(zip(words, ranks, strict=True)):
            ends = canvas.at(0, wanted), canvas.at(1, rank)
            canvas.write(word, QRectF(left, ends[0].y() - LINE / 2, width, LINE), Align.AlignRight)
            canvas.line(ends, series_colour(wanted), 2)
            for end in ends:
                canvas.mark(end, wanted, series_colour(wanted), 5)
        for i, j in replay.tuning.violations(state):
            x = (j - i) / (j - i + ranks[i] - ranks[j])
            crossing = canvas.at(x, i + x * (ranks[i] - i))
            for arm in (QPointF(4, 4), QPointF(4, -4)):
                canvas.line([crossing - arm, crossing + arm], canvas.ink, 2)
            canvas.spots.append((QRectF(crossing, crossing), f"{words[i]} ✕ {words[j]}"))


class CosinePlot(ReplayPlot):
    """Each related word's cosine: the moves so far in full colour, and those to come faintly."""

    def _draw_state(self, canvas: Canvas, replay: Replay, state: int) -> None:
        words, cosines, last = replay.tuning.words, replay.cosines, max(replay.last, 1)
        canvas.heading("Cosine")
        if canvas.is_printed:  # On the screen, the plot beside it names the curves.
            canvas.keep_margin(words)
        canvas.foot("Move")
        canvas.axes(padded([0, last]), padded([float(cosines.min()), float(cosines.max())]))
        moves = round_numbers(0, last, min(canvas.area.width() // 45, last))
        canvas.level_ticks({move: f"{move:,.0f}" for move in moves})
        canvas.line([canvas.at(state, y) for y in canvas.ys], canvas.muted, 1)
        for number, word in enumerate(words):
            for until, opacity in ((replay.last, 0.4), (state, 1)):
                states = thinned(until, _MOST_CURVE_POINTS // len(words))
                curve = list(map(canvas.at, states.tolist(), cosines[states, number].tolist()))
                canvas.line(curve, faded(series_colour(number), opacity), 2)
            canvas.mark(curve[-1], number, series_colour(number), 5)
            canvas.spots.append((QRectF(curve[-1], curve[-1]), word))
        if canvas.is_printed:
            canvas.name_ends(list(zip(words, cosines[-1].tolist(), strict=True)))


class PathPlot(ReplayPlot):
    """The word's path among its related words, from a ring (coarse) to a star (now)."""

    def _draw_state(self, canvas: Canvas, replay: Replay, state: int) -> None:
        words, path = replay.tuning.words, replay.trail[thinned(replay.last, _MOST_POINTS)]
        points = project(canvas, np.vstack([replay.places, path]), has_one_scale=True)
        places, whole = points[: len(words)], points[len(words) :]
        trail = [canvas.at(x, y) for x, y in replay.trail[thinned(state, _MOST_POINTS)].tolist()]
        canvas.line(whole, faded(canvas.ink, 0.25), 1)
        canvas.line(trail, canvas.ink, 1)
        canvas.dots(trail[:1], canvas.ink, 10)
        canvas.dots(trail[:1], canvas.paper, 8)
        for number, place in enumerate(places):
            canvas.mark(place, number, series_colour(number), 5)
        canvas.star(trail[-1], canvas.ink)
        named = zip([*places, trail[-1]], [*words, "The word now"], strict=True)
        canvas.spots += [(QRectF(place, place), name) for place, name in named]
        passed = [whole[at] for at in thinned(len(whole) - 1, _MOST_AVOIDED).tolist()]
        label_dots(canvas, words[:_MOST_LABELS], places + passed)
