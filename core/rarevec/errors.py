"""Problems that a user can put right, as fields and as the one family of exceptions."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


@dataclass(frozen=True)
class Problem:
    """An error or a warning as fields, so that a program can act on it without reading its text.

    Attributes:
        text: What is wrong and what to do, in words that suit any front end.
        path: The file at fault. For a member of an archive, the archive's path and then its name.
        line: The line of that file, from 1.
        settings: The fields of `ReadOptions` or `OnlineOptions` that can put it right.
        choices: The values that the first of `settings` can take here, if they are known.

    Example:
        >>> str(Problem("it has two sheets.", Path("a.xlsx"), settings=("member",)))
        'a.xlsx: it has two sheets.'
    """

    text: str
    path: Path | None = None
    line: int | None = None
    settings: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.path is None:
            return self.text
        return f"{self.path}{f', line {self.line}' if self.line else ''}: {self.text}"


class RareVecError(Exception):
    """Something the user can put right. The message says what is wrong, where, and what to do."""

    @property
    def details(self) -> Problem:
        """The error as fields."""
        return Problem(str(self))


class FileError(RareVecError):
    """A file cannot be read or written."""

    def __init__(self, path: Path, problem: str, line: int | None = None) -> None:
        super().__init__(path, problem, line)
        self.path = path
        self.problem = problem
        self.line = line

    @property
    def details(self) -> Problem:
        return Problem(self.problem, self.path, self.line)

    def __str__(self) -> str:
        return str(self.details)


class SettingError(RareVecError):
    """A setting is out of range, or does not suit the data."""


class SourceError(RareVecError):
    """A search source could not answer. That is not the same as finding nothing."""


class BlockedError(SourceError):
    """A service refuses RareVec: with a captcha, a ban, or a rate limit that does not lift."""


class CancelledError(RareVecError):
    """The work stopped because its `Monitor` was cancelled."""

    def __str__(self) -> str:
        return "Cancelled."


class RareVecWarning(UserWarning):
    """Issued for a problem that does not stop the work, when no `Monitor` listens for it."""


def require_at_least(minimum: int, **settings: float | None) -> None:
    """Refuse any of the named settings that is below `minimum`. `None` means automatic."""
    for name, value in settings.items():
        if value is not None and not value >= minimum:
            raise SettingError(f"{name.replace('_', '-')} must be at least {minimum}, not {value}.")


def require_choice(settings: object, **choices: type[StrEnum]) -> None:
    """Turn the named fields of frozen `settings` into members of their enums, or refuse them."""
    for name, enum in choices.items():
        value = getattr(settings, name)
        if value not in list(enum):
            raise SettingError(f"{name} must be one of {', '.join(enum)}, not “{value}”.")
        object.__setattr__(settings, name, enum(value))


def counted(number: int, noun: str) -> str:
    """Return "1 word" or "2,000 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
