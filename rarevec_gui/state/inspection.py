"""What is worked out only for the selected word: its nearest words, and its tuning replayed."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import accumulate
from typing import TypeAlias

from PySide6.QtCore import QObject, QTimer, Signal

from rarevec import Inference, InferenceSettings, Method, Monitor, ReadHit
from rarevec.inference.neighbours import NeighbourLimits
from rarevec.inference.paper import Replay
from rarevec.project.inspection import Nearest, Opinion, find_nearest, opinions, similarity
from rarevec.project.story import tell_story
from rarevec.project.word_list import WordResult
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.nearby import Finding, Nearby
from rarevec_gui.state.words import Words

_SLOWEST_MOVE_MS = 400
_FASTEST_MOVE_MS = 30
_WHOLE_REPLAY_MS = 10_000

_NearestKey: TypeAlias = tuple[Inference, Finding, NeighbourLimits]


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

    def __init__(self, words: Words, nearby: Nearby) -> None:
        super().__init__(words)
        self.nearby, self._words = nearby, words
        self._project = project = words.project
        self.result: WordResult | None = None
        self._settings = project.recipe.settings
        self.trial: InferenceSettings | None = None
        """Another n, K or Δ to replay with, which changes no result until it is adopted."""
        self.playback = Playback(self)
        self._hits = Derived[tuple[Inference, str], tuple[str, tuple[ReadHit, ...]]](
            project,
            "Reading the passages",
            lambda: (self.inference, project.recipe.provenance.sources) if self.inference else None,
            lambda key: lambda monitor: (key[0].word, key[0].evidence.hits(monitor)),
            keeps_stale=True,
        )
        self._nearest, self.tuned_nearest = (
            Derived(project, "Finding neighbours", key, self._find_nearest, keeps_stale=True)
            for key in (lambda: self._among_others(self.inference), self._tuned_among_others)
        )
        self.story = Derived(
            project,
            "Replaying",
            lambda: (
                (self.result, self.tuning_settings) if self.result and project.has_base else None
            ),
            lambda key: partial(tell_story, key[0], project.recipe, self.trial),
            needs_watching=True,
            keeps_stale=True,
        )
        self.hits_changed = self._hits.changed
        self._nearest.changed.connect(self.nearest_changed)
        self.story.changed.connect(self._follow_story)
        words.selection_changed.connect(self._follow_selection)
        nearby.outdated.connect(self._nearest.refresh)
        nearby.outdated.connect(self.tuned_nearest.refresh)
        project.changed.connect(self._follow_settings)

    @property
    def inference(self) -> Inference | None:
        return self.result.inference if self.result else None

    @property
    def hits(self) -> tuple[ReadHit, ...] | None:
        """`None` while they are being read. After an edit, the word's earlier ones stay so long."""
        word, hits = self._hits.value or ("", None)
        return hits if self.inference and word == self.inference.word else None

    @property
    def nearest(self) -> Nearest:
        """They stay while other words change, but never stand for another result."""
        found = self._nearest.value
        return found[1] if found and found[0] is self.inference else Nearest()

    @property
    def method(self) -> Method | None:
        return self.result.provenance.method if self.result else None

    @property
    def is_adapted(self) -> bool:
        return bool(self.result and self.result.provenance.is_adapted)

    @property
    def tuning_settings(self) -> InferenceSettings:
        """Those of the replay."""
        return self.trial or self._settings

    def try_tuning(self, settings: InferenceSettings | None) -> None:
        own = self._settings
        self.trial = settings if settings and _with_tuning(own, settings) != own else None
        self.story.refresh()

    def adopt_trial(self) -> None:
        self._project.change_recipe(settings=_with_tuning(self._settings, self.tuning_settings))

    def _follow_settings(self) -> None:
        before, self._settings = self._settings, self._project.recipe.settings
        self._hits.refresh()
        self.try_tuning(self.trial if before == self._settings else None)

    def _follow_selection(self) -> None:
        entry = self._words.selected
        if (result := entry.result if entry else None) is not self.result:
            self.result = result
            for derived in (self._hits, self._nearest, self.story):
                derived.refresh()
            self.changed.emit()
            self.nearest_changed.emit()

    def _follow_story(self) -> None:
        self.tuned_nearest.refresh()
        self.playback.load(self.story.value.replay if self.story.value else None)

    def _tuned_among_others(self) -> _NearestKey | None:
        return self._among_others(self.story.value.tuned if self.story.value else None)

    def _among_others(self, inference: Inference | None) -> _NearestKey | None:
        if not (inference and self._project.has_base):
            return None
        return inference, self.nearby.finding(), self.nearby.limits

    def _find_nearest(self, key: _NearestKey) -> Callable[[Monitor], tuple[Inference, Nearest]]:
        (found, finding, limits), recipe = key, self._project.recipe
        return lambda job: (found, find_nearest(found, recipe, finding(job), limits, job))


def _with_tuning(settings: InferenceSettings, of: InferenceSettings) -> InferenceSettings:
    return replace(settings, related_words=of.related_words, epochs=of.epochs, step=of.step)


class Neighbours(Derived[object, list[Opinion]]):
    """The vector in use comes first. Other methods may study the base, so it must be watched."""

    def __init__(self, words: Words, inspection: Inspection) -> None:
        key, work = self._word_and_others, self._comparing
        super().__init__(words.project, "Comparing methods", key, work, needs_watching=True)
        self._words, self._inspection = words, inspection
        self.with_new_words = False
        inspection.changed.connect(self.refresh)
        inspection.nearby.outdated.connect(self.refresh)

    @property
    def opinions(self) -> list[Opinion]:
        return self.value or []

    def include_new_words(self, included: bool) -> None:
        self.with_new_words = included
        self.refresh()

    def _word_and_others(self) -> object:
        inference, nearby = self._inspection.inference, self._inspection.nearby
        others = self.with_new_words and nearby.version
        base = self._words.project.recipe.base.model
        return (inference, base, nearby.limits, others) if inference and base else None

    def _comparing(self, _: object) -> Callable[[Monitor], Iterator[list[Opinion]]]:
        result, recipe = self._inspection.result, self._words.project.recipe
        finding = self._inspection.nearby.finding(self.with_new_words)
        inflected = self._inspection.nearby.limits.with_inflections

        def compare(monitor: Monitor) -> Iterator[list[Opinion]]:
            assert result
            found = opinions(result, recipe, finding(monitor), monitor, with_inflections=inflected)
            return accumulate([opinion] for opinion in found)

        return compare


class Similarity(Derived[tuple[tuple[str, str], object], tuple[float | None, str]]):
    """The cosine of two words, or else the one of them that has no vector."""

    def __init__(self, words: Words) -> None:
        key, work = self._pair_and_vectors, self._measuring
        super().__init__(words.project, "Comparing two words", key, work, keeps_stale=True)
        self._words, self._pair = words, ("", "")
        for signal in (words.updated, words.listed):
            signal.connect(self.refresh)

    def compare(self, first: str, second: str) -> None:
        self._pair = (" ".join(first.split()), " ".join(second.split()))
        self.refresh()

    def _pair_and_vectors(self) -> tuple[tuple[str, str], object] | None:
        base, entries = self._words.project.recipe.base, self._words.entries
        results = [entry.inference for word in self._pair if (entry := entries.get(word))]
        return (self._pair, (base, results)) if base.model and all(self._pair) else None

    def _measuring(self, _: object) -> Callable[[Monitor], tuple[float | None, str]]:
        base, pair, entries = self._words.project.recipe.base, self._pair, self._words.entries
        results = [e.inference for word in pair if (e := entries.get(word)) and e.inference]
        return lambda monitor: similarity(base.load(monitor), results, pair)
