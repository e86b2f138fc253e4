"""What every corpus reader yields."""

from collections.abc import Iterator
from dataclasses import dataclass

from rarevec.corpus.columns import Columns


@dataclass(frozen=True, slots=True)
class Document:
    """A document, or one piece of a long one. Each line of `text` is a sentence or a paragraph."""

    text: str
    title: str = ""
    continues: bool = False
    """This piece carries on exactly where the one before it stopped, perhaps within a line."""


@dataclass(frozen=True)
class DocumentStream:
    """The documents of a file, still to be read, and how they were found."""

    format: str
    documents: Iterator[Document]
    columns: Columns | None = None
