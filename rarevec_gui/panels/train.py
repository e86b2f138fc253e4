"""The Train page: presets and settings on the left, the text and the run on the right."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from rarevec import Progress, TrainingSettings
from rarevec.errors import counted
from rarevec.training.trainer import Forecast
from rarevec_gui.commands import Commands
from rarevec_gui.jobs import Job
from rarevec_gui.panels import fields
from rarevec_gui.panels.rare_words import RareWordsView
from rarevec_gui.plots.charts import LossPlot
from rarevec_gui.state.workspace import Workspace
from rarevec_gui.throttle import Throttle
from rarevec_gui.widgets.controls import Button, Disclosure, drop_down
from rarevec_gui.widgets.displays import Label, ProgressBar, described, redraw_on
from rarevec_gui.widgets.layouts import (
    OrPlaceholder,
    Watched,
    boxed,
    column,
    framed,
    row,
    side_by_side,
)
from rarevec_gui.widgets.settings_form import SettingsForm
from rarevec_gui.wording import amount_of_memory, describe_progress, duration

_REDRAW_MS = 300
PRESETS = {
    "Everyday": TrainingSettings(),
    "Quick trial": TrainingSettings(dim=50, window=5, epochs=1),
    "As in the paper": TrainingSettings.paper(),
}
_PRESET_HELP = {
    "Everyday": "Good vectors for most texts, with more passes over a small one.",
    "Quick trial": "One pass and short vectors, to see that all works before a long run.",
    "As in the paper": "The settings and preprocessing of Sergienya and Schütze (2015).",
}
_UNKNOWN = "…"


class TrainPanel(Watched):
    def __init__(self, workspace: Workspace, commands: Commands, go_on: Callable[[], None]) -> None:
        super().__init__()
        self._workspace = workspace
        self._training = training = workspace.training
        self.start = Button("Train", commands.train, primary=True)
        self.afresh = Button(
            "Start afresh", lambda: commands.train(resume=False), "Ignore any unfinished run"
        )
        self.pause = Button("Pause", self._toggle_pause)
        self.cancel = Button("Cancel", training.lane.cancel, "Stop, keeping a checkpoint")
        self._settings = self._build_settings()
        self._headline = Label(role="section", wrap=True)
        self._figures = Label(role="muted", wrap=True)
        self._bar = ProgressBar()
        self.plot = LossPlot()
        self.rare_words = RareWordsView(training)
        self._next_steps = boxed(
            row(Button("Export…", commands.export), Button("Next: vectors", go_on, primary=True))
        )
        self.adopt = Button("Use as base", training.adopt, primary=True)
        plots = column(self.plot, self.rare_words, grow={self.plot: 1, self.rare_words: 1})
        texts = column(self._headline, self._figures, gap=4)
        status = row(texts, self.adopt, self._next_steps, grow=texts)
        run = column(status, self._bar, plots, grow=plots)
        self._run = OrPlaceholder(run)
        buttons = (self.afresh, self.cancel, self.pause, self.start)
        self.estimate = Estimate()
        body = side_by_side(self._settings, column(self.estimate, self._run, grow=self._run), 33)
        self.setLayout(column(row(Label("Train", "title"), None, *buttons), body, grow=body))
        self.watched.connect(training.watch)
        # Every redraw takes time from the cores that are training.
        training.lane.progressed.connect(Throttle(self, _REDRAW_MS, self._refresh).request)
        redraw_on(self._refresh, training.changed)

    def _build_settings(self) -> QWidget:
        self.preset = drop_down("Preset", PRESETS, [_PRESET_HELP[name] for name in PRESETS])
        self.preset.setPlaceholderText("Custom")
        self.preset.textActivated.connect(lambda name: self._training.set_settings(PRESETS[name]))
        self.basic = SettingsForm(fields.TRAINING, self._training.set_settings)
        self.advanced = SettingsForm(fields.ADVANCED_TRAINING, self._training.set_settings)
        area = QScrollArea(widgetResizable=True)
        area.setFrameShape(QFrame.Shape.NoFrame)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        preset, disclosure = row(Label("Preset"), self.preset), row(Disclosure(self.advanced), None)
        area.setWidget(boxed(column(preset, self.basic, disclosure, self.advanced, None)))
        return area

    def _toggle_pause(self) -> None:
        if job := self._training.lane.current:
            job.set_paused(not job.paused)

    def _refresh(self) -> None:
        training, job = self._training, self._training.lane.current
        for form in (self.basic, self.advanced):
            form.show_settings(training.settings)
        presets = list(PRESETS.values())
        place = presets.index(training.settings) if training.settings in presets else -1
        self.preset.setCurrentIndex(place)
        self._settings.setEnabled(job is None)
        for widget in (self.pause, self.cancel, self._bar):
            widget.setVisible(job is not None)
            widget.setEnabled(job is not None and not job.cancelled)
        self.start.setVisible(job is None)
        self.afresh.setVisible(job is None and training.can_resume)
        for button in (self.start, self.afresh):
            button.setEnabled(not training.obstacle)
        self.start.setText("Resume training" if training.can_resume else "Train")
        self._next_steps.hide()
        self.adopt.setVisible(training.waiting is not None)
        self.estimate.setVisible(not (job or training.obstacle))
        self.estimate.show_forecast(training.forecast.value)
        self.plot.show_losses(training.losses)
        self.plot.setVisible(bool(job or training.losses))
        self.rare_words.setVisible(not training.obstacle)
        if job:
            self._show_running(job)
        else:
            self._show_idle()

    def _show_running(self, job: Job) -> None:
        self.pause.setText("Resume" if job.paused else "Pause")
        self._bar.show_progress(job.progress)
        doing = describe_progress(job.progress) + (" (paused)" if job.paused else "")
        self._show("Stopping…" if job.cancelled else doing, _figures(job.progress))

    def _show_idle(self) -> None:
        training, base = self._training, self._workspace.project.recipe.base
        if training.interrupted:
            self._show("Stopped", "Resume goes on from the last checkpoint, if there is one.")
        elif training.can_resume:
            advice = "It had the same text and settings. Resume it, or start afresh."
            self._show("An earlier run was not finished", advice)
        elif training.waiting:
            self._show("Finished", "Using these vectors as the base clears your inferred words.")
        elif base.model is not None and base.is_trained:
            size = f"{counted(len(base.model), 'word')} in {base.model.dim} dimensions"
            self._show("Finished", f"The base is now {size}, {base.name}.")
            self._next_steps.show()
        elif training.obstacle:
            self._run.show_advice("Nothing to train on yet", training.obstacle)
        else:
            names = ", ".join(entry.name for entry in self._workspace.corpora.for_training)
            self._show(
                f"Ready to train on {names}",
                "Press Train. The vectors become the base that new words are added to.",
            )

    def _show(self, headline: str, figures: str) -> None:
        self._headline.setText(headline)
        self._figures.setText(figures)
        self._run.show_content()


def _figures(progress: Progress) -> str:
    figures = []
    if progress.unit == "tokens" and progress.rate:
        figures.append(f"{round(progress.rate, -2):,.0f} tokens/s")
    if progress.seconds_left:
        figures.append(f"{duration(progress.seconds_left)} left")
    if progress.loss is not None:
        figures.append(f"loss {progress.loss:.3f}")
    return "  ·  ".join(figures)


class Estimate(QWidget):
    """What training with the present settings would cost, or why it would fail."""

    def __init__(self) -> None:
        super().__init__()
        self.words, self.passes, self.memory, self.time = (Label(role="title") for _ in range(4))
        self.problem = Label(role="caution", wrap=True)
        tiles = (
            _tile("Words", self.words, "How many words will get a vector."),
            _tile("Passes", self.passes, "How many times training will read the text."),
            _tile("Estimated memory", self.memory, "Beyond what RareVec is using now."),
            _tile("Estimated time", self.time, "From a brief trial on this computer."),
        )
        self._tiles = boxed(row(*tiles))
        self.setLayout(column(self._tiles, self.problem))

    def show_forecast(self, forecast: Forecast | str | None) -> None:
        self.problem.setVisible(isinstance(forecast, str))
        self._tiles.setVisible(not isinstance(forecast, str))
        if isinstance(forecast, Forecast):
            self.words.setText(f"{forecast.words:,}")
            self.passes.setText(f"{forecast.epochs:,}")
            self.memory.setText(amount_of_memory(forecast.memory))
            self.time.setText(_UNKNOWN if forecast.seconds is None else duration(forecast.seconds))
        else:
            self.problem.setText(forecast or "")
            for label in (self.words, self.passes, self.memory, self.time):
                label.setText(_UNKNOWN)


def _tile(name: str, value: Label, tip: str) -> QFrame:
    layout = column(Label(name, "muted"), value, gap=2, margins=(12, 8, 12, 8))
    return described(framed("tile", layout), tip=tip)
