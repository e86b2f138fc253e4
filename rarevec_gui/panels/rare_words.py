"""Which words of the text for training count as rare, and the means to change that."""

from PySide6.QtWidgets import QWidget

from rarevec import Architecture, Init
from rarevec.errors import counted
from rarevec_gui.plots.charts import RankFrequencyPlot
from rarevec_gui.state.training import Training
from rarevec_gui.widgets.controls import CountBox
from rarevec_gui.widgets.displays import ElidedLabel, Label, redraw_on
from rarevec_gui.widgets.layouts import OrPlaceholder, column, row
from rarevec_gui.wording import percentage

_RARE_HELP = (
    "A word that occurs at most θ times is rare. Training describes such a word by the words "
    "around it, which gives it a better vector. Drag the line in the plot, or type a number."
)


class RareWordsView(QWidget):
    def __init__(self, training: Training) -> None:
        super().__init__()
        self._training = training
        self.plot = RankFrequencyPlot()
        self.theta = CountBox("Rare up to (θ)", self._set_theta, _RARE_HELP)
        self.theta.setFixedWidth(self.theta.fontMetrics().horizontalAdvance("0000000") + 24)
        self.rare = ElidedLabel("muted")
        self._body = OrPlaceholder(self.plot)
        control = row(Label("Rare up to (θ)"), self.theta, self.rare, grow=self.rare)
        self.setLayout(column(self._body, control, grow=self._body))
        self.plot.dragged.connect(self._show_rare)
        self.plot.dropped.connect(self._set_theta)
        redraw_on(
            self._show_frequencies, training.frequencies.changed, training.frequencies.lane.changed
        )
        training.changed.connect(self._show_theta)

    def _set_theta(self, theta: int) -> None:
        self._training.set_theta(theta)
        self.plot.show_theta(theta)

    def _show_frequencies(self) -> None:
        if frequencies := self._training.frequencies.value:
            self.plot.show_frequencies(frequencies)
            self._body.show_content()
        elif self._training.frequencies.lane.current:
            self._body.show_advice("Counting the words…", "")
        else:
            self._body.show_advice("There are no words to plot", "Tick Train on the Texts page.")
        self._show_theta()

    def _show_theta(self) -> None:
        training = self._training
        if not self.plot.is_moving:
            self.plot.show_theta(training.settings.theta)
            self._show_rare(training.settings.theta)
        self.theta.setEnabled(not training.lane.current)
        self.plot.is_movable = not training.lane.current

    def _show_rare(self, theta: int) -> None:
        self.theta.show_count(theta)
        settings, frequencies = self._training.settings, self._training.frequencies.value
        if settings.architecture != Architecture.SKIP_GRAM or settings.init == Init.ONE_HOT:
            self.rare.setText("These settings treat rare words like any other.")
        elif frequencies:
            rare, tokens = frequencies.rare(theta), int(frequencies.words @ frequencies.counts)
            share = percentage(rare.tokens, tokens)
            self.rare.setText(f"{counted(rare.words, 'word')}, {share} of the text")
        else:
            self.rare.setText("")
