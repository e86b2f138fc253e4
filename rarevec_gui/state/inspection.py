"""What is worked out only for the selected word: its nearest words, and its tuning replayed."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from rarevec import Edits, Evidence, Inference, InferenceSettings, Method, Monitor
from rarevec.inference.neighbours import Neighbourhood, neighbourhood
from rarevec.inference.paper import tune_related
from rarevec.inference.replay import Replay
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.base import Base
from rarevec_gui.state.playback import Playback
from rarevec_gui.state.recipe import Recipe
from rarevec_gui.state.words import Words

_NEAREST = 10


class Inspection(QObject):
    changed = Signal()
    nearest_changed = Signal()
    trial_changed = Signal()

    def __init__(self, jobs: Jobs, base: Base, words: Words) -> None:
        super().__init__(jobs)
        self._base = base
        self._words = words
        self._finding = jobs.new_lane(quiet=True)
        self._replaying = jobs.new_lane(quiet=True)
        self.inference: Inference | None = None
        self.recipe: Recipe | None = None
        """What `inference` was made with. It is unknown if a project held it out of date."""
        self.edits = Edits()
        self.nearest: list[str] = []
        self.trial: InferenceSettings | None = None
        """Another n, K or Δ to replay with, which changes no result until it is adopted."""
        self.playback = Playback(self)
        words.selection_changed.connect(self._follow_selection)
        words.setup.settings_changed.connect(self._end_trial)

    @property
    def method(self) -> Method | None:
        return self.recipe.settings.method if self.recipe else None

    @property
    def is_fitted(self) -> bool:
        """The vector is not the paper's, so the related words and their tuning did not make it."""
        if self.method or not self.inference:
            return bool(self.method and not self.method.is_papers)
        kinds = {share.evidence for share in self.inference.shares}
        return bool(self.inference.confidence or kinds - {Evidence.TITLES, Evidence.BASE})

    @property
    def tuning_settings(self) -> InferenceSettings:
        """Those of the replay."""
        return self.trial or (self.recipe or self._words.setup).settings

    def try_tuning(self, settings: InferenceSettings | None) -> None:
        own = (self.recipe or self._words.setup).settings
        self.trial = settings if settings and _with_tuning(own, settings) != own else None
        self._replay()
        self.trial_changed.emit()

    def adopt_trial(self) -> None:
        setup = self._words.setup
        setup.set_settings(_with_tuning(setup.settings, self.tuning_settings))

    def _end_trial(self) -> None:
        if self.trial:
            self.try_tuning(None)

    def _follow_selection(self) -> None:
        entry = self._words.selected
        inference = entry.inference if entry else None
        if inference is self.inference:
            return
        self.inference = inference
        self.recipe, self.edits = (entry.recipe, entry.applied_edits) if entry else (None, Edits())
        self._set_nearest(None)
        self.changed.emit()
        self._replay()
        self._finding.cancel()
        if inference and (base := self._base.vectors):
            self._finding.submit(
                "Finding neighbours",
                lambda _: neighbourhood(inference, base, _NEAREST),
                self._set_nearest,
            )

    def _replay(self) -> None:
        self._replaying.cancel()
        inference, trial, recipe = self.inference, self.trial, self._words.setup.recipe
        if not (inference and inference.fine_tuning):
            self.playback.load(None)
            return
        edits = self.edits

        def work(_: Monitor) -> Replay | None:
            tuning = inference.fine_tuning
            if trial and recipe:
                added = recipe.applicable(edits).added_words
                candidates = [*added, *(related.word for related in inference.related)]
                tuning = tune_related(candidates, recipe.base, trial)
            return Replay(tuning) if tuning else None

        self.playback.pause()
        self._replaying.submit("Replaying", work, self.playback.load)

    def _set_nearest(self, found: Neighbourhood | None) -> None:
        self.nearest = [word for word, _ in found.nearest] if found else []
        self.nearest_changed.emit()


def _with_tuning(settings: InferenceSettings, of: InferenceSettings) -> InferenceSettings:
    return replace(settings, related_words=of.related_words, epochs=of.epochs, step=of.step)
