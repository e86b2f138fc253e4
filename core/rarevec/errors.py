"""Problems that a user can put right, as fields and as the one family of exceptions."""

import math
import re
import reprlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from numbers import Real
from pathlib import Path
from types import UnionType
from typing import TypeVar, cast

Item = TypeVar("Item")
Choice = TypeVar("Choice", bound=StrEnum)

_LARGEST_COUNT = 2**63 - 1
_CHOICES_SHOWN = 20
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
"""What a terminal obeys, other than tabs and line ends, and what reverses the text after it."""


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
        >>> print(rarevec.Problem("it has two sheets.", Path("a.xlsx"), settings=("member",)))
        a.xlsx: it has two sheets.
    """

    text: str
    path: Path | None = None
    line: int | None = None
    settings: tuple[str, ...] = ()
    choices: tuple[str, ...] = ()

    @property
    def statement(self) -> str:
        """The file, the line and the text, for a front end that offers the choices itself."""
        if self.path is None:
            return self.text
        return f"{self.path}{f', line {self.line}' if self.line else ''}: {self.text}"

    def __str__(self) -> str:
        if len(self.choices) > 1:
            return f"{self.statement} {choose_one(self.settings[0], self.choices)}"
        return self.statement


class RareVecError(Exception):
    """Something the user can put right. The message says what is wrong, where, and what to do.

    Args:
        *args: The message.
        settings: The fields of `ReadOptions` or `OnlineOptions` that can put it right.

    Attributes:
        details: The error as a `Problem`.

    Example:
        >>> rarevec.RareVecError("Name a corpus.").details.text
        'Name a corpus.'
    """

    def __init__(self, *args: object, settings: tuple[str, ...] = ()) -> None:
        super().__init__(*args)
        self.details = Problem(super().__str__(), settings=settings)

    def __str__(self) -> str:
        return str(self.details)


class FileError(RareVecError):
    """A file cannot be read or written.

    Args:
        path: The file.
        problem: What is wrong and what to do, without the file's name.
        line: The line at fault, from 1.
        settings: The fields of `ReadOptions` that can put it right.

    Example:
        >>> print(rarevec.FileError(Path("a.csv"), "the rating is missing.", 3))
        a.csv, line 3: the rating is missing.
    """

    def __init__(
        self, path: Path, problem: str, line: int | None = None, *, settings: tuple[str, ...] = ()
    ) -> None:
        super().__init__(path, problem, line)
        self.details = Problem(problem, path, line, settings)


class ChoiceError(FileError):
    """A file can be read in several ways, and the user must choose one.

    Args:
        path: The file.
        problem: What is unclear.
        option: The field of `ReadOptions` to set.
        choices: The values that it can take.

    Example:
        >>> print(rarevec.ChoiceError(Path("a.zip"), "it has two files.", "member", ["a", "b"]))
        a.zip: it has two files. Choose one (member): a, b.
    """

    def __init__(self, path: Path, problem: str, option: str, choices: Sequence[str]) -> None:
        super().__init__(path, problem)
        self.args = (path, problem, option, choices)
        self.details = Problem(problem, path, settings=(option,), choices=tuple(choices))

    def __str__(self) -> str:
        details = self.details  # Even a lone choice is named: the user asked for another.
        return f"{details.statement} {choose_one(details.settings[0], details.choices)}"


class SettingError(RareVecError):
    """A setting is out of range, or does not suit the data.

    Example:
        >>> rarevec.TrainingSettings(dim=0)
        Traceback (most recent call last):
        rarevec.errors.SettingError: dim must be at least 1, not 0.
    """


class SourceError(RareVecError):
    """A search source could not answer. That is not the same as finding nothing.

    Example:
        >>> error = rarevec.SourceError("the database is closed.")  # For `Source.search` to raise.
    """


class BlockedError(SourceError):
    """A service refuses RareVec: with a captcha, a ban, or a rate limit that does not lift.

    Example:
        >>> assert isinstance(rarevec.BlockedError("it asks for a captcha."), rarevec.SourceError)
    """


class CancelledError(RareVecError):
    """The work stopped because its `Monitor` was cancelled.

    Args:
        *args: Another message than the usual one.

    Example:
        >>> print(rarevec.CancelledError())
        Cancelled.
    """

    def __init__(self, *args: object) -> None:
        super().__init__(*args or ["Cancelled."])


class RareVecWarning(UserWarning):
    """Issued for a problem that does not stop the work, when no `Monitor` listens for it.

    Example:
        >>> import warnings
        >>> warnings.simplefilter("default", rarevec.RareVecWarning)
    """


def require_at_least(minimum: int, **settings: float | None) -> None:
    """Refuse any of the named settings that is not a whole number from `minimum`, or `None`."""
    for name, value in settings.items():
        if value is None:
            continue
        if not is_number(value) or value % 1:
            raise bad_setting(name, "a whole number", value)
        if value < minimum:
            raise bad_setting(name, f"at least {minimum}", value)
        if int(value) > _LARGEST_COUNT:
            raise bad_setting(name, f"at most {_LARGEST_COUNT:,}", value)


def require_counts(settings: object, **minimums: int) -> None:
    """Turn the named fields of frozen `settings` into `int`s from their minimums, or refuse them.

    `None` is allowed where it is the default.
    """
    for name, minimum in minimums.items():
        if (value := getattr(settings, name)) is not None:
            require_at_least(minimum, **{name: value})
            object.__setattr__(settings, name, int(value))
        elif getattr(type(settings), name) is not None:
            raise bad_setting(name, "a whole number", None)


def require_choice(settings: object, **choices: type[StrEnum]) -> None:
    """Turn the named fields of frozen `settings` into members of their enums, or refuse them."""
    for name, enum in choices.items():
        object.__setattr__(settings, name, as_choice(enum, name, getattr(settings, name)))


def as_choice(enum: type[Choice], name: str, value: str) -> Choice:
    if value not in list(enum):
        raise SettingError(f"{name} must be one of {', '.join(enum)}, not “{value}”.")
    return enum(value)


def require_type(kind: type | UnionType, wanted: str = "", /, **values: object) -> None:
    """Refuse any of the named values that is not a `kind`, and say what is `wanted`."""
    for name, value in values.items():
        if not isinstance(value, kind):
            shown = reprlib.repr(value)
            raise SettingError(
                f"{name} must be {wanted or cast(type, kind).__name__}, not {shown}."
            )


def one_or_many(kind: type[Item], **given: object) -> tuple[Item, ...]:
    """The items of the one named value. A lone string is one item, and an empty string is none."""
    ((name, value),) = given.items()
    if isinstance(value, str | bytes) or not isinstance(value, Iterable):
        value = () if value == "" else (value,)
    items = tuple(value)
    for item in items:
        require_type(kind, f"one {kind.__name__} or several", **{name: item})
    return cast(tuple[Item, ...], items)


def is_number(value: object) -> bool:
    """Whether `value` is a finite real number, and not a truth value."""
    if isinstance(value, bool) or not isinstance(value, Real):
        return False
    return isinstance(value, int) or math.isfinite(value)  # A huge `int` fits in no float.


def bad_setting(name: str, wanted: str, value: object) -> SettingError:
    shown = f"“{value}”" if isinstance(value, str) else value
    return SettingError(f"{name.replace('_', '-')} must be {wanted}, not {shown}.")


def choose_one(setting: str, choices: Sequence[str]) -> str:
    more = ", …" if len(choices) > _CHOICES_SHOWN else "."
    return f"Choose one ({setting}): {', '.join(choices[:_CHOICES_SHOWN])}{more}"


def printable(text: str) -> str:
    """`text` for a terminal, with each control character spelled out."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)


def counted(number: int, noun: str) -> str:
    """Return "1 word" or "2,000 words"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
