"""What stands beside a document's prose, and is left out unless the user keeps it."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable
from enum import StrEnum
from typing import NamedTuple

from rarevec.errors import SettingError

_MOST_EXAMPLES = 5
_LONGEST_EXAMPLE = 80
"""Characters: about a line."""


class Extra(StrEnum):
    """A kind of text that is not a document's prose.

    Example:
        >>> rarevec.ReadOptions(keep=[rarevec.Extra.REFERENCES]).keep
        (<Extra.REFERENCES: 'references'>,)
    """

    FURNITURE = "furniture"
    """Running headers and footers, page and line numbers, menus and sidebars."""
    CITATIONS = "citations"
    """The marks that point to a note or a source."""
    REFERENCES = "references"
    LICENCE = "licence"
    """A distributor's notice and terms."""
    SENDERS = "senders"
    """Who said something and when: speakers, senders, bylines, ids, and lines of attribution."""
    NOTICES = "notices"
    """What a program put among the texts, such as "[deleted]" or a survey's extra headings."""
    CODE = "code"
    """The cells of a notebook that are not Markdown."""


class LeftOut(NamedTuple):
    """What a corpus has of one kind of text that is not prose.

    Attributes:
        kind: The kind.
        pieces: How many times text of that kind was met.
        examples: The beginnings of the first few different ones.
        is_kept: It was read all the same, because `ReadOptions.keep` names it.

    Example:
        >>> rarevec.read_corpus("notes.txt").left_out
        ()
    """

    kind: Extra
    pieces: int
    examples: tuple[str, ...]
    is_kept: bool


class ExtraTally:
    """Counts what the readers meet beside the prose."""

    def __init__(self) -> None:
        self._pieces = Counter[Extra]()
        self._examples: defaultdict[Extra, dict[str, None]] = defaultdict(dict)

    def add(self, kind: Extra, text: str) -> None:
        if not text or text.isspace():
            return
        self._pieces[kind] += 1
        if len(examples := self._examples[kind]) < _MOST_EXAMPLES:
            examples[_beginning(text)] = None

    def merge(self, other: "ExtraTally") -> None:
        self._pieces += other._pieces
        for kind, examples in other._examples.items():
            self._examples[kind] = dict.fromkeys(
                [*self._examples[kind] | examples][:_MOST_EXAMPLES]
            )

    def summary(self, kept: Container[Extra]) -> tuple[LeftOut, ...]:
        return tuple(
            LeftOut(kind, self._pieces[kind], tuple(self._examples[kind]), kind in kept)
            for kind in Extra
            if self._pieces[kind]
        )


def _beginning(text: str) -> str:
    line = " ".join(text.lstrip()[: 4 * _LONGEST_EXAMPLE].split()).encode(errors="replace").decode()
    return line if len(line) <= _LONGEST_EXAMPLE else f"{line[:_LONGEST_EXAMPLE].rstrip()}…"


def as_kinds(named: object) -> tuple[Extra, ...]:
    """In a fixed order, from one name or several."""
    names = list(named) if isinstance(named, Iterable) and not isinstance(named, str) else [named]
    for name in names:
        if name not in list(Extra):
            text = f"“{name}” is not a kind of text to keep. Use any of {', '.join(Extra)}."
            raise SettingError(text, settings=("keep",))
    return tuple(kind for kind in Extra if kind in names)
