"""Searching the corpora: the question, the work that must come before it, and its hits."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from rarevec import FoundPassage, Monitor, SearchResult
from rarevec.project import retrieval
from rarevec.retrieval.results import USUAL_HITS
from rarevec_gui.jobs import Call, Job, Lane
from rarevec_gui.state.derived import Derived
from rarevec_gui.state.project import QtBase
from rarevec_gui.state.training import Training
from rarevec_gui.state.words import Words

_MORE_HITS = 20


@dataclass(frozen=True)
class Question:
    text: str
    like: FoundPassage | None = None
    """More like this is wanted, in place of the hits of `text`."""
    limit: int = USUAL_HITS
    earlier: "Question | None" = field(default=None, compare=False)
    """Among whose hits `like` was."""
    language: str | None = None
    """The code that the user named. Without one, the words tell it."""


class Answer(NamedTuple):
    question: Question
    result: SearchResult
    texts: str
    """The fingerprint of the corpora that were searched."""


class QtSearch(QObject):
    """Looking at it prepares an adapted corpus. Only a question makes it train or adapt."""

    changed = Signal()

    def __init__(
        self,
        words: Words,
        base: QtBase,
        training: Training,
        reading: list[Lane],
        needs_base: Callable[[], bool],
    ) -> None:
        """While a lane of `reading` has a job, the corpora or their words are about to change."""
        super().__init__(words)
        self._words, self._project = words, (project := words.project)
        self._base, self._training, self._needs_base = base, training, needs_base
        self._lanes = [*reading, words.lane, words.editing]
        self.question: Question | None = None
        self.language: str | None = None
        """That of the questions, if the user has named it."""
        self._is_watched = False
        self._texts = ""
        self._tried: list[Call] = []
        self._last_awaited: Job | None = None
        self._prepared = Derived[object, bool](
            project,
            "Preparing the search",
            self._key,
            self._prepare,
            may_run=lambda: self._may_go_on and not self._next_step,
            quiet=False,
        )
        self._found = Derived[tuple[object, Question], Answer](
            project,
            "Searching",
            lambda: (key, self.question) if self.question and (key := self._key()) else None,
            self._search,
            may_run=lambda: self._may_go_on and self._prepared.value and not self._next_step,
            keeps_stale=True,
        )
        project.replaced.connect(self._forget)
        words.lane.jobs.started_over.connect(self._make_way)
        for signal in (project.changed, words.listed, words.updated, base.loading_changed):
            signal.connect(self._follow)
        for lane in (*self._lanes, training.lane, self._prepared.lane, self._found.lane):
            lane.changed.connect(self._follow)
            lane.progressed.connect(self.changed)

    @property
    def answer(self) -> Answer | None:
        """The last ones stay until the next arrive, unless they are of other corpora."""
        found = self._found.value
        return found if found and found.texts == self._texts else None

    @property
    def preparing(self) -> Job | None:
        """The job that a question has to wait for."""
        return self._awaited or self._prepared.lane.current

    @property
    def is_stopped(self) -> bool:
        """The work for the question was cancelled, or it failed."""
        is_busy = self.preparing or self._found.lane.current or self._base.is_loading
        return self._is_watched and self._found.is_stale and not is_busy

    @property
    def is_ready(self) -> bool:
        return bool(self._prepared.value)

    @property
    def languages(self) -> dict[str, str]:
        """The codes of those that a question may be in, by their names."""
        return retrieval.query_languages(self._project.state)

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        self.go_on()

    def ask(self, text: str) -> None:
        self._put(Question(text, language=self.language) if text.strip() else None)

    def use_language(self, code: str | None) -> None:
        """The question is asked again in it."""
        self.language = code
        self.ask(self.question.text if self.question else "")

    def ask_for_like(self, hit: FoundPassage) -> None:
        if found := self.answer:
            self._put(Question(found.question.text, hit, earlier=found.question))

    def ask_for_more(self) -> None:
        if found := self.answer:
            self._put(replace(found.question, limit=found.question.limit + _MORE_HITS))

    def go_back(self) -> None:
        if self.question and self.question.earlier:
            self._put(self.question.earlier)

    def cancel(self) -> None:
        if job := self.preparing:
            job.lane.cancel()

    def go_on(self) -> None:
        """Take up again whatever was cancelled or has failed."""
        self._tried, self._last_awaited = [], None
        self._follow()
        for derived in (self._prepared, self._found):
            if not (job := derived.lane.current) or job.cancelled:
                derived.try_again()

    @property
    def _awaited(self) -> Job | None:
        lanes = [*self._lanes, self._training.lane] if self._needs_base() else self._lanes
        return next((lane.current for lane in lanes if lane.current), None)

    @property
    def _may_go_on(self) -> bool:
        is_cancelled = self._last_awaited and self._last_awaited.cancelled
        return self._is_watched and not (self._awaited or is_cancelled or self._base.is_loading)

    @property
    def _next_step(self) -> Call | None:
        """What `rarevec search` does to a corpus first. Each is tried once for a question.

        None sends words to an online source, or replaces results that the user was asked about.
        """
        state, step = self._project.state, None
        if self._needs_base():
            step = None if self._training.waiting else self._train
        elif self._words.can_adapt and not (state.recipe.services or state.is_from_earlier_starter):
            step = self._words.infer_pending
        return None if step in self._tried else step

    def _train(self) -> None:
        self._training.start()

    def _put(self, question: Question | None) -> None:
        self.question = question
        self.go_on()

    def _forget(self) -> None:
        self.question = self.language = None

    def _make_way(self, lane: Lane) -> None:
        """The job was not cancelled by the user, so the work goes on after it."""
        if self._last_awaited and self._last_awaited.lane is lane:
            self._last_awaited = None

    def _follow(self) -> None:
        if self._texts != (texts := self._project.recipe.text_fingerprint):
            self._texts, self._tried = texts, []  # The passages have other numbers now.
            self.question = self.question and Question(self.question.text, language=self.language)
        if self.language and self.language not in self.languages.values():
            self.language = None
            self.question = self.question and Question(self.question.text)
        if (job := self._awaited) and not job.cancelled:
            self._last_awaited = job
        if self._may_go_on and self.question and self._key() and (step := self._next_step):
            self._tried.append(step)
            step()
        self._prepared.refresh()
        self._found.refresh()
        self.changed.emit()

    def _key(self) -> object:
        can_search = self._project.has_base and self._project.recipe.texts
        return retrieval.search_key(self._project.state) if can_search else None

    def _prepare(self, _: object) -> Callable[[Monitor], bool]:
        state = self._project.state.snapshot()
        return lambda monitor: bool(retrieval.searcher(state, monitor))

    def _search(self, key: tuple[object, Question]) -> Callable[[Monitor], Answer]:
        state, question, texts = self._project.state.snapshot(), key[1], self._texts

        def find(monitor: Monitor) -> Answer:
            if question.like:
                result = retrieval.more_like(state, question.like.number, question.limit, monitor)
            else:
                result = retrieval.search(
                    state, question.text, question.language, question.limit, monitor
                )
            return Answer(question, result, texts)

        return find
