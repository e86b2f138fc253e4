"""What is worked out only for the selected word: its nearest words, and its tuning replayed."""

from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from rarevec import Evidence, Inference, InferenceSettings, Method, Monitor
from rarevec.inference.neighbours import Neighbourhood, neighbourhood
from rarevec.inference.paper import tune_related
from rarevec.inference.replay import Replay
from rarevec.project.recipe import applicable
from rarevec.project.word_list import WordResult
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.playback import Playback
from rarevec_gui.state.words import Words

_NEAREST = 10


class Inspection(QObject):
    changed = Signal()
    nearest_changed = Signal()
    trial_changed = Signal()

    def __init__(self, jobs: Jobs, words: Words) -> None:
        super().__init__(jobs)
        self._project = words.project
        self._words = words
        self._finding = jobs.new_lane(quiet=True)
        self._replaying = jobs.new_lane(quiet=True)
        self.result: WordResult | None = None
        self._settings = self._project.recipe.settings
        self.nearest: list[str] = []
        self.trial: InferenceSettings | None = None
        """Another n, K or Δ to replay with, which changes no result until it is adopted."""
        self.playback = Playback(self)
        words.selection_changed.connect(self._follow_selection)
        self._project.changed.connect(self._end_trial)

    @property
    def inference(self) -> Inference | None:
        return self.result.inference if self.result else None

    @property
    def method(self) -> Method | None:
        """The one that made the result. A project of release 0.1 may not say."""
        settings = self.result and self.result.provenance.settings
        return settings.method if settings else None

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
        return self.trial or self._own_settings

    @property
    def _own_settings(self) -> InferenceSettings:
        return (self.result and self.result.provenance.settings) or self._project.recipe.settings

    def try_tuning(self, settings: InferenceSettings | None) -> None:
        own = self._own_settings
        self.trial = settings if settings and _with_tuning(own, settings) != own else None
        self._replay()
        self.trial_changed.emit()

    def adopt_trial(self) -> None:
        settings = _with_tuning(self._project.recipe.settings, self.tuning_settings)
        self._project.change_recipe(settings=settings)

    def _end_trial(self) -> None:
        before, self._settings = self._settings, self._project.recipe.settings
        if self.trial and before != self._settings:
            self.try_tuning(None)

    def _follow_selection(self) -> None:
        entry = self._words.selected
        if (result := entry.result if entry else None) is self.result:
            return
        self.result, inference = result, result and result.inference
        self._set_nearest(None)
        self.changed.emit()
        self._replay()
        self._finding.cancel()
        if inference and (base := self._project.recipe.base.vectors):
            self._finding.submit(
                "Finding neighbours",
                lambda _: neighbourhood(inference, base, _NEAREST),
                self._set_nearest,
            )

    def _replay(self) -> None:
        self._replaying.cancel()
        result, trial, base = self.result, self.trial, self._project.recipe.base.vectors
        if not (result and result.inference.fine_tuning):
            self.playback.load(None)
            return

        def work(_: Monitor) -> Replay | None:
            inference, edits, tuning = result.inference, result.edits, result.inference.fine_tuning
            if trial and base is not None:
                added = applicable(edits, base).added_words
                candidates = [word for word in added if word not in edits.excluded_words]
                candidates += (related.word for related in inference.related)
                tuning = tune_related(candidates, base, trial)
            return Replay(tuning) if tuning else None

        self.playback.pause()
        self._replaying.submit("Replaying", work, self.playback.load)

    def _set_nearest(self, found: Neighbourhood | None) -> None:
        self.nearest = [word for word, _ in found.nearest] if found else []
        self.nearest_changed.emit()


def _with_tuning(settings: InferenceSettings, of: InferenceSettings) -> InferenceSettings:
    return replace(settings, related_words=of.related_words, epochs=of.epochs, step=of.step)
