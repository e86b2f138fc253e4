"""The selected word's neighbours under each method, and the similarity of any two words."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Inference, Monitor, Vectors, overlay
from rarevec.project.opinions import Opinion, opinions
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.state.words import Words


class Neighbours(QObject):
    """Other methods may have to study the base first, so it works only while it is watched."""

    changed = Signal()

    def __init__(self, jobs: Jobs, words: Words, inspection: Inspection) -> None:
        super().__init__(words)
        self._words = words
        self._inspection = inspection
        self._is_watched = False
        self.lane = jobs.new_lane(quiet=True)
        self.with_new_words = False
        self.opinions: list[Opinion] = []
        """The vector in use comes first."""
        inspection.changed.connect(self._compare)
        for signal in (words.listed, words.lane.changed):
            signal.connect(self._follow_list)

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        self._compare()

    def include_new_words(self, included: bool) -> None:
        self.with_new_words = included
        self._compare()

    def _follow_list(self) -> None:
        if self.with_new_words and not self._words.lane.current:
            self._compare()

    def _compare(self) -> None:
        self.lane.cancel()
        self.opinions = []
        if self._is_watched and (result := self._inspection.result):
            others = self._words.entries.inferences if self.with_new_words else []
            work = partial(opinions, result, self._words.project.recipe, others)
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
            work = partial(_similarity, base, inferences, self._pair)
            self._lane.submit("Comparing two words", work, self._receive)
        else:
            self._receive((None, ""))

    def _receive(self, answer: tuple[float | None, str]) -> None:
        self.cosine, self.lacking = answer
        self.changed.emit()


def _similarity(
    base: Vectors, inferences: list[Inference], pair: tuple[str, str], _: Monitor
) -> tuple[float | None, str]:
    table = overlay(base, inferences)
    lacking = next((word for word in pair if word not in table), "")
    return None if lacking else table.similarity(*pair), lacking
