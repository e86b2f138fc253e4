"""The loss over a training run."""

from collections.abc import Mapping

from rarevec_gui.plots.plot import Plot, series_pen


class LossPlot(Plot):
    def __init__(self) -> None:
        super().__init__("Loss during training")
        self.area.setLabels(left="Loss (lower is better)", bottom="Share of the run (%)")
        self.area.getAxis("left").enableAutoSIPrefix(False)
        self.area.setXRange(0, 100, padding=0.03)
        self.curve = self.area.plot(pen=series_pen(0))
        self.curve.curve.setSegmentedLineMode("on")  # Qt is slow to stroke one long, wide path.

    def show_losses(self, losses: Mapping[float, float]) -> None:
        shares = sorted(losses)
        self.curve.setData([100 * share for share in shares], [losses[share] for share in shares])
