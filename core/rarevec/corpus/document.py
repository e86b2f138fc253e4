"""What every corpus reader yields."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Document:
    """A document, or one piece of a long one. Each line of `text` is a sentence or a paragraph."""

    text: str
    title: str = ""
    continues: bool = False
    """This piece carries on exactly where the one before it stopped, perhaps within a line."""
