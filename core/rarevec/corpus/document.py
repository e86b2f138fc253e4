"""What every corpus reader yields."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field

KINDS_TO_GIVE = (
    "Give text, Markdown, HTML, PDF, DOCX, PPTX, ODT, RTF, EPUB, TEI, CSV, XLSX, JSON, Parquet, "
    "references, subtitles, e-mail or a MediaWiki dump."
)
"""Advice for one who gave nothing that holds documents."""


@dataclass(frozen=True, slots=True)
class Document:
    """A document, or one piece of a long one. Each line of `text` is a sentence or a paragraph."""

    text: str
    title: str = ""
    continues: bool = False
    """This piece carries on exactly where the one before it stopped, perhaps within a line."""
    read_fields: Callable[[], Mapping[str, str]] = field(default=dict, compare=False, repr=False)
    """Gives the cells of its row or record by their headings, which few readers want."""
    place: str = ""
    """Such as "page 3", "slide 2" or "row 14". It holds until a later piece names another."""


@dataclass(frozen=True)
class DocumentStream:
    """The documents of a file, still to be read, and how they were found."""

    format: str
    documents: Iterator[Document]
    columns: tuple[str, ...] = ()
    text_column: str | None = None
    title_column: str | None = None
    has_other_files: bool = False
    """It names other files as parts of its text. They are never opened for that."""


def cite(*names: str) -> str:
    """Where a passage is from, as "Otters, notes.pdf, page 3". Empty names are left out."""
    return ", ".join(filter(None, (" ".join(name.split()) for name in names)))
