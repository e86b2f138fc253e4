"""Messages for the user, which stay in view until they are dealt with."""

import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

from PySide6.QtCore import QObject, Signal

_log = logging.getLogger(__name__)


class Level(StrEnum):
    DONE = "done"
    WARNING = "warning"
    ERROR = "error"


@dataclass(frozen=True)
class Remedy:
    """What a notice offers to do."""

    label: str
    apply: Callable[[], object]


@dataclass(frozen=True)
class Notice:
    level: Level
    text: str
    remedy: Remedy | None = field(default=None, compare=False)
    topic: object = field(default=None, compare=False)
    """What it is about, so that trying that again can withdraw it."""


class Notices(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.items: list[Notice] = []

    def post(self, notice: Notice) -> None:
        """Add `notice`. It supersedes its own repetitions, and any report of success."""
        kept = [old for old in self.items if old != notice and old.level != Level.DONE]
        self._set([*kept, notice])

    def post_unexpected(self, error: BaseException) -> None:
        _log.error("Unexpected error", exc_info=error)
        text = (
            f"Something unexpected went wrong ({type(error).__name__}: {error}). You can go on "
            "working. Help > Open log has the details for a bug report."
        )
        self.post(Notice(Level.ERROR, text))

    def accept(self, notice: Notice) -> None:
        self.dismiss(notice)
        if notice.remedy:
            notice.remedy.apply()

    def dismiss(self, notice: Notice) -> None:
        self._set([other for other in self.items if other != notice])

    def withdraw(self, topic: object) -> None:
        if any(notice.topic is topic for notice in self.items):
            self._set([notice for notice in self.items if notice.topic is not topic])

    def clear(self) -> None:
        self._set([])

    def _set(self, items: list[Notice]) -> None:
        self.items = items
        self.changed.emit()
