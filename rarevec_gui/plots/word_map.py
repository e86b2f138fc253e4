"""A word among its nearest words."""

import numpy as np

from rarevec.inference.neighbours import Neighbourhood
from rarevec_gui.plots.labelled import LabelledPlot
from rarevec_gui.plots.plot import series_colour


class WordMap(LabelledPlot):
    def __init__(self) -> None:
        super().__init__("Map of the nearest words")

    def clear(self) -> None:
        self.marks.clear()
        self.label((), np.zeros((0, 2), np.float32))

    def show_neighbourhood(self, found: Neighbourhood) -> None:
        others = len(found.nearest)
        self.marks.setData(
            pos=found.points,
            symbol=["star", *"o" * others],
            size=[18, *[8] * others],
            brush=[series_colour(1), *[series_colour(0)] * others],
        )
        self.frame(found.points)
        self.label([found.word, *(word for word, _ in found.nearest)], found.points, leading=True)
