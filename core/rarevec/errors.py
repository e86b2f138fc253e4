"""The one exception family whose messages are written for users."""

from enum import StrEnum
from pathlib import Path


class RareVecError(Exception):
    """Something the user can put right. The message says what is wrong, where, and what to do."""


class FileError(RareVecError):
    """A file cannot be read or written."""

    def __init__(self, path: Path, problem: str, line: int | None = None) -> None:
        super().__init__(path, problem, line)
        self.path = path
        self.problem = problem
        self.line = line

    def __str__(self) -> str:
        where = f"{self.path}, line {self.line}" if self.line else self.path
        return f"{where}: {self.problem}"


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
