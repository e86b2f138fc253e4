"""Turning the engine's problems into notices, with a control for each setting at fault."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from rarevec import Problem, RareVecError, SettingError
from rarevec_gui.jobs import Lane
from rarevec_gui.state.notices import Choice, Level, Notice, Notices, Remedy
from rarevec_gui.state.opening import Opener
from rarevec_gui.wording import ENCODINGS

_CHOICE_NAMES = {
    "member": "File or sheet",
    "text_column": "Text column",
    "title_column": "Title column",
}
_CONTROLS = {
    "contact": "Give a contact",
    "language": "Choose the language",
    "text_column": "Choose the column",
}
_OFFERS = {
    "encoding": ("Encoding", ENCODINGS),
    "first_words": ("Words to read", ("100,000", "200,000", "500,000", "1,000,000")),
}


class Reporter(QObject):
    control_wanted = Signal(str, object)
    """Carries the name of an option, and the file that it is wanted for, if any."""

    def __init__(self, parent: QObject, notices: Notices, opener: Opener) -> None:
        super().__init__(parent)
        self._notices = notices
        self._opener = opener

    def warn(self, lane: Lane, problem: Problem) -> None:
        self._post(Level.WARNING, problem, lane)

    def fail(self, lane: Lane, error: Exception) -> None:
        if isinstance(error, RareVecError):
            self._post(Level.ERROR, error.details, lane)
        else:
            self._notices.post_unexpected(error)

    def _post(self, level: Level, problem: Problem, lane: Lane) -> None:
        path, text = self._opener.owner_of(problem.path), str(problem)
        remedies = self._remedies(problem, path)
        if level == Level.ERROR and problem.choices and problem.path and path:
            level, text = Level.QUESTION, f"{problem.path.name}: {problem.text}"
        remedy = next(remedies, None)
        self._notices.post(Notice(level, text, remedy, lane, tuple(remedies), about=path))

    def _remedies(self, problem: Problem, path: Path | None) -> Iterator[Remedy | Choice]:
        for place, option in enumerate(problem.settings):
            if path and problem.choices and not place and option in _CHOICE_NAMES:
                retry = partial(self._retry, path, option)
                yield Choice(_CHOICE_NAMES[option], problem.choices, "Open", retry)
            elif option in _CONTROLS:
                yield Remedy(_CONTROLS[option], partial(self.control_wanted.emit, option, path))
            elif option in _OFFERS and path:
                yield Choice(*_OFFERS[option], "Read again", partial(self._retry, path, option))

    def _retry(self, path: Path, option: str, answer: str) -> None:
        value: Any = int(answer.replace(",", "")) if option == "first_words" else answer
        try:
            self._opener.reopen(path, lambda options: replace(options, **{option: value}))
        except SettingError as error:
            self._notices.post(Notice(Level.ERROR, str(error), about=path))
