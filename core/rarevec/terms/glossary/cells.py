"""An entry of a glossary as the cells of a table's row, and back."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import fields
from enum import StrEnum
from typing import TypeVar

from rarevec.terms.glossary.entry import GlossaryEntry, Novelty
from rarevec.terms.review import Decision
from rarevec.terms.term import TermKind, plain_kind

Choice = TypeVar("Choice", bound=StrEnum)

FIELDS = tuple(field.name for field in fields(GlossaryEntry))

_BETWEEN_NAMES = r"[;；、|\n]|, "
"""RareVec writes semicolons, and people any of these."""
_NAME = re.compile(rf'\s*+(?:"((?:[^"]|"")*+)" *+|(.*?))(?:{_BETWEEN_NAMES}|\Z)')
_NEEDS_QUOTES = re.compile(rf'{_BETWEEN_NAMES}|^"')
_COUNT = re.compile(r"([0-9]{1,3}(?:[,.'\s][0-9]{3}){1,5}|[0-9]{1,18})(?:[.,]00?)?")


def cell_of(entry: GlossaryEntry, field: str) -> str | int:
    value: str | int | tuple[str, ...] | None = getattr(entry, field)
    if isinstance(value, tuple):
        return join_names(value)
    return value if isinstance(value, int) else str(value or "")


def entry_of(cells: Mapping[str, str]) -> GlossaryEntry:
    """`cells` are by field. One that is missing, or is no value of its field, has the default."""

    def text(field: str) -> str:
        return cells.get(field, "")

    return GlossaryEntry(
        headword=text("headword"),
        sense=_count(text("sense")),
        kind=_choice(TermKind, text("kind")) or plain_kind(" ".join(text("headword").split())),
        uses=_count(text("uses")),
        variants=split_names(text("variants")),
        abbreviation=text("abbreviation"),
        other_names=split_names(text("other_names")),
        definition=text("definition"),
        definition_source=text("definition_source"),
        example=text("example"),
        example_source=text("example_source"),
        related=split_names(text("related")),
        note=text("note"),
        decision=_choice(Decision, text("decision")) or Decision.UNDECIDED,
        novelty=_choice(Novelty, text("novelty")),
    )


def join_names(names: Iterable[str]) -> str:
    """A name that would be taken for two is in quotation marks."""
    return "; ".join(
        '"{}"'.format(name.replace('"', '""')) if _NEEDS_QUOTES.search(name) else name
        for name in names
    )


def split_names(text: str) -> tuple[str, ...]:
    names = (quoted.replace('""', '"') or plain.strip() for quoted, plain in _NAME.findall(text))
    return tuple(filter(None, names))


def _count(text: str) -> int:
    return int(re.sub(r"\D", "", found[1])) if (found := _COUNT.fullmatch(_label(text))) else 0


def _choice(enum: type[Choice], text: str) -> Choice | None:
    return next((choice for choice in enum if choice == _label(text)), None)


def _label(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().rstrip(".")
