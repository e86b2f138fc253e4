"""The settings of training, and the run whose result becomes the base."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, Monitor, Progress, RareVecError, TrainingSettings, Vectors, train
from rarevec.corpus.encoded import join_corpora
from rarevec.project.contents import Trained
from rarevec.training.forecast import Forecast, forecast
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.base import Base
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.words import Words

PRESETS = {
    "Everyday": TrainingSettings(),
    "Quick trial": TrainingSettings(dim=50, window=5, epochs=1),
    "As in the paper": TrainingSettings.paper(),
}

_LOSS_POINTS = 1000


class Training(QObject):
    changed = Signal()
    held_back = Signal()
    """A run ended, but making it the base would discard words that are not exported."""

    def __init__(self, jobs: Jobs, corpora: Corpora, base: Base, words: Words) -> None:
        super().__init__(jobs)
        self._corpora = corpora
        self._base = base
        self._words = words
        self.waiting: Trained | None = None
        """Trained vectors that have yet to become the base."""
        self.lane = jobs.new_lane()
        self.settings = TrainingSettings()
        self.losses: dict[float, float] = {}
        """The loss by the share of the run that was done, thinned out for plotting."""
        self.interrupted = False
        """The last run with these settings did not reach its end, so it may be resumed."""
        self.forecast: Forecast | str | None = None
        """What a run would cost, or why it would fail. It is `None` until that is known."""
        self._forecasting = jobs.new_lane(quiet=True)
        self._is_watched = False
        self._asked: tuple[list[Corpus], TrainingSettings] | None = None
        self.changed.connect(self._update_forecast)
        self.lane.progressed.connect(self._record)
        self.lane.changed.connect(self.changed)
        corpora.changed.connect(self.changed)

    @property
    def obstacle(self) -> str:
        """What the user must do before training can start, if anything."""
        entries = self._corpora.for_training
        if not entries:
            return "Add a corpus and tick Train beside it, on the Corpus page."
        if unread := [entry for entry in entries if entry.corpus is None]:
            if unread[0].is_reading:
                return f"Training can start once {unread[0].name} has been read."
            return f"{unread[0].name} has not been read. Read it again on the Corpus page."
        return ""

    @property
    def can_resume(self) -> bool:
        """A run was stopped: in this launch, or in an earlier one that left a checkpoint."""
        return self.interrupted or (isinstance(self.forecast, Forecast) and self.forecast.resumable)

    def watch(self, is_watched: bool) -> None:
        """A forecast takes a trial run, so it is made only while the user can see it."""
        self._is_watched = is_watched
        self._update_forecast()

    def restore(self, settings: TrainingSettings, waiting: Trained | None) -> None:
        self.lane.start_over()
        self.losses, self.waiting = {}, waiting
        self.set_settings(settings)

    def set_settings(self, settings: TrainingSettings) -> None:
        self.settings, self.interrupted = settings, False
        self.changed.emit()

    def set_theta(self, theta: int) -> None:
        if theta != self.settings.theta:
            self.set_settings(replace(self.settings, theta=theta))

    def start(self, *, resume: bool = True) -> None:
        entries, settings = self._corpora.for_training, self.settings
        if self.obstacle or self.lane.current:
            return
        corpora = self._read_corpora()

        def run(monitor: Monitor) -> Vectors:
            return train(join_corpora(corpora, monitor), settings, resume=resume, monitor=monitor)

        if not (resume and self.interrupted):
            self.losses = {}
        self.interrupted, self.waiting = True, None
        if isinstance(self.forecast, Forecast):  # From here on, `interrupted` knows better.
            self.forecast = replace(self.forecast, resumable=False)
        name = f"trained on {', '.join(entry.name for entry in entries)}"
        self.lane.start_over()
        self.lane.submit("Starting to train", run, partial(self._finish, name), self._fail)

    def adopt(self) -> None:
        """Make the waiting vectors the base."""
        waiting, self.waiting = self.waiting, None
        if waiting:
            self._base.set(waiting.vectors, waiting.name)
            self.changed.emit()

    def _read_corpora(self) -> list[Corpus]:
        return [entry.corpus for entry in self._corpora.for_training if entry.corpus]

    def _update_forecast(self) -> None:
        asked = None if self.obstacle else (self._read_corpora(), self.settings)
        may_run = self._is_watched and not self.lane.current
        if asked != self._asked or (self._forecasting.current and not may_run):
            self._forecasting.cancel()
            self._asked, self.forecast = None, None
            if asked and may_run:
                self._asked = asked
                self._forecasting.stream("Estimating", partial(_forecast, *asked), self._foresee)

    def _foresee(self, found: Forecast | str) -> None:
        self.forecast = found
        self.changed.emit()

    def _record(self, progress: Progress) -> None:
        if progress.loss is not None and progress.total:
            share = round(_LOSS_POINTS * progress.done / progress.total) / _LOSS_POINTS
            self.losses[share] = progress.loss

    def _finish(self, name: str, vectors: Vectors) -> None:
        self.interrupted, self.waiting = False, Trained(vectors, name)
        if self._words.unexported:
            self.held_back.emit()
        else:
            self.adopt()

    def _fail(self, _: Exception) -> None:
        self.interrupted = False


def _forecast(
    corpora: list[Corpus], settings: TrainingSettings, monitor: Monitor
) -> Iterator[Forecast | str]:
    try:
        yield from forecast(join_corpora(corpora, monitor), settings, monitor)
    except RareVecError as error:
        monitor.check()
        yield str(error)
