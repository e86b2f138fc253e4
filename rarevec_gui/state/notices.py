"""Messages for the user, which stay in view until they are dealt with."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from PySide6.QtCore import QObject, Signal

_log = logging.getLogger(__name__)


class Level(StrEnum):
    DONE = "done"
    WARNING = "warning"
    QUESTION = "question"
    ERROR = "error"


@dataclass(frozen=True)
class Remedy:
    """What a notice offers to do."""

    label: str
    apply: Callable[[], object]
    dismisses: bool = True
    """False where the user may yet back out, so that the offer must stay."""


@dataclass(frozen=True)
class Choice:
    """A remedy that takes one of several answers."""

    name: str
    answers: tuple[str, ...]
    label: str
    apply: Callable[[str], object]


@dataclass(frozen=True)
class Notice:
    level: Level
    text: str
    remedy: Remedy | Choice | None = field(default=None, compare=False)
    topic: object = field(default=None, compare=False)
    """What it is about, so that trying that again can withdraw it."""
    alternatives: tuple[Remedy | Choice, ...] = field(default=(), compare=False)
    about: Path | None = None
    """The file that it concerns, which serves as a second topic."""


class Notices(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.items: list[Notice] = []
        self._dismissed: set[Notice] = set()  # Each job that reads a file repeats its warnings.

    def post(self, notice: Notice) -> None:
        """Add `notice`. It supersedes its own repetitions, and any report of success."""
        kept = [old for old in self.items if old != notice and old.level != Level.DONE]
        if notice.remedy or not (notice.level == Level.WARNING and notice in self._dismissed):
            self._set([*kept, notice])

    def post_unexpected(self, error: BaseException) -> None:
        _log.error("Unexpected error", exc_info=error)
        text = (
            f"Something unexpected went wrong ({type(error).__name__}: {error}). You can go on "
            "working. Help > Open log has the details for a bug report."
        )
        self.post(Notice(Level.ERROR, text))

    def accept(self, notice: Notice, remedy: Remedy) -> None:
        if remedy.dismisses:
            self.dismiss(notice)
        remedy.apply()

    def answer(self, notice: Notice, choice: Choice, answer: str) -> None:
        self.dismiss(notice)
        choice.apply(answer)

    def dismiss(self, notice: Notice) -> None:
        self._dismissed.update([notice] if notice.about else [])
        self._set([other for other in self.items if other != notice])

    def withdraw(self, topic: object) -> None:
        self._dismissed = {notice for notice in self._dismissed if notice.about != topic}
        kept = [notice for notice in self.items if topic not in (notice.topic, notice.about)]
        if len(kept) < len(self.items):
            self._set(kept)

    def withdraw_successes(self) -> None:
        if any(notice.level == Level.DONE for notice in self.items):
            self._set([notice for notice in self.items if notice.level != Level.DONE])

    def clear(self, keep: tuple[object, ...] = ()) -> None:
        """Dismiss all but the notices of the topics `keep`."""
        self._set([notice for notice in self.items if notice.topic in keep])

    def _set(self, items: list[Notice]) -> None:
        self.items = items
        self.changed.emit()
