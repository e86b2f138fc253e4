"""The settings of training, and the run whose result becomes the base."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Corpus, Monitor, Progress, RareVecError, TrainingSettings, train
from rarevec.corpus.encoded import Frequencies, encode_corpus, join_corpora
from rarevec.project.refs import BaseRef
from rarevec.training.trainer import Forecast, forecast
from rarevec.warm_up import for_training
from rarevec_gui.state.corpora import Corpora
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.notices import Level, Notice, Notices, Remedy
from rarevec_gui.state.project import QtBase, QtProject

_LOSS_POINTS = 1000


class Training(QObject):
    changed = Signal()

    def __init__(
        self, project: QtProject, corpora: Corpora, base: QtBase, notices: Notices
    ) -> None:
        super().__init__(project)
        self._project = project
        self._corpora = corpora
        self._base = base
        self._notices = notices
        self.lane = project.new_lane()
        self.losses: dict[float, float] = {}
        """The loss by the share of the run that was done, thinned out for plotting."""
        self.interrupted = False
        """The last run with these settings did not reach its end, so it may be resumed."""
        self._is_watched = self._has_started = False
        self.frequencies = Derived[tuple[list[Corpus], bool], Frequencies | None](
            project,
            "Counting words",
            lambda: (
                None if self.obstacle else (self._read_corpora(), self.settings.paper_preprocessing)
            ),
            lambda key: partial(_frequencies, *key),
            may_run=lambda: self._is_watched,
        )
        """Of the words of the text for training."""
        counting = self.frequencies.lane
        self.forecast = Derived[tuple[list[Corpus], TrainingSettings], Forecast | str](
            project,
            "Estimating",
            lambda: None if self.obstacle else (self._read_corpora(), self.settings),
            lambda key: partial(_forecast, *key),
            # Counting joins the corpora, and the forecast then finds them in the cache.
            may_run=lambda: self._is_watched and not (self.lane.current or counting.current),
        )
        """What a run would cost, or why it would fail."""
        self.changed.connect(self._follow)
        counting.changed.connect(self.forecast.refresh)
        self.forecast.changed.connect(self.changed)
        self.lane.progressed.connect(self._record)
        self.lane.changed.connect(self.changed)
        corpora.changed.connect(self.changed)
        project.replaced.connect(self._forget_run)

    @property
    def settings(self) -> TrainingSettings:
        return self._project.setup.training

    @property
    def waiting(self) -> BaseRef | None:
        """Trained vectors that have yet to become the base."""
        return self._project.setup.waiting

    @property
    def obstacle(self) -> str:
        """What the user must do before training can start, if anything."""
        entries = self._corpora.for_training
        if not entries:
            return "Add a corpus and tick Train beside it, on the Texts page."
        if unread := [entry for entry in entries if entry.corpus is None]:
            if unread[0].is_reading:
                return f"Training can start once {unread[0].name} has been read."
            return f"{unread[0].name} has not been read. Read it again on the Texts page."
        return ""

    @property
    def can_resume(self) -> bool:
        """A run was stopped: in this launch, or in an earlier one that left a checkpoint."""
        found = None if self._has_started else self.forecast.value
        return self.interrupted or (isinstance(found, Forecast) and found.resumable)

    def watch(self, is_watched: bool) -> None:
        """A forecast takes a trial run, so it is made only while the user can see it."""
        self._is_watched = is_watched
        self._follow()

    def set_settings(self, settings: TrainingSettings) -> None:
        self.interrupted = self._has_started = False
        self._project.change(training=settings)

    def set_theta(self, theta: int) -> None:
        if theta != self.settings.theta:
            self.set_settings(replace(self.settings, theta=theta))

    def start(self, *, resume: bool = True) -> None:
        entries, settings = self._corpora.for_training, self.settings
        if self.obstacle or self.lane.current:
            return
        corpora, name = self._read_corpora(), ", ".join(entry.name for entry in entries)

        def run(monitor: Monitor) -> BaseRef:
            for_training(settings).prepare(monitor)
            vectors = train(
                join_corpora(corpora, monitor), settings, resume=resume, monitor=monitor
            )
            return BaseRef.trained(vectors, f"trained on {name}").checked(monitor)

        if not (resume and self.interrupted):
            self.losses = {}
        self.interrupted = self._has_started = True  # From here on, the forecast knows less.
        self.lane.start_over()
        self.lane.submit("Starting to train", run, self._finish, self._fail)

    def adopt(self) -> None:
        """Make the waiting vectors the base."""
        if waiting := self.waiting:
            self._notices.withdraw(self)
            self._base.use(waiting)
            self._project.change(waiting=None)

    def _forget_run(self) -> None:
        self.losses, self.interrupted, self._has_started = {}, False, False

    def _read_corpora(self) -> list[Corpus]:
        return [entry.corpus for entry in self._corpora.for_training if entry.corpus]

    def _follow(self) -> None:
        self.frequencies.refresh()
        self.forecast.refresh()

    def _record(self, progress: Progress) -> None:
        if progress.loss is not None and progress.total:
            share = round(_LOSS_POINTS * progress.done / progress.total) / _LOSS_POINTS
            self.losses[share] = progress.loss

    def _finish(self, trained: BaseRef) -> None:
        self.interrupted = False
        self._project.change(waiting=trained)
        if self._project.state.words.unexported:
            text = (
                "Training has finished. Making its vectors the base will clear the words that you "
                "have inferred, so export them first if you need them."
            )
            remedy = Remedy("Use as base", self.adopt)
            self._notices.post(Notice(Level.WARNING, text, remedy, topic=self))
        else:
            self.adopt()

    def _fail(self, _: Exception) -> None:
        self.interrupted = False


def _frequencies(corpora: list[Corpus], as_in_paper: bool, monitor: Monitor) -> Frequencies | None:
    try:
        corpus = join_corpora(corpora, monitor)
        if as_in_paper:
            corpus = encode_corpus(corpus.files, monitor, as_in_paper=True)
    except RareVecError:  # The forecast meets the same problem, and shows it.
        monitor.check()
        return None
    return Frequencies.of(corpus.counts) if corpus.tokens else None


def _forecast(
    corpora: list[Corpus], settings: TrainingSettings, monitor: Monitor
) -> Iterator[Forecast | str]:
    try:
        stages = forecast(join_corpora(corpora, monitor), settings, monitor)
        yield next(stages)
        for_training(settings).prepare(monitor)  # For the trial run.
        yield from stages
    except RareVecError as error:
        monitor.check()
        yield str(error)
