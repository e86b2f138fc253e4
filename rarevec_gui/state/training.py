"""The settings of training, and the run whose result becomes the base."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Monitor, Progress, TrainingSettings, Vectors, train
from rarevec_gui.state.base import Base
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.jobs import Jobs
from rarevec_gui.state.words import Words

PRESETS = {"Everyday": TrainingSettings(), "As in the paper": TrainingSettings.paper()}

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
        self.waiting: tuple[Vectors, str] | None = None
        """Trained vectors that have yet to become the base, and their name."""
        self.lane = jobs.new_lane()
        self.settings = TrainingSettings()
        self.losses: dict[float, float] = {}
        """The loss by the share of the run that was done, thinned out for plotting."""
        self.interrupted = False
        """The last run with these settings did not reach its end, so it may be resumed."""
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

    def set_settings(self, settings: TrainingSettings) -> None:
        self.settings, self.interrupted = settings, False
        self.changed.emit()

    def start(self, *, resume: bool = True) -> None:
        entries, settings = self._corpora.for_training, self.settings
        if self.obstacle or self.lane.current:
            return
        already_read = entries[0].corpus if len(entries) == 1 else None
        text, options = already_read or [entry.path for entry in entries], self._corpora.options

        def run(monitor: Monitor) -> Vectors:
            return train(text, settings, options=options, resume=resume, monitor=monitor)

        if not (resume and self.interrupted):
            self.losses = {}
        self.interrupted, self.waiting = True, None
        name = f"trained on {', '.join(entry.name for entry in entries)}"
        self.lane.start_over()
        self.lane.submit("Starting to train", run, partial(self._finish, name), self._fail)

    def adopt(self) -> None:
        """Make the waiting vectors the base."""
        waiting, self.waiting = self.waiting, None
        if waiting:
            self._base.set(*waiting)
            self.changed.emit()

    def _record(self, progress: Progress) -> None:
        if progress.loss is not None and progress.total:
            share = round(_LOSS_POINTS * progress.done / progress.total) / _LOSS_POINTS
            self.losses[share] = progress.loss

    def _finish(self, name: str, vectors: Vectors) -> None:
        self.interrupted, self.waiting = False, (vectors, name)
        if self._words.unexported:
            self.held_back.emit()
        else:
            self.adopt()

    def _fail(self, _: Exception) -> None:
        self.interrupted = False
