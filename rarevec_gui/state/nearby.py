"""The nearest words of the listed words, found only for those that are looked at."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import QObject, Signal

from rarevec import Inference, Monitor
from rarevec.inference.neighbours import NeighbourFinder, NeighbourLimits
from rarevec.monitor import Memo
from rarevec.project.state import ProjectState
from rarevec.project.usage import Usage
from rarevec_gui.state.missing import Missing
from rarevec_gui.state.words import Words

Finding: TypeAlias = Callable[[Monitor], NeighbourFinder]
"""Called in a job, it gives a finder for the project as it was when this was made."""


class Nearby(QObject):
    found = Signal()
    outdated = Signal()
    """The vectors or the limits have changed, so what was found may no longer hold."""

    def __init__(self, words: Words, missing: Missing) -> None:
        super().__init__(words)
        self._words, self._project, self._missing = words, words.project, missing
        self._lane = words.project.new_lane(quiet=True)
        self.version: object = None
        self._evidence: dict[bool, Finding] = {}
        self._nearest: dict[str, list[str]] = {}
        """They stay in view until newer ones arrive."""
        self._asked: dict[str, Inference | None] = {}
        self._wanted: dict[str, Inference | None] = {}
        words.project.replaced.connect(self._nearest.clear)
        changes = words.updated, words.listed, words.lane.changed, missing.usage_changed
        for signal in (*changes, words.project.changed):
            signal.connect(self._follow)

    @property
    def limits(self) -> NeighbourLimits:
        return self._project.setup.neighbours

    @property
    def usage(self) -> Usage:
        return self._missing.usage

    def set_limits(self, limits: NeighbourLimits) -> None:
        self._project.change(neighbours=limits)

    def of(self, word: str, inference: Inference | None) -> list[str]:
        """As far as they are known. The rest are sought, and then `found` is emitted."""
        if self._project.has_base and self._asked.get(word, self) is not inference:
            if not self._wanted:
                self._lane.jobs.when_idle(
                    [self._lane], partial(self._lane.jobs.posted.emit, self._seek)
                )
            self._asked[word] = self._wanted[word] = inference
        return self._nearest.get(word, []) if inference else []

    def finding(self, with_listed: bool | None = None) -> Finding:
        """By default, the listed words are among the neighbours only in a project that adapts."""
        if with_listed is None:
            with_listed = bool(self._project.recipe.adapted)
        if with_listed not in self._evidence:
            make = partial(_make_finder, self._project.state.snapshot(), self.usage, with_listed)
            memo = Memo()
            self._evidence[with_listed] = lambda m: memo.get(None, partial(make, m), m)
        return self._evidence[with_listed]

    def _follow(self) -> None:
        entries, base = self._words.entries, self._project.recipe.base.model
        # A batch changes the list ten times a second, so only its end counts.
        vectors = id(entries) if self._words.lane.current else entries.vectors_version
        recipe = self._project.recipe
        version = vectors, base, self.limits, self.usage, recipe.adapts, recipe.settings.language
        if version != self.version:
            self.version, self._evidence, self._asked = version, {}, {}
            self._lane.cancel()
            self.outdated.emit()

    def _seek(self) -> None:
        wanted, self._wanted = self._wanted, {}
        if self._project.has_base and wanted:
            finding, usage = self.finding(), self.usage

            def work(monitor: Monitor) -> dict[str, list[str]]:
                usage.count_phrases(wanted, monitor)
                return nearest_of(filter(None, wanted.values()), finding, monitor)

            self._lane.submit("Finding neighbours", work, self._receive)

    def _receive(self, nearest: dict[str, list[str]]) -> None:
        self._nearest.update(nearest)
        self.found.emit()


def nearest_of(
    results: Iterable[Inference], finding: Finding, monitor: Monitor
) -> dict[str, list[str]]:
    results = list(results)
    return finding(monitor).nearest_words(results, monitor) if results else {}


def _make_finder(
    state: ProjectState, usage: Usage, with_listed: bool, monitor: Monitor
) -> NeighbourFinder:
    others, base = state.inferences() if with_listed else (), state.recipe.base.load(monitor)
    limits, language = state.setup.neighbours, state.recipe.settings.language
    return NeighbourFinder(base, others, limits, usage.count_as_spelled, monitor, language)
