"""Turning what jobs have to say into notices, each with a control in place of a flag."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from rarevec import FileError, RareVecError, SettingError
from rarevec.files.reading import ChoiceError
from rarevec_gui.jobs import Lane
from rarevec_gui.state.notices import Choice, Level, Notice, Notices, Remedy
from rarevec_gui.state.opening import Opener
from rarevec_gui.wording import ENCODINGS, without_flags

_FLAG = re.compile(r"--([a-z-]+)")
_CHOICE_NAMES = {"member": "File or sheet", "text_column": "Text column"}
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

    def warn(self, lane: Lane, message: str) -> None:
        self._post(Notice(Level.WARNING, message, topic=lane))

    def fail(self, lane: Lane, error: Exception) -> None:
        if isinstance(error, ChoiceError) and (path := self._opener.named_in(str(error.path))):
            name = _CHOICE_NAMES.get(error.option, "Choice")
            choice = Choice(name, error.choices, "Open", partial(self._retry, path, error.option))
            text = f"{error.path.name}: {error.problem}"
            self._notices.post(Notice(Level.QUESTION, text, choice, topic=lane, about=path))
        elif isinstance(error, RareVecError):
            source = str(error.path) if isinstance(error, FileError) else ""
            self._post(Notice(Level.ERROR, str(error), topic=lane), source)
        else:
            self._notices.post_unexpected(error)

    def _post(self, notice: Notice, source: str = "") -> None:
        path = self._opener.named_in(source or notice.text)
        remedies = self._remedies(notice.text, path)
        text, remedy = without_flags(notice.text), next(remedies, None)
        self._notices.post(
            replace(notice, text=text, remedy=remedy, alternatives=tuple(remedies), about=path)
        )

    def _remedies(self, message: str, path: Path | None) -> Iterator[Remedy | Choice]:
        for flag in dict.fromkeys(_FLAG.findall(message)):
            option = flag.replace("-", "_")
            if option in _CONTROLS:
                yield Remedy(_CONTROLS[option], partial(self.control_wanted.emit, option, path))
            elif option in _OFFERS and path:
                yield Choice(*_OFFERS[option], "Read again", partial(self._retry, path, option))

    def _retry(self, path: Path, option: str, answer: str) -> None:
        value: Any = int(answer.replace(",", "")) if option == "first_words" else answer
        try:
            self._opener.reopen(path, lambda options: replace(options, **{option: value}))
        except SettingError as error:
            self._notices.post(Notice(Level.ERROR, str(error), about=path))
