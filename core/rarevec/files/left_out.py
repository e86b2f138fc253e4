"""What stands beside a document's prose, and is left out unless the user keeps it."""

from enum import StrEnum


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
