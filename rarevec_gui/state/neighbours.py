"""The selected word's neighbours under each method, and the similarity of any two words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from rarevec import Edits, Inference, Method, Monitor, RareVecError, Status, Vectors, overlay
from rarevec.inference.neighbours import Neighbourhood, infer_otherwise, neighbourhood
from rarevec_gui.jobs import Jobs
from rarevec_gui.state.inspection import Inspection
from rarevec_gui.state.recipe import Recipe
from rarevec_gui.state.words import Words
from rarevec_gui.wording import name_of

NEIGHBOURS = 20


@dataclass(frozen=True)
class Opinion:
    """Where one method puts the word."""

    title: str
    found: Neighbourhood | None
    note: str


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
        inspection = self._inspection
        recipe = inspection.recipe or self._words.setup.recipe
        if self._is_watched and inspection.inference and recipe:
            others = self._words.inferences if self.with_new_words else []
            shown = (inspection.inference, inspection.method, inspection.edits)
            self.lane.stream(
                "Comparing methods", partial(_opinions, *shown, recipe, others), self._receive
            )
        self.changed.emit()

    def _receive(self, opinion: Opinion) -> None:
        self.opinions.append(opinion)
        self.changed.emit()


def _opinions(
    inference: Inference,
    in_use: Method | None,
    edits: Edits,
    recipe: Recipe,
    others: list[Inference],
    monitor: Monitor,
) -> Iterator[Opinion]:
    def opinion(title: str, of: Inference) -> Opinion:
        found = neighbourhood(of, recipe.base, NEIGHBOURS, others)
        return Opinion(title, found, of.summary if found else "It finds no evidence.")

    if inference.status == Status.KNOWN:
        yield opinion("The base (in use)", inference)
        return
    yield opinion(f"{name_of(in_use)} (in use)" if in_use else "In use", inference)
    if (own := recipe.base.get(inference.word)) is not None:
        yield opinion("The base", replace(inference, vector=own, summary="Before refining."))
    for method in reversed(Method):
        if method != in_use:
            try:
                inferrer, usable = recipe.inferrer(monitor), recipe.applicable(edits)
                other = infer_otherwise(inferrer, inference, method, usable, monitor)
                yield opinion(name_of(method), other)
            except RareVecError as error:
                monitor.check()  # Being cancelled is no fault to show.
                yield Opinion(name_of(method), None, str(error))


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
        if (recipe := self._words.setup.recipe) and all(self._pair):
            entries = filter(None, map(self._words.entries.get, self._pair))
            inferences = [entry.inference for entry in entries if entry.inference]
            work = partial(_similarity, recipe.base, inferences, self._pair)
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
