"""What is worked out only for the selected word: its nearest words, and its tuning replayed."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from rarevec import Inference, InferenceSettings, Method, Monitor, Status
from rarevec.inference.neighbours import nearest_in_base
from rarevec.inference.paper import Replay
from rarevec.project.inspection import (
    Opinion,
    can_replay,
    is_adapted,
    is_fitted,
    opinions,
    replay,
    similarity,
)
from rarevec.project.word_list import WordResult
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.nearby import Nearby, nearest_of
from rarevec_gui.state.words import Words

_SLOWEST_MOVE_MS = 400
_FASTEST_MOVE_MS = 30
_WHOLE_REPLAY_MS = 10_000


class Playback(QObject):
    """Where the user stands in the replay of a fine-tuning."""

    loaded = Signal()
    moved = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.replay: Replay | None = None
        self.state = 0
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)

    @property
    def last(self) -> int:
        return self.replay.last if self.replay else 0

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def load(self, replay: Replay | None) -> None:
        self._timer.stop()
        self.replay, self.state = replay, 0
        self.loaded.emit()
        self.moved.emit()

    def go_to(self, state: int) -> None:
        self._timer.stop()
        self.state = max(0, min(state, self.last))
        self.moved.emit()

    def pause(self) -> None:
        if self.playing:
            self.toggle_play()

    def step(self, moves: int) -> None:
        self.go_to(self.state + moves)

    def next_epoch(self) -> None:
        if self.replay:
            self.go_to(self.replay.epoch_end_after(self.state))

    def previous_epoch(self) -> None:
        if self.replay:
            self.go_to(self.replay.epoch_end_before(self.state))

    def toggle_play(self) -> None:
        if self.playing or not self.last:
            self._timer.stop()
        else:
            self.state %= self.last
            pace = _WHOLE_REPLAY_MS // self.last
            self._timer.start(max(_FASTEST_MOVE_MS, min(pace, _SLOWEST_MOVE_MS)))
        self.moved.emit()

    def _tick(self) -> None:
        self.state += 1
        if self.state == self.last:
            self._timer.stop()
        self.moved.emit()


class Inspection(QObject):
    changed = Signal()
    nearest_changed = Signal()
    trial_changed = Signal()

    def __init__(self, jobs: Jobs, words: Words, nearby: Nearby) -> None:
        super().__init__(jobs)
        self.nearby = nearby
        self._project = words.project
        self._words = words
        self._finding = jobs.new_lane(quiet=True)
        self._replaying = jobs.new_lane(quiet=True)
        self.result: WordResult | None = None
        self._settings = self._project.recipe.settings
        self.nearest: list[str] = []
        self.nearest_in_base: list[str] = []
        """Those that a shifted word had before."""
        self.trial: InferenceSettings | None = None
        """Another n, K or Δ to replay with, which changes no result until it is adopted."""
        self.playback = Playback(self)
        words.selection_changed.connect(self._follow_selection)
        nearby.outdated.connect(self._find_nearest)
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
        return bool(self.result and is_fitted(self.result))

    @property
    def is_adapted(self) -> bool:
        return bool(self.result and is_adapted(self.result, self._project.recipe))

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
        self.result = result
        self._set_nearest(([], []))
        self.changed.emit()
        self._replay()
        self._find_nearest()

    def _find_nearest(self) -> None:
        self._finding.cancel()
        if (inference := self.inference) and (base := self._project.recipe.base.vectors):
            finding = self.nearby.finding()

            def work(monitor: Monitor) -> tuple[list[str], list[str]]:
                shifted = [inference] if inference.status == Status.SHIFTED else []
                before = nearest_in_base(shifted, base, monitor).get(inference.word, [])
                return nearest_of([inference], finding, monitor)[inference.word], before

            self._finding.submit("Finding neighbours", work, self._set_nearest)

    def _replay(self) -> None:
        self._replaying.cancel()
        result, trial, base = self.result, self.trial, self._project.recipe.base.vectors
        if not (result and can_replay(result)):
            self.playback.load(None)
            return

        self.playback.pause()
        self._replaying.submit(
            "Replaying", lambda _: replay(result, trial, base), self.playback.load
        )

    def _set_nearest(self, found: tuple[list[str], list[str]]) -> None:
        self.nearest, self.nearest_in_base = found
        self.nearest_changed.emit()


def _with_tuning(settings: InferenceSettings, of: InferenceSettings) -> InferenceSettings:
    return replace(settings, related_words=of.related_words, epochs=of.epochs, step=of.step)


class Neighbours(QObject):
    """Other methods may have to study the base first, so it works only while it is watched."""

    changed = Signal()

    def __init__(self, jobs: Jobs, words: Words, inspection: Inspection) -> None:
        super().__init__(words)
        self._words = words
        self._inspection = inspection
        self._is_watched = False
        self.lane = jobs.new_lane(quiet=True)
        self._limits = inspection.nearby.limits
        self.with_new_words = False
        self.opinions: list[Opinion] = []
        """The vector in use comes first."""
        inspection.changed.connect(self._compare)
        inspection.nearby.outdated.connect(self._follow_list)

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        self._compare()

    def include_new_words(self, included: bool) -> None:
        self.with_new_words = included
        self._compare()

    def _follow_list(self) -> None:
        has_other_limits = self._limits != self._inspection.nearby.limits
        if has_other_limits or (self.with_new_words and not self._words.lane.current):
            self._compare()

    def _compare(self) -> None:
        self.lane.cancel()
        self.opinions, self._limits = [], self._inspection.nearby.limits
        if self._is_watched and (result := self._inspection.result):
            recipe = self._words.project.recipe
            finding = self._inspection.nearby.finding(self.with_new_words)

            def work(monitor: Monitor) -> Iterator[Opinion]:
                return opinions(result, recipe, finding(monitor), monitor)

            self.lane.stream("Comparing methods", work, self._receive)
        self.changed.emit()

    def _receive(self, opinion: Opinion) -> None:
        self.opinions.append(opinion)
        self.changed.emit()


class Similarity(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, words: Words) -> None:
        super().__init__(words)
        self._words = words
        self._lane = jobs.new_lane(quiet=True)
        self._pair = ("", "")
        self.cosine: float | None = None
        self.lacking = ""
        """The one of the two words that has no vector."""
        for signal in (words.updated, words.listed):
            signal.connect(self._measure)

    def compare(self, first: str, second: str) -> None:
        self._pair = (" ".join(first.split()), " ".join(second.split()))
        self._measure()

    def _measure(self) -> None:
        self._lane.cancel()
        if (base := self._words.project.recipe.base.vectors) is not None and all(self._pair):
            entries = filter(None, map(self._words.entries.get, self._pair))
            inferences = [entry.inference for entry in entries if entry.inference]
            work = partial(similarity, base, inferences, self._pair)
            self._lane.submit("Comparing two words", lambda _: work(), self._receive)
        else:
            self._receive((None, ""))

    def _receive(self, answer: tuple[float | None, str]) -> None:
        self.cosine, self.lacking = answer
        self.changed.emit()
