"""One concept of a glossary."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from rarevec.errors import counted
from rarevec.terms.review import Decision
from rarevec.terms.term import TermKind


class Novelty(StrEnum):
    """How an entry stands to an earlier glossary. One that is *gone* is not in the corpus.

    Example:
        >>> print(rarevec.Novelty.NEW)
        new
    """

    NEW = "new"
    KEPT = "kept"
    GONE = "gone"


@dataclass(frozen=True, kw_only=True)
class GlossaryEntry:
    """One concept of a glossary. A word with two senses has two entries.

    Attributes:
        headword: In its true case and base form.
        sense: From 1 among the entries of one word, and 0 if it has only one.
        kind: Names are listed apart from the other kinds.
        uses: Those of all its forms and other names, in this sense.
        variants: Its other forms and spellings, most used first.
        abbreviation: The one that the text gives it, if any.
        other_names: Its synonyms.
        definition: A whole sentence of the text that defines it, or the user's own words.
        definition_source: The document, file and page of that sentence. The user's words have none.
        example: Another whole sentence that uses it.
        example_source: Where that stands.
        related: The headwords of related entries.
        note: The user's.
        decision: What the user has said of it.
        novelty: How it stands to an imported glossary, if there is one.

    Example:
        >>> rarevec.GlossaryEntry(headword="salt marsh", definition="Land that tides flood.").uses
        0
    """

    headword: str
    sense: int = 0
    kind: TermKind = TermKind.WORD
    uses: int = 0
    variants: tuple[str, ...] = ()
    abbreviation: str = ""
    other_names: tuple[str, ...] = ()
    definition: str = ""
    definition_source: str = ""
    example: str = ""
    example_source: str = ""
    related: tuple[str, ...] = ()
    note: str = ""
    decision: Decision = Decision.UNDECIDED
    novelty: Novelty | None = None


def describe_entries(entries: Iterable[GlossaryEntry]) -> str:
    """Of those that are not rejected, as "40 terms and 8 names, 31 with a definition"."""
    kept = [entry for entry in entries if entry.decision != Decision.REJECTED]
    names = sum(entry.kind == TermKind.NAME for entry in kept)
    defined, changes = (
        sum(bool(entry.definition) for entry in kept),
        Counter(e.novelty for e in kept),
    )
    sizes = f"{counted(len(kept) - names, 'term')} and {counted(names, 'name')}"
    changed = (f", {changes[novelty]:,} {novelty}" for novelty in Novelty if changes[novelty])
    return f"{sizes}, {defined:,} with a definition{''.join(changed)}"
